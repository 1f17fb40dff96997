"""Reads billing.csv as Stripe's dashboard exports payments: one row for a charge and all of its refunds."""

from collections.abc import Iterator

from countersign.company.files.tables.billing import invoice_of
from countersign.company.files.tables.cells import Choice, folded, parse_id
from countersign.company.files.tables.records import BillingRecord
from countersign.company.files.tables.seen_ids import Seen, SeenIds
from countersign.company.files.tables.table import Row, Table
from countersign.company.files.tables.words import YES_OR_NO
from countersign.domain.ledger import EntryStatus
from countersign.domain.money import Money

_STATUS: Choice[EntryStatus] = Choice(
    "a payment status",
    {
        "completed": "paid, succeeded, refunded, partially refunded, partial refund, refund pending, dispute won",
        "pending": "processing, uncaptured, incomplete, requires action, requires capture, requires confirmation",
        "failed": "canceled, cancelled, blocked, expired, reversed, requires payment method",
        "disputed": "dispute lost, chargeback",
    },
)
_NO_OPEN_DISPUTE = ("won", "warningclosed")


def read_stripe_payments(table: Table, register: SeenIds) -> Iterator[BillingRecord]:
    matched = unmatched = 0
    for row in table:
        if not row["customer_id"]:
            row.note("a payment that belongs to no customer is left out.")
        elif register.lacks_customer(row["customer_id"]):
            # Stripe keeps the payments of guests and of deleted customers, but does not export those people.
            row.note("a payment of someone who is not in customers.csv is left out.")
            unmatched += 1
        else:
            matched += 1
            yield from _entries(row, register)
    if unmatched and not matched:
        cause = "none of these customers is in customers.csv. Use Stripe's customer ids there."
        table.problems.add_at(table.name, table.header.line, table.header.heading("customer_id"), cause)


def _entries(row: Row, register: SeenIds) -> Iterator[BillingRecord]:
    # A payment that was never attempted has no charge id.
    charge_id = row.read("payment_intent_id" if row["payment_intent_id"] and not row["id"] else "id", parse_id)
    register.claim("entry", charge_id, row)
    status, amount, paid_at = _status(row), row.money("amount", None), row.time("occurred_at")
    if not row["currency"]:
        row.report("currency", "the currency is blank. Write its code, such as USD.")
    refunded_minor = _refunded_minor(row, status) if amount else 0
    refunded_at = row.time("refunded_at") if row.has("refunded_at") else paid_at
    if not (charge_id and status and amount and paid_at and refunded_at):
        return
    charge = BillingRecord(
        charge_id,
        row["customer_id"],
        "charge",
        status,
        amount.minor,
        amount.currency,
        row["description"],
        paid_at,
        None,
    )
    invoice_id = invoice_of(row, register, Seen("charge", charge.customer_id, charge.currency))
    yield charge._replace(dispute_unknown="dispute_status" not in row.table.places, invoice_id=invoice_id)
    # Stripe also calls a released hold refunded, though no money moved.
    if refunded_minor and status != "failed":
        refund_id = f"{charge_id}-refund"
        register.claim("entry", refund_id, row)
        yield charge._replace(
            id=refund_id,
            kind="refund",
            status="pending" if folded(row["status"]) == "refundpending" else "completed",
            amount_minor=refunded_minor,
            description=f"Refund of {charge_id}",
            occurred_at=refunded_at,
            refunds_id=charge_id,
        )


def _refunded_minor(row: Row, status: EntryStatus | None) -> int:
    refunded: Money | None = Money(0, row["currency"])
    if row.has("amount_refunded"):
        refunded = row.money("amount_refunded", None, may_be_negative=True)
    if refunded and not refunded.minor and status == "completed" and "refund" in folded(row["status"]):
        row.report("amount_refunded", "the status tells of a refund, but there is none here. Fill in its amount.")
    return refunded.minor if refunded else 0


def _status(row: Row) -> EntryStatus | None:
    status = row.read("status", _STATUS)
    if status != "completed":
        return status
    if row.has("dispute_status") and folded(row["dispute_status"]) not in _NO_OPEN_DISPUTE:
        return "disputed"
    if row.has("captured") and row.read("captured", YES_OR_NO) == "false":
        return "failed" if "refund" in folded(row["status"]) else "pending"
    return status
