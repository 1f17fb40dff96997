"""A customer's subscriptions, and what each will cost when it renews."""

from datetime import datetime

from pydantic import Field

from countersign.domain import renewals
from countersign.domain.ledger import Standing
from countersign.domain.subscriptions import Interval, Subscription, SubscriptionStatus
from countersign.views.base import View


class ScheduledChange(View):
    plan: str
    quantity: int
    interval: Interval


class SubscriptionView(View):
    id: str
    customer_id: str
    plan: str
    status: SubscriptionStatus
    interval: Interval
    period_start: datetime
    period_end: datetime
    quantity: int
    unit_amount: str | None = Field(description="For one interval, before discount and tax. Null if it is unknown.")
    currency: str
    discount_percent: str
    trial_end: datetime | None
    cancel_at: datetime | None
    parent_id: str | None = Field(description="On an add-on: its plan's subscription.")
    scheduled: ScheduledChange | None = Field(description="What it becomes at `period_end`.")

    @classmethod
    def of(cls, subscription: Subscription, customer_id: str) -> "SubscriptionView":
        item, period = subscription.item, subscription.period
        return cls.model_validate(
            vars(subscription)
            | vars(item)
            | {
                "customer_id": customer_id,
                "period_start": period.start,
                "period_end": period.end,
                "unit_amount": item.unit_amount and item.unit_amount.decimal,
                "discount_percent": f"{subscription.discount_percent.normalize():f}",
            }
        )


class RenewalView(View):
    """The next payment for a plan and those of its add-ons that renew with it. On a trial, the first."""

    subscription_id: str = Field(description="The plan's.")
    at: datetime
    amount: str | None = Field(description="After discount and before tax, with any change that waits.")
    currency: str
    why_unknown: str | None = Field(description="Set if `amount` is null.")


def renewals_of(standing: Standing) -> list[RenewalView]:
    return [
        RenewalView.model_validate(vars(each) | {"amount": each.amount and each.amount.decimal})
        for each in renewals.renewals_of(standing.running)
    ]
