"""Adds days to a trial that is running, up to the policy's most for all of its extensions together."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import ClassVar, Literal, Self

from countersign.domain.actions.base import Assessment, StaffChoice
from countersign.domain.actions.forms import Effect, FormField
from countersign.domain.actions.on_a_subscription import SubscriptionAction
from countersign.domain.facts import Facts
from countersign.domain.ledger import Entry, Standing
from countersign.domain.sentences import Sentence
from countersign.domain.subscriptions import Subscription


@dataclass(frozen=True)
class ExtendTrial(SubscriptionAction):
    kind: ClassVar[Literal["extend_trial"]] = "extend_trial"
    title = "Trial extension"
    reversible = True
    worked_out = ("was", "is_the_most", "takes_back")

    days: int
    was: Subscription | None = None  # As it was assessed.
    is_the_most: bool = False  # More was asked for.
    takes_back: bool = False  # On a revert, whose days are negative.

    def assess(self, facts: Facts, *, override: bool) -> Assessment[Self]:
        found, was = self._begin(facts)
        if was is None:
            return found
        end = was.period.end
        if was.status != "trialing" or end <= facts.now:
            return found.refused("no_running_trial", f"{was.item.title} is not on a trial that is running.")
        if facts.standing.plan_of(was).status == "trialing" and was.parent_id:
            return found.refused("is_an_add_on", "An add-on's trial follows its plan's. Extend that.")
        if was.cancel_at:
            return found.refused("ends_first", "It is due to end. Withdraw the cancellation first.")
        found = replace(found, action=replace(self, was=was)).noting(f"The trial ends on {end:%Y-%m-%d}.")
        if not self.takes_back:
            return self._within_the_most(found, facts)
        if end + timedelta(days=self.days) <= facts.now:
            return found.refused("days_used", "The added days have begun, so they cannot be taken back.")
        return found

    def _within_the_most(self, found: Assessment[Self], facts: Facts) -> Assessment[Self]:
        most = facts.policy.subscriptions.max_trial_extension_days
        added = facts.account.trial_days_added.get(self.subscription_id, 0)
        found = found.noting(f"A trial can gain {most} days in all, and this one has gained {added}.")
        if self.days < 1:
            return found.refused("bad_days", "Give at least one day.")
        if added >= most:
            return found.refused("no_days_left", "It cannot be extended any further.")
        days = min(self.days, most - added)
        if days < self.days:
            found = found.noting(f"{self.days} days were asked for, and {days} is the most.")
        action = replace(found.action, days=days, is_the_most=self.is_the_most or days < self.days)
        return replace(found, action=action, basis=f"{found.basis}; {days} days")

    @property
    def new_end(self) -> datetime:
        assert self.was, "Only an action that was assessed has a date."
        return self.was.period.end + timedelta(days=self.days)

    def applied_to(self, standing: Standing, at: datetime) -> Standing:
        on_trial = [each for each in standing.with_add_ons(self.subscription_id) if each.status == "trialing"]
        if self.was is None:
            return standing
        end = self.new_end
        return standing.having(
            *(replace(each, trial_end=end, period=replace(each.period, end=end)) for each in on_trial)
        )

    def opposite(self, before: Standing, entry_id: str | None) -> "ExtendTrial":
        return ExtendTrial(self.subscription_id, -self.days, takes_back=not self.takes_back)

    @property
    def label(self) -> str:
        days = "1 day" if abs(self.days) == 1 else f"{abs(self.days)} days"
        which = f" of {self.was.item.title} by {days}, to {self.new_end:%Y-%m-%d}" if self.was else f" by {days}"
        return f"{'Shorten' if self.takes_back else 'Extend'} the trial{which}"

    @property
    def instruction(self) -> str:
        return f"{self.label} (subscription {self.subscription_id})."

    def effect(self, facts: Facts) -> Effect | None:
        if self.was is None:
            return None
        return Effect(f"The trial ends on {self.was.period.end:%Y-%m-%d}", f"It ends on {self.new_end:%Y-%m-%d}")

    def done_sentence(self) -> Sentence:
        key = "trial_shortened" if self.takes_back else "extend_trial_most" if self.is_the_most else "extend_trial"
        days = Sentence("subscription.one_day" if self.days == 1 else "subscription.days", {"days": self.days})
        return Sentence(f"done.{key}", {"days": days, "until": self.new_end})

    def form(self, facts: Facts) -> tuple[FormField, ...]:
        return (FormField("days", "Days", "integer", str(self.days)),)

    @classmethod
    def choices(cls, facts: Facts, charges: Iterable[Entry]) -> Iterator[StaffChoice[Self]]:
        most = facts.policy.subscriptions.max_trial_extension_days
        for each in facts.standing.running if facts.lists_subscriptions else ():
            plan = facts.standing.plan_of(each)
            if each.status == "trialing" and (plan is each or plan.status != "trialing"):
                days = max(1, most - facts.account.trial_days_added.get(each.id, 0))
                yield StaffChoice(f"Extend the trial of {each.item} ({each.id})", cls(each.id, days))
