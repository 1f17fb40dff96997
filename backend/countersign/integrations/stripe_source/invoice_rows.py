"""Makes rows of Stripe's invoices. Discounts and taxes become lines, so that an invoice's lines add up to its total."""

from collections.abc import Iterator

from countersign.integrations.source_rows import Row
from countersign.integrations.stripe_source.reads import Object
from countersign.integrations.stripe_source.records import (
    Plans,
    Records,
    included_tax,
    is_a_proration,
    is_metered,
    item_of,
    money,
    price_id_of,
    subscription_of,
    time_cell,
)


class InvoiceRows:
    def __init__(self, records: Records, plans: Plans, subscriptions: list[Row]) -> None:
        self._records, self._plans = records, plans
        self._subscription_ids = {row["id"] for row in subscriptions}
        self._add_ons = {row["item_reference"] for row in subscriptions if row["parent_id"]}
        self._item_prices = {i["id"]: records.price_of(i) for each in records.subscriptions for i in each["items"]}
        self._prices = records.prices | {price["id"]: price for price in self._item_prices.values()}

    def invoices(self) -> list[Row]:
        return [self._invoice(each) for each in self._records.invoices or ()]

    def lines(self) -> list[Row]:
        return [
            {
                "id": line_id,
                "invoice_id": invoice["id"],
                "kind": kind,
                "description": description,
                "amount": money(amount, invoice["currency"]).decimal,
                "quantity": None if quantity is None else str(quantity),
            }
            for invoice in self._records.invoices or ()
            if adds_up(invoice)
            for line_id, kind, description, amount, quantity in self._lines(invoice)
        ]

    def _invoice(self, invoice: Object) -> Row:
        subscription, (start, end) = subscription_of(invoice), self._service_period(invoice)
        attempts = self._records.attempts[invoice["id"]] if invoice["status"] in ("open", "uncollectible") else []
        issued_at = invoice["effective_at"] or invoice["status_transitions"].get("finalized_at") or invoice["created"]
        return {
            "id": invoice["id"],
            "customer_id": invoice["customer"],
            "status": invoice["status"],
            "issued_at": time_cell(issued_at),
            "total": money(invoice["total"], invoice["currency"]).decimal,
            "number": invoice["number"],
            "subscription_id": subscription if subscription in self._subscription_ids else None,
            "currency": invoice["currency"].upper(),
            "due_at": time_cell(invoice["due_date"]),
            "url": invoice["hosted_invoice_url"],
            "failure_reason": attempts[0]["failure_message"] if attempts else None,
            "next_attempt_at": time_cell(invoice["next_payment_attempt"]),
            "period_start": time_cell(start),
            "period_end": time_cell(end),
        }

    def _service_period(self, invoice: Object) -> tuple[int | None, int | None]:
        """An invoice's own period is the one that has just ended. Its lines say what it pays for."""
        for kind in ("plan", "addon", "proration", "usage"):
            if periods := [line["period"] for line in invoice["lines"] if self._kind(line) == kind]:
                return min(each["start"] for each in periods), max(each["end"] for each in periods)
        return None, None

    def _lines(self, invoice: Object) -> Iterator[tuple[str, str, str, int, int | None]]:
        for line in invoice["lines"]:
            amount = line["amount"] - included_tax(line)
            yield line["id"], self._kind(line), line["description"] or "Item", amount, line["quantity"]
        for name, kind, description, amount in _further_lines(invoice):
            if amount:
                yield f"{invoice['id']}-{name}", kind, description, amount, None

    def _kind(self, line: Object) -> str:
        if is_a_proration(line):
            return "proration"
        if (item := item_of(line)) is None:
            return "other"
        price = self._prices.get(price_id_of(line) or "") or self._item_prices.get(item)
        if price and is_metered(price):
            return "usage"
        return "addon" if item in self._add_ons or (price and self._plans.is_an_add_on(price)) else "plan"


def adds_up(invoice: Object) -> bool:
    """Stripe may have a kind of amount that is unknown here. Such an invoice is mirrored without lines."""
    amounts = [line["amount"] - included_tax(line) for line in invoice["lines"]]
    return bool(sum(amounts) + sum(line[-1] for line in _further_lines(invoice)) == invoice["total"])


def _further_lines(invoice: Object) -> list[tuple[str, str, str, int]]:
    """Each with a name for its id, its kind, its description and its amount."""
    shipping = invoice["shipping_cost"] or {}
    # Stripe lists discounts among the credits before tax too.
    grants = [each for each in invoice["total_pretax_credit_amounts"] or () if each["type"] != "discount"]
    return [
        ("shipping", "other", "Shipping", shipping.get("amount_total", 0) - shipping.get("amount_tax", 0)),
        ("discount", "discount", "Discount", -_sum(invoice["total_discount_amounts"])),
        ("granted", "discount", "Billing credits", -_sum(grants)),
        ("tax", "tax", "Tax", _sum(invoice["total_taxes"])),
    ]


def _sum(amounts: list[Object] | None) -> int:
    return sum(each["amount"] for each in amounts or ())
