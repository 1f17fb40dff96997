"""Makes a suspended or cancelled account active again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

from countersign.domain.actions.base import Assessment, BaseAction, StaffChoice
from countersign.domain.actions.suspend import Suspend
from countersign.domain.facts import Facts
from countersign.domain.ledger import Entry, Standing
from countersign.domain.sentences import Sentence


@dataclass(frozen=True)
class Reactivate(BaseAction):
    kind: ClassVar[Literal["reactivate"]] = "reactivate"
    title = "Reactivation"
    topic = "status"
    reversible = True

    restores: Standing | None = None  # On a revert: the account as it was.

    def assess(self, facts: Facts, *, override: bool) -> Assessment[Self]:
        standing = facts.account.customer.standing
        found = Assessment(self, basis=standing.status)
        if standing.status == "active":
            return found.already_done("wrong_status", "The account is already active.")
        found = found.noting(f"The account is {standing.status} and becomes {self.applied_to(standing).status}.")
        last = facts.account.charges[-1] if facts.account.charges else None
        if last and last.status != "completed":
            return found.noting(f"Its last charge, {last.id} of {last.amount}, is {last.status}.")
        return found

    def applied_to(self, standing: Standing) -> Standing:
        return replace(standing, status=self.restores.status if self.restores else "active")

    def opposite(self, before: Standing, entry_id: str | None) -> Suspend:
        return Suspend(restores=before)

    @property
    def label(self) -> str:
        return "Reactivate the account"

    def done_sentence(self) -> Sentence:
        return Sentence("done.reactivate")

    @classmethod
    def choices(cls, facts: Facts, charges: Iterable[Entry]) -> Iterator[StaffChoice[Self]]:
        yield StaffChoice(cls().label, cls())
