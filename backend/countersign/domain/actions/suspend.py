"""Pauses an active account, from now and with no end."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING, ClassVar, Literal, Self

from countersign.domain.actions.base import Assessment, BaseAction, StaffChoice
from countersign.domain.facts import Facts
from countersign.domain.ledger import AccountState, Entry, Standing
from countersign.domain.sentences import Sentence

if TYPE_CHECKING:
    from countersign.domain.actions.reactivate import Reactivate


@dataclass(frozen=True)
class Suspend(BaseAction):
    kind: ClassVar[Literal["suspend"]] = "suspend"
    title = "Suspension"
    topic = "status"
    reversible = True
    worked_out = ("restores",)

    restores: AccountState | None = None  # On a revert: the account as it was, which may have been cancelled.

    def assess(self, facts: Facts, *, override: bool) -> Assessment[Self]:
        standing = facts.account.customer.standing
        found = Assessment(self, basis=standing.status)
        if standing.status != "active":
            return found.already_done("wrong_status", f"The account is already {standing.status}.")
        return found.noting(f"The account is active and becomes {self.applied_to(standing, facts.now).status}.")

    def applied_to(self, standing: Standing, at: datetime) -> Standing:
        paused = standing.having(*(replace(each, status="paused") for each in standing.running))
        ends_it = self.restores is not None and self.restores.status == "cancelled"
        return replace(paused, status="cancelled" if ends_it else "suspended")

    def opposite(self, before: Standing, entry_id: str | None) -> "Reactivate":
        # Imported here, since each of the two reverts the other.
        from countersign.domain.actions.reactivate import Reactivate

        return Reactivate(restores=before)

    @property
    def label(self) -> str:
        return "Suspend the account"

    def done_sentence(self) -> Sentence:
        ends_it = self.restores is not None and self.restores.status == "cancelled"
        return Sentence("done.cancelled_again" if ends_it else "done.suspend")

    @classmethod
    def choices(cls, facts: Facts, charges: Iterable[Entry]) -> Iterator[StaffChoice[Self]]:
        yield StaffChoice(cls().label, cls())
