"""Runs recent tickets under two handbooks, to show what a change would do. It stores nothing on them."""

from dataclasses import replace
from uuid import uuid4

from langgraph.checkpoint.memory import InMemorySaver

from countersign.agent.context import Investigation, Investigator
from countersign.agent.runner import run_to_gate
from countersign.agent.trace import Trace
from countersign.company.handbook import Handbook
from countersign.domain.authority import needs_of
from countersign.domain.risk import lead_needed_for
from countersign.language.catalogue import catalogue_for
from countersign.language.replies import draft_of
from countersign.oversight import trust
from countersign.oversight.replay_results import Replay, ReplayDifference, ReplayOutcome
from countersign.tickets import replays
from countersign.tickets.replays import PastTicket


async def replay_pending_change(investigator: Investigator) -> None:
    async with investigator.pool.connection() as conn:
        claim = await replays.claim(conn)
    if claim:
        replay = await compare(investigator, claim.before, claim.after)
        async with investigator.pool.connection() as conn:
            await replays.store(conn, claim, replay)


async def compare(investigator: Investigator, before: Handbook, after: Handbook) -> Replay:
    # The built-in engine costs nothing and always answers alike, so any difference is the handbook's.
    builtin = replace(investigator, engine=investigator.builtin, classifier=None)
    async with investigator.pool.connection() as conn:
        recent = await replays.recent_tickets(conn, before.lessons.keys() ^ after.lessons.keys())
    differences = []
    for ticket in recent:
        old, new = await _outcome(builtin, ticket, before), await _outcome(builtin, ticket, after)
        if old != new:
            differences.append(
                ReplayDifference(ticket_id=ticket.id, number=ticket.number, title=ticket.title, before=old, after=new)
            )
    return Replay(state="ready", replayed=len(recent), differences=tuple(differences))


async def _outcome(investigator: Investigator, ticket: PastTicket, handbook: Handbook) -> ReplayOutcome:
    investigation = Investigation(investigator, ticket.inbound, handbook, Trace(), before_action=ticket.before_action)
    found = await run_to_gate(uuid4(), investigation, InMemorySaver())
    flags, words = [flag.rule for flag in found.flags], catalogue_for(found.reading.language)
    if found.proposal is None:
        label = "Ask whose account it is"
        return ReplayOutcome(
            action=None, label=label, approvers=0, needs_lead=False, flags=flags, reply=words.say("reply.which_account")
        )
    remedy = found.proposal.remedy
    async with investigator.pool.connection() as conn:
        score = await trust.score_of(conn, found.proposal.engine, remedy.kind)
    flagged = lead_needed_for(found.flags, score, handbook.policy)
    needs = None if remedy.kind == "resolve" else needs_of(remedy, handbook.policy, flagged=flagged)
    return ReplayOutcome(
        action=remedy.kind,
        label=str(remedy),
        approvers=needs.approvers if needs else 0,
        needs_lead=bool(needs and needs.lead_because),
        flags=flags,
        reply=draft_of(found.proposal, words),
    )
