"""Asks Stripe for objects and lists. It tries again where that may help, and counts what it asks."""

import asyncio
import random
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Any, Literal

import stripe

from countersign.integrations.source_rows import Denied, SourceFailed
from countersign.settings import PREFIX

Object = dict[str, Any]
# What a restricted key may lack while the mirror goes on working, as Stripe's dashboard names it.
Permission = Literal[
    "Invoices", "Credit notes", "Disputes", "Events", "Coupons", "Prices", "Products", "PaymentIntents"
]


class Missing(SourceFailed):
    pass


@dataclass
class Reads:
    client: stripe.StripeClient
    attempts: int  # For each request. Reading twice does no harm.
    pause_seconds: float = 0.25  # Doubled after each attempt that fails.
    count: int = 0
    denied: set[Permission] = field(default_factory=set)  # What needs one of these is not asked for again.

    async def one(self, path: str, needs: Permission | None = None, **params: Any) -> Object:
        """Raises `SourceFailed`, which may be `Missing` or `Denied`."""
        if needs in self.denied:
            raise Denied(f"The Stripe key may not read {needs}.")
        attempt = 0
        while True:
            self.count += 1
            try:
                # Raw, since making the SDK's objects takes longer than all else that a pass does.
                return dict((await self.client.raw_request_async("get", f"/v1/{path}", **params)).data)
            except stripe.StripeError as error:
                attempt += 1
                if needs and error.http_status == 403:
                    self.denied.add(needs)
                may_pass = error.http_status in (None, 429) or (error.http_status or 0) >= 500
                if attempt >= self.attempts or not may_pass:
                    raise _failure(error) from None
            await asyncio.sleep(self.pause_seconds * 2**attempt * random.uniform(0.5, 1))

    async def each(self, path: str, needs: Permission | None = None, **params: Any) -> AsyncIterator[Object]:
        """Newest first. Not the SDK's own paging, which could not ask again for one page."""
        while True:
            page = await self.one(path, needs, **params, limit=100)
            for found in page["data"]:
                yield found
            if not page["has_more"]:
                return
            params["starting_after"] = page["data"][-1]["id"]

    async def all(self, path: str, needs: Permission | None = None, **params: Any) -> list[Object]:
        return [found async for found in self.each(path, needs, **params)]

    async def whole(self, embedded: Object | None, path: str, **params: Any) -> list[Object]:
        """A list that came inside an object, read again if it was cut short."""
        if embedded and not embedded["has_more"]:
            return list(embedded["data"])
        return await self.all(path, None, **params)


def _failure(error: stripe.StripeError) -> SourceFailed:
    """Never Stripe's own words, which can repeat a part of the key."""
    if error.code == "resource_missing":
        return Missing("Something was deleted from Stripe while it was being read.")
    if error.http_status == 403:
        return Denied("Stripe does not let this key read customers, subscriptions, charges and refunds. Allow that.")
    causes = {None: "cannot be reached", 401: f"refused the key. Check {PREFIX}STRIPE_KEY", 429: "is limiting requests"}
    return SourceFailed(f"Stripe {causes.get(error.http_status, f'answered with status {error.http_status}')}.")
