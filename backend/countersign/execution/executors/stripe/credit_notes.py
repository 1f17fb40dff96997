"""Returns money through a credit note, so that the invoice and its tax are put right too."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

import stripe

from countersign.domain.actions.refund import Refund
from countersign.domain.execution import Order
from countersign.execution.executors.stripe.calls import (
    NotWritten,
    Object,
    Refused,
    all_if_allowed,
    all_of,
    amount_of,
    read,
    write,
)
from countersign.integrations.stripe_account import ACTION_KEY

_NOT_ALLOWED = "No credit note was made, since the Stripe key may not write them."
_TOO_MUCH = "In Stripe, less than this is left to credit on the charge's invoice."


class NoNote(Exception):
    """It must be a plain refund. The message, if there is one, tells staff why the books have no note."""


@dataclass(frozen=True)
class Books:
    invoices: list[str]  # That the charge paid, as far as the key may know.
    notes: list[Object] | None  # On those invoices. None if the key may not read them.


async def read_books(client: stripe.StripeClient, order: Order, charge: Object) -> Books:
    if charge["payment_intent"]:
        only: Object = {"payment": {"type": "payment_intent", "payment_intent": charge["payment_intent"]}}
    elif order.invoice_id and order.invoice_id.startswith("in_"):
        # Payments cannot be listed by an old kind of charge, which has no payment intent.
        only = {"invoice": order.invoice_id}
    else:
        return Books([], [])
    payments = await all_if_allowed(client.v1.invoice_payments.list_async, status="paid", **only)
    if payments is None:
        return Books([], None)
    invoices = [each["invoice"] for each in payments if each["payment"].get("charge") in (None, charge["id"])]
    notes = [await all_if_allowed(client.v1.credit_notes.list_async, invoice=invoice) for invoice in invoices]
    return Books(invoices, None if None in notes else [note for some in notes for note in some or ()])


async def refund(client: stripe.StripeClient, order: Order, books: Books, refunds: list[Object]) -> Object:
    """Returns the refund that the note made. `refunds` are the charge's so far."""
    if not books.invoices:
        raise NoNote
    invoice, amount = await read(client.v1.invoices.retrieve_async, books.invoices[0]), amount_of(order)
    # Money that was paid twice was never billed, and a returned refund has its note already.
    if invoice["amount_overpaid"] or amount <= _noted_and_unpaid(books, refunds):
        raise NoNote
    if amount > invoice["amount_paid"] - invoice["post_payment_credit_notes_amount"]:
        raise Refused(_TOO_MUCH)
    payments = await all_of(client.v1.invoice_payments.list_async, invoice=invoice["id"], status="paid")
    if len(books.invoices) > 1 or len(payments) > 1 or invoice["status"] != "paid":
        raise NoNote("No credit note was made, since this charge is not the one payment of one invoice.")
    if books.notes is None:
        raise NoNote(_NOT_ALLOWED)
    try:
        note = await write(
            order,
            client.v1.credit_notes.create_async,
            **await _contents(client, order, invoice["id"]),
            refund_amount=amount,
            metadata={ACTION_KEY: order.id},
            # Our reply tells the customer.
            email_type="none",
            expand=["refunds.refund"],
        )
    except NotWritten as failure:
        if failure.is_forbidden:
            raise NoNote(_NOT_ALLOWED) from None
        raise
    made: Object = note["refunds"][0]["refund"]
    return made


def _noted_and_unpaid(books: Books, refunds: list[Object]) -> int:
    """What notes promised through refunds that then failed, less what plain refunds have paid."""
    noted = {each["refund"] for note in books.notes or () for each in note["refunds"]}
    failed = {each["id"] for each in refunds if each["status"] in ("failed", "canceled")}
    amounts = {each["id"]: int(each["amount"]) for each in refunds}
    return sum(amounts[id] for id in noted & failed) - sum(amounts[id] for id in amounts.keys() - noted - failed)


async def _contents(client: stripe.StripeClient, order: Order, invoice: str) -> dict[str, Any]:
    """The first way of putting it whose total, by Stripe's preview, is exactly what was approved."""
    async for way in _ways(client, order, invoice):
        with contextlib.suppress(stripe.InvalidRequestError):
            preview = await read(
                client.v1.credit_notes.preview_async, invoice=invoice, refund_amount=amount_of(order), **way
            )
            if preview["total"] == amount_of(order):
                return {"invoice": invoice} | way
    raise Refused(_TOO_MUCH)


async def _ways(client: stripe.StripeClient, order: Order, invoice: str) -> AsyncIterator[Object]:
    action = order.action
    if isinstance(action, Refund) and action.part and action.part.lines:
        lines = {line["id"]: line for line in await all_of(client.v1.invoices.line_items.list_async, invoice)}
        if all(each.line_id in lines for each in action.part.lines):
            wanted = [_measures(lines[each.line_id], each.units) for each in action.part.lines]
            # A line that was once credited by its amount can no longer be by its quantity.
            for measure in ("quantity", "amount"):
                yield {"lines": [line | {measure: measures[measure]} for line, measures in wanted]}
    yield {"amount": amount_of(order)}


def _measures(line: Object, units: int | None) -> tuple[Object, dict[str, int]]:
    bought = line["quantity"] or 1
    units = units or bought
    named = {"type": "invoice_line_item", "invoice_line_item": line["id"]}
    return named, {"quantity": units, "amount": line["amount"] * units // bought}
