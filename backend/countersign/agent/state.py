"""The graph's state. Tickets wait at the gate across releases, so its stored keys and the node names are a format."""

from collections.abc import Mapping
from typing import Annotated, TypedDict

from langgraph.channels import UntrackedValue

from countersign.company.docs.passages import Passage
from countersign.company.scoped_query import Attempt
from countersign.domain.facts import Facts
from countersign.domain.flags import Flag, any_blocks
from countersign.domain.identity import Identity
from countersign.domain.invariants import Proposal
from countersign.domain.requests import Reading, Request
from countersign.engines.interface import Answer
from countersign.records.unanswered import Unanswered


class Verdict(TypedDict):
    proposal_id: str
    carry_out: bool


class State(TypedDict, total=False):
    """What the steps before the gate have found so far."""

    run_id: str
    flags: tuple[Flag, ...]
    screen_notice: str | None
    reading: Reading
    transcript: str
    agenda: tuple[Request, ...]
    early_sql: Answer[str] | None
    identity: Identity
    facts: Facts | None
    sql: str
    attempts: tuple[Attempt, ...]
    passages: tuple[Passage, ...]
    passages_for: Mapping[Request, tuple[Passage, ...]]
    searched_in_full: bool
    proposal: Proposal
    engine: str
    acknowledges: bool
    needs_review: bool
    hands_over: bool
    unanswered: tuple[Unanswered, ...]


class GraphState(TypedDict, total=False):
    # Stored, as plain data.
    run_id: str
    verdict: Verdict

    # Never stored. The steps before the gate only read, so after a crash they are done again; those after it work
    # from rows. That keeps a checkpoint small, and keeps customers' words out of it.
    found: Annotated[State, UntrackedValue]


def is_blocked(state: State) -> bool:
    return any_blocks(state["flags"])
