"""Takes back part or all of a credit. It is proposed only by reverting that credit."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

from countersign.domain.actions.base import Assessment, MoneyAction, StaffChoice
from countersign.domain.facts import Facts
from countersign.domain.ledger import Entry, Standing
from countersign.domain.money import Money
from countersign.domain.sentences import Sentence


@dataclass(frozen=True)
class CreditReversal(MoneyAction):
    kind: ClassVar[Literal["credit_reversal"]] = "credit_reversal"
    title = "Credit reversal"
    topic = "credit"
    staff_may_propose = False
    pays_the_customer = False

    charge_id: str  # The ledger row of the credit.

    def assess(self, facts: Facts, *, override: bool) -> Assessment[Self]:
        credit = facts.account.entry(self.charge_id, "credit")
        if credit is None or credit.status != "completed":
            return Assessment(self).refused("unknown_charge", "This customer has no such credit.")
        taken = facts.account.taken_back(credit)
        found = Assessment(self).noting(f"Credit {credit.id}: {credit.amount} given, {taken.decimal} taken back.")
        if taken.minor >= credit.amount.minor:
            return found.already_done("nothing_left", "It has already been taken back.")
        return self._within(found, Money(credit.amount.minor - taken.minor, taken.currency))

    @property
    def subject(self) -> str:
        return self.charge_id

    @property
    def entry_id(self) -> str:
        return self.charge_id

    def rows_behind(self, facts: Facts) -> list[Entry]:
        return list(filter(None, [facts.account.entry(self.charge_id, "credit")]))

    def opposite(self, before: Standing, entry_id: str | None) -> None:
        """Staff give a new credit instead."""

    @property
    def label(self) -> str:
        return f"Take back the credit of {self.amount}"

    @property
    def instruction(self) -> str:
        return f"Take a credit of {self.amount} back off the customer's balance."

    @property
    def description(self) -> str:
        return f"Reversal of credit {self.charge_id}"

    def done_sentence(self) -> Sentence:
        return Sentence("done.credit_reversal", {"amount": self.amount})

    @classmethod
    def choices(cls, facts: Facts, charges: Iterable[Entry]) -> Iterator[StaffChoice[Self]]:
        return iter(())

    def currency(self, facts: Facts) -> str:
        return facts.policy.currency
