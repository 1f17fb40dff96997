"""The gate. A decision is one transaction, and no path leads from it back to a model."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal
from uuid import UUID

from psycopg.types.json import Jsonb

from countersign.approvals.signatures import Signature, signature_for
from countersign.company.handbook import InForce, in_force
from countersign.domain.authority import Actor
from countersign.domain.facts import Facts
from countersign.domain.lifecycles import ProposalEvent
from countersign.errors import Conflict, Forbidden
from countersign.oversight import audit, trust
from countersign.postgres.pools import Connection, fetch_one, fetch_optional
from countersign.records import actions, jobs, proposals, tickets
from countersign.records.proposals import ProposalRecord
from countersign.records.steps import Step, by
from countersign.records.tickets import Ticket
from countersign.tickets import replies, voiding


@dataclass(frozen=True)
class Decision:
    proposal_id: UUID
    decision: Literal["approve", "deny"]
    amount: str | None = None
    reply: str | None = None
    note: str | None = None
    terms: str | None = None
    in_batch: bool = False


async def decide(conn: Connection, ticket_id: UUID, decision: Decision, actor: Actor) -> None:
    if not actor.is_at_least("agent"):
        raise Forbidden("role_too_low", f"The {actor.role} role cannot decide.")
    async with conn.transaction():
        ticket, record = await lock_proposal(conn, ticket_id, decision.proposal_id)
        record.require_open()
        facts = await voiding.facts_for(conn, record)
        why = voiding.why_no_longer_valid(record, facts)
        if why is None and decision.decision == "deny":
            return await _deny(conn, ticket, record, decision, actor)

        if why is None:
            rules = await in_force(conn)
            signature = await signature_for(
                conn, ticket, record, actor, rules.handbook, facts, amount=decision.amount, reply=decision.reply
            )
            _require_signable(signature, decision)
            if not voiding.has_expired(record):
                return await sign(conn, ticket, record, signature, actor, rules, facts, decision)
        cause: voiding.Cause = "facts_changed" if why else "expired"
        why = why or voiding.EXPIRED
        await voiding.void_and_work_afresh(conn, ticket, cause, why)
    # Raised after the commit, so that the voiding stands.
    raise Conflict("proposal_void", f"This proposal no longer holds. {why}")


def _require_signable(signature: Signature, decision: Decision) -> None:
    if decision.terms not in (None, signature.terms):
        detail = "Another approver has changed it, the customer has written, or Stripe has answered. Read it again."
        raise Conflict("terms_changed", detail)
    if signature.why_not:
        raise Forbidden("cannot_approve", signature.why_not)
    if decision.in_batch and (warnings := signature.warnings + signature.concerns.warnings):
        raise Conflict("not_for_a_batch", f"{' '.join(warnings)} Open its ticket.")


async def lock_proposal(conn: Connection, ticket_id: UUID, proposal_id: UUID) -> tuple[Ticket, ProposalRecord]:
    owner = await fetch_optional(
        conn, "SELECT customer_id FROM proposals WHERE id = %s AND ticket_id = %s", (proposal_id, ticket_id)
    )
    await tickets.lock_customer(conn, owner["customer_id"] if owner else None)
    ticket = await tickets.lock(conn, ticket_id)
    if owner is None:
        raise proposals.not_this_tickets()
    return ticket, await proposals.read(conn, proposal_id)


async def sign(
    conn: Connection,
    ticket: Ticket,
    record: ProposalRecord,
    signature: Signature,
    actor: Actor,
    rules: InForce,
    facts: Facts | None,
    decision: Decision,
) -> None:
    """Record an approval of a locked ticket's open proposal, and move the ticket on if it is the last one needed."""
    remedy = signature.remedy
    approval = await fetch_one(
        conn,
        """INSERT INTO approvals (proposal_id, person_id, decision, actions, reply, edited, final, note)
           VALUES (%s, %s, 'approve', %s, %s, %s, %s, %s) RETURNING id""",
        (
            *(record.id, actor.id, Jsonb(remedy.to_stored()), signature.draft),
            *(signature.edited, signature.is_last, decision.note),
        ),
    )
    said = " ".join((f"Approved: {remedy}.", *signature.warnings))
    if signature.is_last:
        await _claim(conn, record, "approve")
        await _go_ahead(conn, ticket, record, signature, by(actor, "decision", said), rules, facts)
        await _note_trust(conn, record, signature)
    else:
        await tickets.note(conn, ticket.id, by(actor, "decision", f"{said} A second person must approve."))
    await audit.record(
        conn,
        actor.id,
        "proposal.approved",
        ticket.id,
        proposal_id=record.id,
        approval_id=approval["id"],
        final=signature.is_last,
        edited=signature.edited,
        in_batch=decision.in_batch,
        proof=ticket.proof,
        overridden=record.overridden,
        policy_version=rules.version,
        reply_digest=tickets.digest(ticket.salt, signature.draft),
        note_digest=tickets.digest(ticket.salt, decision.note),
        **audit.terms(remedy, record.customer_id),
    )
    if len(remedy.actions) > 1:
        for later in (await actions.of_proposal(conn, record.id))[1:]:
            await audit.record_action(conn, actor.id, "action.approved", later)


async def _go_ahead(
    conn: Connection,
    ticket: Ticket,
    record: ProposalRecord,
    signature: Signature,
    step: Step,
    rules: InForce,
    facts: Facts | None,
) -> None:
    remedy = signature.remedy
    if ticket.shadow and not remedy.hands_over:
        trial = Step(step="shadow", message="Shadow mode: nothing was carried out, and nothing was sent.")
        await tickets.move(conn, ticket.id, "close", step, trial)
    elif remedy.mutates and facts:
        undo, standing = timedelta(seconds=rules.policy.approval.undo_seconds), facts.account.customer.standing
        due = await actions.insert_all(conn, record, remedy, standing, signature.concerns.message_ids, undo)
        await jobs.conclude(conn, ticket.id, record.id, due if undo else None)
        await tickets.move(conn, ticket.id, "approve_actions", step)
    else:
        to = replies.recipient(uses_account=signature.uses_account, proof=ticket.proof)
        replied = await replies.record(conn, ticket.id, signature.draft, to)
        await tickets.move(conn, ticket.id, "hand_over" if remedy.hands_over else "approve_answer", step, replied)
        await jobs.conclude(conn, ticket.id, record.id)


async def _note_trust(conn: Connection, record: ProposalRecord, signature: Signature) -> None:
    if record.reverts_action_id:
        reverted = await actions.read(conn, record.reverts_action_id)
        await trust.note(
            conn, record.ticket_id, (await proposals.read(conn, reverted.proposal_id)).proposal, "reverted"
        )
    elif not signature.edited:
        await trust.note(conn, record.ticket_id, record.proposal, "approved")


async def _claim(conn: Connection, record: ProposalRecord, event: ProposalEvent) -> None:
    if not await proposals.move(conn, record.id, event):
        raise Conflict("proposal_closed", "This proposal has already been decided.")


def denial_reply(ticket: Ticket, record: ProposalRecord) -> str | None:
    """What a denial tells the customer when the person writes nothing.

    They never heard of what staff proposed. And to deny an answer or a hand-over refuses them nothing.
    """
    return ticket.words.say("reply.declined") if record.remedy.mutates and not record.author_id else None


async def _deny(conn: Connection, ticket: Ticket, record: ProposalRecord, decision: Decision, actor: Actor) -> None:
    await _claim(conn, record, "deny")
    remedy, text = record.remedy, decision.reply or denial_reply(ticket, record)
    approval = await fetch_one(
        conn,
        """INSERT INTO approvals (proposal_id, person_id, decision, reply, edited, final, note)
           VALUES (%s, %s, 'deny', %s, false, true, %s) RETURNING id""",
        (record.id, actor.id, text, decision.note),
    )
    steps = [by(actor, "decision", f"Denied: {remedy}.")]
    if text:
        to = replies.recipient(uses_account=ticket.customer_id is not None, proof=ticket.proof)
        steps.append(await replies.record(conn, ticket.id, text, to))
    stays_with_people = remedy.hands_over or record.proposal.left_open or not (remedy.mutates or text)
    await tickets.move(conn, ticket.id, "hand_over" if stays_with_people and not ticket.shadow else "deny", *steps)
    await jobs.conclude(conn, ticket.id, record.id)
    await trust.note(conn, ticket.id, record.proposal, "denied")
    await audit.record(
        conn,
        actor.id,
        "proposal.denied",
        ticket.id,
        proposal_id=record.id,
        approval_id=approval["id"],
        note_digest=tickets.digest(ticket.salt, decision.note),
        **audit.terms(remedy, record.customer_id),
    )
