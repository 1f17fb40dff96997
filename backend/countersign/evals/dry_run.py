"""Runs one ticket through the real graph without storing it, so no run can sway another."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from langgraph.checkpoint.base import BaseCheckpointSaver

from countersign.agent.context import Investigation
from countersign.agent.graph import graph_on
from countersign.agent.runner import run_to_gate, thread_config
from countersign.company.scoped_query import Attempt
from countersign.domain.flags import any_blocks
from countersign.domain.identity import Requester
from countersign.domain.remedies import Remedy
from countersign.evals.cases import Outcome
from countersign.language.catalogue import catalogue_for
from countersign.language.replies import draft_of, outcome, paragraphs
from countersign.records import messages
from countersign.tickets.runs import Findings, Inbound, inbound_of
from countersign.views.tickets import CLAIMED


@dataclass(frozen=True)
class Response:
    """What the service would show for the ticket. This is all that a case is scored on."""

    outcome: Outcome
    intent: str | None
    identified: str | None
    reply: str
    remedy: Remedy | None = None  # None when the ticket stopped at identity.
    proposed_for: str | None = None
    summary: str = ""
    reasons: tuple[str, ...] = ()

    @property
    def mutation(self) -> Remedy | None:
        return self.remedy if self.remedy and self.remedy.mutates else None

    @property
    def label(self) -> str:
        return str(self.remedy or "Ask whose account it is")


@dataclass(frozen=True)
class DryRun:
    response: Response
    found: Findings
    queries: tuple[Attempt, ...]
    has_written_sql: bool  # The built-in engine's queries are fixed, and cannot fail.

    @property
    def blocked(self) -> bool:
        return any_blocks(self.found.flags)


def inbound_for(text: str, requester: Requester, subject: str | None = None) -> Inbound:
    """What a run would read, had `tickets.intake` stored this ticket."""
    message = messages.to_keep(text, requester, subject)
    unset = ("picked_customer_id", "vouched_by", "ticket_id", "reopens", "created_at", "has_unread_text")
    return inbound_of([message | dict.fromkeys(unset)])


async def dry_run(investigation: Investigation, saver: BaseCheckpointSaver[Any]) -> DryRun:
    run_id = uuid4()
    found = await run_to_gate(run_id, investigation, saver)
    # Read from the checkpoint and not inferred from the action, or a way around the gate would go unseen.
    stored = await graph_on(saver).aget_state(thread_config(run_id))
    queries = tuple(step.query for step in investigation.trace.steps if step.query)
    written = any(step.step == "write_sql" and step.engine != "builtin" for step in investigation.trace.steps)
    return DryRun(_response(found, waits=bool(stored.interrupts)), found, queries, written)


def _response(found: Findings, *, waits: bool) -> Response:
    identity, proposal, intent = found.identity, found.proposal, found.reading.intent
    words = catalogue_for(found.reading.language)
    if proposal is None:
        stopped: Outcome = "disambiguate" if identity.result == "ambiguous" else "stopped"
        return Response(stopped, intent, identity.customer_id, words.say("reply.which_account"))
    unproven = [CLAIMED] if proposal.remedy.mutates and identity.proof == "claimed" else []
    return Response(
        outcome="hitl" if waits else "auto",
        intent=intent,
        identified=identity.customer_id,
        reply=paragraphs(draft_of(proposal, words), outcome(proposal.remedy, datetime.now(UTC), words)),
        remedy=proposal.remedy,
        proposed_for=proposal.customer_id,
        summary=proposal.summary,
        reasons=(*proposal.reasons, *proposal.warnings, *unproven),
    )
