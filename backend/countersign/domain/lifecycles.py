"""The states of a ticket, a proposal and an action, and every way from one to another.

Each has one writer in `records/`, which takes an event from these tables and refuses any other change of state.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

State = TypeVar("State", bound=str)
Event = TypeVar("Event", bound=str)


class IllegalMove(Exception):
    """A fault in our code. Callers check a locked record first, and refuse in words that a person can act on."""


@dataclass(frozen=True)
class Lifecycle(Generic[State, Event]):
    # An event, the states in which it can happen, and the state that it leads to. None: the state stays.
    transitions: tuple[tuple[Event, Iterable[State], State | None], ...]

    def moves(self, event: Event) -> dict[State, State]:
        """Where the event leads from each state in which it can happen."""
        return {start: to or start for name, starts, to in self.transitions if name == event for start in starts}


TicketStatus = Literal[
    "queued",
    "working",
    "needs_identity",
    "awaiting_approval",
    "executing",
    "awaiting_task",
    "resolved",
    "executed",
    "denied",
    "escalated",
    "needs_attention",
    "closed",
]
TicketEvent = Literal[
    "start_work",
    "ask_who",
    "answer",
    "propose",
    "give_up",
    "rework",
    "hand_over",
    "staff_propose",
    "take",
    "close",
    "approve_actions",
    "approve_answer",
    "deny",
    "take_back_approval",
    "await_task",
    "settle",
    "finish",
    "finish_in_part",
    "call_attention",
    "fail_to_deliver",
    "erase",
]


def _statuses(*statuses: TicketStatus) -> frozenset[TicketStatus]:
    return frozenset(statuses)


WITH_THE_AGENT = _statuses("queued", "working")
WAITING = _statuses("needs_identity", "awaiting_approval")
UNDER_WAY = _statuses("executing", "awaiting_task")
WITH_PEOPLE = _statuses("escalated", "needs_attention")
DONE = _statuses("resolved", "executed", "denied", "closed")
BUSY = WITH_THE_AGENT | _statuses("executing")
FINISHED = DONE | WITH_PEOPLE
_CLOSED = _statuses("closed")

# These raise the ticket's revision, which takes away the right to publish of any run that is under way.
ENDS_ANY_RUN: frozenset[TicketEvent] = frozenset({"rework", "hand_over", "staff_propose", "take", "close", "erase"})

TICKET: Lifecycle[TicketStatus, TicketEvent] = Lifecycle(
    (
        # A run
        ("start_work", WITH_THE_AGENT, "working"),
        ("ask_who", WITH_THE_AGENT, "needs_identity"),
        ("answer", WITH_THE_AGENT, "resolved"),
        ("propose", WITH_THE_AGENT, "awaiting_approval"),
        ("give_up", WITH_THE_AGENT, "escalated"),
        # A new message, a picked customer or a void proposal
        ("rework", WITH_THE_AGENT | WAITING | DONE | _statuses("executing"), "queued"),
        ("hand_over", WITH_THE_AGENT | WAITING | DONE | _statuses("executing"), "escalated"),
        ("hand_over", WITH_PEOPLE, None),
        # Staff
        ("staff_propose", WAITING | FINISHED, "awaiting_approval"),
        ("take", WITH_THE_AGENT | WAITING | _CLOSED, "escalated"),
        ("take", FINISHED - _CLOSED, None),
        ("close", (WITH_THE_AGENT | WAITING | FINISHED) - _CLOSED, "closed"),
        ("approve_actions", _statuses("awaiting_approval"), "executing"),
        ("approve_answer", _statuses("awaiting_approval"), "resolved"),
        ("deny", _statuses("awaiting_approval"), "denied"),
        ("take_back_approval", _statuses("executing"), "awaiting_approval"),
        # Carrying out
        ("await_task", UNDER_WAY, "awaiting_task"),
        ("settle", _statuses("awaiting_task", "needs_attention"), "executing"),
        ("finish", UNDER_WAY | _statuses("needs_attention"), "executed"),
        ("finish_in_part", UNDER_WAY | _statuses("needs_attention"), "escalated"),
        ("call_attention", UNDER_WAY | WAITING | FINISHED, "needs_attention"),
        # The customer has not heard from us, so a ticket that looks dealt with goes to a person.
        ("fail_to_deliver", DONE | _statuses("needs_identity"), "needs_attention"),
        ("fail_to_deliver", WITH_THE_AGENT | UNDER_WAY | WITH_PEOPLE | _statuses("awaiting_approval"), None),
        ("erase", WITH_THE_AGENT | WAITING | UNDER_WAY | WITH_PEOPLE, "closed"),
        ("erase", DONE, None),
    )
)

# `answered` is an answer that needed no decision. A proposal starts there or in `open`.
ProposalState = Literal["open", "answered", "approved", "denied", "void", "replaced", "undone"]
ProposalEvent = Literal["approve", "deny", "replace", "void", "void_approval", "undo"]

PROPOSAL: Lifecycle[ProposalState, ProposalEvent] = Lifecycle(
    (
        ("approve", ["open"], "approved"),
        ("deny", ["open"], "denied"),
        ("replace", ["open"], "replaced"),
        ("void", ["open"], "void"),
        ("void_approval", ["approved"], "void"),
        ("undo", ["approved"], "undone"),
    )
)

ActionState = Literal["approved", "sent", "done", "failed", "unknown", "void", "undone"]
ActionEvent = Literal["send", "lose_track", "finish", "fail", "fail_late", "void", "undo"]

# Postgres checks these too. It allows `void` and `undo` only while no attempt can have had an effect.
ACTION: Lifecycle[ActionState, ActionEvent] = Lifecycle(
    (
        ("send", ["approved"], "sent"),
        ("lose_track", ["sent"], "unknown"),
        ("finish", ["sent", "unknown"], "done"),
        ("fail", ["sent", "unknown"], "failed"),
        ("fail_late", ["done"], "failed"),
        ("void", ["approved", "sent"], "void"),
        ("undo", ["approved", "sent"], "undone"),
    )
)
