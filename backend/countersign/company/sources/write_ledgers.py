"""Writes the customers' billing rows, and never one that Countersign wrote. The caller holds the locks."""

# The statements share a constant opening.

from collections.abc import Sequence

from countersign.company.sources.bulk import as_records
from countersign.company.sources.snapshots import Snapshot
from countersign.postgres.pools import Connection, fetch_all

_NEW = "WITH new AS (SELECT * FROM jsonb_populate_recordset(NULL::billing, %(rows)s) WITH ORDINALITY)"

# The rows of a customer who is gone, unreadable or only from a CSV file give way to those of one who is whole.
_YIELDING = """
    SELECT DISTINCT b.customer_id FROM billing b LEFT JOIN mirrored_customers m USING (customer_id)
    WHERE b.id = ANY(%s) AND (m.customer_id IS NULL OR m.gone OR m.problem IS NOT NULL)
"""
_REMOVE_VANISHED = f"""{_NEW}
    DELETE FROM billing b
    WHERE b.customer_id = ANY(%(ids)s) AND b.action_id IS NULL AND NOT (%(keep_credits)s AND b.kind = 'credit')
      AND NOT EXISTS (SELECT FROM new WHERE (new.id, new.customer_id) = (b.id, b.customer_id))
"""
_REMOVE_YIELDED = f"""{_NEW}
    DELETE FROM billing b USING new
    WHERE b.id = new.id AND b.customer_id = ANY(%(yielding)s) AND b.customer_id <> ALL(%(ids)s) AND b.action_id IS NULL
"""
_UPDATE = f"""{_NEW}
    UPDATE billing b SET
        kind = new.kind, status = new.status, amount_minor = new.amount_minor, currency = new.currency,
        description = new.description, occurred_at = new.occurred_at, refunds_id = new.refunds_id,
        reference = new.reference, claims_action = new.claims_action
    FROM new
    WHERE (b.id, b.customer_id) = (new.id, new.customer_id) AND b.action_id IS NULL
      AND (b.kind, b.status, b.amount_minor, b.currency, b.description, b.occurred_at, b.refunds_id, b.reference,
           b.claims_action) IS DISTINCT FROM
          (new.kind, new.status, new.amount_minor, new.currency, new.description, new.occurred_at, new.refunds_id,
           new.reference, new.claims_action)
"""
_INSERT = f"""{_NEW}
    INSERT INTO billing (
        id, customer_id, kind, status, amount_minor, currency, description, occurred_at, refunds_id, reference,
        claims_action
    )
    SELECT id, customer_id, kind, status, amount_minor, currency, description, occurred_at, refunds_id, reference,
           claims_action
    FROM new WHERE NOT EXISTS (SELECT FROM billing b WHERE b.id = new.id) ORDER BY ordinality
    ON CONFLICT (id) DO NOTHING
"""
_CLASHES = f"""{_NEW}
    SELECT new.id, new.customer_id, b.customer_id AS holder
    FROM new JOIN billing b USING (id) WHERE b.customer_id <> new.customer_id
"""


async def yielding_holders(conn: Connection, snapshots: Sequence[Snapshot]) -> set[str]:
    entry_ids = [entry.id for each in snapshots for entry in each.entries or ()]
    return {row["customer_id"] for row in await fetch_all(conn, _YIELDING, (entry_ids,))}


async def write_ledgers(
    conn: Connection, snapshots: Sequence[Snapshot], yielding: set[str], *, keep_credits: bool
) -> dict[str, str]:
    """Returns why, for each customer whose ledger lacks a row because another customer's has its id."""
    params = {
        "ids": [each.id for each in snapshots if each.entries is not None],
        "rows": as_records(entry._asdict() for each in snapshots for entry in each.entries or ()),
        "yielding": list(yielding),
        "keep_credits": keep_credits,
    }
    for statement in (_REMOVE_VANISHED, _REMOVE_YIELDED, _UPDATE, _INSERT):
        await conn.execute(statement, params)
    return {
        row["customer_id"]: f"Billing row {row['id']!r} is also on customer {row['holder']}. An id must be unique."
        for row in await fetch_all(conn, _CLASHES, params)
    }
