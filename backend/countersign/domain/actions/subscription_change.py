"""Gives one subscription another plan, number of seats or interval: now, or at its renewal."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from typing import ClassVar, Literal, Self

from countersign.domain.actions.base import Assessment, StaffChoice
from countersign.domain.actions.forms import Effect, FormField, choice_of
from countersign.domain.actions.on_a_subscription import SubscriptionAction
from countersign.domain.facts import Facts
from countersign.domain.ledger import Entry, Standing
from countersign.domain.money import Money
from countersign.domain.policy import Policy
from countersign.domain.sentences import Sentence
from countersign.domain.subscriptions import Interval, Item, Period, Subscription, When, intervals_after

MOST_SEATS = 100_000


@dataclass(frozen=True)
class SubscriptionChange(SubscriptionAction):
    """A term that is left out stays as it is, and `when` follows the policy. Once assessed, all are filled in."""

    kind: ClassVar[Literal["subscription_change"]] = "subscription_change"
    title = "Subscription change"
    topic = "plan"
    reversible = True
    worked_out = ("was", "item", "restores")

    plan: str | None = None
    quantity: int | None = None
    interval: Interval | None = None
    when: When | None = None
    was: Subscription | None = None  # As it was assessed.
    item: Item | None = None  # As it will be, with its price.
    restores: Item | None = None  # On a revert: what it was, whose own price comes back.

    def assess(self, facts: Facts, *, override: bool) -> Assessment[Self]:
        found, was = self._begin(facts)
        if was is None:
            return found
        if was.status not in ("active", "trialing", "past_due"):
            return found.refused("wrong_status", f"The subscription is {was.status}, so it cannot be changed.")
        item = self.restores or self._wanted(was, facts.policy)
        is_settled = self.restores is not None or self.when == "period_end"
        when = self.when if is_settled else _when_by_policy(was, item, facts.policy)
        action = replace(
            self, plan=item.plan, quantity=item.quantity, interval=item.interval, when=when, was=was, item=item
        )
        found = replace(found, action=action, basis=f"{found.basis}; to {was.price(item)} {when}")

        if item.is_like(was.scheduled or was.item) and (was.scheduled is None or when == "period_end"):
            state = f"due to become {item} on {was.period.end:%Y-%m-%d}" if was.scheduled else item
            return found.already_done("same_plan", f"The subscription is already {state}.")
        if action.withdraws:
            return found.noting(f"It stays {was.in_words()}, and does not become {was.scheduled}.")
        if refusal := (None if self.restores else _why_not_sold(was, item, facts.policy)) or _why_not_then(action, was):
            return found.refused(*refusal)
        if was.period.end <= facts.now:
            return found.refused("period_over", f"Its period ended on {was.period.end:%Y-%m-%d}. A person must look.")
        found = found.noting(f"From {was.in_words()}, to {was.in_words(item)}, before tax.")
        if self.when == "now" and when != "now":
            return found.refused("must_wait", f"This change must wait for the renewal on {was.period.end:%Y-%m-%d}.")
        if when == "now":
            return found.noting("It takes effect now. The prorated difference goes on the next invoice.")
        instead = f", in place of the change to {was.scheduled}" if was.scheduled else ""
        return found.noting(f"It takes effect at the renewal on {was.period.end:%Y-%m-%d}{instead}.")

    def _wanted(self, was: Subscription, policy: Policy) -> Item:
        plan, interval = self.plan or was.item.plan, self.interval or was.item.interval
        drops_its_seats = plan != was.item.plan and plan in policy.plans and not policy.plans[plan].per_seat
        quantity = (1 if drops_its_seats else was.item.quantity) if self.quantity is None else self.quantity
        if (plan, interval) == (was.item.plan, was.item.interval):
            return replace(was.item, quantity=quantity)
        return policy.item(plan, quantity, interval, was.currency)

    @property
    def withdraws(self) -> bool:
        """It only takes back the change that waits for the renewal."""
        return bool(self.was and self.item and self.item.is_like(self.was.item))

    @property
    def starts_a_year(self) -> bool:
        """During a trial, the year starts when the trial ends."""
        was = self.was
        return bool(was and self.when == "now" and self.interval != was.item.interval and was.status != "trialing")

    def monthly_difference(self) -> Money | None:
        if self.was is None:
            return None
        old, new = (self.was.exact_monthly(each) or Fraction(0) for each in (self.was.item, self.item))
        return Money.nearest(new - old, self.was.currency)

    def proration(self, at: datetime) -> Money | None:
        was = self.was
        if was is None or self.when != "now" or was.status == "trialing":
            return None
        old, new = (was.exact_price(each) or Fraction(0) for each in (was.item, self.item))
        left = was.period.share_left(at)
        return Money.nearest(new * (1 if self.starts_a_year else left) - old * left, was.currency)

    def applied_to(self, standing: Standing, at: datetime) -> Standing:
        own = standing.subscription(self.subscription_id)
        if own is None or self.item is None:
            return standing
        if self.when == "period_end":
            return standing.having(replace(own, scheduled=None if self.withdraws else self.item))
        period = Period(at, intervals_after(at, "year")) if self.starts_a_year else own.period
        return standing.having(replace(own, item=self.item, period=period))

    @property
    def can_be_reverted(self) -> bool:
        """A year that has started runs to its end."""
        return not self.starts_a_year

    def opposite(self, before: Standing, entry_id: str | None) -> "SubscriptionChange | None":
        if self.was is None or not self.can_be_reverted:
            return None
        return SubscriptionChange(self.subscription_id, when=self.when, restores=self.was.scheduled or self.was.item)

    @property
    def label(self) -> str:
        if self.was is None or self.item is None:
            return f"Change subscription {self.subscription_id}"
        if self.withdraws:
            return f"Keep {self.item}, and withdraw the change that waits for its renewal"
        when = "now" if self.when == "now" else f"at its renewal on {self.was.period.end:%Y-%m-%d}"
        return f"Change {self.was.item}, to {self.item}, {when}"

    @property
    def instruction(self) -> str:
        price = f" One unit costs {self.item.unit_amount} before discount and tax." if self.item else ""
        prorate = " Put the prorated difference on the next invoice." if self.when == "now" else ""
        return f"{self.label} (subscription {self.subscription_id}).{price}{prorate}"

    def effect(self, facts: Facts) -> Effect | None:
        was, item = self.was, self.item
        if was is None or item is None:
            return None
        before = f"{was.in_words()}; then {was.scheduled}" if was.scheduled else was.in_words()
        waits = self.when == "period_end" and not self.withdraws
        return Effect(before, was.in_words(item), was.period.end if waits else None, was.price(item), item.interval)

    def done_sentence(self) -> Sentence:
        assert self.was, "Only an action that was assessed is carried out."
        item = self.item or self.was.item
        bought = Sentence(
            "subscription.seats" if item.quantity != 1 else "subscription.one",
            {"plan": item.title, "seats": item.quantity},
        )
        price = Sentence(f"subscription.price_a_{item.interval}", {"amount": self.was.price(item)})
        key = "done.change_withdrawn" if self.withdraws else f"done.change_{self.when}"
        return Sentence(key, {"item": bought, "price": price, "renewal": self.was.period.end})

    def form(self, facts: Facts) -> tuple[FormField, ...]:
        was, policy = facts.standing.subscription(self.subscription_id), facts.policy
        if was is None:
            return ()
        names = [name for name, plan in policy.plans.items() if plan.addon == bool(was.parent_id)]
        plans = {name: policy.title_of(name) for name in (was.item.plan, *names)}
        times = {"now": "Now", "period_end": "At the renewal"}
        return (
            choice_of("plan", "Plan", self.plan or was.item.plan, plans),
            FormField("quantity", "Seats", "integer", str(self.quantity or was.item.quantity), optional=True),
            choice_of("interval", "Billed", self.interval or was.item.interval, {"month": "Monthly", "year": "Yearly"}),
            choice_of("when", "Takes effect", self.when if self._was_put_off(policy) else None, times, optional=True),
        )

    def _was_put_off(self, policy: Policy) -> bool:
        """Otherwise the form leaves the time blank, so that it follows the new terms."""
        return bool(self.was and self.item and _when_by_policy(self.was, self.item, policy) != self.when)

    @classmethod
    def choices(cls, facts: Facts, charges: Iterable[Entry]) -> Iterator[StaffChoice[Self]]:
        for each in facts.standing.running if facts.lists_subscriptions else ():
            yield StaffChoice(f"Change {each.item} ({each.id})", cls(each.id), needs_its_form=True)
            if each.scheduled:
                yield StaffChoice(f"Withdraw the change to {each.scheduled} ({each.id})", cls(each.id))


def _why_not_sold(was: Subscription, item: Item, policy: Policy) -> tuple[str, str] | None:
    plan, keeps_its_plan = policy.plans.get(item.plan), item.plan == was.item.plan
    if not keeps_its_plan and (plan is None or plan.addon != bool(was.parent_id)):
        alike = [name for name, each in policy.plans.items() if each.addon == bool(was.parent_id)]
        return "unknown_plan", f"It can become one of: {', '.join(alike)}."
    has_seats = (plan is not None and plan.per_seat) or (keeps_its_plan and was.item.quantity > 1)
    if item.quantity != 1 and not has_seats:
        return "not_per_seat", f"{item.title} is not sold by the seat."
    fewest = plan.min_seats if plan else 1
    if not fewest <= item.quantity <= MOST_SEATS:
        return "bad_seats", f"{item.title} needs at least {fewest} seats, and at most {MOST_SEATS:,}."
    if item.unit_amount is None:
        return "no_price", f"{item.title} has no {item.interval}ly price in {was.currency}."
    if was.item.unit_amount is None:
        return "no_price", f"What {was.item.title} costs now is unknown. Set the subscription's unit_amount."
    return None


def _when_by_policy(was: Subscription, item: Item, policy: Policy) -> When:
    intervals = (was.item.interval, item.interval)
    if intervals == ("year", "month") or item.is_like(was.item):
        return "period_end"
    costs_more = (was.exact_monthly(item) or 0) > (was.exact_monthly() or 0)
    return "now" if costs_more or intervals == ("month", "year") else policy.subscriptions.downgrades


def _why_not_then(change: SubscriptionChange, was: Subscription) -> tuple[str, str] | None:
    if change.when == "period_end" and was.cancel_at:
        return "ends_first", f"It ends on {was.cancel_at:%Y-%m-%d}. Withdraw the cancellation first."
    if change.when == "now" and was.scheduled:
        return "change_waiting", f"A change to {was.scheduled} waits for the renewal. Withdraw that first."
    if change.when == "now" and was.status == "past_due":
        return "past_due", "Its period is not paid for, so the difference cannot be prorated."
    if change.starts_a_year and was.cancel_at:
        return "ends_first", f"It ends on {was.cancel_at:%Y-%m-%d}, so it cannot start a year."
    return None
