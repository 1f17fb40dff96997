"""Our own refunds and credits come back through the mirror. Each must count once."""

from collections.abc import Sequence

from countersign.postgres.pools import Connection, fetch_optional

# Its action has reserved the money, and has no row yet. A source may list a credit that is taken back as a charge.
_UNDER_WAY = """
    DELETE FROM billing theirs USING actions a
    WHERE theirs.customer_id = ANY(%(ids)s) AND theirs.action_id IS NULL
      AND a.id = theirs.claims_action AND a.state IN ('sent', 'unknown') AND a.customer_id = theirs.customer_id
      AND a.currency = theirs.currency AND (a.kind = 'credit_reversal') = (theirs.kind IN ('charge', 'credit_reversal'))
"""

# Ours is the row that stays, since its description names the incident that a credit was for. It takes over all that
# would be lost with theirs: the charge's present id, anything paid beyond the order, and how a refund ended.
# It also claims its own action from then on, which records that the source has shown it.
_MERGE = """
    WITH own AS (
        SELECT b.*, a.amount_minor AS ordered,
               -- Stripe is asked about what it made, and a company's copy of that may lag.
               coalesce(a.executor = 'stripe' AND a.reference = b.reference, false)
                   AND NOT EXISTS (SELECT FROM settlements WHERE action_id = a.id AND done) AS stripe_decides
        FROM billing b JOIN actions a ON a.id = b.action_id WHERE b.customer_id = ANY(%(ids)s)
    ),
    echoes AS (
        DELETE FROM billing theirs USING own
        WHERE theirs.customer_id = ANY(%(ids)s) AND theirs.action_id IS NULL
          AND (own.customer_id, own.currency) = (theirs.customer_id, theirs.currency)
          AND (own.kind = 'credit_reversal') = (theirs.kind IN ('charge', 'credit_reversal'))
          AND (own.action_id = theirs.claims_action
               OR (own.kind = theirs.kind AND own.reference IN (theirs.id, theirs.reference)))
          AND (own.status <> 'failed' OR theirs.status = 'failed' OR own.stripe_decides)
        RETURNING own.id AS own_id, own.kind = 'refund' AS can_fail, theirs.*
    ),
    said AS (
        SELECT own_id, min(id) AS reference, min(refunds_id) AS refunds_id,
               sum(amount_minor) FILTER (WHERE status <> 'failed') AS paid,
               CASE WHEN every(can_fail AND status = 'failed') THEN 'failed'
                    WHEN every(can_fail AND status IN ('completed', 'failed')) THEN 'completed' END AS status
        FROM echoes GROUP BY own_id
    ),
    merged AS (
        SELECT own.id, own.action_id, said.status <> own.status AS is_news,
               coalesce(own.reference, said.reference) AS reference,
               coalesce(said.refunds_id, own.refunds_id) AS refunds_id,
               greatest(own.ordered, said.paid) AS amount_minor,
               CASE WHEN own.stripe_decides THEN own.status ELSE coalesce(said.status, own.status) END AS status
        FROM own JOIN said ON said.own_id = own.id
    ),
    looked_at_now AS (
        UPDATE actions SET check_at = now() FROM merged
        WHERE actions.id = merged.action_id AND merged.is_news AND actions.state = 'done'
    )
    UPDATE billing b
    SET reference = m.reference, refunds_id = m.refunds_id, amount_minor = m.amount_minor, status = m.status,
        claims_action = m.action_id
    FROM merged m
    WHERE b.id = m.id AND (b.reference, b.refunds_id, b.amount_minor, b.status, b.claims_action)
        IS DISTINCT FROM (m.reference, m.refunds_id, m.amount_minor, m.status, m.action_id)
"""

# A credit of ours that was taken back at the source is named there by the id of the copy that has been merged away.
_POINT_REVERSALS_AT_OURS = """
    UPDATE billing theirs SET refunds_id = own.id FROM billing own
    WHERE theirs.customer_id = ANY(%(ids)s) AND theirs.kind = 'credit_reversal' AND theirs.action_id IS NULL
      AND own.customer_id = theirs.customer_id AND own.action_id IS NOT NULL AND own.reference = theirs.refunds_id
"""

# Each row of ours, with each row of theirs that could be its copy.
_LOOKALIKES = """
    billing ours
    JOIN actions a ON a.id = ours.action_id
    JOIN billing theirs ON theirs.customer_id = ours.customer_id AND theirs.action_id IS NULL
    WHERE ours.customer_id = ANY(%(ids)s) AND a.executor <> 'ledger'
      AND (theirs.kind, theirs.amount_minor, theirs.currency) = (ours.kind, ours.amount_minor, ours.currency)
      AND (theirs.refunds_id IS NULL OR theirs.refunds_id = ours.refunds_id)
      AND theirs.occurred_at < ours.occurred_at + interval '3 days'
      AND theirs.position > a.ledger_mark AND theirs.status <> 'failed' AND ours.status <> 'failed'
      AND NOT EXISTS (
          SELECT FROM billing taken
          WHERE taken.customer_id = ours.customer_id AND taken.action_id IS NOT NULL
            AND (taken.reference IN (theirs.id, theirs.reference) OR taken.action_id = theirs.claims_action)
      )
"""

# Theirs may be ours under another reference, or a colleague's while ours has yet to show. Merging could overpay.
_IN_DOUBT = f"""
    SELECT ours.kind, ours.reference, theirs.id FROM {_LOOKALIKES}
      AND ours.reference IS NOT NULL AND ours.claims_action IS NULL
    ORDER BY theirs.position LIMIT 1
"""

# A person who did a task by hand, or a backend, may have given no reference. Then the first row that fits is ours.
_ADOPT = f"""
    WITH pairs AS (
        SELECT DISTINCT ON (ours.id) ours.id, theirs.id AS reference, ours.position
        FROM {_LOOKALIKES} AND ours.reference IS NULL
        ORDER BY ours.id, theirs.position
    )
    UPDATE billing SET reference = pair.reference
    FROM (SELECT DISTINCT ON (reference) id, reference FROM pairs ORDER BY reference, position) AS pair
    WHERE billing.id = pair.id
"""


async def merge_mirrored_copies(conn: Connection, customer_ids: Sequence[str]) -> None:
    """Call this in the transaction that writes mirrored rows or one of ours, with the customers locked."""
    customers = {"ids": list(customer_ids)}
    await conn.execute(_UNDER_WAY, customers)
    # Rows of ours that are alike all want the same one of theirs, so they take turns.
    while True:
        await conn.execute(_POINT_REVERSALS_AT_OURS, customers)
        await conn.execute(_MERGE, customers)
        if not (await conn.execute(_ADOPT, customers)).rowcount:
            return


async def why_one_may_count_twice(conn: Connection, customer_id: str) -> str | None:
    row = await fetch_optional(conn, _IN_DOUBT, {"ids": [customer_id]})
    if row is None:
        return None
    return (
        f"Billing row {row['id']!r} may be the {row['kind']} that was made from here as {row['reference']!r}, or a "
        "second one. The ledger counts both. To tell them apart, return reference or countersign_action from the "
        "billing SELECT in source.toml."
    )
