"""Products, prices, coupons and tax rates."""

from dataclasses import dataclass

from standins.stripe.customers import Customers
from standins.stripe.store import DAY, Object


@dataclass
class Catalogue(Customers):
    def add_product(self, name: str, id: str | None = None, **fields: object) -> Object:
        usual = {"name": name, "active": True, "type": "service", "default_price": None, "updated": self.now()}
        product = self._add(
            self.products, "product", "prod", usual | {"images": [], "marketing_features": []} | fields, id
        )
        self._announce("product.created", product)
        return product

    def add_price(
        self,
        product: str,
        unit_amount: int | None,
        interval: str = "month",
        id: str | None = None,
        *,
        interval_count: int = 1,
        usage_type: str = "licensed",
        **fields: object,
    ) -> Object:
        """`product` is an id, or a name, which is made a product if need be. With no amount, the price has tiers."""
        with self.lock:
            named = (each for each in self.products.values() if product in (each["id"], each["name"]))
            usual = dict.fromkeys(("lookup_key", "nickname", "transform_quantity", "custom_unit_amount")) | {
                "product": (next(named, None) or self.add_product(product))["id"],
                "active": True,
                "type": "recurring",
                "currency": "usd",
                "unit_amount": unit_amount,
                "billing_scheme": "tiered" if unit_amount is None else "per_unit",
                "tiers_mode": "volume" if unit_amount is None else None,
                "tax_behavior": "unspecified",
                "recurring": {"interval": interval, "interval_count": interval_count, "usage_type": usage_type},
            }
            price = self._add(self.prices, "price", "price", usual | fields, id)
            self._announce("price.created", price)
        return price

    def add_coupon(self, percent_off: float | None = None, **fields: object) -> Object:
        """Or give `amount_off`. It lasts for ever, unless given a `duration`."""
        usual = dict.fromkeys(("amount_off", "currency", "name", "duration_in_months")) | {
            "percent_off": percent_off,
            "duration": "forever",
            "times_redeemed": 0,
            "valid": True,
        }
        return self._add(self.coupons, "coupon", "coupon", usual | fields)

    def add_tax_rate(self, percentage: float, *, inclusive: bool = False) -> Object:
        rate = {"percentage": percentage, "inclusive": inclusive, "display_name": "VAT", "active": True}
        return self._add(self.tax_rates, "tax_rate", "txr", rate)

    def discount_customer(self, customer: str, coupon: str) -> None:
        """It covers each of their subscriptions that has no discount of its own."""
        discount = self.customers[customer]["discount"] = self.discounts[self._redeem(coupon, customer, self.now())]
        self._announce("customer.discount.created", discount)

    def _redeem(self, coupon: str, customer: str, at: int, **holder: str) -> str:
        months = self.coupons[coupon]["duration_in_months"]
        id = self._id("di")
        self.discounts[id] = {
            "id": id,
            "object": "discount",
            "customer": customer,
            "source": {"type": "coupon", "coupon": coupon},
            "start": at,
            "end": months and at + months * 30 * DAY,
            "subscription": None,
            "subscription_item": None,
            **holder,
        }
        return id

    def _coupon_of(self, discount: str) -> Object:
        return self.coupons[self.discounts[discount]["source"]["coupon"]]
