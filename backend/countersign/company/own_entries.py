"""Our own refunds and credits come back through the mirror. Each must count once."""

from collections.abc import Sequence

from countersign.postgres.pools import Connection

_KNOWN = """
    DELETE FROM billing theirs USING actions a
    WHERE theirs.customer_id = ANY(%(ids)s) AND theirs.action_id IS NULL
      AND a.id = theirs.claims_action AND a.state IN ('sent', 'unknown', 'done')
"""

# A person who did a task by hand, or a backend, may have given no reference. Then the first row that fits is ours.
_ADOPT = """
    WITH pairs AS (
        SELECT DISTINCT ON (ours.id) ours.id, coalesce(theirs.reference, theirs.id) AS reference, ours.position
        FROM billing ours
        JOIN actions a ON a.id = ours.action_id
        JOIN billing theirs ON theirs.customer_id = ours.customer_id AND theirs.action_id IS NULL
        WHERE ours.customer_id = ANY(%(ids)s) AND ours.reference IS NULL AND a.executor <> 'ledger'
          AND (theirs.kind, theirs.amount_minor, theirs.currency) = (ours.kind, ours.amount_minor, ours.currency)
          AND (theirs.refunds_id IS NULL OR theirs.refunds_id = ours.refunds_id)
          AND theirs.occurred_at < ours.occurred_at + interval '3 days'
          AND theirs.position > a.ledger_mark AND theirs.status <> 'failed' AND ours.status <> 'failed'
          AND NOT EXISTS (
              SELECT FROM billing taken
              WHERE taken.customer_id = ours.customer_id AND taken.action_id IS NOT NULL
                AND taken.reference IN (theirs.id, theirs.reference)
          )
        ORDER BY ours.id, theirs.position
    )
    UPDATE billing SET reference = pair.reference
    FROM (SELECT DISTINCT ON (reference) id, reference FROM pairs ORDER BY reference, position) AS pair
    WHERE billing.id = pair.id
"""

# Ours is the row that stays, since its description names the incident that a credit was for.
_MERGE = """
    WITH echoes AS (
        DELETE FROM billing theirs USING billing ours
        WHERE theirs.customer_id = ANY(%(ids)s) AND theirs.action_id IS NULL
          AND ours.customer_id = theirs.customer_id AND ours.action_id IS NOT NULL
          AND ours.kind = theirs.kind AND ours.reference IN (theirs.id, theirs.reference)
        RETURNING ours.id, theirs.status
    )
    UPDATE billing SET status = echoes.status FROM echoes
    WHERE billing.id = echoes.id AND billing.status NOT IN (echoes.status, 'failed')
"""


async def absorb_echoes(conn: Connection, customer_ids: Sequence[str]) -> None:
    """Call this in the transaction that writes mirrored rows or one of ours, with the customers locked."""
    for statement in (_KNOWN, _ADOPT, _MERGE):
        await conn.execute(statement, {"ids": list(customer_ids)})
