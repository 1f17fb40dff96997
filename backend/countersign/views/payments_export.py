"""Finance's file: a row for each payment or reversal that Insights counts, oldest first."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager
from datetime import datetime

from psycopg.rows import DictRow

from countersign.domain.actions import MoneyAction, Refund, from_stored
from countersign.language.cleaning import ERASED
from countersign.postgres.pools import Connection, fetch_all
from countersign.views.spreadsheet import csv_line

_COLUMNS = (
    *("paid_at", "kind", "customer_id", "customer", "invoice", "amount", "currency", "reason", "approvers"),
    *("reference", "executor", "status", "charge_id", "ticket_number", "details", "override_reason"),
    *("action_id", "reverts_action_id"),
)
# Without it, Excel does not read the file as UTF-8.
_BYTE_ORDER_MARK = "\ufeff"

# The same actions as the tally `done`. An approver is whoever signed the very terms that were paid.
_PAYMENTS = """
    SELECT a.id AS action_id, a.position, a.paid_at, a.kind, a.terms, a.customer_id, a.charge_id, a.reference,
           a.executor, a.state, a.pending, a.reverts_action_id, p.reasons, p.override_reason,
           topic_of(a.ticket_id, p.created_at) AS topic,
           (SELECT number FROM tickets WHERE id = a.ticket_id) AS ticket_number,
           (SELECT name FROM customers WHERE id = a.customer_id) AS customer,
           EXISTS (SELECT FROM erased_customers WHERE customer_id = a.customer_id) AS is_erased,
           (SELECT coalesce(i.number, b.invoice_id) FROM billing b LEFT JOIN invoices i ON i.id = b.invoice_id
            WHERE b.id = a.charge_id) AS invoice,
           ARRAY(
               SELECT people.name FROM approvals s JOIN people ON people.id = s.person_id
               WHERE s.proposal_id = a.proposal_id AND s.actions -> a.place = a.terms
               GROUP BY people.id ORDER BY max(s.id)
           ) AS approvers
    FROM (
        SELECT * FROM actions
        WHERE paid_at IS NOT NULL AND (paid_at, position) > (%s, %s)
        ORDER BY paid_at, position LIMIT %s
    ) a JOIN proposals p ON p.id = a.proposal_id
    ORDER BY a.paid_at, a.position
"""


async def export_payments(
    connection: Callable[[], AbstractAsyncContextManager[Connection]], since: datetime, *, batch_rows: int = 500
) -> AsyncIterator[str]:
    """Takes a connection for each batch, so that a slow download holds none."""
    yield _BYTE_ORDER_MARK + csv_line(_COLUMNS)
    past = (since, 0)
    while True:
        async with connection() as conn:
            rows = await fetch_all(conn, _PAYMENTS, (*past, batch_rows))
        yield "".join(map(_line, rows))
        if len(rows) < batch_rows:
            return
        past = (rows[-1]["paid_at"], rows[-1]["position"])


def _line(row: DictRow) -> str:
    action = from_stored(row["terms"])
    assert isinstance(action, MoneyAction) and action.amount, "Only an action with an amount is selected."  # noqa: PT018
    cells = row | {
        "paid_at": f"{row['paid_at']:%Y-%m-%d %H:%M:%S}",
        "customer": ERASED if row["is_erased"] else row["customer"],
        "amount": action.amount.major if action.pays_the_customer else -action.amount.major,
        "currency": action.amount.currency,
        "reason": _reason(action, row["topic"]),
        "approvers": ", ".join(row["approvers"]),
        "status": "late" if row["state"] == "failed" else "pending" if row["pending"] else "done",
        "details": " ".join(row["reasons"]),
    }
    return csv_line(cells[column] for column in _COLUMNS)


def _reason(action: MoneyAction, topic: str | None) -> str:
    if not isinstance(action, Refund):
        return action.description
    if action.unused_time:
        return "Unused time"
    if action.part:
        return "Part of an invoice" if action.part.lines else "Tax"
    return "Double charge" if topic == "duplicate" else action.description
