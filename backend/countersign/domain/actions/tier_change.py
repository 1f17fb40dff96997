"""Moves an active account to another plan of the policy, at its list price."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import ClassVar, Literal, Self

from countersign.domain.actions.base import Assessment, BaseAction, StaffChoice
from countersign.domain.actions.forms import Effect
from countersign.domain.facts import Facts
from countersign.domain.ledger import AccountState, Entry, Standing
from countersign.domain.money import Money
from countersign.domain.sentences import Sentence


@dataclass(frozen=True)
class TierChange(BaseAction):
    kind: ClassVar[Literal["tier_change"]] = "tier_change"
    title = "Plan change"
    topic = "plan"
    reversible = True
    worked_out = ("restores", "plan_title")

    plan: str
    restores: AccountState | None = None  # On a revert: the account as it was, whose own price comes back.
    plan_title: str | None = None  # If the policy gives one.

    def assess(self, facts: Facts, *, override: bool) -> Assessment[Self]:
        standing = facts.account.customer.standing
        found = Assessment(self, basis=f"{standing.plan}; {standing.status}; {facts.monthly_amount}")
        if facts.lists_subscriptions:
            return found.refused("has_subscriptions", "The company lists subscriptions, so one of those is changed.")
        if self.plan not in facts.policy.plans:
            return found.refused("unknown_plan", f"The plans are {', '.join(facts.policy.plans)}.")
        if self.plan == standing.plan:
            return found.already_done("same_plan", f"The account is already on {standing.plan}.")
        if standing.status != "active":
            reason = f"The account is {standing.status}. Only an active one can change plan."
            return found.refused("wrong_status", reason)
        price = self._new_price(facts)
        found = found.noting(f"From {standing.plan} at {facts.price_in_words} to {self.plan} at {price} a month.")
        return replace(
            found,
            action=replace(self, plan_title=facts.policy.plans[self.plan].title),
            basis=f"{found.basis}; to {price}",
        )

    def _new_price(self, facts: Facts) -> Money:
        return facts.monthly_amount_of(replace(self.applied_to(facts.standing, facts.now), subscriptions=()))

    @property
    def subject(self) -> str:
        return self.plan

    def applied_to(self, standing: Standing, at: datetime) -> Standing:
        return replace(standing, plan=self.plan, monthly_amount=self.restores.monthly_amount if self.restores else None)

    def opposite(self, before: Standing, entry_id: str | None) -> "TierChange":
        return TierChange(before.plan, restores=before)

    @property
    def label(self) -> str:
        return f"Move the account to the {self.plan} plan"

    def effect(self, facts: Facts) -> Effect:
        price = self._new_price(facts)
        before = f"{facts.standing.plan} at {facts.price_in_words} a month"
        return Effect(before, f"{self.plan} at {price} a month", None, price, "month")

    def done_sentence(self) -> Sentence:
        return Sentence("done.tier_change", {"plan": self.plan_title or self.plan})

    @classmethod
    def choices(cls, facts: Facts, charges: Iterable[Entry]) -> Iterator[StaffChoice[Self]]:
        for plan in () if facts.lists_subscriptions else facts.policy.plans:
            yield StaffChoice(cls(plan).label, cls(plan))
