"""Credit notes. One lowers what is unpaid; the rest goes back as refunds, as balance or out of band."""

from dataclasses import dataclass
from typing import Any

from standins.stripe.invoices import Invoices, total_of
from standins.stripe.store import Object, Refused, one, share


@dataclass
class CreditNotes(Invoices):
    def add_credit_note(self, invoice: str, amount: int | None = None, **params: Any) -> Object:
        """Takes the API's parameters, such as `refund_amount`, `credit_amount`, `out_of_band_amount` and `lines`."""
        with self.lock:
            return self.post_credit_note({"invoice": invoice} | ({"amount": amount} if amount else {}) | params)

    def void_credit_note(self, id: str) -> None:
        with self.lock:
            note = self.credit_notes[id]
            if note["post_payment_amount"]:
                raise Refused(400, "Only a credit note on an open invoice can be voided.")
            note.update(status="void", voided_at=self.now())
            self._lower_unpaid(self.invoices[note["invoice"]], -note["total"])
            self._announce("credit_note.voided", note)

    def preview_credit_note(self, params: Object) -> Object:
        bill = one(self.invoices, params.get("invoice", ""))
        if bill["status"] not in ("open", "paid", "uncollectible"):
            raise Refused(400, "The invoice must be finalized, and not void.")
        if ("amount" in params) == ("lines" in params):
            raise Refused(400, "Give one of amount and lines.")
        earlier = [each for each in self._of(bill["id"], self.credit_notes) if each["status"] == "issued"]
        credited = [line for note in earlier for line in note["lines"]]
        if "lines" in params:
            lines = [self._credited(bill, asked, credited) for asked in params["lines"]]
        else:
            lines = [self._credit_line(params["amount"], description="Credit")]
        total = sum(map(total_of, lines))
        linked = {each["refund"] for note in earlier for each in note["refunds"]}
        linked |= {each["refund"] for each in params.get("refunds", ())}
        refunds = [refund for charge in self.charges_of(bill["id"]) for refund in self._live_refunds(charge["id"])]
        gone = sum(note["total"] for note in earlier) + sum(r["amount"] for r in refunds if r["id"] not in linked)
        if not 0 < total <= bill["total"] - gone:
            raise Refused(400, "The credit note's amount is more than can be credited on this invoice.")
        unpaid = min(total, bill["amount_remaining"])
        return {
            "id": self._id("cn"),
            "object": "credit_note",
            "livemode": False,
            "created": self.now(),
            **{name: bill[name] for name in ("customer", "currency")},
            **{name: params.get(name) for name in ("memo", "reason", "out_of_band_amount")},
            "metadata": params.get("metadata", {}),
            "invoice": bill["id"],
            "number": f"{bill['number']}-CN-{len(earlier) + 1:02}",
            "pdf": f"https://pay.stripe.example/credit_notes/{bill['id']}/pdf",
            "status": "issued",
            "type": "pre_payment" if unpaid == total else "mixed" if unpaid else "post_payment",
            "lines": lines,
            "amount": total,
            "total": total,
            "subtotal": sum(line["amount"] for line in lines),
            "amount_shipping": 0,
            "discount_amount": sum(line["discount_amount"] for line in lines),
            "discount_amounts": [each for line in lines for each in line["discount_amounts"]],
            "total_taxes": [tax for line in lines for tax in line["taxes"]],
            "pretax_credit_amounts": [],
            "pre_payment_amount": unpaid,
            "post_payment_amount": total - unpaid,
            "refunds": [],
            "customer_balance_transaction": None,
            "voided_at": None,
        }

    def post_credit_note(self, params: Object) -> Object:
        draft = self.preview_credit_note(params)
        bill, refund, credit = self.invoices[draft["invoice"]], params.get("refund_amount"), params.get("credit_amount")
        refunds = [one(self.refunds, each["refund"]) for each in params.get("refunds", ())]
        returned = sum(each or 0 for each in (refund, credit, draft["out_of_band_amount"]))
        if returned + sum(each["amount"] for each in refunds) != draft["post_payment_amount"]:
            raise Refused(400, "The refunds, the credit and the amount out of band must add up to what was paid.")
        if refund:
            if not (charges := self.charges_of(bill["id"])):
                raise Refused(400, "The invoice has no charge to refund.")
            self._require_refundable(charges[0], refund)
            refunds.append(self.add_refund(charges[0]["id"], refund))
        note = self._add(self.credit_notes, "credit_note", "cn", draft, draft["id"])
        note["refunds"] = [{"type": "refund", "refund": r["id"], "amount_refunded": r["amount"]} for r in refunds]
        if credit:
            note["customer_balance_transaction"] = self.add_balance_transaction(
                bill["customer"], -credit, type="credit_note", credit_note=note["id"], currency=bill["currency"]
            )["id"]
        bill["post_payment_credit_notes_amount"] += note["post_payment_amount"]
        self._announce("credit_note.created", note)
        self._lower_unpaid(bill, note["pre_payment_amount"])
        return note

    def _lower_unpaid(self, bill: Object, amount: int) -> None:
        bill["pre_payment_credit_notes_amount"] += amount
        self.edit(bill, amount_due=bill["amount_due"] - amount, amount_remaining=bill["amount_remaining"] - amount)
        if amount and not bill["amount_remaining"]:
            self._mark_paid(bill, self.now())

    def _credited(self, bill: Object, asked: Object, credited: list[Object]) -> Object:
        """A line's amount is before its discounts and its tax, which go back in proportion."""
        if asked["type"] == "custom_line_item":
            if bill["automatic_tax"]["enabled"]:
                raise Refused(400, "An invoice with automatic tax takes no custom lines.")
            return self._credit_line(asked["unit_amount"] * asked.get("quantity", 1), description=asked["description"])
        line = one({each["id"]: each for each in bill["lines"]}, asked["invoice_line_item"])
        earlier = [each for each in credited if each.get("invoice_line_item") == line["id"]]
        if any((each["quantity"] is None) == ("quantity" in asked) for each in earlier):
            raise Refused(400, "A line is credited by quantity or by amount, never by both.")
        amount = share(line["amount"], asked["quantity"], line["quantity"]) if "quantity" in asked else asked["amount"]
        if abs(amount + sum(each["amount"] for each in earlier)) > abs(line["amount"]) or amount * line["amount"] <= 0:
            raise Refused(400, "That is more than is left of the line.")
        discounts, taxes = (
            [each | {"amount": share(each["amount"], amount, line["amount"])} for each in line[name]]
            for name in ("discount_amounts", "taxes")
        )
        return self._credit_line(
            amount,
            type="invoice_line_item",
            invoice_line_item=line["id"],
            description=line["description"],
            quantity=asked.get("quantity"),
            discount_amount=sum(each["amount"] for each in discounts),
            discount_amounts=discounts,
            taxes=taxes,
        )

    def _credit_line(self, amount: int, **fields: object) -> Object:
        return {
            "id": self._id("cnli"),
            "object": "credit_note_line_item",
            "livemode": False,
            "type": "custom_line_item",
            "amount": amount,
            "quantity": None,
            "discount_amount": 0,
            **{name: [] for name in ("discount_amounts", "pretax_credit_amounts", "tax_rates", "taxes")},
            **fields,
        }
