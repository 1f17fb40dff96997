"""What a person does with a ticket in hand: pass it on, note, reply and close."""

from uuid import UUID

from countersign.domain.authority import Actor
from countersign.domain.identity import Recipient
from countersign.errors import Conflict, Invalid
from countersign.oversight import audit
from countersign.postgres.pools import Connection, fetch_optional
from countersign.records import proposals, tickets
from countersign.records.steps import by
from countersign.tickets import permissions, replies


async def assign(conn: Connection, ticket_id: UUID, person_id: str | None, actor: Actor) -> None:
    async with conn.transaction():
        permissions.require("assign", await tickets.lock(conn, ticket_id), actor)
        if person_id is None:
            step = by(actor, "assign", "Left it to anyone.")
            return await tickets.note(conn, ticket_id, step, assignee_id=None, taken=False)
        person = await fetch_optional(
            conn, "SELECT name FROM people WHERE id = %s AND role <> 'viewer' AND disabled_at IS NULL", (person_id,)
        )
        if person is None:
            raise Invalid("bad_assignee", "A ticket can be assigned only to an active agent, lead or admin.")
        await tickets.note(
            conn, ticket_id, by(actor, "assign", f"Assigned it to {person['name']}."), assignee_id=person_id
        )


async def add_note(conn: Connection, ticket_id: UUID, text: str, actor: Actor) -> None:
    async with conn.transaction():
        permissions.require("note", await tickets.lock(conn, ticket_id), actor)
        await conn.execute(
            "INSERT INTO messages (ticket_id, kind, body, author_id) VALUES (%s, 'note', %s, %s)",
            (ticket_id, text, actor.id),
        )
        await tickets.note(conn, ticket_id, by(actor, "note", "Added a note."))


async def reply(conn: Connection, ticket_id: UUID, text: str, to: Recipient | None, actor: Actor) -> None:
    async with conn.transaction():
        ticket = await tickets.lock(conn, ticket_id)
        permissions.require("reply", ticket, actor)
        if to == "account_holder" and ticket.customer_id is None:
            raise Invalid("no_customer", "There is no account holder to write to until the customer is picked.")
        to = to or replies.recipient(uses_account=ticket.customer_id is not None, proof=ticket.proof)
        step = await replies.record(conn, ticket_id, text, to, author=actor)
        # What came during a task is worked once the task is done, whatever is said meanwhile.
        still_to_work = ticket.new_message and ticket.status == "awaiting_task"
        await tickets.note(conn, ticket_id, step, new_message=still_to_work)
        await audit.record(
            conn, actor.id, "ticket.replied", ticket_id, to=to, reply_digest=tickets.digest(ticket.salt, text)
        )


async def send_draft(conn: Connection, ticket_id: UUID, actor: Actor) -> None:
    """Send the fixed words that review mode held back, such as the question which account is meant."""
    async with conn.transaction():
        ticket = await tickets.lock(conn, ticket_id)
        draft = await fetch_optional(
            conn, f"SELECT d.* FROM tickets t, LATERAL ({replies.WAITING_DRAFT}) d WHERE t.id = %s", (ticket_id,)
        )
        if draft is None:
            raise Conflict("no_draft", "No draft is waiting to be sent. Reload the ticket.")
        if draft["acknowledges"]:
            permissions.require("reply", ticket, actor)
            await tickets.note(
                conn, ticket_id, await replies.send_acknowledgement(conn, ticket_id, draft["body"], actor)
            )
            await audit.record(conn, actor.id, "ticket.replied", ticket_id, to="requester")
        else:
            await reply(conn, ticket_id, draft["body"], None, actor)


async def close(conn: Connection, ticket_id: UUID, actor: Actor, seen: permissions.Seen | None = None) -> None:
    """Close a ticket and send nothing. A proposal that still waits is set aside."""
    async with conn.transaction():
        ticket = await tickets.lock(conn, ticket_id)
        permissions.require("close", ticket, actor)
        permissions.require_as_seen(ticket, seen)
        dropped = ticket.proposal_id if await proposals.move(conn, ticket.proposal_id, "replace") else None
        step = by(actor, "close", "Closed the ticket.")
        await tickets.move(conn, ticket_id, "close", step, taken=False, new_message=False)
        await audit.record(conn, actor.id, "ticket.closed", ticket_id, proposal_id=dropped)
