"""Writes subscriptions, invoices and their lines, where the source gave them. The caller holds the locks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from countersign.company.files.tables.records import InvoiceRecord, LineRecord, SubscriptionRecord
from countersign.company.sources.bulk import as_records
from countersign.company.sources.owned_rows import OwnedRows
from countersign.company.sources.snapshots import Snapshot
from countersign.postgres.pools import Connection, fetch_all, fetch_one

SUBSCRIPTIONS = OwnedRows("subscriptions", "Subscription", SubscriptionRecord, SubscriptionRecord._fields)
INVOICES = OwnedRows("invoices", "Invoice", InvoiceRecord, InvoiceRecord._fields)

# Two systems may put the start of one period some hours apart.
_SAME_PERIOD = timedelta(days=1)
_FROM_FILES = """
    SELECT 'subscriptions' <> ALL (fills) AND EXISTS (SELECT FROM subscriptions) AS subscriptions,
           'invoices' <> ALL (fills) AND EXISTS (SELECT FROM invoices) AS invoices
    FROM mirror
"""
_FILLS = "UPDATE mirror SET fills = fills || %(table)s::text WHERE %(table)s <> ALL (fills)"
_STORED_LINES = """
    SELECT invoice_id, l.id, kind, description, amount_minor, quantity
    FROM invoices i JOIN invoice_lines l ON l.invoice_id = i.id WHERE customer_id = ANY(%s) ORDER BY position
"""
_ADD_LINES = """
    INSERT INTO invoice_lines (invoice_id, id, kind, description, amount_minor, quantity)
    SELECT invoice_id, id, kind, description, amount_minor, quantity
    FROM jsonb_populate_recordset(NULL::invoice_lines, %s) WITH ORDINALITY ORDER BY ordinality
"""


async def sparing_the_files(conn: Connection, snapshots: Sequence[Snapshot]) -> Sequence[Snapshot]:
    """Without the rows that `source.toml` did not ask for, where a CSV file filled their table."""
    if not any(each.unasked for each in snapshots):
        return snapshots
    from_files = {table for table, is_so in (await fetch_one(conn, _FROM_FILES)).items() if is_so}
    spared = []
    for each in snapshots:
        kept = replace(each, subscriptions=None) if "subscriptions" in each.unasked & from_files else each
        spared.append(replace(kept, invoices=None, lines=None) if "invoices" in each.unasked & from_files else kept)
    return spared


async def write_subscriptions(
    conn: Connection, snapshots: Sequence[Snapshot], yielding: set[str], now: datetime
) -> dict[str, str]:
    ids = {each.id for each in snapshots if each.subscriptions is not None}
    stored = await SUBSCRIPTIONS.stored(conn, ids)
    rows = [
        with_what_was_accepted(row, stored.get(row.id), each.unsaid, now)
        for each in snapshots
        for row in each.subscriptions or ()
    ]
    if rows:
        await conn.execute(_FILLS, {"table": "subscriptions"})
    return await SUBSCRIPTIONS.replace(conn, stored, rows, yielding - ids)


def with_what_was_accepted(
    theirs: SubscriptionRecord, ours: SubscriptionRecord | None, unsaid: frozenset[str], now: datetime
) -> SubscriptionRecord:
    """Keeps an end or a change that waits for its time, if the source has no column (`unsaid`) to show it in."""
    if ours is None or ours.customer_id != theirs.customer_id or theirs.status == "cancelled":
        return theirs
    if theirs.period_start > ours.period_start + _SAME_PERIOD:
        return theirs  # It has renewed, so the source shows what became of them.
    if "cancel_at" in unsaid and ours.cancel_at and now < ours.cancel_at:
        theirs = theirs._replace(cancel_at=ours.cancel_at)
    if "scheduled" not in unsaid or ours.scheduled is None:
        return theirs
    if all(ours.scheduled[column] == getattr(theirs, column) for column in ("plan", "quantity", "interval")):
        return theirs
    if now < theirs.period_end:
        return theirs._replace(scheduled=ours.scheduled)
    # Their row still shows an earlier period than the one in which the change was accepted.
    if theirs.period_end <= ours.period_start + _SAME_PERIOD and now < ours.period_end:
        return theirs._replace(scheduled=ours.scheduled, period_start=ours.period_start, period_end=ours.period_end)
    return theirs


async def write_invoices(conn: Connection, snapshots: Sequence[Snapshot], yielding: set[str]) -> dict[str, str]:
    ids = {each.id for each in snapshots if each.invoices is not None}
    rows = [row for each in snapshots for row in each.invoices or ()]
    if rows:
        await conn.execute(_FILLS, {"table": "invoices"})
    problems = await INVOICES.replace(conn, await INVOICES.stored(conn, ids), rows, yielding - ids)
    # The lines of a customer who lost an invoice's id would land on the other customer's invoice.
    if with_lines := [each for each in snapshots if each.lines is not None and each.id not in problems]:
        await _write_lines(conn, with_lines)
    return problems


async def _write_lines(conn: Connection, snapshots: Sequence[Snapshot]) -> None:
    rows = await fetch_all(conn, _STORED_LINES, ([each.id for each in snapshots],))
    stored = _by_invoice(LineRecord(**row) for row in rows)
    wanted = _by_invoice(line for each in snapshots for line in each.lines or ())
    if outdated := [invoice_id for invoice_id, lines in stored.items() if wanted.get(invoice_id) != lines]:
        await conn.execute("DELETE FROM invoice_lines WHERE invoice_id = ANY(%s)", (outdated,))
    if new := [line for invoice_id, lines in wanted.items() if stored.get(invoice_id) != lines for line in lines]:
        await conn.execute(_ADD_LINES, (as_records(line._asdict() for line in new),))


def _by_invoice(lines: Iterable[LineRecord]) -> dict[str, list[LineRecord]]:
    grouped = defaultdict(list)
    for line in lines:
        grouped[line.invoice_id].append(line)
    return grouped
