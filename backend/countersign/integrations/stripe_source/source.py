"""Gathers customers' records from Stripe, in as few requests as will do."""

import asyncio
import contextlib
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import quote

from countersign.integrations.source_rows import Catalogue, Denied
from countersign.integrations.stripe_source.reads import Missing, Object, Permission, Reads
from countersign.integrations.stripe_source.records import (
    Plans,
    Records,
    is_a_hold,
    is_a_proration,
    item_of,
    price_id_of,
    subscription_of,
)

T = TypeVar("T")

_ID = re.compile(r"[\w-]{1,255}", re.ASCII)
_CATALOGUE_SECONDS = 600
# A pass keeps every charge and invoice on disk, and these are a tenth of what Stripe sends.
_OF_A_CHARGE = """id customer created status amount amount_captured amount_refunded currency captured refunded disputed
    description payment_intent failure_message metadata""".split()
_OF_AN_INVOICE = """id customer created effective_at status status_transitions number currency total parent due_date
    hosted_invoice_url next_payment_attempt total_discount_amounts total_pretax_credit_amounts total_taxes
    shipping_cost pre_payment_credit_notes_amount post_payment_credit_notes_amount""".split()
_OF_A_LINE = "id description amount quantity period parent pricing discount_amounts taxes".split()
_LISTS: dict[str, str] = {
    "Customers": "customers",
    "Subscriptions": "subscriptions",
    "Charges and Refunds": "charges",
    "Invoices": "invoices",
    "Credit notes": "credit_notes",
    "Disputes": "disputes",
    "Events": "events",
    "Coupons": "coupons",
    "Prices": "prices",
    "Products": "products",
    "PaymentIntents": "payment_intents",
}
ESSENTIAL = frozenset(list(_LISTS)[:3])


@dataclass(frozen=True)
class StripeSource:
    reads: Reads
    plans: Plans
    with_money: bool  # Otherwise only customers and their subscriptions are read.
    catalogue: Catalogue

    async def lacking(self) -> list[str]:
        """The permissions that reading needs, and that the key does not have."""
        of_money = ("Charges and Refunds", "Invoices", "Credit notes", "Disputes", "PaymentIntents")
        return [
            name
            for name, path in _LISTS.items()
            if (self.with_money or name not in of_money) and await _if_allowed(self.reads.one(path, limit=1)) is None
        ]

    async def ids_with_email(self, email: str, limit: int) -> list[str]:
        # Stripe's filter tells capitals apart.
        pages = [await self.reads.one("customers", email=spelling, limit=limit) for spelling in {email, email.lower()}]
        return [customer["id"] for page in pages for customer in page["data"]][:limit]

    async def of_one(self, customer_id: str) -> Records | None:
        """None if Stripe has no such customer. Most take four requests."""
        if not _ID.fullmatch(customer_id):
            return None
        try:
            customer = await self.reads.one(f"customers/{customer_id}", expand=["subscriptions"])
        except Missing:
            return None
        if customer.get("deleted"):
            return None
        found = Records(customer, [], [], None, [], None)
        if self.with_money:
            await self._add_money(found)
        current = customer.pop("subscriptions")
        if _are_all_that_is_needed(current, found.invoices):
            found.subscriptions = [await self._with_items(each) for each in current["data"]]
        else:
            found.subscriptions = await _listed(self._subscriptions(customer=customer_id))
        return await self._completed(found)

    async def _add_money(self, found: Records) -> None:
        only = {"customer": found.customer["id"]}
        try:
            async with asyncio.TaskGroup() as group:
                charges = group.create_task(_listed(self._charges(**only)))
                invoices = group.create_task(_if_allowed(_listed(self._invoices(**only))))
                balance = group.create_task(self._balance_transactions(found.customer))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        found.charges, found.invoices, found.balance_transactions = (
            charges.result(),
            invoices.result(),
            balance.result(),
        )
        if found.invoices is not None:
            has_some = any(each["post_payment_credit_notes_amount"] for each in found.invoices)
            found.credit_notes = await _if_allowed(_listed(self._credit_notes(**only))) if has_some else []

    async def everything(self) -> AsyncIterator[tuple[str, Object]]:
        """Each object of the account with its list's name, for `of_listed`. A hundred take one request."""
        async for customer in self.reads.each("customers"):
            yield "customers", customer | {"customer": customer["id"]}
        async for subscription in self._subscriptions():
            yield "subscriptions", subscription
        if not self.with_money:
            return
        async for charge in self._charges():
            yield "charges", charge
        try:
            async for invoice in self._invoices():
                yield "invoices", invoice
            async for note in self._credit_notes():
                yield "credit_notes", note
        except Denied:
            if not self.reads.denied & {"Invoices", "Credit notes"}:
                raise

    async def of_listed(self, listed: Callable[[str], list[Object]]) -> Records:
        """`listed` gives one customer's share of `everything`, by the list's name."""
        customer, denied = listed("customers")[0], self.reads.denied
        invoices = listed("invoices") if self.with_money and "Invoices" not in denied else None
        notes = None if invoices is None or "Credit notes" in denied else listed("credit_notes")
        found = Records(customer, listed("subscriptions"), listed("charges"), invoices, [], notes)
        # These take a request for each customer. A credit that is used up comes with the next fresh read.
        if self.with_money and customer.get("balance"):
            with contextlib.suppress(Missing):
                found.balance_transactions = await self._balance_transactions(customer)
        return await self._completed(found)

    async def _subscriptions(self, **only: str) -> AsyncIterator[Object]:
        expand = ["data.discounts", "data.items.data.discounts"]
        try:
            async for each in self.reads.each("subscriptions", "Coupons", status="all", expand=expand, **only):
                yield await self._with_items(each)
        except Denied:
            async for each in self.reads.each("subscriptions", None, status="all", **only):
                yield await self._with_items(each)

    async def _with_items(self, subscription: Object) -> Object:
        items = await self.reads.whole(subscription["items"], "subscription_items", subscription=subscription["id"])
        return subscription | {"items": items}

    async def _charges(self, **only: str) -> AsyncIterator[Object]:
        """Refunds are read by their charge, so that none is missed for being much younger than it."""
        async for charge in self.reads.each("charges", None, expand=["data.refunds"], **only):
            if charge.get("customer"):
                refunds = await self.reads.whole(charge.get("refunds"), "refunds", charge=charge["id"])
                card = (charge.get("payment_method_details") or {}).get("card") or {}
                yield _only(_OF_A_CHARGE, charge) | {"refunds": refunds, "capture_before": card.get("capture_before")}

    async def _invoices(self, **only: str) -> AsyncIterator[Object]:
        async for invoice in self.reads.each("invoices", "Invoices", expand=["data.payments"], **only):
            if invoice["status"] != "draft" and invoice.get("customer"):
                lines = await self.reads.whole(invoice["lines"], f"invoices/{invoice['id']}/lines")
                payments = await self.reads.whole(invoice.get("payments"), "invoice_payments", invoice=invoice["id"])
                yield _only(_OF_AN_INVOICE, invoice) | {
                    "lines": [_only(_OF_A_LINE, line) for line in lines],
                    "payments": [_only(["status", "payment"], payment) for payment in payments],
                }

    async def _credit_notes(self, **only: str) -> AsyncIterator[Object]:
        async for note in self.reads.each("credit_notes", "Credit notes", **only):
            if note["status"] == "issued" and note["post_payment_amount"]:
                yield note | {"lines": await self.reads.whole(note["lines"], f"credit_notes/{note['id']}/lines")}

    async def _balance_transactions(self, customer: Object) -> list[Object]:
        return await self.reads.all(f"customers/{customer['id']}/balance_transactions")

    async def _completed(self, found: Records) -> Records:
        """With the objects that only some customers need."""
        for charge in found.charges:
            if charge["disputed"]:
                if disputes := await _if_allowed(self.reads.all("disputes", "Disputes", charge=charge["id"])):
                    found.disputes[charge["id"]] = disputes
            elif is_a_hold(charge) and not charge["refunded"] and charge["payment_intent"]:
                path = f"payment_intents/{charge['payment_intent']}"
                _keep(found.payment_intents, await _if_allowed(self.reads.one(path, "PaymentIntents")))
        for subscription in found.running:
            if subscription["schedule"]:
                path = f"subscription_schedules/{subscription['schedule']}"
                _keep(found.schedules, await _if_allowed(self.reads.one(path)))
            for item in subscription["items"]:
                for discount in found.discounts_on(subscription, item):
                    if isinstance(discount, dict) and (coupon := discount["source"].get("coupon")):
                        path = f"coupons/{quote(coupon, safe='')}"
                        _keep(found.coupons, await self._from_catalogue(path, "Coupons", "applies_to"))
        for price_id in self._prices_to_ask_for(found):
            path = f"prices/{quote(price_id, safe='')}"
            price = await self._from_catalogue(path, "Products", "currency_options", "product")
            _keep(found.prices, price or await self._from_catalogue(path, "Prices", "currency_options"))
        return found

    def _prices_to_ask_for(self, found: Records) -> set[str]:
        """An item holds its price, but without its product's name and its amounts in other currencies."""
        items = [(each["currency"], item) for each in found.subscriptions for item in each["items"]]
        held, item_ids = {item["price"]["id"] for _, item in items}, {item["id"] for _, item in items}
        lines = (line for invoice in found.invoices or () for line in invoice["lines"] if not is_a_proration(line))
        of_past_items = {price_id_of(line) for line in lines if item_of(line) and item_of(line) not in item_ids}
        phases = (phase for schedule in found.schedules.values() for phase in schedule["phases"])
        to_come = {item["price"] for phase in phases for item in phase["items"]}
        unclear = {
            item["price"]["id"]
            for currency, item in items
            if item["price"]["currency"] != currency or self.plans.of(item["price"]) is None
        }
        return unclear | set(filter(None, of_past_items | to_come)) - held

    async def _from_catalogue(self, path: str, needs: Permission, *expand: str) -> Object | None:
        """Many customers share a price or a coupon, and its amounts never change."""
        key = path, expand
        read_at, found = self.catalogue.get(key, (None, None))
        if read_at is None or time.monotonic() - read_at > _CATALOGUE_SECONDS:
            try:
                found = await self.reads.one(path, needs, expand=list(expand))
            except Denied:
                return None
            except Missing:
                found = None
            self.catalogue[key] = time.monotonic(), found
        return found


def _are_all_that_is_needed(current: Object, invoices: list[Object] | None) -> bool:
    """A customer's own list leaves out subscriptions that have ended. Each of those has had an invoice."""
    if invoices is None or current["has_more"]:
        return False
    is_discounted = any(holder["discounts"] for each in current["data"] for holder in (each, *each["items"]["data"]))
    return not is_discounted and set(map(subscription_of, invoices)) <= {None, *(s["id"] for s in current["data"])}


async def _if_allowed(reading: Awaitable[T]) -> T | None:
    with contextlib.suppress(Denied):
        return await reading
    return None


async def _listed(objects: AsyncIterator[Object]) -> list[Object]:
    return [each async for each in objects]


def _only(names: Iterable[str], whole: Object) -> Object:
    return {name: whole.get(name) for name in names}


def _keep(by_id: dict[str, Object], found: Object | None) -> None:
    if found:
        by_id[found["id"]] = found
