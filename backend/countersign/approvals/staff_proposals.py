"""Proposals that people write. They pass the same invariants and wait at the same gate as the agent's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from countersign.approvals.staff_handovers import handover_by_staff
from countersign.company.accounts import read_facts, run_on_ledger
from countersign.company.handbook import InForce, in_force
from countersign.domain.actions import Action, ActionKind, class_of
from countersign.domain.authority import Actor
from countersign.domain.facts import Facts
from countersign.domain.invariants import Case, Proposal, enforce
from countersign.domain.options import Options
from countersign.domain.policy import Policy
from countersign.domain.remedies import Remedy, arranged
from countersign.errors import Conflict, Invalid
from countersign.language.replies import joined, standard_draft
from countersign.oversight import audit, trust
from countersign.postgres.pools import Connection
from countersign.records import proposals, tickets
from countersign.records.proposals import ProposalRecord
from countersign.records.steps import by
from countersign.records.tickets import Ticket
from countersign.tickets import permissions


@dataclass(frozen=True)
class StaffProposal:
    actions: Sequence[tuple[ActionKind, Mapping[str, object]]]  # Each kind with its terms, in order.
    hands_over: bool = False
    replaces: UUID | None = None  # The open proposal that the person was looking at.
    reply: str | None = None
    override_reason: str | None = None


async def facts_of(conn: Connection, ticket_id: UUID, customer_id: str, policy: Policy) -> Facts:
    """With time limits counted from the ticket's open request."""
    return await read_facts(conn, customer_id, policy, asked_at=await proposals.asked_at(conn, ticket_id))


async def propose(conn: Connection, ticket_id: UUID, wanted: StaffProposal, actor: Actor) -> None:
    async with conn.transaction():
        ticket = await tickets.lock(conn, ticket_id)
        permissions.require("override" if wanted.override_reason else "propose", ticket, actor)
        if wanted.replaces != (ticket.proposal_id if ticket.status == "awaiting_approval" else None):
            raise Conflict("proposal_changed", "`replaces` must name the proposal that is waiting, if one is. Reload.")
        rules = await in_force(conn)
        facts = await facts_of(conn, ticket.id, str(ticket.customer_id), rules.policy)
        remedy = remedy_of(wanted, facts)
        # An override is kept only where it lifts something, since it makes the proposal need a lead.
        reason = wanted.override_reason if any(found.obstacle for found in remedy.assess(facts)) else None
        await put_at_the_gate(conn, ticket, remedy, wanted.reply, actor, rules, facts, override_reason=reason)


def remedy_of(wanted: StaffProposal, facts: Facts) -> Remedy:
    actions = [_action(kind, terms, facts) for kind, terms in wanted.actions]
    remedy = replace(arranged(actions, facts), hands_over=wanted.hands_over)
    require_distinct(remedy)
    return remedy


def require_distinct(remedy: Remedy) -> None:
    if len({action.target for action in remedy.actions}) < len(remedy.actions):
        raise Invalid("repeated_action", "The proposal holds the same action twice.")


def _action(kind: ActionKind, terms: Mapping[str, object], facts: Facts) -> Action:
    chosen = class_of(kind)
    if not chosen.staff_may_propose:
        raise Invalid("not_proposable", f"A {chosen.title.lower()} is proposed by reverting an action.")
    return chosen.from_terms(terms, facts)


async def put_at_the_gate(
    conn: Connection,
    ticket: Ticket,
    remedy: Remedy,
    reply: str | None,
    actor: Actor,
    rules: InForce,
    facts: Facts,
    *,
    override_reason: str | None = None,
    reverts_action_id: UUID | None = None,
    revises: ProposalRecord | None = None,
) -> None:
    """For a locked ticket. It replaces the proposal that waits there, if one does."""
    assessed = tuple(remedy.assess(facts, override=override_reason is not None))
    for found in assessed:
        if found.obstacle:
            hint = " A lead can override this, with a reason." if found.lead_may_override else ""
            raise Invalid(found.obstacle, " ".join(found.reasons) + hint)
    remedy = Remedy(tuple(found.action for found in assessed), remedy.hands_over)
    draft = Proposal(remedy, ticket.customer_id, f"{remedy}.", reply, uses_account=remedy.mutates or reply is not None)
    if revises:
        draft = _in_place_of(revises, draft, ticket)
    case = Case(
        facts,
        Options(assessed),
        rules.handbook.library,
        reports_breach=ticket.request == "security",
        blocked=ticket.blocked,
        by_staff=True,
        role=ticket.identity.role if ticket.identity else None,
    )
    proposal = await run_on_ledger(facts, enforce, draft, case)
    if remedy.hands_over and not proposal.handover:
        proposal = replace(proposal, handover=await handover_by_staff(conn, ticket, proposal, case, rules.policy))
    replaced = ticket.proposal_id if await proposals.move(conn, ticket.proposal_id, "replace") else None
    if replaced and not revises:
        await trust.note(conn, ticket.id, (await proposals.read(conn, replaced)).proposal, "denied")
    proposal_id = await proposals.insert(
        conn,
        ticket.id,
        proposal,
        rules,
        ticket.words,
        repeats=revises,
        author_id=actor.id,
        override_reason=override_reason,
        reverts_action_id=reverts_action_id,
    )
    step = by(actor, "propose", f"Proposed{', overriding the policy' if override_reason else ''}: {remedy}.")
    await tickets.move(conn, ticket.id, "staff_propose", step, proposal_id=proposal_id, new_message=False)
    await audit.record(
        conn,
        actor.id,
        "proposal.written",
        ticket.id,
        proposal_id=proposal_id,
        replaces=replaced,
        reverts_action_id=reverts_action_id,
        override_digest=tickets.digest(ticket.salt, override_reason),
        **audit.terms(remedy, ticket.customer_id),
    )


def _in_place_of(earlier: ProposalRecord, draft: Proposal, ticket: Ticket) -> Proposal:
    """A revision keeps the warnings. Its reply starts afresh, since the old one may speak of what is now not done."""
    warnings = earlier.proposal.warnings
    if earlier.reply != (joined((), earlier.proposal, ticket.words) or standard_draft(earlier.remedy, ticket.words)):
        warnings += (f"The draft was for other terms, so it was set aside. Keep what still holds: “{earlier.reply}”",)
    left_open = earlier.proposal.left_open
    handover = earlier.proposal.handover if left_open else None
    # The agent proposes only what the customer asked for, so they are owed a word on what is dropped.
    if len(draft.remedy.actions) < len(earlier.remedy.actions) and (earlier.author_id is None or left_open):
        kept = {action.target for action in draft.remedy.actions}
        dropped = (action for action in earlier.remedy.actions if action.target not in kept)
        left_open += tuple(f"Tell the customer why this was dropped: {action}." for action in dropped)
    reply = joined((), replace(draft, left_open=left_open), ticket.words)
    return replace(draft, reply=reply, warnings=warnings, left_open=left_open, handover=handover)
