"""A remedy is what a proposal is to do: carry out actions in order, only answer, or hand over to a person."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal, Self, cast

from countersign.domain.actions import (
    Action,
    ActionKind,
    MoneyAction,
    Option,
    Refund,
    assess,
    from_stored,
    payout_of,
    to_stored,
)
from countersign.domain.facts import Facts
from countersign.domain.ledger import Entry, EntryKind, Standing
from countersign.domain.money import Money

RemedyKind = Literal[ActionKind, "escalate", "resolve"]

MOST_ACTIONS = 3


@dataclass(frozen=True)
class Remedy:
    actions: tuple[Action, ...] = ()
    hands_over: bool = False

    @classmethod
    def of(cls, *actions: Action) -> Self:
        return cls(actions)

    @classmethod
    def from_stored(cls, kind: str, actions: Sequence[Mapping[str, Any]]) -> Self:
        return cls(tuple(map(from_stored, actions)), hands_over=kind == "escalate")

    def to_stored(self) -> list[dict[str, Any]]:
        return list(map(to_stored, self.actions))

    @property
    def first(self) -> Action | None:
        return self.actions[0] if self.actions else None

    @property
    def kind(self) -> RemedyKind:
        """With several actions, the first one's."""
        if self.actions:
            return self.actions[0].kind
        return "escalate" if self.hands_over else "resolve"

    @property
    def mutates(self) -> bool:
        return bool(self.actions)

    @property
    def reversible(self) -> bool:
        return all(action.can_be_reverted for action in self.actions)

    @property
    def amounts(self) -> list[Money]:
        return [action.money for action in self.actions if action.money]

    @property
    def payouts(self) -> list[Money]:
        return list(filter(None, map(payout_of, self.actions)))

    def applied_to(self, standing: Standing, at: datetime) -> Standing:
        for action in self.actions:
            standing = action.applied_to(standing, at)
        return standing

    def assess(self, facts: Facts, *, override: bool = False) -> Iterator[Option]:
        """Each action is judged on the account as the ones before it leave it."""
        return (found for found, _ in self.assess_in_turn(facts, override=override))

    def assess_in_turn(self, facts: Facts, *, override: bool = False) -> Iterator[tuple[Option, Facts]]:
        """Each assessment, with the facts that it was made on."""
        earlier: Action | None = None
        for action in self.actions:
            facts = _after(earlier, facts) if earlier else facts
            found = assess(action, facts, override=override)
            yield found, facts
            earlier = found.action if found.obstacle in (None, "no_rate") else None

    def unpaid_rows_behind(self, facts: Facts) -> list[Entry]:
        return [row for action in self.actions for row in action.rows_behind(facts) if row.paid_nobody]

    def __str__(self) -> str:
        if not self.actions:
            return "Hand the ticket to a person" if self.hands_over else "Answer, with nothing to carry out"
        first, *later = (action.label for action in self.actions)
        return "; then ".join([first, *(label[0].lower() + label[1:] for label in later)])


ESCALATE = Remedy(hands_over=True)
RESOLVE = Remedy()


def arranged(actions: Sequence[Action], facts: Facts) -> Remedy:
    """The actions as one proposal: each as the others make it, and money last, since that cannot be taken back."""
    fitted = [action.beside([other for other in actions if other is not action], facts) for action in actions]
    return Remedy.of(*sorted(fitted, key=lambda action: isinstance(action, MoneyAction)))


def _after(action: Action, facts: Facts) -> Facts:
    account, entries = facts.account, facts.account.entries
    customer = replace(account.customer, standing=action.applied_to(facts.standing, facts.now))
    if isinstance(action, MoneyAction) and action.amount:
        kind, part = cast(EntryKind, action.kind), action.part if isinstance(action, Refund) else None
        entries += (
            Entry(
                action.target,
                kind,
                "approved",
                action.amount,
                action.description,
                facts.now,
                action.entry_id,
                part=part,
            ),
        )
    return replace(facts, account=replace(account, customer=customer, entries=entries))
