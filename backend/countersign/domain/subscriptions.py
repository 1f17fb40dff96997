"""What a customer subscribes to, what that costs, and how it moves through its periods."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Literal, Self

from dateutil.relativedelta import relativedelta

from countersign.domain.money import Money

Interval = Literal["month", "year"]
SubscriptionStatus = Literal["trialing", "active", "past_due", "paused", "cancelled"]
When = Literal["now", "period_end"]

MONTHS: dict[Interval, int] = {"month": 1, "year": 12}
_SECOND = timedelta(seconds=1)
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Item:
    """What is bought."""

    plan: str
    title: str  # The plan as customers see it.
    quantity: int
    interval: Interval
    unit_amount: Money | None  # For one interval, before discount and tax. None: neither given nor listed.

    def is_like(self, other: "Item") -> bool:
        return (self.plan, self.quantity, self.interval) == (other.plan, other.quantity, other.interval)

    def __str__(self) -> str:
        seats = f", {self.quantity} seats" if self.quantity != 1 else ""
        return f"{self.title}{seats}, {self.interval}ly"


@dataclass(frozen=True)
class Period:
    start: datetime
    end: datetime

    def share_left(self, moment: datetime) -> Fraction:
        """By time, to the second."""
        # Two times in one zone subtract as the clock reads, which is an hour out when the clocks change.
        end = self.end.astimezone(UTC)
        whole, left = (end - self.start) // _SECOND, (end - moment) // _SECOND
        return Fraction(min(max(left, 0), whole), whole or 1)


def intervals_after(moment: datetime, interval: Interval, count: int = 1) -> datetime:
    return moment.astimezone(UTC) + relativedelta(months=count * MONTHS[interval])


@dataclass(frozen=True)
class Subscription:
    """One priced item: a plan, or an add-on to one."""

    id: str
    item: Item
    status: SubscriptionStatus
    period: Period
    currency: str
    discount_percent: Decimal = Decimal(0)
    trial_end: datetime | None = None
    cancel_at: datetime | None = None
    parent_id: str | None = None
    scheduled: Item | None = None  # What it becomes at the period's end.
    reference: str | None = None  # The provider's id of the subscription, which its add-ons share.
    item_reference: str | None = None
    unsupported: str | None = None  # Why the provider's subscription is more than this can say.

    @property
    def has_ended(self) -> bool:
        return self.status == "cancelled"

    @property
    def is_paid_for(self) -> bool:
        return self.status in ("active", "past_due")

    @property
    def renews_before_it_ends(self) -> bool:
        """A company's records may give one of the two dates without its time."""
        return not self.has_ended and self.cancel_at is not None and self.cancel_at - self.period.end > _DAY

    def exact_price(self, item: Item | None = None) -> Fraction | None:
        """In minor units for one interval, after the discount and before tax. By default of its own item."""
        item = item or self.item
        if item.unit_amount is None:
            return None
        return item.unit_amount.minor * item.quantity * (1 - Fraction(self.discount_percent) / 100)

    def price(self, item: Item | None = None) -> Money | None:
        exact = self.exact_price(item)
        return None if exact is None else Money.nearest(exact, self.currency)

    def exact_monthly(self, item: Item | None = None) -> Fraction | None:
        exact = self.exact_price(item)
        return None if exact is None else exact / MONTHS[(item or self.item).interval]

    def in_words(self, item: Item | None = None) -> str:
        """For staff, as in "Team, 6 seats, monthly, at 90.00 USD"."""
        return f"{item or self.item}, at {self.price(item) or 'an unknown price'}"

    def period_around(self, moment: datetime) -> Period:
        """The period that holds a moment, if all are as long as its interval."""
        period, interval = self.period, self.item.interval
        if period.start <= moment < period.end:
            return period
        anchor = period.start if moment < period.start else period.end
        count = ((moment.year - anchor.year) * 12 + moment.month - anchor.month) // MONTHS[interval] + 1
        while intervals_after(anchor, interval, count) > moment:
            count -= 1
        return Period(intervals_after(anchor, interval, count), intervals_after(anchor, interval, count + 1))

    def ended(self, moment: datetime) -> Self:
        return replace(self, status="cancelled", cancel_at=moment, scheduled=None)

    def as_of(self, now: datetime) -> Self:
        """With what has come due since its row was written: its end, a scheduled change, or a renewal."""
        if self.has_ended:
            return self
        if self.cancel_at and self.cancel_at <= now:
            return self.ended(self.cancel_at)
        if now < self.period.end:
            return self
        changed = replace(self, item=self.scheduled or self.item, scheduled=None)
        # Only the company's records can say whether a trial went on to pay, or when a pause ends.
        return replace(changed, period=changed.period_around(now)) if self.is_paid_for else changed
