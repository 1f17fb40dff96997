"""Reads a Stripe account's customers, charges, refunds and balance credits. It writes nothing."""

import asyncio
import random
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Container
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

import stripe

from countersign.integrations.source_rows import UNREADABLE, Row, SourceFailed
from countersign.integrations.stripe_account import ACTION_KEY, from_stripe
from countersign.settings import PREFIX

Object = dict[str, Any]
Call = Callable[..., Awaitable[stripe.StripeObject]]

_ID = re.compile(r"[\w-]{1,255}", re.ASCII)
_WITH_SUBSCRIPTIONS = ["data.subscriptions"]
# A customer with several subscriptions stands as their best one does.
_BEST_FIRST = ("active", "trialing", "past_due", "paused", "unpaid", "incomplete")
# The other types move a balance to or from an invoice, and give the customer nothing.
_GIVEN = ("adjustment", "credit_note")


class _Missing(SourceFailed):
    pass


@dataclass(frozen=True)
class StripeSource:
    client: stripe.StripeClient
    plans: Container[str]  # The names by which the policy knows a plan, in lower case.
    attempts: int  # For each request. Reading twice does no harm.
    pause_seconds: float = 0.25  # Doubled after each attempt that fails.

    async def customer(self, customer_id: str) -> Row | None:
        if not _ID.fullmatch(customer_id):
            return None
        try:
            retrieve = partial(self.client.v1.customers.retrieve_async, customer_id)
            found = await self._get(retrieve, {"expand": ["subscriptions"]})
        except _Missing:
            return None
        return None if found.get("deleted") else self._customer_row(found)

    async def ids_with_email(self, email: str, limit: int) -> list[str]:
        # Stripe's filter tells capitals apart.
        pages = [
            await self._get(self.client.v1.customers.list_async, {"email": spelling, "limit": limit})
            for spelling in {email, email.lower()}
        ]
        return [customer["id"] for page in pages for customer in page["data"]][:limit]

    async def customers(self) -> AsyncIterator[tuple[Row, bool]]:
        """Each with whether they hold a balance."""
        async for customer in self._all(self.client.v1.customers.list_async, expand=_WITH_SUBSCRIPTIONS):
            yield self._customer_row(customer), bool(customer.get("balance"))

    async def ledger(self, customer_id: str) -> list[Row] | None:
        """None if Stripe has no such customer."""
        if not _ID.fullmatch(customer_id):
            return None
        try:
            return [*await self.credits(customer_id), *[row async for row in self.payments(customer=customer_id)]]
        except _Missing:
            return None

    async def payments(self, **only: str) -> AsyncIterator[Row]:
        """Refunds are read by their charge, so that none is missed for being much younger than it."""
        async for charge in self._all(self.client.v1.charges.list_async, expand=["data.refunds"], **only):
            if not charge.get("customer"):
                continue
            yield _charge_row(charge)
            # Stripe shows the release of a hold as a refund, though no money had moved.
            if charge["captured"]:
                for row in _refund_rows(charge, await self._refunds_of(charge)):
                    yield row

    async def credits(self, customer_id: str) -> list[Row]:
        entries = self._all(partial(self.client.v1.customers.balance_transactions.list_async, customer_id))
        return [
            _entry_row(entry, customer_id, "credit", "completed", -entry["amount"])
            async for entry in entries
            if entry["amount"] < 0 and entry["type"] in _GIVEN
        ]

    async def probe(self) -> None:
        """One small request to each list that is read."""
        v1 = self.client.v1
        customers = await self._get(v1.customers.list_async, {"limit": 1, "expand": _WITH_SUBSCRIPTIONS})
        await self._get(v1.charges.list_async, {"limit": 1, "expand": ["data.refunds"]})
        await self._get(v1.refunds.list_async, {"limit": 1})
        for customer in customers["data"]:
            await self._get(partial(v1.customers.balance_transactions.list_async, customer["id"]), {"limit": 1})

    async def _refunds_of(self, charge: Object) -> list[Object]:
        if (included := charge.get("refunds")) and not included["has_more"]:
            return list(included["data"])
        return [refund async for refund in self._all(self.client.v1.refunds.list_async, charge=charge["id"])]

    def _customer_row(self, customer: Object) -> Row:
        metadata = customer.get("metadata") or {}
        subscriptions = (customer.get("subscriptions") or {}).get("data", [])
        best = next((each for status in _BEST_FIRST for each in subscriptions if each["status"] == status), None)
        prices = [item["price"] for item in best["items"]["data"]] if best else []
        names = [price.get(key) for price in prices for key in ("lookup_key", "id", "nickname", "product")]
        names = [name for name in (*names, metadata.get("plan")) if isinstance(name, str) and name]
        return {
            "id": customer["id"],
            "stripe_id": customer["id"],
            "name": customer.get("name") or customer.get("description"),
            "email": customer.get("email"),
            "company": customer.get("business_name") or metadata.get("company"),
            "plan": next((name for name in names if name.casefold() in self.plans), names[0] if names else None),
            "status": best["status"] if best else "active",
            "monthly_amount": metadata.get("monthly_amount"),
            "currency": customer.get("currency"),
        }

    async def _all(self, call: Call, **params: object) -> AsyncIterator[Object]:
        """Not the SDK's own paging, which could not ask again for one page."""
        after: Object = {}
        while True:
            page = await self._get(call, {**params, **after, "limit": 100})
            for each in page["data"]:
                yield each
            if not page["has_more"]:
                return
            after = {"starting_after": page["data"][-1]["id"]}

    async def _get(self, call: Call, params: Object) -> Object:
        attempt = 0
        while True:
            try:
                return (await call(params=params)).to_dict()
            except stripe.StripeError as error:
                attempt += 1
                may_pass = error.http_status in (None, 429) or (error.http_status or 0) >= 500
                if attempt >= self.attempts or not may_pass:
                    raise _failure(error) from None
            await asyncio.sleep(self.pause_seconds * 2**attempt * random.uniform(0.5, 1))


def _failure(error: stripe.StripeError) -> SourceFailed:
    """Never Stripe's own words, which can repeat a part of the key."""
    if error.code == "resource_missing":
        return _Missing("Something was deleted from Stripe while it was being read.")
    causes = {
        None: "cannot be reached",
        401: f"refused the key. Check {PREFIX}STRIPE_KEY",
        403: "does not let this key read customers, subscriptions, charges and refunds. Allow that",
        429: "is limiting requests",
    }
    return SourceFailed(f"Stripe {causes.get(error.http_status, f'answered with status {error.http_status}')}.")


def _charge_row(charge: Object) -> Row:
    status, amount = charge["status"], charge["amount"]
    if status == "succeeded" and not charge["captured"]:
        status = "failed" if charge["refunded"] else "pending"
    elif status == "succeeded":
        status, amount = "disputed" if charge["disputed"] else status, charge["amount_captured"]
    return _entry_row(charge, charge["customer"], "charge", status, amount)


def _refund_rows(charge: Object, refunds: list[Object]) -> list[Row]:
    live = sum(refund["amount"] for refund in refunds if refund["status"] not in ("failed", "canceled"))
    if live < charge["amount_refunded"]:
        return [_unreadable(charge["customer"], f"Stripe lists fewer refunds of {charge['id']} than it has counted.")]
    return [_refund_row(charge, refund) for refund in refunds]


def _refund_row(charge: Object, refund: Object) -> Row:
    status = "pending" if refund["status"] == "requires_action" else refund["status"]
    return _entry_row(refund, charge["customer"], "refund", status, refund["amount"]) | {"refunds_id": charge["id"]}


def _entry_row(entry: Object, customer_id: str, kind: str, status: str, amount: int) -> Row:
    money = from_stripe(amount, entry["currency"])
    if money is None:
        return _unreadable(customer_id, f"The amount of {entry['id']} is finer than its currency.")
    return {
        "id": entry["id"],
        "customer_id": customer_id,
        "kind": kind,
        "status": status,
        "amount_minor": str(money.minor),
        "currency": money.currency,
        # As it is: two charges are duplicates only if their descriptions are alike.
        "description": entry.get("description"),
        "occurred_at": datetime.fromtimestamp(entry["created"], UTC).isoformat(),
        "countersign_action": (entry.get("metadata") or {}).get(ACTION_KEY),
    }


def _unreadable(customer_id: str, why: str) -> Row:
    return {"customer_id": customer_id, UNREADABLE: why}
