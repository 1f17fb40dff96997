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


class Verdict(TypedDict):
    proposal_id: str
    carry_out: bool


class State(TypedDict, total=False):
    # Stored, as plain data.
    run_id: str
    verdict: Verdict

    # Never stored. The steps before the gate only read, so after a crash they are done again; those after it work
    # from rows. That keeps a checkpoint small, and keeps customers' words out of it.
    flags: Annotated[tuple[Flag, ...], UntrackedValue]
    screen_notice: Annotated[str | None, UntrackedValue]
    reading: Annotated[Reading, UntrackedValue]
    transcript: Annotated[str, UntrackedValue]
    agenda: Annotated[tuple[Request, ...], UntrackedValue]
    early_sql: Annotated[Answer[str] | None, UntrackedValue]
    identity: Annotated[Identity, UntrackedValue]
    facts: Annotated[Facts | None, UntrackedValue]
    sql: Annotated[str, UntrackedValue]
    attempts: Annotated[tuple[Attempt, ...], UntrackedValue]
    passages: Annotated[tuple[Passage, ...], UntrackedValue]
    passages_for: Annotated[Mapping[Request, tuple[Passage, ...]], UntrackedValue]
    searched_in_full: Annotated[bool, UntrackedValue]
    proposal: Annotated[Proposal, UntrackedValue]
    engine: Annotated[str, UntrackedValue]
    acknowledges: Annotated[bool, UntrackedValue]
    needs_review: Annotated[bool, UntrackedValue]
    hands_over: Annotated[bool, UntrackedValue]


def is_blocked(state: State) -> bool:
    return any_blocks(state["flags"])
