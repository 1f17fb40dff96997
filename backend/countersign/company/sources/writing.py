"""Writes what was read in one transaction, unless something that was read later is there already."""

from collections.abc import Sequence
from datetime import datetime

from countersign.company.files.source_file import Source
from countersign.company.files.tables.records import IncidentRecord
from countersign.company.sources.bulk import as_records
from countersign.company.sources.own_entries import merge_mirrored_copies
from countersign.company.sources.snapshots import Snapshot
from countersign.company.sources.write_accounts import write_accounts
from countersign.company.sources.write_ledgers import BILLING, write_ledgers
from countersign.company.sources.write_subscriptions import (
    INVOICES,
    SUBSCRIPTIONS,
    sparing_the_files,
    write_invoices,
    write_subscriptions,
)
from countersign.postgres.pools import Connection, fetch_all, fetch_one

# In the order of the locks' own keys, so that two writers cannot each wait for the other.
_LOCK = "SELECT lock_customer(id) FROM (SELECT id FROM unnest(%s::text[]) AS id ORDER BY hashtext(id)) AS ordered"
# All that an action can change of the customer `c`. While it stays as the mirror wrote it, their digest holds.
_STANDING = """(plan, status, monthly_minor, monthly_currency)::text || coalesce(
    (SELECT md5(string_agg(s::text, '' ORDER BY s.id)) FROM subscriptions s WHERE s.customer_id = c.id), ''
)"""
_RECORD = f"""
    INSERT INTO mirrored_customers AS m (customer_id, digest, standing, fresh_at, gone, problem, doubts)
    SELECT customer_id, digest, {_STANDING}, fresh_at, gone, problem,
           coalesce(new.doubts, (SELECT doubts FROM mirrored_customers WHERE customer_id = new.customer_id), '[]')
    FROM jsonb_populate_recordset(NULL::mirrored_customers, %s) AS new JOIN customers c ON id = customer_id
    ON CONFLICT (customer_id) DO UPDATE SET
        digest = excluded.digest, standing = excluded.standing, fresh_at = coalesce(excluded.fresh_at, m.fresh_at),
        gone = excluded.gone, problem = excluded.problem, doubts = excluded.doubts,
        doubted_at = CASE WHEN excluded.doubts <@ m.doubts THEN m.doubted_at ELSE now() END
"""
_DIGESTS = f"""
    SELECT customer_id, digest FROM mirrored_customers m JOIN customers c ON id = customer_id
    WHERE customer_id = ANY(%s) AND standing = {_STANDING}
      AND NOT EXISTS (
          SELECT FROM subscriptions s WHERE s.customer_id = c.id AND s.status <> 'cancelled'
          AND (cancel_at <= now() OR (scheduled IS NOT NULL AND period_end <= now()))
      )
      AND NOT EXISTS (SELECT FROM erased_customers e WHERE e.customer_id = m.customer_id)
"""
_INCIDENTS = """
    WITH new AS (SELECT * FROM jsonb_populate_recordset(NULL::incidents, %s)),
    vanished AS (DELETE FROM incidents WHERE id NOT IN (SELECT id FROM new))
    INSERT INTO incidents TABLE new EXCEPT TABLE incidents
    ON CONFLICT (id) DO UPDATE
    SET title = excluded.title, started_at = excluded.started_at, ended_at = excluded.ended_at,
        only_for = excluded.only_for
"""


async def clock(conn: Connection) -> datetime:
    """Take this before reading. It is the database's, so that it orders the reads of all replicas."""
    now: datetime = (await fetch_one(conn, "SELECT clock_timestamp() AS now"))["now"]
    return now


async def stored_digests(conn: Connection, ids: Sequence[str]) -> dict[str, str | None]:
    """Of those customers whose rows are still as the mirror wrote them, with no change or end that has come due."""
    return {row["customer_id"]: row["digest"] for row in await fetch_all(conn, _DIGESTS, (list(ids),))}


async def changed_here(conn: Connection) -> set[str]:
    """The customers whose account or subscriptions are no longer as the mirror wrote them."""
    query = "SELECT customer_id FROM mirrored_customers JOIN customers c ON id = customer_id WHERE NOT gone"
    return await _ids(conn, f"{query} AND standing <> {_STANDING}")


async def write_customers(
    conn: Connection, snapshots: Sequence[Snapshot], began_at: datetime, *, fresh: bool, keep_credits: bool = False
) -> dict[str, str]:
    """Returns the problem of each customer who was written with one."""
    async with conn.transaction():
        # A plan that was kept while the tables were empty would scan them whole, all through the first pass.
        await conn.execute("SET LOCAL plan_cache_mode = force_custom_plan")
        snapshots = await sparing_the_files(conn, snapshots)
        ids, yielding = [each.id for each in snapshots], await _yielding_holders(conn, snapshots)
        await conn.execute(_LOCK, (list({*ids, *yielding}),))
        if yielding:
            yielding &= await _yielding_holders(conn, snapshots)
        overtaken = await _ids(
            conn,
            "SELECT customer_id FROM mirrored_customers WHERE customer_id = ANY(%s) AND fresh_at > %s",
            ids,
            began_at,
        )
        erased = await _ids(conn, "SELECT customer_id FROM erased_customers WHERE customer_id = ANY(%s)", ids)
        due = [each.erased() if each.id in erased else each for each in snapshots if each.id not in overtaken]

        await write_accounts(conn, due, erased)
        problems = await write_ledgers(conn, due, yielding, keep_credits=keep_credits)
        problems |= await write_subscriptions(conn, due, yielding, began_at)
        problems |= await write_invoices(conn, due, yielding)
        problems |= {each.id: each.problem for each in due if each.problem}
        outcomes = (
            {
                "customer_id": each.id,
                "digest": None if each.id in problems else each.digest,
                "fresh_at": began_at if fresh else None,
                "gone": each.gone,
                "problem": problems.get(each.id),
                "doubts": each.doubts,
            }
            for each in due
        )
        await conn.execute(_RECORD, (as_records(outcomes),))
        # Most customers have had no action, so nothing of ours can come back for them.
        if acted_on := await _ids(conn, "SELECT customer_id FROM actions WHERE customer_id = ANY(%s)", ids):
            await merge_mirrored_copies(conn, list(acted_on))
    return problems


async def write_incidents(conn: Connection, incidents: Sequence[IncidentRecord], began_at: datetime) -> None:
    async with conn.transaction():
        newest = await conn.execute(
            "UPDATE mirror SET incidents_read_at = %(at)s WHERE coalesce(incidents_read_at <= %(at)s, true)",
            {"at": began_at},
        )
        if newest.rowcount:
            await conn.execute(_INCIDENTS, (as_records(incident._asdict() for incident in incidents),))
            await conn.execute("UPDATE company SET lists_incidents = true WHERE NOT lists_incidents")


async def write_whether_it_lists_subscriptions(conn: Connection, source: Source) -> None:
    """Rows that the mirror wrote and is no longer asked for go stale, so they take no more actions."""
    await conn.execute(
        """UPDATE company SET lists_subscriptions = %(asked)s FROM mirror
           WHERE lists_subscriptions <> %(asked)s AND (%(asked)s OR 'subscriptions' = ANY(fills))""",
        {"asked": "subscriptions" in source.origins},
    )


async def _yielding_holders(conn: Connection, snapshots: Sequence[Snapshot]) -> set[str]:
    return (
        await BILLING.yielding_holders(conn, [row for each in snapshots for row in each.entries or ()])
        | await SUBSCRIPTIONS.yielding_holders(conn, [row for each in snapshots for row in each.subscriptions or ()])
        | await INVOICES.yielding_holders(conn, [row for each in snapshots for row in each.invoices or ()])
    )


async def _ids(conn: Connection, query: str, *params: object) -> set[str]:
    return {row["customer_id"] for row in await fetch_all(conn, query, params)}
