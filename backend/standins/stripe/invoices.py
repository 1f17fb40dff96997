"""Invoices: their lines, discounts and taxes, and how they are paid."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from standins.stripe.payments import Payments
from standins.stripe.store import DAY, Object, share

_DESCRIPTIONS = {"subscription_create": "Subscription creation", "manual": "Payment for Invoice"}


@dataclass
class Invoices(Payments):
    declining: set[str] = field(default_factory=set)  # Customers whose card is declined.

    def add_invoice(
        self,
        customer: str,
        *lines: tuple[str, int],
        tax_rates: Sequence[str] = (),
        currency: str = "usd",
        at: int | None = None,
        collect: bool = True,
    ) -> Object:
        """One that is for no subscription. Each line is a description and an amount."""
        at, rates = at or self.now(), [self.tax_rates[each] for each in tax_rates]
        with self.lock:
            made = [self._taxed(self._line(text, amount, currency, (at, at)), rates) for text, amount in lines]
            return self._issue(self._draft(customer, made, currency, at, "manual"), collect=collect)

    def pay_invoice(self, invoice: str, at: int | None = None) -> Object:
        """Charges the card, and returns the charge. An invoice that is already paid is overpaid."""
        with self.lock:
            bill, at = self.invoices[invoice], at or self.now()
            amount, declined = bill["amount_remaining"] or bill["amount_due"], bill["customer"] in self.declining
            waiting = (each for each in self._of(invoice, self.invoice_payments) if each["status"] == "open")
            payment = next(waiting, None) or self._add_payment(bill, amount, at)
            intent = self.payment_intents[payment["payment"]["payment_intent"]]
            failure = {"status": "failed", "paid": False, "captured": False, "amount_captured": 0}
            failure |= {"failure_code": "card_declined", "failure_message": "Your card has insufficient funds."}
            charge = self.add_charge(
                bill["customer"],
                amount,
                None,
                currency=bill["currency"],
                created=at,
                payment_intent=intent["id"],
                description=_DESCRIPTIONS.get(bill["billing_reason"], "Subscription update"),
                **(failure if declined else {}),
            )
            intent["latest_charge"] = charge["id"]
            bill.update(attempted=True, attempt_count=bill["attempt_count"] + 1)
            if declined:
                error = {"type": "card_error", "code": "card_declined", "decline_code": "insufficient_funds"}
                intent["last_payment_error"] = error | {"message": charge["failure_message"]}
                bill["next_payment_attempt"] = at + 3 * DAY
                self._announce("invoice.payment_failed", bill)
                return charge
            intent.update(status="succeeded", amount_received=amount, last_payment_error=None)
            payment.update(status="paid", amount_paid=amount, status_transitions={"paid_at": at})
            self._announce("invoice_payment.paid", payment)
            bill["amount_paid"] += amount
            bill["amount_overpaid"] += amount - bill["amount_remaining"]
            self._mark_paid(bill, at)
            return charge

    def close_invoice(self, invoice: str, status: str) -> None:
        """As `void` or `uncollectible`."""
        with self.lock:
            self.invoices[invoice].update(status=status, next_payment_attempt=None)
            self._announce(
                f"invoice.{'voided' if status == 'void' else 'marked_uncollectible'}", self.invoices[invoice]
            )

    def charges_of(self, invoice: str) -> list[Object]:
        """Those that paid it."""
        paid = [each["payment"] for each in self._of(invoice, self.invoice_payments) if each["status"] == "paid"]
        return [self.charges[self.payment_intents[each["payment_intent"]]["latest_charge"]] for each in paid]

    def _line(self, description: str, amount: int, currency: str, period: tuple[int, int]) -> Object:
        details = {"invoice_item": self._id("ii"), "proration": False, "subscription": None}
        return {
            "id": self._id("il"),
            "object": "line_item",
            "livemode": False,
            "metadata": {},
            "description": description,
            "amount": amount,
            "subtotal": amount,
            "currency": currency,
            "quantity": 1,
            "period": {"start": period[0], "end": period[1]},
            "pricing": None,
            "parent": {
                "type": "invoice_item_details",
                "invoice_item_details": details,
                "subscription_item_details": None,
            },
            "discountable": True,
            "discounts": [],
            "discount_amounts": [],
            "taxes": [],
        }

    def _discount(self, lines: list[Object], discounts: Sequence[str]) -> None:
        """Each in turn, on what the earlier ones left. A fixed amount is shared among the lines."""
        for discount in discounts:
            coupon, whole = self._coupon_of(discount), sum(map(after_discounts, lines))
            off = share(whole, coupon["percent_off"], 100) if coupon["percent_off"] else coupon["amount_off"]
            for line in lines:
                taken = share(min(off, whole), after_discounts(line), whole)
                whole, off = whole - after_discounts(line), off - taken
                line["discount_amounts"].append({"amount": taken, "discount": discount})

    def _taxed(self, line: Object, rates: Sequence[Object]) -> Object:
        for rate in rates:
            whole = 100 + rate["percentage"] if rate["inclusive"] else 100
            tax = share(after_discounts(line), rate["percentage"], whole)
            line["subtotal"] -= share(line["amount"], rate["percentage"], whole) if rate["inclusive"] else 0
            line["taxes"].append(
                {
                    "amount": tax,
                    "taxable_amount": after_discounts(line) - (tax if rate["inclusive"] else 0),
                    "tax_behavior": "inclusive" if rate["inclusive"] else "exclusive",
                    "tax_rate_details": {"tax_rate": rate["id"]},
                    "taxability_reason": "standard_rated",
                    "type": "tax_rate_details",
                }
            )
        return line

    def _draft(self, customer: str, lines: list[Object], currency: str, at: int, reason: str) -> Object:
        id, total, discounts = self._id("in"), sum(map(total_of, lines)), Counter[str]()
        taxes: dict[str, Object] = {}
        for line in lines:
            for each in line["discount_amounts"]:
                discounts[each["discount"]] += each["amount"]
            for tax in line["taxes"]:
                summed = taxes.setdefault(tax["tax_rate_details"]["tax_rate"], tax | {"amount": 0, "taxable_amount": 0})
                summed.update({name: summed[name] + tax[name] for name in ("amount", "taxable_amount")})
        balance = self.customers[customer]["balance"]
        nothing = "amount_paid amount_overpaid amount_shipping attempt_count"
        nothing += " pre_payment_credit_notes_amount post_payment_credit_notes_amount"
        unset = "number parent due_date next_payment_attempt hosted_invoice_url invoice_pdf ending_balance description"
        return {
            **dict.fromkeys(nothing.split(), 0),
            **dict.fromkeys(unset.split()),
            "id": id,
            "object": "invoice",
            "livemode": False,
            "metadata": {},
            "created": at,
            "customer": customer,
            "currency": currency,
            "status": "draft",
            "status_transitions": {},
            "billing_reason": reason,
            "collection_method": "charge_automatically",
            "attempted": False,
            "automatic_tax": {"enabled": False},
            "issuer": {"type": "self"},
            "payment_settings": {},
            "period_start": at,
            "period_end": at,
            "lines": [line | {"invoice": id} for line in lines],
            "default_tax_rates": [],
            "discounts": list(discounts),
            "subtotal": sum(line["amount"] for line in lines),
            "total": total,
            "total_excluding_tax": total - sum(tax["amount"] for tax in taxes.values()),
            "total_discount_amounts": [{"discount": name, "amount": amount} for name, amount in discounts.items()],
            "total_taxes": list(taxes.values()),
            "starting_balance": balance,
            "amount_due": max(total + balance, 0),
            "amount_remaining": max(total + balance, 0),
        }

    def _issue(self, draft: Object, *, collect: bool = True) -> Object:
        id, at, holder = draft["id"], draft["created"], self.customers[draft["customer"]]
        bill = self._add(self.invoices, "invoice", "in", draft, id)
        bill.update(
            status="open",
            number=f"STANDIN-{len(self.invoices):04}",
            hosted_invoice_url=f"https://invoice.stripe.example/i/{id}",
            invoice_pdf=f"https://pay.stripe.example/invoice/{id}/pdf",
            ending_balance=min(bill["total"] + bill["starting_balance"], 0),
            status_transitions={"finalized_at": at},
        )
        holder["currency"] = holder["currency"] or bill["currency"]
        if moved := bill["ending_balance"] - bill["starting_balance"]:
            self.add_balance_transaction(
                holder["id"], moved, type="applied_to_invoice", invoice=id, currency=bill["currency"], created=at
            )
        self._announce("invoice.finalized", bill)
        if not bill["amount_due"]:
            self._mark_paid(bill, at)
        elif collect:
            self.pay_invoice(id, at)
        else:
            bill.update(collection_method="send_invoice", due_date=at + 30 * DAY)
            self._add_payment(bill, bill["amount_due"], at)
        return bill

    def _add_payment(self, bill: Object, amount: int, at: int) -> Object:
        intent = self._add_intent(bill["customer"], amount, bill["currency"], at, "requires_payment_method")
        fields = {
            "invoice": bill["id"],
            "created": at,
            "currency": bill["currency"],
            "amount_requested": amount,
            "amount_paid": None,
            "is_default": not self._of(bill["id"], self.invoice_payments),
            "payment": {"type": "payment_intent", "payment_intent": intent["id"]},
            "status": "open",
            "status_transitions": {},
        }
        payment = self._add(self.invoice_payments, "invoice_payment", "inpay", fields)
        del payment["metadata"]
        return payment

    def _mark_paid(self, bill: Object, at: int) -> None:
        bill.update(status="paid", amount_remaining=0, next_payment_attempt=None)
        bill["status_transitions"]["paid_at"] = at
        self._announce("invoice.paid", bill)
        subscription = bill["parent"] and self.subscriptions[bill["parent"]["subscription_details"]["subscription"]]
        if subscription and subscription["status"] in ("past_due", "unpaid", "incomplete"):
            self.edit(subscription, status="active")


def after_discounts(line: Object) -> int:
    return int(line["amount"] - sum(each["amount"] for each in line["discount_amounts"]))


def total_of(line: Object) -> int:
    return after_discounts(line) + sum(tax["amount"] for tax in line["taxes"] if tax["tax_behavior"] == "exclusive")
