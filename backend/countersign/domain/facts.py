"""All that an action is judged on: the account, the outages, the policy and the time."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from countersign.domain.duplicates import duplicates_in
from countersign.domain.ledger import Account, Entry, Incident, Standing
from countersign.domain.money import Money
from countersign.domain.policy import Policy
from countersign.domain.subscriptions import Subscription

_A_MONTH = timedelta(days=31)
# A period this long is a year's, though a first one may be short.
_MOST_OF_A_YEAR = timedelta(days=180)
# Without an invoice, a charge this close to a period's start is taken to be for it.
_AROUND_A_RENEWAL = timedelta(days=3)
_OUTAGE_WORDS = re.compile(r"outage|downtime|incident|\bSLA\b", re.IGNORECASE)


@dataclass(frozen=True)
class Facts:
    account: Account
    incidents: tuple[Incident, ...] | None  # None: the company keeps no list of outages.
    policy: Policy
    now: datetime
    asked_at: datetime | None = None  # When the customer asked. None: now.
    lists_subscriptions: bool = False  # The company has a file or a source of them.

    @property
    def standing(self) -> Standing:
        return self.account.customer.standing

    @property
    def as_of(self) -> datetime:
        """The moment at which time limits are judged, so that a customer loses nothing while they wait."""
        return self.asked_at or self.now

    @cached_property
    def duplicates(self) -> dict[str, Entry | None]:
        if self.account.customer.erased:
            return {}
        return duplicates_in(self.account, self.policy.refunds.duplicate_within_days)

    def add_up(self) -> None:
        """Work out now all that takes a pass over the ledger. It is kept, so judging one action is then quick."""
        self.account.add_up()
        _ = self._repeats, self.knows_the_price

    @property
    def monthly_amount(self) -> Money:
        return self.monthly_amount_of(self.standing)

    @cached_property
    def knows_the_price(self) -> bool:
        """False on a plan that has left the policy, and where the list price is not in the currency that is paid."""
        standing = self.standing
        if self.goes_by_subscriptions(standing):
            paid_for = [each for each in standing.running if each.is_paid_for]
            is_modelled = all(each.item.unit_amount and not each.unsupported for each in paid_for)
            return is_modelled and len({each.currency for each in paid_for}) <= 1
        if standing.monthly_amount is not None:
            return True
        if standing.plan not in self.policy.plans:
            return False
        paid = [charge for charge in self.account.charges if charge.status == "completed"]
        lately = {charge.amount.currency for charge in paid if paid[-1].occurred_at - charge.occurred_at <= _A_MONTH}
        return not lately or self.policy.currency in lately or not self.monthly_amount.minor

    @property
    def price_in_words(self) -> str:
        return str(self.monthly_amount) if self.knows_the_price else "an unknown price"

    @property
    def earliest_outage_end(self) -> datetime:
        """An outage that ended before this earns no credit."""
        first = self.account.first_payment
        oldest_claim = self.as_of - timedelta(days=self.policy.credits.claim_within_days)
        return max(first.occurred_at, oldest_claim) if first else self.as_of

    def recent_goodwill(self) -> list[Money]:
        """What still stands of each credit of the last month that was not for an outage."""
        return [
            Money(max(0, credit.amount.minor - self.account.taken_back(credit).minor), credit.amount.currency)
            for credit in self.account.payouts
            if credit.kind == "credit"
            and credit.refunds_id is None
            and self.now - credit.occurred_at <= _A_MONTH
            and not mentions_an_outage(credit)
            and not any(is_for_incident(credit, incident) for incident in self.incidents or ())
        ]

    def goes_by_subscriptions(self, standing: Standing) -> bool:
        """Stripe's are mirrored even where the company lists none. An amount that it states then comes first."""
        return bool(standing.subscriptions) and (self.lists_subscriptions or standing.monthly_amount is None)

    def monthly_amount_of(self, standing: Standing) -> Money:
        if self.goes_by_subscriptions(standing) and (paid := standing.paid_monthly):
            return paid
        if standing.monthly_amount is None and standing.plan in self.policy.plans:
            return self.policy.price(standing.plan)
        return standing.monthly_amount or Money(0, self.policy.currency)

    def within_window(self, entry: Entry) -> bool:
        return self.as_of - entry.occurred_at <= timedelta(days=self.window_days(entry))

    def window_days(self, charge: Entry) -> int:
        rules = self.policy.refunds
        if rules.yearly_window_days is None:
            return rules.window_days
        invoice, subscription = self.account.invoice_of(charge), self.subscription_of(charge)
        if invoice and invoice.period and invoice.is_for_a_period:
            # The subscription may have changed its interval since.
            is_yearly = invoice.period.end - invoice.period.start >= _MOST_OF_A_YEAR
        else:
            # One from the months before its year began was for a month.
            before = subscription.period.start - invoice.issued_at if invoice and subscription else timedelta(0)
            was_monthly = _AROUND_A_RENEWAL < before < _MOST_OF_A_YEAR
            is_yearly = subscription is not None and subscription.item.interval == "year" and not was_monthly
        return rules.yearly_window_days if is_yearly else rules.window_days

    def subscription_of(self, charge: Entry) -> Subscription | None:
        """Its invoice's. Without an invoice: the one plan whose current period it can have paid for."""
        if invoice := self.account.invoice_of(charge):
            return self.standing.subscription(invoice.subscription_id)
        fitting = [
            each
            for each in self.standing.subscriptions
            if each.parent_id is None
            and abs(charge.occurred_at - each.period.start) <= _AROUND_A_RENEWAL
            and (price := each.price())
            and price.currency == charge.amount.currency
            and 0 < price.minor <= charge.amount.minor
        ]
        return fitting[0] if len(fitting) == 1 else None

    def renewed_by(self, charge: Entry) -> Subscription | None:
        """The subscription whose current period this charge paid for. A duplicate paid for none."""
        invoice, subscription = self.account.invoice_of(charge), self.subscription_of(charge)
        if subscription is None or charge.id in self.duplicates or (invoice and not invoice.is_for_a_period):
            return None
        began = (invoice.period.start if invoice.period else invoice.issued_at) if invoice else charge.occurred_at
        current = subscription.period
        return subscription if current.start - _AROUND_A_RENEWAL <= began < current.end else None

    def original_of(self, charge: Entry) -> Entry | None:
        return self.duplicates.get(charge.id)

    def repeats_of(self, charge: Entry) -> list[Entry]:
        """The duplicates of which this charge is the original, oldest first."""
        return self._repeats.get(charge.id, [])

    def twins_of(self, charge: Entry) -> list[Entry]:
        return [original] if (original := self.original_of(charge)) else self.repeats_of(charge)

    @cached_property
    def _repeats(self) -> dict[str, list[Entry]]:
        repeats: dict[str, list[Entry]] = {}
        for charge in self.account.charges:
            if original := self.original_of(charge):
                repeats.setdefault(original.id, []).append(charge)
        return repeats


def mentions_an_outage(payout: Entry) -> bool:
    return _OUTAGE_WORDS.search(payout.description) is not None


def is_for_incident(payout: Entry, incident: Incident) -> bool:
    said = payout.description
    # The plain test comes first, since this is asked of every payout for every incident.
    if incident.id.casefold() not in said.casefold():
        return False
    is_named = re.search(rf"(?<![\w-]){re.escape(incident.id)}(?!\w|-\w)", said, re.IGNORECASE)
    # A bare number, as in "1 year anniversary", names an incident only beside a word that says so.
    return bool(is_named and (not incident.id.isdigit() or mentions_an_outage(payout)))
