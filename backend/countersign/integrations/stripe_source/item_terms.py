"""What one item of a Stripe subscription costs, where a unit price and a percentage can say it."""

from decimal import Decimal
from fractions import Fraction

from countersign.domain.money import Money
from countersign.domain.subscriptions import Interval
from countersign.integrations.stripe_account import from_stripe
from countersign.integrations.stripe_source.reads import Object
from countersign.integrations.stripe_source.records import Records, included_tax, is_metered, price_id_of

_INTERVALS: dict[tuple[str, int], Interval] = {("month", 1): "month", ("month", 12): "year", ("year", 1): "year"}


class Unsupported(Exception):
    """The message tells staff what Stripe has that our rows cannot say."""


def interval_of(price: Object) -> Interval | None:
    return _INTERVALS.get((price["recurring"]["interval"], price["recurring"]["interval_count"]))


def unit_amount(records: Records, subscription: Object, item: Object, price: Object) -> Money:
    """For one interval, before discount and tax."""
    currency, recurring = subscription["currency"], price["recurring"]
    if is_metered(price):
        raise Unsupported("It has a price that is billed by usage.")
    if price["billing_scheme"] == "tiered" or price.get("transform_quantity"):
        raise Unsupported("It has a price with tiers or packages.")
    if interval_of(price) is None:
        count = recurring["interval_count"]
        every = recurring["interval"] if count == 1 else f"{count} {recurring['interval']}s"
        raise Unsupported(f"It is billed every {every}.")
    amounts = price if price["currency"] == currency else (price.get("currency_options") or {}).get(currency)
    if amounts is None:
        raise Unsupported(f"Its price in {currency.upper()} cannot be read. Let the Stripe key read Prices.")
    if amounts["unit_amount"] is None or (listed := from_stripe(amounts["unit_amount"], currency)) is None:
        raise Unsupported(f"It has a price that is finer than {currency.upper()}.")
    if subscription["automatic_tax"]["enabled"]:
        share = _share_before_automatic_tax(records, item, amounts) if listed.minor else Fraction(1)
    else:
        rates = item.get("tax_rates") or subscription.get("default_tax_rates") or ()
        share = 100 / (100 + sum((Fraction(str(r["percentage"])) for r in rates if r["inclusive"]), Fraction(0)))
    return Money.nearest(listed.minor * share, listed.currency)


def _share_before_automatic_tax(records: Records, item: Object, amounts: Object) -> Fraction:
    """Stripe works the tax out for each invoice, so only the last one shows how much of a price it is."""
    if amounts.get("tax_behavior") == "exclusive":
        return Fraction(1)
    for line in (line for invoice in records.invoices or () for line in invoice["lines"]):
        paid = line["amount"] - sum(each["amount"] for each in line["discount_amounts"] or ())
        if paid > 0 and price_id_of(line) == item["price"]["id"]:
            return 1 - Fraction(included_tax(line), paid)
    if amounts.get("tax_behavior") == "inclusive":
        raise Unsupported("Its price includes tax, and no invoice shows how much.")
    return Fraction(1)


def discount_percent(records: Records, subscription: Object, item: Object) -> Decimal:
    """Of all its discounts together. It must hold for this period and the next."""
    left = Decimal(1)
    for discount in records.discounts_on(subscription, item):
        if isinstance(discount, str) or (coupon := records.coupons.get(discount["source"].get("coupon"))) is None:
            raise Unsupported("It has a discount whose coupon is deleted, or the Stripe key may not read Coupons.")
        only_for = (coupon.get("applies_to") or {}).get("products")
        if only_for and item["price"]["product"] not in only_for:
            continue
        if discount.get("end") and discount["end"] <= item["current_period_start"]:
            continue
        if not coupon.get("percent_off"):
            raise Unsupported("It has a discount of a fixed amount.")
        if coupon["duration"] == "once" or (discount.get("end") and discount["end"] <= item["current_period_end"]):
            raise Unsupported("It has a discount that is about to end.")
        left *= 1 - Decimal(str(coupon["percent_off"])) / 100
    return 100 - 100 * left
