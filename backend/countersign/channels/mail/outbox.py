"""What becomes of a reply's mail. A trigger queues it. Its row is locked before its ticket."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from countersign.domain.authority import Actor
from countersign.errors import Conflict, NotFound
from countersign.oversight import audit
from countersign.postgres.pools import Connection, fetch_optional
from countersign.records import tickets
from countersign.records.steps import Step, by

State = Literal["queued", "sent", "held", "failed", "bounced", "dismissed"]
Stuck = Literal["held", "failed", "bounced"]

_NEWS: dict[Stuck, str] = {
    "held": "A reply was held back, and waits for a person to send it.",
    "failed": "A reply could not be sent.",
    "bounced": "A reply came back undelivered.",
}


@dataclass(frozen=True)
class Mail:
    id: UUID
    ticket_id: UUID
    state: State


async def newest_of(conn: Connection, mail_ids: Sequence[UUID | None]) -> Mail | None:
    row = await fetch_optional(
        conn,
        "SELECT id, ticket_id, state FROM outbox WHERE id = ANY(%s) ORDER BY message_id DESC LIMIT 1",
        ([each for each in mail_ids if each],),
    )
    return Mail(**row) if row else None


async def stick(conn: Connection, mail: Mail, state: Stuck, problem: str) -> None:
    """The customer has not heard from us, so a ticket that looks dealt with goes to a person."""
    await conn.execute("UPDATE outbox SET state = %s, problem = %s WHERE id = %s", (state, problem, mail.id))
    await tickets.move(conn, mail.ticket_id, "fail_to_deliver", Step(step="mail", message=_NEWS[state]))


async def bounced(conn: Connection, mail_id: UUID) -> None:
    mail = await _lock(conn, mail_id)
    if mail.state == "sent":
        await stick(conn, mail, "bounced", "It came back undelivered. The report is on the ticket.")


async def retry(conn: Connection, mail_id: UUID, actor: Actor) -> None:
    """Send it now, whatever held it back. A holder's address is read again, in case that was the fault."""
    async with conn.transaction():
        mail = await _lock_undelivered(conn, mail_id)
        await conn.execute(
            """UPDATE outbox SET state = 'queued', released = true, attempts = least(attempts, 1), problem = NULL,
                      next_attempt_at = now(),
                      address = coalesce((SELECT email FROM customers WHERE id = holder_id), address)
               WHERE id = %s""",
            (mail_id,),
        )
        await tickets.note(conn, mail.ticket_id, by(actor, "mail", "Queued a reply again."))
        await audit.record(conn, actor.id, "delivery.retried", mail.ticket_id, delivery_id=mail_id)


async def dismiss(conn: Connection, mail_id: UUID, actor: Actor) -> None:
    async with conn.transaction():
        mail = await _lock_undelivered(conn, mail_id)
        await conn.execute("UPDATE outbox SET state = 'dismissed' WHERE id = %s", (mail_id,))
        await tickets.note(conn, mail.ticket_id, by(actor, "mail", "Gave up on sending a reply."))
        await audit.record(conn, actor.id, "delivery.dismissed", mail.ticket_id, delivery_id=mail_id)


async def _lock(conn: Connection, mail_id: UUID) -> Mail:
    row = await fetch_optional(conn, "SELECT id, ticket_id, state FROM outbox WHERE id = %s FOR UPDATE", (mail_id,))
    if row is None:
        raise NotFound("delivery_not_found", "There is no delivery with that id.")
    return Mail(**row)


async def _lock_undelivered(conn: Connection, mail_id: UUID) -> Mail:
    mail = await _lock(conn, mail_id)
    if mail.state == "sent":
        raise Conflict("already_sent", "The mail server has taken this reply already.")
    return mail
