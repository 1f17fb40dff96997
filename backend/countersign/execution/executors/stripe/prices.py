"""Finds the Stripe price of what is bought, and says whether a price is that."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import stripe

from countersign.domain.money import Money
from countersign.domain.subscriptions import MONTHS, Item
from countersign.execution.executors.stripe.calls import Object, Refused, all_of, read
from countersign.integrations.stripe_account import from_stripe
from countersign.integrations.stripe_prices import plan_names_of


@dataclass(frozen=True)
class Prices:
    """As one subscription would be billed them."""

    client: stripe.StripeClient
    plan_names: Mapping[str, str]
    subscription: Object

    async def find(self, wanted: Item, item: Object) -> Object:
        """For `item` to take. Prices that differ only in their id are told apart by their product."""
        on_sale = await all_of(
            self.client.v1.prices.list_async,
            active=True,
            type="recurring",
            expand=["data.product", "data.currency_options"],
        )
        found = [
            price
            for price in on_sale
            if is_by_the_unit(price)
            and _months(price) == MONTHS[wanted.interval]
            and self._plan_of(price) == wanted.plan
            and wanted.unit_amount in self._amounts(price, item)
        ]
        for is_likelier in (
            lambda price: price["currency"] == self.subscription["currency"],
            lambda price: price["product"]["id"] == item["price"]["product"],
            lambda price: price["product"]["default_price"] == price["id"],
        ):
            found = list(filter(is_likelier, found)) or found
        what = f"for {wanted.title} at {wanted.unit_amount} a {wanted.interval}"
        if not found:
            raise Refused(f"Stripe has no active price {what}. Make one, with the metadata plan = {wanted.plan}.")
        if len(found) > 1:
            raise Refused(
                f"Stripe has {len(found)} prices {what}. Make one its product's default, or archive the rest."
            )
        return found[0]

    async def is_for(self, price: Object, bought: Item, item: Object) -> bool:
        """Its plan, its interval and, as far as the price alone can show, its amount."""
        if _months(price) != MONTHS[bought.interval] or not await self.is_of_plan(price, bought.plan):
            return False
        tax_is_unknown = self.subscription["automatic_tax"]["enabled"] and price["tax_behavior"] != "exclusive"
        amounts = self._amounts(price, item)
        return tax_is_unknown or not amounts or bought.unit_amount is None or bought.unit_amount in amounts

    async def is_of_plan(self, price: Object, plan: str) -> bool:
        if self._plan_of(price) is None:
            price = price | {"product": await read(self.client.v1.products.retrieve_async, price["product"])}
        known = self._plan_of(price)
        return known == plan if known else plan.casefold() in map(str.casefold, plan_names_of(price))

    def _plan_of(self, price: Object) -> str | None:
        return next(filter(None, (self.plan_names.get(name.casefold()) for name in plan_names_of(price))), None)

    def _amounts(self, price: Object, item: Object) -> list[Money]:
        """As it is listed, and without any tax that it includes. Empty if it shows none in this currency."""
        currency = self.subscription["currency"]
        option = price if price["currency"] == currency else (price.get("currency_options") or {}).get(currency)
        if option is None or option["unit_amount"] is None:
            return []
        if (listed := from_stripe(option["unit_amount"], currency)) is None:
            return []
        rates = item["tax_rates"] or self.subscription["default_tax_rates"] or ()
        included = sum(Fraction(str(rate["percentage"])) for rate in rates if rate["inclusive"])
        return [listed, Money.nearest(Fraction(listed.minor * 100) / (100 + included), listed.currency)]


def is_by_the_unit(price: Object) -> bool:
    is_flat = price["billing_scheme"] == "per_unit" and not price["transform_quantity"]
    return is_flat and price["recurring"]["usage_type"] == "licensed"


def _months(price: Object) -> int | None:
    recurring = price["recurring"]
    return MONTHS[recurring["interval"]] * recurring["interval_count"] if recurring["interval"] in MONTHS else None
