"""Reads single customers afresh, for a ticket that arrives and for an action that is about to be sent."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Sequence

from countersign.company.directory.keys import email_key
from countersign.company.files.tables.cells import MAX_ID_LENGTH
from countersign.company.sources import writing
from countersign.company.sources.refresher import SourceDown
from countersign.company.sources.snapshots import Reader
from countersign.company.sources.systems import MAX_CUSTOMERS_PER_ADDRESS, Systems
from countersign.integrations.source_rows import SourceFailed
from countersign.postgres.pools import Connection, Pool, fetch_all, fetch_optional

GONE = "The company's own systems no longer have this customer."


async def refresh(pool: Pool, systems: Systems, customer_id: str) -> None:
    """Raises `SourceDown` unless the customer's rows are now both fresh and whole."""
    async with _in_time(systems):
        if not await _read(pool, systems, customer_id):
            raise SourceDown(GONE)
    async with pool.connection() as conn:
        if why := await why_rows_are_unusable(conn, customer_id):
            raise SourceDown(why)


async def refresh_requester(pool: Pool, systems: Systems, customer_ids: Sequence[str], email: str | None) -> list[str]:
    """Returns whom it read. Raises `SourceDown` only if the source could not be asked."""
    async with _in_time(systems):
        read = list(dict.fromkeys([*customer_ids, *await _holders(pool, email)]))
        for customer_id in read:
            await _read(pool, systems, customer_id)
        # Only for a stranger, since their database may have no index on addresses.
        if email and not await _holders(pool, email):
            for customer_id in await systems.ids_with_email(email.strip()):
                await _read(pool, systems, customer_id)
                read.append(customer_id)
    return read


async def why_rows_are_unusable(conn: Connection, customer_id: str) -> str | None:
    """Why nothing may be decided on this customer's mirrored rows, if that is so."""
    row = await fetch_optional(
        conn, "SELECT gone, problem FROM mirrored_customers WHERE customer_id = %s", (customer_id,)
    )
    if row and row["gone"]:
        return GONE
    return f"This customer's records could not be read whole. {row['problem']}" if row and row["problem"] else None


async def _read(pool: Pool, systems: Systems, customer_id: str) -> bool:
    """Whether the source has such a customer."""
    if not (0 < len(customer_id) <= MAX_ID_LENGTH and customer_id.isprintable()):
        return False
    async with pool.connection() as conn:
        began_at = await writing.clock(conn)
    rows, incidents = await systems.read_one(customer_id)
    reader = Reader(systems.source, systems.policy)
    snapshot = await asyncio.to_thread(reader.snapshot, customer_id, rows)
    listed = None if incidents is None else (await asyncio.to_thread(reader.incidents, incidents))[0]
    async with pool.connection() as conn:
        if listed is not None:
            await writing.write_incidents(conn, listed, began_at)
        await writing.write_whether_it_lists_subscriptions(conn, systems.source)
        await writing.write_customers(conn, [snapshot], began_at, fresh=True)
    return not snapshot.gone


async def _holders(pool: Pool, email: str | None) -> list[str]:
    if not email:
        return []
    query = "SELECT DISTINCT customer_id FROM customer_keys WHERE key = %s AND kind = 'email' LIMIT %s"
    async with pool.connection() as conn:
        return [
            row["customer_id"] for row in await fetch_all(conn, query, (email_key(email), MAX_CUSTOMERS_PER_ADDRESS))
        ]


@contextlib.asynccontextmanager
async def _in_time(systems: Systems) -> AsyncIterator[None]:
    seconds = systems.settings.source_timeout
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise SourceDown(f"The company's own systems did not answer within {seconds:g} seconds.") from None
    except SourceFailed as failure:
        raise SourceDown(str(failure)) from None
