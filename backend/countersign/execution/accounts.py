"""Changes an account here, once an action has changed it or a change that waited has come due."""

from datetime import UTC, datetime

from countersign.company import subscriptions
from countersign.company.accounts import read_standing
from countersign.company.handbook import in_force
from countersign.domain.actions import Action
from countersign.domain.ledger import Standing
from countersign.postgres.pools import Connection, fetch_all
from countersign.records import tickets

_WITH_A_CHANGE_DUE = """
    SELECT DISTINCT customer_id FROM subscriptions
    WHERE status <> 'cancelled' AND (cancel_at IS NOT NULL OR scheduled IS NOT NULL)
      AND coalesce(cancel_at, period_end) <= now()
    LIMIT 100
"""


async def apply(conn: Connection, customer_id: str, action: Action, at: datetime) -> None:
    """For a locked customer."""
    stored = await read_standing(conn, customer_id, (await in_force(conn)).policy)
    await _write(conn, customer_id, stored, action.applied_to(stored.as_of(at), at))


async def apply_what_is_due(conn: Connection) -> None:
    """Rules already count such a change from its moment. This brings the rows up to date, for lists and queries."""
    due = await fetch_all(conn, _WITH_A_CHANGE_DUE)
    source = (await in_force(conn)).handbook.source if due else None
    if source and ("subscriptions" in source.origins or source.stripe.billing):
        return  # The source has the last word on them.
    for row in due:
        async with conn.transaction():
            await tickets.lock_customer(conn, row["customer_id"])
            stored = await read_standing(conn, row["customer_id"], (await in_force(conn)).policy)
            await _write(conn, row["customer_id"], stored, stored.as_of(datetime.now(UTC)))


async def _write(conn: Connection, customer_id: str, stored: Standing, after: Standing) -> None:
    changed = [each for each in after.subscriptions if each not in stored.subscriptions]
    for each in changed:
        await subscriptions.update(conn, each)
    moved = after.paid_monthly != stored.paid_monthly and after.status == "active"
    price = after.paid_monthly if moved and after.monthly_amount else after.monthly_amount
    await conn.execute(
        "UPDATE customers SET plan = %s, status = %s, monthly_minor = %s, monthly_currency = %s WHERE id = %s",
        (after.plan, after.status, price and price.minor, price and price.currency, customer_id),
    )
