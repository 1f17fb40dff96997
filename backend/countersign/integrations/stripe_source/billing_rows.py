"""Makes ledger rows of Stripe's charges, refunds, credit notes and balance, so that no money counts twice."""

import json
import time
from collections import Counter
from collections.abc import Iterator

from countersign.integrations.source_rows import UNREADABLE, Row
from countersign.integrations.stripe_marks import action_of
from countersign.integrations.stripe_source.reads import Object
from countersign.integrations.stripe_source.records import Records, is_a_hold, money, time_cell

# Stripe describes the payment of any invoice in one of these ways.
_GENERIC = ("subscription update", "subscription creation", "payment for invoice")
_SETTLED_FOR_THE_COMPANY = ("won", "warning_closed")
_NOT_PAID = ("failed", "canceled")


def billing_rows(records: Records) -> list[Row]:
    invoices_paid: dict[str, list[Object]] = {}
    for invoice in records.invoices or ():
        for charge in records.attempts[invoice["id"]]:
            invoices_paid.setdefault(charge["id"], []).append(invoice)
    rows = [_charge_row(records, charge, invoices_paid.get(charge["id"], [])) for charge in records.charges]
    # Stripe once showed the release of a hold as a refund, though no money had moved.
    refunds = [row for charge in records.charges if charge["captured"] for row in _refund_rows(charge)]
    noted = _credit_note_rows(records, {row.get("id"): row for row in refunds})
    return [*rows, *refunds, *noted, *_balance_rows(records)]


def is_described_generically(charge: Object) -> bool:
    return (charge["description"] or "").casefold() in _GENERIC


def hold_is_released(records: Records, charge: Object) -> bool | None:
    """None if that cannot be told."""
    if intent := records.payment_intents.get(charge["payment_intent"]):
        return bool(intent["status"] == "canceled")
    if charge["refunded"] or (charge["capture_before"] and charge["capture_before"] < time.time()):
        return True
    return None if charge["payment_intent"] else False


def _charge_row(records: Records, charge: Object, invoices: list[Object]) -> Row:
    status, amount = charge["status"], charge["amount"]
    if is_a_hold(charge):
        status = "failed" if hold_is_released(records, charge) else "pending"
    elif status == "succeeded":
        amount, disputes = charge["amount_captured"], records.disputes.get(charge["id"])
        # The charge stays `disputed` whoever wins.
        if charge["disputed"] and not (disputes and all(d["status"] in _SETTLED_FOR_THE_COMPANY for d in disputes)):
            status = "disputed"
    invoice = invoices[0] if len(invoices) == 1 else None
    row = _row(charge, charge["customer"], "charge", status, amount) | {
        "invoice_id": invoice["id"] if invoice else None
    }
    # Charges that are described alike pass for duplicates wherever their invoices are not known.
    if is_described_generically(charge):
        row["description"] = f"{charge['description']} ({(invoice and invoice['number']) or charge['id']})"
    return row


def _refund_rows(charge: Object) -> list[Row]:
    if sum(each["amount"] for each in charge["refunds"] if each["status"] not in _NOT_PAID) < charge["amount_refunded"]:
        return [{UNREADABLE: f"Stripe lists fewer refunds of {charge['id']} than it has counted."}]
    rows = []
    for refund in charge["refunds"]:
        status = "pending" if refund["status"] == "requires_action" else refund["status"]
        rows.append(_row(refund, charge["customer"], "refund", status, refund["amount"]) | {"refunds_id": charge["id"]})
    return rows


def _credit_note_rows(records: Records, refunds: dict[str | None, Row]) -> list[Row]:
    """For the money that went back by no refund. A note's refunds have their rows, which learn its action and lines."""
    left = Counter({c["id"]: c["amount_captured"] - c["amount_refunded"] for c in records.charges if c["captured"]})
    rows: list[Row] = []
    for note in reversed(records.credit_notes or []):
        charges = [charge["id"] for charge in records.attempts.get(note["invoice"], ())]
        own = [refunds[each["refund"]] for each in note["refunds"] if each.get("refund") in refunds]
        for row in own:
            row["countersign_action"] = row["countersign_action"] or action_of(note)
        out_of_band = note["out_of_band_amount"] or 0
        to_balance = note["post_payment_amount"] - out_of_band - sum(r["amount_refunded"] for r in note["refunds"])
        made = [
            *_laid_on(charges, left, note, note["customer_balance_transaction"] or note["id"], "credit", to_balance),
            *_laid_on(charges, left, note, f"{note['id']}-out-of-band", "refund", out_of_band),
        ]
        # On one row only, or its units would count again for each.
        if paid := [row for row in (*own, *made) if row["refunds_id"] and row["status"] not in _NOT_PAID]:
            paid[0]["part"] = _part(note)
        rows += made
    return rows


def _laid_on(charges: list[str], left: Counter[str], note: Object, id: str, kind: str, amount: int) -> Iterator[Row]:
    """An invoice can have several charges, or none if the customer's balance paid it."""
    shares: list[tuple[str | None, int]] = []
    for charge in charges:
        if (share := min(amount, left[charge])) > 0:
            shares.append((charge, share))
            left[charge] -= share
            amount -= share
    # A refund that names no charge would be taken for one of another invoice's.
    if amount > 0 and kind == "credit":
        shares.append((None, amount))
    for place, (refunds_id, share) in enumerate(shares):
        yield _row(note, note["customer"], kind, "completed", share) | {
            "id": f"{id}-{place + 1}" if place else id,
            "description": f"Credit note {note['number']}" + (f": {note['memo']}" if note["memo"] else ""),
            "refunds_id": refunds_id,
        }


def _part(note: Object) -> str | None:
    """A line that was credited by amount has no units, and counts as returned."""
    lines = [
        {"line_id": line["invoice_line_item"], "units": line["quantity"]}
        for line in note["lines"]
        if line.get("invoice_line_item")
    ]
    return json.dumps({"lines": lines, "tax": False}) if lines else None


def _balance_rows(records: Records) -> Iterator[Row]:
    """Other types than these move a balance to or from an invoice, and give the customer nothing."""
    noted = {note["customer_balance_transaction"] for note in records.credit_notes or ()}
    standing: dict[tuple[str, str], int] = {}  # What has not been taken back of each credit, by its id and currency.
    for entry in reversed(records.balance_transactions):
        if entry["amount"] < 0 and entry["type"] in ("adjustment", "credit_note"):
            standing[entry["id"], entry["currency"]] = -entry["amount"]
            if entry["id"] not in noted:
                yield _row(entry, entry["customer"], "credit", "completed", -entry["amount"])
        elif entry["amount"] < 0 and entry["type"] == "invoice_overpaid":
            # Stripe has returned the last payment's excess, so it must not be refunded as a duplicate too.
            paid = (each["id"] for each in records.attempts.get(entry["invoice"], ()) if each["captured"])
            yield _row(entry, entry["customer"], "credit", "completed", -entry["amount"]) | {
                "refunds_id": next(paid, None)
            }
        elif entry["amount"] > 0 and entry["type"] == "adjustment":
            for place, (credit, share) in enumerate(_taken_back(entry, standing)):
                # One that was made from here has its row already.
                if not action_of(entry):
                    yield _row(entry, entry["customer"], "credit_reversal", "completed", share) | {
                        "id": f"{entry['id']}-{place + 1}" if place else entry["id"],
                        "refunds_id": credit,
                    }


def _taken_back(debit: Object, standing: dict[tuple[str, str], int]) -> Iterator[tuple[str, int]]:
    """Stripe does not say what a debit undoes: the last credit of its amount, or else the last that are unspent."""
    credits = [key for key in reversed(standing) if key[1] == debit["currency"]]
    alike = [key for key in credits if standing[key] == debit["amount"]]
    amount = debit["amount"] if alike else min(debit["amount"], debit["amount"] - debit["ending_balance"])
    for key in alike or credits:
        if (share := min(amount, standing[key])) > 0:
            standing[key] -= share
            amount -= share
            yield key[0], share


def _row(entry: Object, customer_id: str, kind: str, status: str, amount: int) -> Row:
    exact = money(amount, entry["currency"])
    return {
        "id": entry["id"],
        "customer_id": customer_id,
        "kind": kind,
        "status": status,
        "amount_minor": str(exact.minor),
        "currency": exact.currency,
        "description": entry.get("description"),
        "occurred_at": time_cell(entry["created"]),
        "countersign_action": action_of(entry),
    }
