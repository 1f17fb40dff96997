"""What a customer is invoiced next."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from countersign.domain.money import Money
from countersign.domain.subscriptions import Subscription


@dataclass(frozen=True)
class Renewal:
    """Of a plan and those of its add-ons that renew with it. On a trial, the first payment."""

    subscription_id: str  # The plan's.
    at: datetime
    currency: str
    amount: Money | None  # After discount and before tax, with any change that waits.
    why_unknown: str | None


def renewals_of(subscriptions: Sequence[Subscription]) -> list[Renewal]:
    by_id = {each.id: each for each in subscriptions}
    together: dict[tuple[str, datetime, str], list[Subscription]] = defaultdict(list)
    for each in subscriptions:
        plan = by_id.get(each.parent_id or "", each)
        if _goes_on(each, each.period.end) and _goes_on(plan, each.period.end):
            together[plan.id, each.period.end, each.currency].append(each)
    return [_renewal(*key, renewing) for key, renewing in together.items()]


def _goes_on(subscription: Subscription, moment: datetime) -> bool:
    ends = subscription.cancel_at
    return subscription.status not in ("paused", "cancelled") and (ends is None or ends > moment)


def _renewal(plan_id: str, at: datetime, currency: str, renewing: list[Subscription]) -> Renewal:
    prices = [price for each in renewing if (price := each.price(each.scheduled))]
    unpriced = "No price is given or listed in this currency." if len(prices) < len(renewing) else None
    why_unknown = next((each.unsupported for each in renewing if each.unsupported), unpriced)
    amount = None if why_unknown else Money(sum(price.minor for price in prices), currency)
    return Renewal(plan_id, at, currency, amount, why_unknown)
