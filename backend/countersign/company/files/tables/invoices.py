"""Reads invoices.csv and invoice_lines.csv."""

from collections.abc import Iterator
from datetime import datetime

from countersign.company.files.tables.cells import folded, parse_id, parse_url
from countersign.company.files.tables.numbers import parse_units
from countersign.company.files.tables.records import InvoiceRecord, LineRecord
from countersign.company.files.tables.seen_ids import LEFT_OUT, Seen, SeenIds
from countersign.company.files.tables.table import Row, Table
from countersign.company.files.tables.words import INVOICE_STATUS, LINE_KIND
from countersign.domain.money import Money


def read_invoices(table: Table, register: SeenIds, currency: str | None) -> Iterator[InvoiceRecord]:
    """`currency` is that of a row that names none, and has no subscription."""
    for row in table:
        invoice_id = row.read("id", parse_id)
        if folded(row["status"]) in ("draft", "ready"):
            register.claim("invoice", invoice_id, row, Seen(LEFT_OUT))
            row.note("a draft is left out, with its lines.")
            continue
        customer_id, status = register.customer_of(row), row.read("status", INVOICE_STATUS)
        if customer_id is None:  # So neither are its lines loaded.
            register.claim("invoice", invoice_id, row, Seen(LEFT_OUT))
            continue
        subscription_id = row.optional("subscription_id", parse_id, None)
        subscription = register.known("subscription", subscription_id)
        total = row.signed_money("total", (subscription and subscription.currency) or currency)
        seen = Seen(None, customer_id, total.currency, total.minor) if total else Seen(None, customer_id)
        register.claim("invoice", invoice_id, row, seen)
        if subscription_id:
            register.check_link(row, "subscription", subscription_id, seen)
        issued_at, period = row.time("issued_at"), _period(row)
        due_at, next_attempt_at = row.optional_time("due_at"), row.optional_time("next_attempt_at")
        number, url = row.optional("number", parse_id, None), row.optional("url", parse_url, None)
        if invoice_id and customer_id and status and issued_at and total:
            failure = row["failure_reason"] if row.has("failure_reason") else None
            details = number, subscription_id, due_at, url, failure, next_attempt_at, *period
            yield InvoiceRecord(invoice_id, customer_id, status, issued_at, total.minor, total.currency, *details)
    if table.read_in_full:
        register.has_all["invoice"] = table.name


def _period(row: Row) -> tuple[datetime | None, datetime | None]:
    start, end = row.optional_time("period_start"), row.optional_time("period_end")
    if row.has("period_start") != row.has("period_end"):
        blank = "period_end" if row.has("period_start") else "period_start"
        row.report(blank, "the period has only one of its two times. Give both, or neither.")
    elif start and end and end < start:
        row.report("period_end", "the period ends before it starts. Correct one of the two times.")
    return start, end


def read_invoice_lines(table: Table, register: SeenIds) -> Iterator[LineRecord]:
    for row in table:
        line_id, invoice_id = row.read("id", parse_id), row.read("invoice_id", parse_id)
        invoice = register.known("invoice", invoice_id)
        if invoice and invoice.kind == LEFT_OUT:
            continue
        kind = row.read("kind", LINE_KIND)
        amount = row.signed_money("amount", invoice.currency if invoice else None)
        quantity = row.optional("quantity", lambda text: parse_units(text, table.amounts), None)
        if invoice_id:
            fits = register.check_link(row, "invoice", invoice_id, Seen(currency=amount.currency if amount else None))
            register.claim_line(invoice_id, line_id, row, amount.minor if amount and fits else None)
        if line_id and invoice_id and kind and amount:
            yield LineRecord(invoice_id, line_id, kind, row["description"], amount.minor, quantity)
    if table.read_in_full:
        _report_wrong_sums(table, register)


def _report_wrong_sums(table: Table, register: SeenIds) -> None:
    for line, invoice_id, invoice_line, currency, total, added_up in register.wrong_sums():
        where = f" on line {invoice_line} of {register.has_all.get('invoice', 'invoices.csv')}" if invoice_line else ""
        cause = (
            f"the lines of {invoice_id!r} add up to {Money(int(added_up), currency)}, but its total{where} is "
            f"{Money(total, currency)}. Correct one of them. A discount is a negative line, and tax is a line too."
        )
        table.problems.add_at(table.name, line, table.header.heading("amount"), cause)
