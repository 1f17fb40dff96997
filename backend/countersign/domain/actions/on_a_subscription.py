"""What the actions on one subscription have in common."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self, TypeVar

from countersign.domain.actions.base import Assessment, BaseAction
from countersign.domain.facts import Facts
from countersign.domain.ledger import Standing
from countersign.domain.subscriptions import Subscription

A = TypeVar("A", bound=BaseAction)


def begin_assessing(action: A, subscription_id: str, facts: Facts) -> tuple[Assessment[A], Subscription | None]:
    """With the subscription, unless something already stands in the way of any action on it."""
    found, standing = Assessment(action), facts.standing
    subscription = standing.subscription(subscription_id)
    if not facts.lists_subscriptions:
        return found.refused("no_subscriptions", "The company lists no subscriptions, so a person does this."), None
    if subscription is None:
        return found.refused("unknown_subscription", "This customer has no such subscription."), None
    if subscription.parent_id and standing.subscription(subscription.parent_id) is None:
        return found.refused("rows_disagree", f"The add-on {subscription.id} belongs to no plan."), None
    family = standing.with_add_ons(standing.plan_of(subscription).id)
    if why := next((each.unsupported for each in family if each.unsupported), None):
        return found.refused("unsupported", f"A person must do this in the billing system. {why}"), None
    if any(each.id in facts.account.being_changed for each in family):
        return found.refused("being_changed", "Another change to it is approved, and not yet finished."), None
    return replace(found, basis=outline(subscription)), subscription


def outline(subscription: Subscription) -> str:
    """All that an approval rests on. Times are cut to the day, since a provider moves them by seconds."""
    items = [each for each in (subscription.item, subscription.scheduled) if each]
    bought = " then ".join(
        f"{each.quantity} {each.plan} a {each.interval} at {subscription.price(each)}" for each in items
    )
    ends = f"; ends {subscription.cancel_at:%Y-%m-%d}" if subscription.cancel_at else ""
    return f"{bought}; {subscription.status} until {subscription.period.end:%Y-%m-%d}{ends}"


def is_as_it_was_left(action: BaseAction, subscription_id: str, before: Standing, at: datetime, now: Standing) -> bool:
    left, found = action.applied_to(before, at).subscription(subscription_id), now.subscription(subscription_id)
    return left is not None and found is not None and outline(left) == outline(found)


@dataclass(frozen=True)
class SubscriptionAction(BaseAction):
    subscription_id: str

    @property
    def subject(self) -> str:
        return self.subscription_id

    def still_stands(self, before: Standing, at: datetime, now: Standing) -> bool:
        return is_as_it_was_left(self, self.subscription_id, before, at, now)

    def _begin(self, facts: Facts) -> tuple[Assessment[Self], Subscription | None]:
        return begin_assessing(self, self.subscription_id, facts)
