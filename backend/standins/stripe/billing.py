"""What a subscription is billed: its periods, its recurring lines and its prorations."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from dateutil.relativedelta import relativedelta

from standins.stripe.credit_notes import CreditNotes
from standins.stripe.invoices import after_discounts
from standins.stripe.store import Object, share


@dataclass
class Billing(CreditNotes):
    prorations: dict[str, list[Object]] = field(default_factory=dict)  # Lines that wait for the next invoice.

    def _start_period(self, item: Object, at: int) -> None:
        recurring = self.prices[item["price"]]["recurring"]
        end = later(at, recurring["interval"], recurring["interval_count"])
        item.update(current_period_start=at, current_period_end=end)

    def _recurring_lines(self, subscription: Object, items: list[Object]) -> list[Object]:
        lines = self._discounted_lines(subscription, items)
        return [self._taxed(line, _rates(subscription, item)) for line, item in zip(lines, items, strict=True)]

    def _discounted_lines(self, subscription: Object, items: list[Object]) -> list[Object]:
        lines = [self._item_line(subscription, item) for item in items]
        for line, item in zip(lines, items, strict=True):
            self._discount([line], item["discounts"])
        theirs = self.customers[subscription["customer"]]["discount"]
        self._discount(lines, subscription["discounts"] or ([theirs["id"]] if theirs else []))
        return lines

    def _item_line(self, subscription: Object, item: Object) -> Object:
        price, quantity = self.prices[item["price"]], item.get("quantity", 0)
        name, on_trial = self.products[price["product"]]["name"], subscription["status"] == "trialing"
        # Tiers are not worked out: each unit costs 10.00.
        unit = 1000 if price["unit_amount"] is None else price["unit_amount"]
        text = f"{quantity} × {name} (at {unit / 100:.2f} / {price['recurring']['interval']})"
        period = item["current_period_start"], item["current_period_end"]
        line = self._line(
            f"Trial period for {name}" if on_trial else text,
            0 if on_trial else unit * quantity,
            price["currency"],
            period,
        )
        details = {"subscription": subscription["id"], "subscription_item": item["id"], "proration": False}
        return line | {
            "quantity": quantity,
            "discounts": list(item["discounts"]),
            "pricing": {"type": "price_details", "price_details": {"price": price["id"], "product": price["product"]}},
            "parent": {
                "type": "subscription_item_details",
                "subscription_item_details": details | {"invoice_item": None},
                "invoice_item_details": None,
            },
        }

    def _proration(self, subscription: Object, item: Object, at: int, sign: int) -> list[Object]:
        """For the rest of the item's period. Its discounts are already taken off, and it takes no more."""
        line = self._discounted_lines(subscription, subscription["items"])[subscription["items"].index(item)]
        start, end = item["current_period_start"], item["current_period_end"]
        if not (amount := sign * share(after_discounts(line), end - at, end - start)):
            return []
        name = self.products[self.prices[item["price"]]["product"]]["name"]
        line.update(
            description=f"{'Remaining' if sign > 0 else 'Unused'} time on {line['quantity']} × {name}",
            amount=amount,
            subtotal=amount,
            period={"start": at, "end": end},
            discountable=False,
            discounts=[],
            discount_amounts=[],
        )
        line["parent"]["subscription_item_details"].update(proration=True, invoice_item=self._id("ii"))
        return [self._taxed(line, _rates(subscription, item))]

    def _subscription_draft(self, subscription: Object, lines: list[Object], at: int, reason: str) -> Object:
        details = {"subscription": subscription["id"], "metadata": dict(subscription["metadata"])}
        return self._draft(subscription["customer"], lines, subscription["currency"], at, reason) | {
            "parent": {"type": "subscription_details", "subscription_details": details, "quote_details": None},
            "automatic_tax": dict(subscription["automatic_tax"]),
            "default_tax_rates": subscription["default_tax_rates"],
        }

    def _bill(self, subscription: Object, items: list[Object], at: int, reason: str, **fields: int) -> Object:
        """Invoices the waiting prorations, and these items' periods."""
        lines = self.prorations.pop(subscription["id"], []) + self._recurring_lines(subscription, items)
        collect = subscription["collection_method"] == "charge_automatically" and not subscription["pause_collection"]
        bill = self._issue(self._subscription_draft(subscription, lines, at, reason) | fields, collect=collect)
        subscription["latest_invoice"] = bill["id"]
        if collect and bill["status"] == "open":
            subscription["status"] = "incomplete" if reason == "subscription_create" else "past_due"
        for holder in (subscription, *items) if bill["subtotal"] else ():
            holder["discounts"] = [each for each in holder["discounts"] if self._coupon_of(each)["duration"] != "once"]
        return bill


def _rates(subscription: Object, item: Object) -> list[Object]:
    return list(item["tax_rates"] or subscription["default_tax_rates"])


def later(moment: int, interval: str, count: int) -> int:
    step: Object = {f"{interval}s": count}
    return int((datetime.fromtimestamp(moment, UTC) + relativedelta(**step)).timestamp())
