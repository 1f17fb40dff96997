"""What becomes of a reply for each of its recipients. A trigger queues the rows. They are locked before the ticket."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from countersign.channels.protocol import Erasure
from countersign.domain.authority import Actor
from countersign.errors import Conflict, NotFound
from countersign.oversight import audit
from countersign.postgres.pools import Connection, fetch_all, fetch_optional
from countersign.records import tickets
from countersign.records.steps import Step, by

State = Literal["queued", "sent", "held", "failed", "bounced", "dismissed"]
Stuck = Literal["held", "failed", "bounced"]

_NEWS: dict[Stuck, str] = {
    "held": "was held back, and waits for a person to send it.",
    "failed": "could not be sent.",
    "bounced": "came back undelivered.",
}
_BOUNCED = "It came back undelivered. The report is on the ticket."
_BOUNCED_FOR_SOMEONE = "It came back undelivered for one of its recipients. The report on the ticket may say which."
_NO_ATTEMPT = "attempt_id = NULL, leased_until = NULL, handed_over = false"


@dataclass(frozen=True)
class Delivery:
    id: UUID
    message_id: int
    ticket_id: UUID
    address: str
    is_copy: bool
    state: State
    attempts: int
    attempt_id: UUID | None
    handed_over: bool
    is_under_way: bool
    has_left: bool  # The channel took it, whatever happened next.


_SELECT = """
    SELECT id, message_id, ticket_id, address, is_copy, state, attempts, attempt_id, handed_over,
           coalesce(leased_until > now(), false) AS is_under_way, sent_at IS NOT NULL AS has_left
    FROM deliveries
"""


async def newest_of(conn: Connection, delivery_ids: Sequence[UUID | None]) -> Delivery | None:
    row = await fetch_optional(
        conn,
        f"{_SELECT} WHERE id = ANY(%s) ORDER BY message_id DESC LIMIT 1",
        ([each for each in delivery_ids if each],),
    )
    return Delivery(**row) if row else None


async def is_on_ticket(conn: Connection, delivery_id: str, ticket_id: UUID) -> bool:
    """The id comes from outside, and may be any text."""
    rows = await fetch_all(conn, "SELECT id FROM deliveries WHERE ticket_id = %s", (ticket_id,))
    return any(str(row["id"]) == delivery_id for row in rows)


async def lock_reply(conn: Connection, message_id: int) -> list[Delivery]:
    """The addressee's comes first."""
    rows = await fetch_all(conn, f"{_SELECT} WHERE message_id = %s ORDER BY is_copy, address FOR UPDATE", (message_id,))
    return [Delivery(**row) for row in rows]


async def mark_undelivered(conn: Connection, delivery: Delivery, state: Stuck, problem: str | None) -> None:
    """If the addressee has not heard from us, a ticket that looks dealt with goes to a person."""
    await conn.execute(
        "UPDATE deliveries SET state = %s, problem = %s, leased_until = NULL WHERE id = %s",
        (state, problem, delivery.id),
    )
    step = Step(step="mail", message=f"{'The copy of a reply' if delivery.is_copy else 'A reply'} {_NEWS[state]}")
    if delivery.is_copy:
        await tickets.note(conn, delivery.ticket_id, step)
    else:
        await tickets.move(conn, delivery.ticket_id, "fail_to_deliver", step)


async def hold(conn: Connection, message_id: int, why: str) -> None:
    """Hold what is queued of a reply, as one piece of news."""
    if queued := [each for each in await lock_reply(conn, message_id) if each.state == "queued"]:
        await conn.execute(
            "UPDATE deliveries SET state = 'held', problem = %s, leased_until = NULL WHERE id = ANY(%s)",
            (why, [each.id for each in queued]),
        )
        await mark_undelivered(conn, queued[0], "held", why)


async def hold_all(conn: Connection, why: str) -> None:
    for row in await fetch_all(conn, "SELECT DISTINCT message_id FROM deliveries WHERE state = 'queued' ORDER BY 1"):
        await hold(conn, row["message_id"], why)


async def bounced(conn: Connection, message_id: int, addresses: Collection[str]) -> None:
    """A report that names none of the recipients counts against the addressee, so that a person looks at it."""
    addressee, *copies = everyone = await lock_reply(conn, message_id)
    named = [each for each in everyone if _ascii(each.address) in map(_ascii, addresses)]
    for each in named or [addressee]:
        if each.state == "sent" or (each.handed_over and each.state in ("queued", "held")):
            await conn.execute(
                f"UPDATE deliveries SET sent_at = coalesce(sent_at, now()), {_NO_ATTEMPT} WHERE id = %s", (each.id,)
            )
            await mark_undelivered(conn, each, "bounced", _BOUNCED if named or not copies else _BOUNCED_FOR_SOMEONE)


def _ascii(address: str) -> str:
    """A report gives a domain as it was sent."""
    local, _, domain = address.lower().rpartition("@")
    try:
        return f"{local}@{domain.encode('idna').decode()}"
    except UnicodeError:
        return address.lower()


async def retry(conn: Connection, delivery_id: UUID, actor: Actor) -> None:
    """Send it now, whatever held it back. A holder's address is read again, in case that was the fault."""
    async with conn.transaction():
        chosen = await _lock_undelivered(conn, delivery_id)
        await conn.execute(
            f"""UPDATE deliveries SET state = 'queued', released_at = now(), attempts = least(attempts, 1),
                       problem = NULL, next_attempt_at = now(), {_NO_ATTEMPT},
                       address = coalesce((SELECT email FROM customers WHERE id = holder_id), address)
                WHERE id = ANY(%s)""",
            ([each.id for each in chosen],),
        )
        await tickets.note(conn, chosen[0].ticket_id, by(actor, "mail", "Queued a reply again."))
        await audit.record(conn, actor.id, "delivery.retried", chosen[0].ticket_id, delivery_id=delivery_id)


async def dismiss(conn: Connection, delivery_id: UUID, actor: Actor) -> None:
    async with conn.transaction():
        chosen = await _lock_undelivered(conn, delivery_id)
        await conn.execute(
            f"UPDATE deliveries SET state = 'dismissed', {_NO_ATTEMPT} WHERE id = ANY(%s)",
            ([each.id for each in chosen],),
        )
        await tickets.note(conn, chosen[0].ticket_id, by(actor, "mail", "Gave up on sending a reply."))
        await audit.record(conn, actor.id, "delivery.dismissed", chosen[0].ticket_id, delivery_id=delivery_id)


async def dismiss_stuck(conn: Connection, ticket_id: UUID, channel: str) -> None:
    """For a ticket that a person has ended in the channel's own service."""
    await conn.execute(
        f"""UPDATE deliveries SET state = 'dismissed', {_NO_ATTEMPT}
            WHERE (ticket_id, channel) = (%s, %s) AND state IN ('held', 'failed')""",
        (ticket_id, channel),
    )


async def _lock_undelivered(conn: Connection, delivery_id: UUID) -> list[Delivery]:
    """The delivery, and the copies that wait with it. Nobody who has the reply is among them."""
    if (found := await newest_of(conn, [delivery_id])) is None:
        raise NotFound("delivery_not_found", "There is no delivery with that id.")
    addressee, *copies = everyone = await lock_reply(conn, found.message_id)
    delivery = next((each for each in everyone if each.id == delivery_id), None)
    if delivery is None:
        raise NotFound("delivery_not_found", "That delivery has been erased.")
    if delivery.state == "sent":
        raise Conflict("already_sent", "This reply has been sent already.")
    if any(each.is_under_way for each in everyone):
        raise Conflict("being_sent", "This reply is being sent now. Wait to see how that ends.")
    if addressee.has_left:
        return [delivery]
    if delivery.is_copy:
        raise Conflict("addressee_first", "A copy goes with its reply. Send or dismiss the reply itself.")
    return [addressee, *(each for each in copies if not each.has_left)]


async def erase(conn: Connection, erasure: Erasure) -> None:
    for statement in (
        """DELETE FROM deliveries WHERE is_copy
           AND (ticket_id = ANY(%(ticket_ids)s) OR ticket_id = ANY(%(mentioning)s) AND address = ANY(%(addresses)s))""",
        # The addressee's row stays, so that a late bounce is known for what it is and is not kept.
        f"""UPDATE deliveries SET address = '', holder_id = NULL, problem = NULL, {_NO_ATTEMPT},
                   state = CASE state WHEN 'sent' THEN state ELSE 'dismissed' END
            WHERE ticket_id = ANY(%(ticket_ids)s)""",
        """UPDATE deliveries SET problem = regexp_replace(problem, %(pattern)s, %(erased)s, 'gi')
           WHERE ticket_id = ANY(%(mentioning)s) AND problem ~* %(pattern)s""",
        "DELETE FROM return_addresses WHERE message_id = ANY(%(message_ids)s)",
        """UPDATE return_addresses
           SET others = ARRAY(SELECT each FROM unnest(others) AS each WHERE each <> ALL(%(addresses)s))
           WHERE ticket_id = ANY(%(mentioning)s)""",
    ):
        await conn.execute(statement, vars(erasure))
