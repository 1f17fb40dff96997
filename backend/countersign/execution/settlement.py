"""A person's word on a task or an unknown outcome. The API records it, and an execute worker acts on it."""

from uuid import UUID

from countersign.domain.authority import Actor
from countersign.errors import Conflict, Forbidden, Refusal
from countersign.guard.secrets import redact
from countersign.oversight import audit
from countersign.postgres.pools import Connection
from countersign.records import actions, jobs, messages, tickets
from countersign.records.actions import ActionRecord
from countersign.records.steps import by


def refusal_to_settle(record: ActionRecord, actor: Actor) -> Refusal | None:
    if not record.with_a_person or record.is_settled:
        return Conflict("nothing_to_settle", "This action is not waiting for a person's word.")
    if not actor.is_at_least("agent"):
        return Forbidden("role_too_low", f"The {actor.role} role can only read.")
    if record.executor != "manual" and not actor.is_at_least("lead"):
        return Forbidden("role_too_low", "Only a lead can settle an unknown outcome.")
    return None


async def settle(
    conn: Connection, action_id: UUID, actor: Actor, *, done: bool, reference: str | None, reason: str | None = None
) -> None:
    """Their reason is kept as a note on the ticket."""
    async with conn.transaction():
        await tickets.lock_customer(conn, (await actions.read(conn, action_id)).customer_id)
        record = await actions.read(conn, action_id)
        ticket = await tickets.lock(conn, record.ticket_id)
        if refusal := refusal_to_settle(record, actor):
            raise refusal
        await conn.execute(
            "INSERT INTO settlements (action_id, person_id, done, reference) VALUES (%s, %s, %s, %s)",
            (action_id, actor.id, done, reference and redact(reference).text),
        )
        if reason and not ticket.erased_at:
            await messages.insert(conn, ticket.id, "note", body=reason, author_id=actor.id)
        step = by(actor, "settle", f"Marked as {'done' if done else 'not done'}: {record.action}.")
        if ticket.proposal_id == record.proposal_id and ticket.status in ("awaiting_task", "needs_attention"):
            await tickets.move(conn, ticket.id, "settle", step)
        else:
            await tickets.note(conn, ticket.id, step)
        await jobs.conclude(conn, ticket.id, record.proposal_id)
        await audit.record(
            conn,
            actor.id,
            "action.settled",
            ticket.id,
            action_id=action_id,
            done=done,
            reference_digest=tickets.digest(ticket.salt, reference),
        )
