"""One attempt at a reply: commit that it begins, call the channel with no transaction open, and commit how it ended.

An attempt that ends unrecorded is made again only if it had not handed the reply over, or if its channel can look
whether the reply arrived. Otherwise a person decides.
"""

import asyncio
import contextlib
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID, uuid4

from psycopg import OperationalError
from psycopg.rows import DictRow

from countersign.channels import deliveries
from countersign.channels.deliveries import Delivery
from countersign.channels.helpdesk import overtaking
from countersign.channels.helpdesk.protocol import Helpdesk
from countersign.channels.protocol import Channel, HandOver, Outcome, Reply, Unavailable
from countersign.language.catalogue import catalogue_for
from countersign.oversight import connections
from countersign.postgres.pools import Connection, Pool, fetch_all, fetch_optional
from countersign.records import tickets
from countersign.records.steps import Step

logger = logging.getLogger(__name__)

# About a day in all.
MAX_ATTEMPTS = 100
_FIRST_WAIT, _LONGEST_WAIT = timedelta(seconds=5), timedelta(minutes=15)
# A worker that has not renewed its lease for this long counts as dead.
_LEASE, _RENEW_SECONDS = timedelta(seconds=20), 5
# How often, a second apart, the end of an attempt is offered to a database that is away.
_TRIES_TO_RECORD = 30

_MAY_HAVE_ARRIVED = "It may have arrived: no answer came after it was handed over. Sending it again may repeat it."
_OUR_FAULT = "Something went wrong on our side. The log has the cause."

# An address gets its replies in order and one at a time, which also makes the count for a cap exact.
# People who have no address are told apart by their tickets.
# A copy goes with the addressee's reply, or alone once that has left.
_NEXT = """
    SELECT d.id, d.message_id, d.released_at, a.reference, a.parent_id, m.body, m.author_id, m.created_at,
           t.number, t.reply_language
    FROM deliveries d JOIN deliveries a ON a.message_id = d.message_id AND NOT a.is_copy
    JOIN messages m ON m.id = d.message_id JOIN tickets t ON t.id = d.ticket_id
    WHERE d.channel = %s AND d.state = 'queued' AND d.next_attempt_at <= now()
      AND NOT (SELECT shadow FROM modes)
      AND NOT EXISTS (
          SELECT FROM deliveries WHERE message_id = d.message_id AND state = 'queued' AND leased_until > now()
      )
      AND CASE WHEN d.is_copy THEN a.sent_at IS NOT NULL ELSE NOT EXISTS (
          SELECT FROM deliveries WHERE state = 'queued' AND NOT is_copy AND channel = d.channel
             AND untagged_address = d.untagged_address AND message_id < d.message_id
             AND (address <> '' OR ticket_id = d.ticket_id)
      ) END
    ORDER BY d.next_attempt_at LIMIT 1 FOR UPDATE OF a SKIP LOCKED
"""


@dataclass(frozen=True)
class Attempt:
    id: UUID
    message_id: int
    reply: Reply


class _Withdrawn(Exception):
    """The reply was erased or dismissed, or another worker has taken it over."""


async def begin(conn: Connection, channel: Channel) -> Attempt | None:
    """Commit an attempt at the next reply that is due. None if there is none."""
    while True:
        async with conn.transaction():
            if (row := await fetch_optional(conn, _NEXT, (channel.name,))) is None:
                return None
            if attempt := await _begin(conn, channel, row):
                return attempt


async def _begin(conn: Connection, channel: Channel, row: DictRow) -> Attempt | None:
    """None if the reply is held instead, or another worker was first."""
    addressee, *copies = everyone = await deliveries.lock_reply(conn, row["message_id"])
    due = [each for each in everyone if each.state == "queued"]
    if not due or any(each.is_under_way for each in due):
        return None
    reply = Reply(
        id=addressee.id,
        ticket_id=addressee.ticket_id,
        ticket_number=row["number"],
        text=row["body"],
        words=catalogue_for(row["reply_language"]),
        written_at=row["created_at"],
        by_a_person=row["author_id"] is not None,
        address=addressee.address,
        copies=tuple(each.address for each in copies),
        due=tuple(each.address for each in due),
        parent_id=row["parent_id"],
        reference=row["reference"],
    )
    why = None
    if any(each.handed_over for each in due):
        why = _MAY_HAVE_ARRIVED
    elif due[0].attempts >= MAX_ATTEMPTS:
        why = "Its last attempt was cut off, and none is left."
    elif not (row["released_at"] or reply.by_a_person or addressee.has_left):
        why = await channel.why_held(conn, reply)
    if why:
        await deliveries.hold(conn, row["message_id"], why)
        return None
    attempt = Attempt(uuid4(), row["message_id"], reply)
    await conn.execute(
        "UPDATE deliveries SET attempts = attempts + 1, attempt_id = %s, leased_until = now() + %s WHERE id = ANY(%s)",
        (attempt.id, _LEASE, [each.id for each in due]),
    )
    return attempt


async def carry_out(pool: Pool, channel: Channel, attempt: Attempt, desks: Sequence[Helpdesk] = ()) -> bool:
    """False if the channel cannot be used. `desks` are the helpdesks that are connected."""
    handed_over = False

    async def hand_over(reference: str) -> None:
        nonlocal handed_over
        cannot_be_repeated = not (channel.outlet and channel.outlet.finds_its_replies)
        await _hand_over(pool, attempt, reference, cannot_be_repeated)
        handed_over = cannot_be_repeated

    trouble: str | None = None
    outcomes: Mapping[str, Outcome] | None
    renewing = asyncio.create_task(_keep_lease(pool, attempt))
    try:
        outcomes = await _deliver(pool, channel, attempt.reply, hand_over, desks)
    except _Withdrawn:
        outcomes = dict.fromkeys(attempt.reply.due, Outcome("try_later"))
    except Exception as error:
        if isinstance(error, Unavailable):
            trouble, outcome = str(error), Outcome("try_later", str(error))
        else:
            logger.exception("Could not deliver %s", attempt.reply.id)
            outcome = Outcome("try_later" if isinstance(error, OperationalError) else "failed", _OUR_FAULT)
        outcomes = None if handed_over else dict.fromkeys(attempt.reply.due, outcome)
    finally:
        renewing.cancel()

    for tries_left in reversed(range(_TRIES_TO_RECORD)):
        try:
            async with pool.connection() as conn:
                await _record_end(conn, attempt, outcomes)
                if channel.outlet:
                    await connections.report(conn, channel.outlet.connection, trouble)
            break
        except OperationalError:
            if not tries_left:
                raise
            await asyncio.sleep(1)
    return trouble is None


async def _deliver(
    pool: Pool, channel: Channel, reply: Reply, hand_over: HandOver, desks: Sequence[Helpdesk]
) -> Mapping[str, Outcome]:
    """A helpdesk's own channel reads the ticket itself."""
    goes_past_them = desks and all(desk.name != channel.name for desk in desks)
    if goes_past_them and (stopped := await overtaking.before_another_channel(pool, desks, reply)):
        return dict.fromkeys(reply.due, stopped)
    return await channel.deliver(pool, reply, hand_over)


async def _keep_lease(pool: Pool, attempt: Attempt) -> None:
    while True:
        await asyncio.sleep(_RENEW_SECONDS)
        with contextlib.suppress(OperationalError):
            async with pool.connection() as conn:
                await conn.execute(
                    """UPDATE deliveries SET leased_until = now() + %s
                       WHERE message_id = %s AND attempt_id = %s AND state = 'queued'""",
                    (_LEASE, attempt.message_id, attempt.id),
                )


async def _hand_over(pool: Pool, attempt: Attempt, reference: str, cannot_be_repeated: bool) -> None:
    async with pool.connection() as conn, conn.transaction():
        ours = await fetch_all(
            conn,
            """UPDATE deliveries SET handed_over = %s, reference = %s, leased_until = now() + %s
               WHERE message_id = %s AND attempt_id = %s AND state = 'queued' RETURNING id""",
            (cannot_be_repeated, reference, _LEASE, attempt.message_id, attempt.id),
        )
        if len(ours) != len(attempt.reply.due):
            raise _Withdrawn


async def _record_end(conn: Connection, attempt: Attempt, outcomes: Mapping[str, Outcome] | None) -> None:
    """`outcomes` is None if the end is unknown. They also count if the reply was held meanwhile for want of them."""
    async with conn.transaction():
        ours = [each for each in await deliveries.lock_reply(conn, attempt.message_id) if each.attempt_id == attempt.id]
        if ours and outcomes is None:
            await deliveries.hold(conn, attempt.message_id, _MAY_HAVE_ARRIVED)
        elif outcomes:
            for delivery in ours:
                await _record_outcome(conn, delivery, outcomes[delivery.address])


async def _record_outcome(conn: Connection, delivery: Delivery, outcome: Outcome) -> None:
    await conn.execute(
        """UPDATE deliveries SET attempt_id = NULL, leased_until = NULL, handed_over = false,
                  problem = coalesce(%s, problem), next_attempt_at = now() + %s
           WHERE id = %s""",
        (outcome.problem, min(_FIRST_WAIT * 2 ** min(delivery.attempts - 1, 16), _LONGEST_WAIT), delivery.id),
    )
    if outcome.kind == "sent":
        await conn.execute(
            "UPDATE deliveries SET state = 'sent', sent_at = now(), problem = NULL WHERE id = %s", (delivery.id,)
        )
    elif outcome.kind == "held":
        await deliveries.mark_undelivered(conn, delivery, "held", outcome.problem)
    elif outcome.kind == "dismissed":
        await conn.execute("UPDATE deliveries SET state = 'dismissed' WHERE id = %s", (delivery.id,))
        await tickets.note(
            conn, delivery.ticket_id, Step(step="mail", message=f"A reply was not sent. {outcome.problem}")
        )
    elif outcome.kind == "failed" or delivery.attempts >= MAX_ATTEMPTS:
        await deliveries.mark_undelivered(conn, delivery, "failed", outcome.problem)
