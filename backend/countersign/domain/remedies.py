"""A remedy is what a proposal is to do: carry out actions in order, only answer, or hand over to a person."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, cast

from countersign.domain.actions import (
    Action,
    ActionKind,
    MoneyAction,
    Option,
    assess,
    from_stored,
    payout_of,
    to_stored,
)
from countersign.domain.facts import Facts
from countersign.domain.ledger import Account, Entry, EntryKind, Standing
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
        return all(action.reversible for action in self.actions)

    @property
    def amounts(self) -> list[Money]:
        return [action.money for action in self.actions if action.money]

    @property
    def payouts(self) -> list[Money]:
        return list(filter(None, map(payout_of, self.actions)))

    def applied_to(self, standing: Standing) -> Standing:
        for action in self.actions:
            standing = action.applied_to(standing)
        return standing

    def assess(self, facts: Facts, *, override: bool = False) -> Iterator[Option]:
        """Each action is judged on the account as the ones before it leave it."""
        earlier: Action | None = None
        for action in self.actions:
            facts = _after(earlier, facts) if earlier else facts
            found = assess(action, facts, override=override)
            yield found
            earlier = found.action

    def unpaid_rows_behind(self, facts: Facts) -> list[Entry]:
        return [row for action in self.actions for row in action.rows_behind(facts) if row.paid_nobody]

    def __str__(self) -> str:
        if not self.actions:
            return "Hand the ticket to a person" if self.hands_over else "Answer, with nothing to carry out"
        first, *later = (action.label for action in self.actions)
        return "; then ".join([first, *(label[0].lower() + label[1:] for label in later)])


ESCALATE = Remedy(hands_over=True)
RESOLVE = Remedy()


def _after(action: Action, facts: Facts) -> Facts:
    account = facts.account
    customer, entries = (
        replace(account.customer, standing=action.applied_to(account.customer.standing)),
        account.entries,
    )
    if isinstance(action, MoneyAction) and action.amount:
        kind = cast(EntryKind, action.kind)
        entries += (
            Entry(action.target, kind, "approved", action.amount, action.description, facts.now, action.entry_id),
        )
    return replace(facts, account=Account(customer, entries))
