"""Reads billing.csv in Countersign's own layout: one row for each charge, refund and credit."""

from collections.abc import Iterator

from countersign.company.files.tables.amounts import is_negative
from countersign.company.files.tables.cells import BadCell, Choice, folded, parse_id, quoted
from countersign.company.files.tables.records import BillingRecord
from countersign.company.files.tables.seen_ids import Seen, SeenIds
from countersign.company.files.tables.table import Row, Table
from countersign.domain.ledger import EntryKind, EntryStatus

KIND: Choice[EntryKind] = Choice("a kind", {"charge": "payment, sale", "refund": "refunded", "credit": "credited"})
_STATUS: Choice[EntryStatus] = Choice(
    "a payment status",
    {
        "completed": "complete, paid, succeeded, success, successful, settled",
        "pending": "processing",
        "failed": "declined, cancelled, canceled, void, voided",
        "disputed": "chargeback, charged back",
    },
)


def read_billing(table: Table, register: SeenIds, currency: str | None) -> Iterator[BillingRecord]:
    """`currency` is that of a row that names none."""
    signs: dict[EntryKind, set[bool]] = {"refund": set(), "credit": set()}
    for row in table:
        entry_id, customer_id = row.read("id", parse_id), register.customer_of(row)
        kind, status = row.read("kind", KIND), row.read("status", parse_status)
        amount = row.money("amount", currency, may_be_negative=kind != "charge")
        if kind in signs and amount and amount.minor:
            signs[kind].add(is_negative(row["amount"]))
        occurred_at = row.time("occurred_at")
        facts = Seen(kind, customer_id, amount.currency if amount else None)
        register.claim("entry", entry_id, row, facts)
        refunds_id = row.read("refunds_id", parse_id) if row.has("refunds_id") else None
        if refunds_id and kind == "charge":
            row.report("refunds_id", "a charge refunds nothing. Clear this cell, or make the row's kind refund.")
        elif refunds_id:
            register.expect_charge(refunds_id, row.line, facts)
        invoice_id = invoice_of(row, register, facts)
        if entry_id and customer_id and kind and status and amount and occurred_at:
            details = amount.minor, amount.currency, row["description"], occurred_at, refunds_id
            yield BillingRecord(entry_id, customer_id, kind, status, *details, invoice_id=invoice_id)
    for mixed in (kind for kind, seen in signs.items() if len(seen) > 1):
        table.problems.note(
            f"{table.name}: some {mixed}s are negative and some are not. All count as given to the customer, "
            "so remove any row that takes one back."
        )
    if table.read_in_full:
        _report_stray_refunds(table, register)


def invoice_of(row: Row, register: SeenIds, entry: Seen) -> str | None:
    if invoice_id := row.optional("invoice_id", parse_id, None):
        register.check_link(row, "invoice", invoice_id, entry)
    return invoice_id


def parse_status(text: str) -> EntryStatus:
    try:
        return _STATUS(text)
    except BadCell:
        if "refunded" not in folded(text):
            raise
    # Read as completed, with no refund beside it, the charge could be refunded a second time.
    raise BadCell(f"{quoted(text)} is not a payment status. Write completed, and give the refund a row of its own.")


def _report_stray_refunds(table: Table, register: SeenIds) -> None:
    for line, charge_id, mismatch in register.stray_refunds():
        cause = f"{quoted(charge_id)} {mismatch}. Name a charge of the same customer and currency, or clear the cell."
        table.problems.add_at(table.name, line, table.header.heading("refunds_id"), cause)
