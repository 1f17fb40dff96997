"""One customer's objects at Stripe, and how they refer to each other."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property

from countersign.domain.money import Money
from countersign.domain.policy import Policy
from countersign.integrations.stripe_account import from_stripe
from countersign.integrations.stripe_prices import plan_names_of
from countersign.integrations.stripe_source.reads import Object


class TooFine(Exception):
    """An amount is finer than its currency."""


@dataclass
class Records:
    """A list inside an object is a plain list here, and whole. None is what the key may not read."""

    customer: Object
    subscriptions: list[Object]
    charges: list[Object]
    invoices: list[Object] | None  # Without drafts.
    balance_transactions: list[Object]
    credit_notes: list[Object] | None
    # By id, and only those that the lists above need. One that cannot be read is absent.
    prices: dict[str, Object] = field(default_factory=dict)
    coupons: dict[str, Object] = field(default_factory=dict)
    schedules: dict[str, Object] = field(default_factory=dict)
    payment_intents: dict[str, Object] = field(default_factory=dict)
    disputes: dict[str, list[Object]] = field(default_factory=dict)  # By charge.

    @property
    def running(self) -> list[Object]:
        return [each for each in self.subscriptions if each["status"] not in ("canceled", "incomplete_expired")]

    def price_of(self, item: Object) -> Object:
        return self.prices.get(item["price"]["id"]) or dict(item["price"])

    def discounts_on(self, subscription: Object, item: Object) -> list[Object | str]:
        """One is only an id where the key may not read it. The customer's counts if the subscription has none."""
        shared = subscription["discounts"] or filter(None, [self.customer.get("discount")])
        return [*item["discounts"], *shared]

    @cached_property
    def attempts(self) -> dict[str, list[Object]]:
        """By invoice: the charges that paid it or tried to, newest first."""
        by_payment: dict[str, list[Object]] = {}
        for charge in self.charges:
            by_payment.setdefault(charge.get("payment_intent") or charge["id"], []).append(charge)
        return {
            invoice["id"]: sorted(_attempts(invoice, by_payment), key=lambda charge: -charge["created"])
            for invoice in self.invoices or ()
        }


def _attempts(invoice: Object, by_payment: dict[str, list[Object]]) -> Iterator[Object]:
    for each in invoice["payments"]:
        for charge in by_payment.get(each["payment"].get("payment_intent") or each["payment"].get("charge"), ()):
            if each["status"] == "paid" or charge["status"] != "succeeded":
                yield charge


class Plans:
    """The policy's plans, as Stripe's prices name them."""

    def __init__(self, policy: Policy) -> None:
        self._plans, self._names = policy.plans, policy.plan_names()

    def named(self, name: str) -> str | None:
        return self._names.get(name.casefold())

    def of(self, price: Object) -> str | None:
        return next(filter(None, map(self.named, plan_names_of(price))), None)

    def name_for(self, price: Object) -> str:
        """A price that is no plan of the policy keeps its own name."""
        return self.of(price) or plan_names_of(price)[0]

    def is_an_add_on(self, price: Object) -> bool:
        return (plan := self.of(price)) is not None and self._plans[plan].addon


def is_metered(price: Object) -> bool:
    return (price.get("recurring") or {}).get("usage_type") == "metered"


def is_a_hold(charge: Object) -> bool:
    return charge["status"] == "succeeded" and not charge["captured"]


def subscription_of(invoice: Object) -> str | None:
    return ((invoice.get("parent") or {}).get("subscription_details") or {}).get("subscription")


def item_of(line: Object) -> str | None:
    """The subscription's item that an invoice's line is for."""
    return ((line.get("parent") or {}).get("subscription_item_details") or {}).get("subscription_item")


def price_id_of(line: Object) -> str | None:
    return ((line.get("pricing") or {}).get("price_details") or {}).get("price")


def is_a_proration(line: Object) -> bool:
    parent = line.get("parent")
    return bool(parent and (parent.get(parent["type"]) or {}).get("proration"))


def included_tax(line: Object) -> int:
    return sum(tax["amount"] for tax in line.get("taxes") or () if tax["tax_behavior"] == "inclusive")


def money(amount: int, currency: str) -> Money:
    if (found := from_stripe(amount, currency)) is None:
        raise TooFine(f"Stripe has an amount that is finer than {currency.upper()}.")
    return found


def time_cell(seconds: int | None) -> str | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC).isoformat()
