"""The gate. A decision is one transaction, and no path leads from it back to a model."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal
from uuid import UUID

from psycopg.types.json import Jsonb

from countersign.company.handbook import InForce, in_force
from countersign.desk import audit, enqueue, proposals, replies, tickets, trust, voiding
from countersign.desk.plain import to_plain
from countersign.desk.proposals import Stored
from countersign.desk.signing import Signature, signature_for
from countersign.desk.steps import Step, by
from countersign.desk.tickets import Ticket
from countersign.domain.authority import Actor
from countersign.domain.owed import Facts
from countersign.domain.replies import DECLINED
from countersign.errors import Conflict, Forbidden
from countersign.postgres.pools import Connection, fetch_one, fetch_optional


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
        ticket, stored = await _lock(conn, ticket_id, decision.proposal_id)
        stored.require_open()
        facts = await voiding.facts_for(conn, stored)
        why = voiding.why_unsupported(stored, stored.action, facts)
        if why is None and decision.decision == "deny":
            return await _deny(conn, ticket, stored, decision, actor)

        if why is None:
            rules = await in_force(conn)
            signature = await signature_for(
                conn, ticket, stored, actor, rules.handbook, facts, amount=decision.amount, reply=decision.reply
            )
            _require_signable(signature, decision)
            if not voiding.has_expired(stored):
                return await sign(conn, ticket, stored, signature, actor, rules, facts, decision)
        cause: voiding.Cause = "facts_changed" if why else "expired"
        why = why or voiding.EXPIRED
        await voiding.void_and_work_afresh(conn, ticket, cause, why)
    # Raised after the commit, so that the voiding stands.
    raise Conflict("proposal_void", f"This proposal no longer holds. {why}")


def _require_signable(signature: Signature, decision: Decision) -> None:
    if decision.terms not in (None, signature.terms):
        detail = "Another approver has changed the amount or the reply, or the customer has written. Read it again."
        raise Conflict("terms_changed", detail)
    if signature.why_not:
        raise Forbidden("cannot_approve", signature.why_not)
    if decision.in_batch and (warnings := signature.warnings + signature.concerns.warnings):
        raise Conflict("not_for_a_batch", f"{' '.join(warnings)} Open its ticket.")


async def _lock(conn: Connection, ticket_id: UUID, proposal_id: UUID) -> tuple[Ticket, Stored]:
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
    stored: Stored,
    signature: Signature,
    actor: Actor,
    rules: InForce,
    facts: Facts | None,
    decision: Decision,
) -> None:
    """Record an approval of a locked ticket's open proposal, and move the ticket on if it is the last one needed."""
    action, note = signature.action, decision.note
    approval = await fetch_one(
        conn,
        """INSERT INTO approvals (proposal_id, person_id, decision, amount_minor, reply, edited, final, note)
           VALUES (%s, %s, 'approve', %s, %s, %s, %s, %s) RETURNING id""",
        (
            stored.id,
            actor.id,
            action.amount and action.amount.minor,
            signature.draft,
            signature.edited,
            signature.is_last,
            note,
        ),
    )
    step = by(actor, "decision", " ".join((f"Approved: {action}.", *signature.warnings)))
    if not signature.is_last:
        await tickets.advance(conn, ticket.id, by(actor, "decision", f"{step.message} A second person must approve."))
    else:
        await _claim(conn, stored, "approved")
        if ticket.shadow and action.kind != "escalate":
            trial = Step(step="shadow", message="Shadow mode: nothing was carried out, and nothing was sent.")
            await tickets.advance(conn, ticket.id, step, trial, status="closed")
        elif action.mutates and facts:
            await _reserve(conn, stored, signature, rules, facts)
            await tickets.advance(conn, ticket.id, step, status="executing")
        else:
            to = replies.recipient(uses_account=signature.uses_account, proof=ticket.proof)
            replied = await replies.record(conn, ticket.id, signature.draft, to)
            status = "resolved" if action.kind == "resolve" else "escalated"
            await tickets.advance(conn, ticket.id, step, replied, status=status)
            await enqueue.conclusion(conn, ticket.id, stored.id)
        if stored.reverts_action_id:
            reverted = await proposals.behind_action(conn, stored.reverts_action_id)
            await trust.note(conn, ticket.id, reverted.proposal, "reverted")
        elif not signature.edited:
            await trust.note(conn, ticket.id, stored.proposal, "approved")
    await audit.record(
        conn,
        actor.id,
        "proposal.approved",
        ticket.id,
        proposal_id=stored.id,
        approval_id=approval["id"],
        final=signature.is_last,
        edited=signature.edited,
        in_batch=decision.in_batch,
        proof=ticket.proof,
        overridden=stored.overridden,
        policy_version=rules.version,
        reply_digest=tickets.digest(ticket.salt, signature.draft),
        note_digest=tickets.digest(ticket.salt, note),
        **audit.terms(action, stored.proposal.customer_id),
    )


async def _claim(conn: Connection, stored: Stored, state: proposals.State) -> None:
    if not await proposals.move(conn, stored.id, to=state):
        raise Conflict("proposal_closed", "This proposal has already been decided.")


async def _reserve(conn: Connection, stored: Stored, signature: Signature, rules: InForce, facts: Facts) -> None:
    action, undo = signature.action, timedelta(seconds=rules.policy.approval.undo_seconds)
    row = await fetch_one(
        conn,
        """INSERT INTO actions (
               proposal_id, ticket_id, customer_id, kind, amount_minor, currency, charge_id, incident_id,
               reverts_action_id, description, standing_before, seen_messages, not_before
           )
           SELECT id, ticket_id, customer_id, kind, %s, currency, charge_id, incident_id,
                  reverts_action_id, %s, %s, %s, now() + %s
           FROM proposals WHERE id = %s RETURNING not_before""",
        (
            action.amount and action.amount.minor,
            action.ledger_description,
            Jsonb(to_plain(facts.account.customer.standing)),
            signature.concerns.message_ids,
            undo,
            stored.id,
        ),
    )
    await enqueue.conclusion(conn, stored.ticket_id, stored.id, row["not_before"] if undo else None)


def denial_reply(stored: Stored) -> str | None:
    """What a denial tells the customer when the person writes nothing.

    They never heard of what staff proposed. And to deny an answer or a hand-over refuses them nothing.
    """
    return DECLINED if stored.action.mutates and not stored.author_id else None


async def _deny(conn: Connection, ticket: Ticket, stored: Stored, decision: Decision, actor: Actor) -> None:
    await _claim(conn, stored, "denied")
    text = decision.reply or denial_reply(stored)
    stays_with_people = stored.action.kind == "escalate" or (stored.action.kind == "resolve" and not text)
    approval = await fetch_one(
        conn,
        """INSERT INTO approvals (proposal_id, person_id, decision, reply, edited, final, note)
           VALUES (%s, %s, 'deny', %s, false, true, %s) RETURNING id""",
        (stored.id, actor.id, text, decision.note),
    )
    steps = [by(actor, "decision", f"Denied: {stored.action}.")]
    if text:
        to = replies.recipient(uses_account=ticket.customer_id is not None, proof=ticket.proof)
        steps.append(await replies.record(conn, ticket.id, text, to))
    status = "escalated" if stays_with_people and not ticket.shadow else "denied"
    await tickets.advance(conn, ticket.id, *steps, status=status)
    await enqueue.conclusion(conn, ticket.id, stored.id)
    await trust.note(conn, ticket.id, stored.proposal, "denied")
    await audit.record(
        conn,
        actor.id,
        "proposal.denied",
        ticket.id,
        proposal_id=stored.id,
        approval_id=approval["id"],
        note_digest=tickets.digest(ticket.salt, decision.note),
        **audit.terms(stored.action, stored.proposal.customer_id),
    )


# Of the row `actions`: it is inside the undo window, is held, or has only met attempts that did nothing.
CAN_BE_UNDONE = "has_had_no_effect AND (clock_timestamp() < not_before OR held_for IS NOT NULL OR attempts > 0)"


async def undo(conn: Connection, ticket_id: UUID, proposal_id: UUID, actor: Actor) -> None:
    """Take back an approval that has had no effect. Its proposal waits again, as a new row."""
    async with conn.transaction():
        ticket, stored = await _lock(conn, ticket_id, proposal_id)
        action = await fetch_optional(
            conn,
            f"""UPDATE actions SET state = 'undone', finished_at = now()
                WHERE proposal_id = %s AND {CAN_BE_UNDONE} RETURNING id, amount_minor""",
            (proposal_id,),
        )
        if action is None:
            raise too_late_to_undo()
        await proposals.move(conn, stored.id, to="undone", only_from="approved")
        again = await proposals.reopen(conn, stored, await in_force(conn))
        step = by(actor, "undo", "Took the approval back. Nothing was carried out.")
        await tickets.advance(conn, ticket.id, step, status="awaiting_approval", proposal_id=again)
        await trust.note(conn, ticket.id, stored.proposal, "undone")
        await audit.record(
            conn,
            actor.id,
            "action.undone",
            ticket.id,
            action_id=action["id"],
            proposal_id=stored.id,
            cause="undone",
            was_approved=True,
            **audit.terms(stored.action.for_amount(action["amount_minor"]), stored.proposal.customer_id),
        )


def too_late_to_undo() -> Conflict:
    return Conflict("too_late_to_undo", "No approval of this proposal can be undone: it may have had its effect.")
