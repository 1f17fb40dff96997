"""Who carries an action out, what they may answer, and what follows when the answer settles nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal, cast

from countersign.domain.actions import Action, ActionKind, from_stored
from countersign.domain.ledger import Standing
from countersign.domain.money import Money
from countersign.domain.policy import ExecutorChoices, Policy

ExecutorName = Literal["ledger", "stripe", "webhook", "manual"]

Result = Literal[
    "done",
    "pending",  # The provider has taken a refund, and not yet paid it.
    "failed",  # For good.
    "no_effect",  # This call did nothing, or found nothing. It says nothing of an earlier one.
    "unanswered",  # It may have had its effect. Sending it again under the same key is safe.
    "undecided",  # It may still have its effect, and sending it again would not help.
]

_PAUSES = tuple(timedelta(seconds=seconds) for seconds in (1, 2, 5, 15, 30, 60, 120, 300))
# Stripe fails an underfunded refund after 45 days.
_WATCHED_FOR = timedelta(days=50)


@dataclass(frozen=True)
class Order:
    """An action as an executor is asked for it. It is stored before the first call, and never changes."""

    id: str  # The action's, and so the idempotency key.
    ticket_id: str
    kind: ActionKind
    customer_id: str
    description: str
    before: Standing
    after: Standing
    amount: Money | None = None
    charge_id: str | None = None  # The charge that a refund returns, or the credit that a reversal takes back.
    incident_id: str | None = None
    customer_reference: str | None = None  # The provider's ids, where they are not ours.
    charge_reference: str | None = None
    terms: Mapping[str, Any] = field(default_factory=dict)  # All of the action's, as the API shows them.
    stored_action: Mapping[str, Any] | None = None  # None in an order that was sent before this was kept.
    invoice_id: str | None = None  # The one that the charge paid.
    at: datetime | None = None  # When it was first sent. A change is prorated as of then.
    plan_names: Mapping[str, str] = field(default_factory=dict)  # The policy's, by which a provider's price is found.

    @property
    def action(self) -> Action | None:
        return from_stored(self.stored_action) if self.stored_action else None


@dataclass(frozen=True)
class Outcome:
    result: Result
    reference: str | None = None
    problem: str | None = None  # In words for staff.
    proration: Money | None = None  # What the provider put on the next invoice, if it says.

    @property
    def settles(self) -> bool:
        return self.result in ("done", "pending", "failed")


def is_only_a_trial(choices: ExecutorChoices, *, allowed: bool, connected: bool) -> bool:
    """Writing a row may stand for paying only if that was asked for, and nothing ties the desk to real customers."""
    return allowed and not connected and choices == ExecutorChoices()


def executor_for(chosen: str | None, *, trial: bool, gave_the_credit: ExecutorName | None = None) -> ExecutorName:
    """A credit is taken back where it was given: anywhere else, the reversal would be a new debt."""
    if trial and gave_the_credit in (None, "ledger"):
        return "ledger"
    executor = gave_the_credit or cast(ExecutorName | None, chosen)
    return "manual" if executor is None or executor == "ledger" else executor


def executor_of(
    action: Action, policy: Policy, *, trial: bool, gave_the_credit: ExecutorName | None = None
) -> ExecutorName:
    is_local = trial and action.has_a_local_effect
    return executor_for(action.chosen_executor(policy), trial=is_local, gave_the_credit=gave_the_credit)


def executors_of(kind: type[Action], policy: Policy, *, trial: bool) -> set[ExecutorName]:
    """All that may be asked to carry out an action of this kind."""
    return {executor_for(chosen, trial=trial and kind.has_a_local_effect) for chosen in kind.executors_in(policy)}


def after_an_open_answer(attempts: int, harmless: int) -> timedelta | Literal["failed", "person"]:
    """The pause before the next attempt. In the end it has failed only if no attempt can have had an effect."""
    if attempts <= len(_PAUSES):
        return _PAUSES[attempts - 1]
    return "failed" if harmless == attempts else "person"


def pause_before_looking(age: timedelta, *, is_paid: bool) -> timedelta | None:
    """Ever less often, and None once a change is no longer to be expected."""
    if age > _WATCHED_FOR and is_paid:
        return None
    return min(max(age / 2, timedelta(seconds=30)), timedelta(hours=24 if is_paid else 1))
