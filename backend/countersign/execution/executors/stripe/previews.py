"""Asks Stripe what a change to one item would do to the next invoice. A preview has no effect."""

import stripe

from countersign.domain.subscriptions import Subscription
from countersign.execution.executors.stripe.calls import Object, Refused, all_of, read
from countersign.execution.executors.stripe.live import Live


async def proration_of(client: stripe.StripeClient, live: Live, was: Subscription, change: Object) -> int:
    """After discount and before tax. The next invoice can hold earlier prorations, which are left out."""
    changed = await preview(client, live, was, change)
    return _prorated(changed) - _prorated(await _lines(client, live, {}))


async def preview(client: stripe.StripeClient, live: Live, was: Subscription, change: Object) -> list[Object]:
    """Refuses a change that would renew at another discount than the customer is told of."""
    lines = await _lines(client, live, change)
    for line in lines:
        details = _details(line)
        if details.get("subscription_item") == live.item["id"] and not details["proration"]:
            discounts = [each["amount"] for each in line["discount_amounts"] or ()]
            # Each discount is rounded.
            if abs(sum(discounts) - line["amount"] * was.discount_percent / 100) > max(len(discounts), 1):
                raise Refused(
                    f"Stripe would not renew it at the discount of {was.discount_percent}% that was approved."
                )
    return lines


async def _lines(client: stripe.StripeClient, live: Live, change: Object) -> list[Object]:
    try:
        invoice = await read(client.v1.invoices.create_preview_async, subscription=live.id, subscription_details=change)
    except stripe.InvalidRequestError as error:
        if error.code == "invoice_upcoming_none":
            return []
        raise Refused("Stripe will not preview this change, so it would not take it. A person must look.") from None
    if invoice["lines"]["has_more"]:
        return await all_of(client.v1.invoices.line_items.list_async, invoice["id"])
    return list(invoice["lines"]["data"])


def _details(line: Object) -> Object:
    parent = line["parent"]
    return dict(parent[parent["type"]]) if parent else {"proration": False}


def _prorated(lines: list[Object]) -> int:
    return sum(_before_tax(line) for line in lines if _details(line)["proration"])


def _before_tax(line: Object) -> int:
    discounts = sum(each["amount"] for each in line["discount_amounts"] or ())
    included = sum(tax["amount"] for tax in line["taxes"] or () if tax["tax_behavior"] == "inclusive")
    return int(line["amount"] - discounts - included)
