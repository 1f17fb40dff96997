"""Decides what to read of Stripe after the first pass. Stripe rations reads, and hourly whole reads would pass that."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from psycopg.types.json import Jsonb

from countersign.company.handbook import digest_of
from countersign.company.sources import writing
from countersign.company.sources.stripe_side import PASS_ATTEMPTS
from countersign.company.sources.systems import Systems
from countersign.integrations.source_rows import Denied, EventCursor
from countersign.postgres.pools import Connection, fetch_all, fetch_one, fetch_optional

# Stripe keeps events for 30 days.
_EVENTS_ARE_KEPT = timedelta(days=29)
# Over 30 days, Stripe allows 500 reads for each payment, and at least 10,000. The company has other uses for half.
_RATIONED_OVER, _READS_PER_PAYMENT, _LEAST_READS = timedelta(days=30), 250, 5_000
_USUAL_INTERVAL_SECONDS = 3600
_READS_PER_CUSTOMER = 4
_FEW_CUSTOMERS = 100

_PAYMENTS = """
    SELECT count(*) FROM billing JOIN mirrored_customers USING (customer_id)
    WHERE kind = 'charge' AND status = 'completed' AND occurred_at > now() - %s AND NOT gone
"""
_NAMED_BY_EVENTS = """
    SELECT id FROM customers JOIN mirrored_customers ON customer_id = id
    WHERE stripe_id = ANY(%(customers)s) AND NOT gone
    UNION SELECT customer_id FROM billing WHERE id = ANY(%(others)s)
    UNION SELECT customer_id FROM invoices WHERE id = ANY(%(others)s)
"""
# One a pass, in turn. What made their rows unreadable may have been mended with no event.
_TO_TRY_AGAIN = """
    SELECT customer_id AS id FROM mirrored_customers WHERE problem IS NOT NULL AND NOT gone
    ORDER BY fresh_at NULLS FIRST LIMIT 1
"""
_READ_WHOLE = """
    INSERT INTO stripe_progress (mapping, read_at, reads, cursor, followed_at)
    VALUES (%(mapping)s, %(at)s, %(reads)s, %(cursor)s, %(at)s)
    ON CONFLICT (only_row) DO UPDATE SET mapping = excluded.mapping, read_at = excluded.read_at,
        reads = excluded.reads, cursor = excluded.cursor, followed_at = excluded.followed_at
"""


@dataclass
class Due:
    """The customers to read again, and where the events go on once they have been."""

    customers: set[str]
    cursor: EventCursor | None
    found_at: datetime
    reads_of_everything: int

    @property
    def is_more_than_everything(self) -> bool:
        count = len(self.customers)
        return count > _FEW_CUSTOMERS and count * _READS_PER_CUSTOMER > self.reads_of_everything


async def what_is_due(conn: Connection, systems: Systems) -> Due | None:
    """None: all of Stripe. Raises `SourceFailed`."""
    from countersign.integrations.stripe_source.events import LATE_SECONDS, changes_since

    now = await writing.clock(conn)
    last = await fetch_optional(conn, "SELECT * FROM stripe_progress WHERE mapping = %s", (_mapping(systems),))
    if last is None:
        return None
    # An action changes an account here, and the source has the last word.
    ids = await writing.changed_here(conn) | {row["id"] for row in await fetch_all(conn, _TO_TRY_AGAIN)}
    if last["cursor"] is None:
        is_time = now - last["read_at"] >= await _pause_between_whole_reads(conn, systems, last["reads"])
        return None if is_time else Due(ids, None, now, last["reads"])
    if (gap := now - last["followed_at"]) > _EVENTS_ARE_KEPT:
        return None
    try:
        async with systems.stripe.opened(PASS_ATTEMPTS) as stripe:
            is_settled = gap.total_seconds() > LATE_SECONDS
            changes = await changes_since(stripe.reads, EventCursor(*last["cursor"]), none_can_be_late=is_settled)
    except Denied:
        return None
    if changes.everyone:
        return None
    named = {"customers": list(changes.customers), "others": list(changes.charges_and_invoices)}
    ids |= {row["id"] for row in await fetch_all(conn, _NAMED_BY_EVENTS, named)}
    return Due(ids | changes.customers if systems.source.stripe.customers else ids, changes.cursor, now, last["reads"])


async def record_followed(conn: Connection, due: Due) -> None:
    """Only once its customers are written, so that a crash before that loses no event."""
    if due.cursor:
        await conn.execute(
            "UPDATE stripe_progress SET cursor = %s, followed_at = %s", (Jsonb(due.cursor), due.found_at)
        )


async def cursor_before_reading(systems: Systems) -> EventCursor | None:
    """What happens during a whole read is followed after it. None if the key may not read events."""
    from countersign.integrations.stripe_source.events import present_cursor

    try:
        async with systems.stripe.opened(PASS_ATTEMPTS) as stripe:
            return await present_cursor(stripe.reads)
    except Denied:
        return None


async def record_whole_read(
    conn: Connection, systems: Systems, began_at: datetime, reads: int, cursor: EventCursor | None
) -> None:
    values = {"mapping": _mapping(systems), "at": began_at, "reads": reads + 1, "cursor": cursor and Jsonb(cursor)}
    await conn.execute(_READ_WHOLE, values)


async def _pause_between_whole_reads(conn: Connection, systems: Systems, reads: int) -> timedelta:
    """For a key that may not read events. Whoever sets a shorter interval than the usual one shortens this too."""
    payments: int = (await fetch_one(conn, _PAYMENTS, (_RATIONED_OVER,)))["count"]
    pause = _RATIONED_OVER * reads / max(_LEAST_READS, _READS_PER_PAYMENT * payments)
    return pause * min(1, systems.settings.source_interval / _USUAL_INTERVAL_SECONDS)


def _mapping(systems: Systems) -> str:
    """Another key may be for another account, or may read more."""
    key = systems.settings.stripe_key
    return digest_of([systems.mapping_digest, key and key.get_secret_value()])
