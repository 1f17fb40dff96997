"""The rows of a customer's subscriptions and invoices."""

import asyncio
from collections.abc import Mapping
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from psycopg.rows import DictRow
from psycopg.types.json import Jsonb

from countersign.domain.invoices import Invoice, Line
from countersign.domain.money import Money
from countersign.domain.policy import Policy
from countersign.domain.subscriptions import Item, Period, Subscription
from countersign.postgres.pools import Connection

# Of the customer `c`, for `subscription_from`. A plan comes before its add-ons.
OF_CUSTOMER = """(
    SELECT json_agg(s ORDER BY parent_id IS NOT NULL, period_start, id) FROM subscriptions s WHERE customer_id = c.id
)"""
_INVOICES = """
    SELECT *, (
        SELECT json_agg(json_build_array(id, kind, description, amount_minor, quantity) ORDER BY position)
        FROM invoice_lines WHERE invoice_id = i.id
    ) AS lines
    FROM invoices i WHERE customer_id = %s ORDER BY issued_at, id
"""
_UPDATE = """
    UPDATE subscriptions SET
        plan = %(plan)s, quantity = %(quantity)s, "interval" = %(interval)s, unit_minor = %(unit_minor)s,
        status = %(status)s, period_start = %(start)s, period_end = %(end)s, trial_end = %(trial_end)s,
        cancel_at = %(cancel_at)s, scheduled = %(scheduled)s
    WHERE id = %(id)s
"""
_ROWS_PER_FETCH = 500


def subscription_from(row: Mapping[str, Any], policy: Policy) -> Subscription:
    """`row` has come through JSON."""
    currency, start, end = row["currency"], _time(row["period_start"]), _time(row["period_end"])
    return Subscription(
        id=row["id"],
        item=_item_from(row, currency, policy),
        status=row["status"],
        period=Period(start, end),
        currency=currency,
        discount_percent=Decimal(str(row["discount_percent"])),
        trial_end=row["trial_end"] and _time(row["trial_end"]),
        cancel_at=row["cancel_at"] and _time(row["cancel_at"]),
        parent_id=row["parent_id"],
        scheduled=row["scheduled"] and _item_from(row["scheduled"], currency, policy),
        reference=row["reference"],
        item_reference=row["item_reference"],
        unsupported=row["unsupported"],
    )


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text).astimezone(UTC)


def _item_from(columns: Mapping[str, Any], currency: str, policy: Policy) -> Item:
    return policy.item(columns["plan"], columns["quantity"], columns["interval"], currency, columns.get("unit_minor"))


def _columns_of(item: Item) -> dict[str, object]:
    unit_minor = item.unit_amount.minor if item.unit_amount else None
    return {"plan": item.plan, "quantity": item.quantity, "interval": item.interval, "unit_minor": unit_minor}


async def update(conn: Connection, changed: Subscription) -> None:
    """Write all that an action, or time, can change."""
    scheduled = changed.scheduled and Jsonb(_columns_of(changed.scheduled))
    await conn.execute(
        _UPDATE, vars(changed) | vars(changed.period) | _columns_of(changed.item) | {"scheduled": scheduled}
    )


async def read_invoices(conn: Connection, customer_id: str) -> tuple[Invoice, ...]:
    cursor = await conn.execute(_INVOICES, (customer_id,))
    invoices: list[Invoice] = []
    while rows := await cursor.fetchmany(_ROWS_PER_FETCH):
        invoices += map(_invoice_from, rows)
        # The rows have all arrived, so fetching them gives other tasks no turn.
        await asyncio.sleep(0)
    return tuple(invoices)


def _invoice_from(row: DictRow) -> Invoice:
    currency, start, end = row["currency"], row["period_start"], row["period_end"]
    return Invoice(
        id=row["id"],
        status=row["status"],
        issued_at=row["issued_at"],
        total=Money(row["total_minor"], currency),
        lines=tuple(
            Line(line_id, kind, description, Money(minor, currency), quantity)
            for line_id, kind, description, minor, quantity in row["lines"] or ()
        ),
        number=row["number"],
        subscription_id=row["subscription_id"],
        due_at=row["due_at"],
        url=row["url"],
        failure_reason=row["failure_reason"],
        next_attempt_at=row["next_attempt_at"],
        period=Period(start, end) if start and end else None,
    )
