"""The kinds of action, one to a file. A new one joins `Action`, `ActionKind` and `class_of`, which mypy checks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, assert_never, get_args

from countersign.domain.actions.base import Assessment, MoneyAction
from countersign.domain.actions.cancel import Cancel
from countersign.domain.actions.credit import Credit
from countersign.domain.actions.credit_reversal import CreditReversal
from countersign.domain.actions.custom import Custom
from countersign.domain.actions.extend_trial import ExtendTrial
from countersign.domain.actions.reactivate import Reactivate
from countersign.domain.actions.refund import Refund
from countersign.domain.actions.subscription_change import SubscriptionChange
from countersign.domain.actions.suspend import Suspend
from countersign.domain.actions.tier_change import TierChange
from countersign.domain.facts import Facts
from countersign.domain.money import Money
from countersign.domain.plain_data import from_plain, to_plain

__all__ = [
    "Cancel",
    "Credit",
    "CreditReversal",
    "Custom",
    "ExtendTrial",
    "MoneyAction",
    "Reactivate",
    "Refund",
    "SubscriptionChange",
    "Suspend",
    "TierChange",
]

Action = (
    Refund
    | Credit
    | CreditReversal
    | TierChange
    | Suspend
    | Reactivate
    | Cancel
    | SubscriptionChange
    | ExtendTrial
    | Custom
)
ActionKind = Literal[
    "refund",
    "credit",
    "credit_reversal",
    "tier_change",
    "suspend",
    "reactivate",
    "cancel",
    "subscription_change",
    "extend_trial",
    "custom",
]


def class_of(kind: ActionKind) -> type[Action]:
    match kind:
        case "refund":
            return Refund
        case "credit":
            return Credit
        case "credit_reversal":
            return CreditReversal
        case "tier_change":
            return TierChange
        case "suspend":
            return Suspend
        case "reactivate":
            return Reactivate
        case "cancel":
            return Cancel
        case "subscription_change":
            return SubscriptionChange
        case "extend_trial":
            return ExtendTrial
        case "custom":
            return Custom
        case _:
            assert_never(kind)


CLASSES: tuple[type[Action], ...] = tuple(map(class_of, get_args(ActionKind)))
TERM_NAMES = tuple(dict.fromkeys(name for each in CLASSES for name in each.term_names()))
PAYOUT_KINDS = tuple(each.kind for each in CLASSES if issubclass(each, MoneyAction) and each.pays_the_customer)

Option = Assessment[Action]


def assess(action: Action, facts: Facts, *, override: bool = False) -> Option:
    """Judge an action. A lead's override lifts the obstacles that say so, and nothing else."""
    found: Option = Assessment(action)
    if facts.account.customer.erased:
        return found.refused("wrong_status", "This customer has been erased, so nothing is done here for them.")
    if action.kind in facts.policy.never_propose:
        return found.refused("not_offered", f"The policy says never to propose a {action.title.lower()}.")
    return action.assess(facts, override=override)


def with_amount(action: Action, amount: Money | None) -> Action:
    return replace(action, amount=amount) if isinstance(action, MoneyAction) else action


def payout_of(action: Action) -> Money | None:
    """What it gives the customer. A reversal has an amount, and gives nothing."""
    return action.money if action.kind in PAYOUT_KINDS else None


def to_stored(action: Action) -> dict[str, Any]:
    """As Postgres compares it with the approval."""
    return {"kind": action.kind} | {name: value for name, value in to_plain(action).items() if value is not None}


def from_stored(stored: Mapping[str, Any]) -> Action:
    return from_plain(class_of(stored["kind"]), stored)


def public_terms(action: Action | None) -> dict[str, Any]:
    """Every kind's terms, as the API, the audit log and executors show them. One that does not apply is None."""
    own = to_plain(action) if action else {}
    money = action.money if action else None
    amount = {"amount": money.decimal, "currency": money.currency} if money else {"amount": None, "currency": None}
    return {name: own.get(name) for name in TERM_NAMES} | amount
