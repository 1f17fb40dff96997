"""A refund returns part or all of one completed charge, in that charge's currency."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import ClassVar, Literal, Self

from countersign.domain.actions.base import Assessment, MoneyAction, StaffChoice
from countersign.domain.facts import Facts
from countersign.domain.ledger import Entry, Standing
from countersign.domain.money import Money
from countersign.domain.policy import lacks_rate
from countersign.domain.sentences import Sentence


@dataclass(frozen=True)
class Refund(MoneyAction):
    kind: ClassVar[Literal["refund"]] = "refund"
    title = "Refund"
    topic = "refund"
    can_fail_once_done = True  # A bank can return it weeks later.

    charge_id: str

    def assess(self, facts: Facts, *, override: bool) -> Assessment[Self]:
        account, window = facts.account, facts.policy.refunds.window_days
        charge = account.entry(self.charge_id, "charge")
        if charge is None:
            return Assessment(self).refused("unknown_charge", "This customer has no such charge.")
        if charge.status != "completed":
            reason = f"Charge {charge.id} is {charge.status}. Only a completed charge can be refunded."
            return Assessment(self).refused("not_completed", reason)

        left, is_duplicate, original = account.left(charge), charge.id in facts.duplicates, facts.original_of(charge)
        refunded_twins = ", ".join(twin.id for twin in facts.twins_of(charge) if account.refunds_of(twin))
        found = Assessment(self, basis=f"left {left}; twins refunded: {refunded_twins}").noting(
            f"Charge {charge.id}: {charge.amount} paid, {account.refunded(charge).decimal} refunded, "
            f"{_days(facts.as_of - charge.occurred_at)} old, window {window}."
        )
        if original:
            gap = _days(abs(charge.occurred_at - original.occurred_at))
            found = found.noting(f"It repeats charge {original.id}, {gap} apart. Two real purchases can look alike.")
        elif is_duplicate:
            found = found.noting("The billing system has tagged it as a duplicate.")

        if not left.minor:
            return found.already_done("nothing_left", "Nothing is left of it to refund.")
        found = self._within(found, left)
        if refunded_twins:
            found = found.noting(f"The other of its pair, {refunded_twins}, has been refunded.")
        if found.obstacle or override:
            return found
        if refunded_twins:
            reason = "Only one of a pair goes back. A lead decides."
            return found.refused("other_of_pair", reason, lead_may_override=True)
        if not (is_duplicate or facts.within_window(charge)):
            reason = f"It is outside the refund window of {window} days."
            return found.refused("outside_window", reason, lead_may_override=True)
        return self._within_the_maximum(found, self.amount or left, account.refunded(charge), facts)

    def _within_the_maximum(
        self, found: Assessment[Self], amount: Money, earlier: Money, facts: Facts
    ) -> Assessment[Self]:
        policy = facts.policy
        if not policy.has_rate(amount.currency):
            return found.refused("no_rate", lacks_rate(amount.currency), lead_may_override=True)
        total, limit = Money(amount.minor + earlier.minor, amount.currency), policy.money(policy.refunds.max_amount)
        if policy.worth(total) <= limit.major:
            return found
        counted = ", with this charge's earlier refunds," if earlier.minor else ""
        reason = f"{policy.with_worth(total)}{counted} is above the limit of {limit} for a refund. A lead decides."
        return found.refused("above_max_amount", reason, lead_may_override=True)

    @property
    def subject(self) -> str:
        return self.charge_id

    @property
    def entry_id(self) -> str:
        return self.charge_id

    def rows_behind(self, facts: Facts) -> list[Entry]:
        charge = facts.account.entry(self.charge_id, "charge")
        charges = (charge, *facts.twins_of(charge)) if charge else ()
        return [refund for each in charges for refund in facts.account.refunds_of(each)]

    def counted_with(self, facts: Facts) -> tuple[list[Money], str]:
        charge = facts.account.entry(self.charge_id, "charge")
        return [facts.account.refunded(charge)] if charge else [], "this charge's earlier refunds"

    def opposite(self, before: Standing, entry_id: str | None) -> None:
        """The money has left."""

    @property
    def label(self) -> str:
        return f"Refund {self.amount} of charge {self.charge_id}"

    @property
    def instruction(self) -> str:
        return f"{self.label} to its original payment method."

    @property
    def description(self) -> str:
        return f"Refund of charge {self.charge_id}"

    def done_sentence(self) -> Sentence:
        return Sentence("done.refund", {"amount": self.amount})

    @classmethod
    def choices(cls, facts: Facts, charges: Iterable[Entry]) -> Iterator[StaffChoice[Self]]:
        for charge in charges:
            name = f"Refund {charge.id}: {charge.amount}, {charge.occurred_at:%Y-%m-%d}, {charge.description}"
            yield StaffChoice(name, cls(charge.id))

    def currency(self, facts: Facts) -> str:
        charge = facts.account.entry(self.charge_id, "charge")
        return charge.amount.currency if charge else facts.policy.currency


def _days(span: timedelta) -> str:
    return {0: "under a day", 1: "1 day"}.get(max(span.days, 0), f"{span.days} days")
