"""Writes the customers' billing rows, and never one that Countersign wrote. The caller holds the locks."""

from collections.abc import Sequence

from countersign.company.sources.bulk import as_records
from countersign.company.sources.snapshots import Entry, Snapshot
from countersign.postgres.pools import Connection, fetch_all

# The rows of a customer who is gone, unreadable or only from a CSV file give way to those of one who is whole.
_YIELDING = """
    SELECT DISTINCT b.customer_id FROM billing b LEFT JOIN mirrored_customers m USING (customer_id)
    WHERE b.id = ANY(%s) AND (m.customer_id IS NULL OR m.gone OR m.problem IS NOT NULL)
"""
_STORED = """
    SELECT id, customer_id, kind, status, amount_minor, currency, description, occurred_at, refunds_id, reference,
           claims_action
    FROM billing WHERE customer_id = ANY(%s) AND action_id IS NULL
"""
_REMOVE = "DELETE FROM billing WHERE id = ANY(%s) AND customer_id = ANY(%s) AND action_id IS NULL"
_UPSERT = """
    INSERT INTO billing AS b (
        id, customer_id, kind, status, amount_minor, currency, description, occurred_at, refunds_id, reference,
        claims_action
    )
    SELECT id, customer_id, kind, status, amount_minor, currency, description, occurred_at, refunds_id, reference,
           claims_action
    FROM jsonb_populate_recordset(NULL::billing, %s) WITH ORDINALITY ORDER BY ordinality
    ON CONFLICT (id) DO UPDATE SET
        kind = excluded.kind, status = excluded.status, amount_minor = excluded.amount_minor,
        currency = excluded.currency, description = excluded.description, occurred_at = excluded.occurred_at,
        refunds_id = excluded.refunds_id, reference = excluded.reference, claims_action = excluded.claims_action
    WHERE b.customer_id = excluded.customer_id AND b.action_id IS NULL
"""


async def yielding_holders(conn: Connection, snapshots: Sequence[Snapshot]) -> set[str]:
    entry_ids = [entry.id for each in snapshots for entry in each.entries or ()]
    return {row["customer_id"] for row in await fetch_all(conn, _YIELDING, (entry_ids,))}


async def write_ledgers(
    conn: Connection, snapshots: Sequence[Snapshot], yielding: set[str], *, keep_credits: bool
) -> dict[str, str]:
    """Returns why, for each customer whose ledger lacks a row because another customer's has its id."""
    ids = [each.id for each in snapshots if each.entries is not None]
    entries = [entry for each in snapshots for entry in each.entries or ()]
    # Compared here: Postgres cannot tell how many rows a parameter holds, and would pair each with each.
    stored = {row["id"]: Entry(**row) for row in await fetch_all(conn, _STORED, (ids,))}
    wanted = {(entry.id, entry.customer_id) for entry in entries}
    vanished = {entry.id for entry in stored.values() if (entry.id, entry.customer_id) not in wanted}
    if keep_credits:
        vanished = {entry_id for entry_id in vanished if stored[entry_id].kind != "credit"}
    if vanished:
        await conn.execute(_REMOVE, (list(vanished), ids))

    changed = [entry for entry in entries if stored.get(entry.id) != entry]
    if not changed:
        return {}
    changed_ids = [entry.id for entry in changed]
    await conn.execute(_REMOVE, (changed_ids, list(yielding.difference(ids))))
    # One statement may not touch a row twice. Of two claims to an id, that of its holder stands.
    claims: dict[str, Entry] = {}
    for entry in changed:
        if entry.id not in claims or (entry.id in stored and stored[entry.id].customer_id == entry.customer_id):
            claims[entry.id] = entry
    await conn.execute(_UPSERT, (as_records(entry._asdict() for entry in claims.values()),))

    rows = await fetch_all(conn, "SELECT id, customer_id FROM billing WHERE id = ANY(%s)", (changed_ids,))
    holders = {row["id"]: row["customer_id"] for row in rows}
    return {
        entry.customer_id: f"Billing row {entry.id!r} is also on another customer. An id must be unique."
        for entry in changed
        if holders.get(entry.id) != entry.customer_id
    }
