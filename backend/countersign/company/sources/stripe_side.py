"""Stripe's share of a source: which tables it gives, for one customer or for all."""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from countersign.company.files.source_file import Source
from countersign.company.sources.spool import Spool
from countersign.domain.policy import Policy
from countersign.integrations.source_rows import DOUBTS, UNREADABLE, Catalogue, Row
from countersign.settings import Settings

if TYPE_CHECKING:
    from countersign.integrations.stripe_source.source import StripeSource

PASS_ATTEMPTS, _FRESH_ATTEMPTS = 6, 2

_ROWS = "rows from Stripe"
_NOT_AT_STRIPE: list[Row] = [{UNREADABLE: "Stripe has no customer with this account's stripe_id."}]
_NO_LIMIT = -1


@dataclass(frozen=True)
class StripeSide:
    """Every method that asks Stripe raises `SourceFailed` if it cannot be read."""

    source: Source
    policy: Policy
    settings: Settings
    catalogue: Catalogue

    @cached_property
    def tables(self) -> list[str]:
        """Subscriptions and invoices come unasked too, since they show what is paid and which charges repeat."""
        wanted, selects = self.source.stripe, self.source.selects
        given = {
            "customers": wanted.customers,
            "subscriptions": "subscriptions" not in selects,
            **dict.fromkeys(("billing", DOUBTS), wanted.billing),
            **dict.fromkeys(("invoices", "invoice_lines"), wanted.billing and "invoices" not in selects),
        }
        return [table for table, is_given in given.items() if is_given]

    @contextlib.asynccontextmanager
    async def opened(self, attempts: int = _FRESH_ATTEMPTS) -> AsyncIterator["StripeSource"]:
        # Slow to import, so only those who use it pay.
        from countersign.integrations.stripe_account import open_stripe
        from countersign.integrations.stripe_source.reads import Reads
        from countersign.integrations.stripe_source.records import Plans
        from countersign.integrations.stripe_source.source import StripeSource

        async with open_stripe(self.settings) as client:
            yield StripeSource(Reads(client, attempts), Plans(self.policy), self.source.stripe.billing, self.catalogue)

    async def read_one(self, stripe_id: str, *, patiently: bool = False) -> dict[str, list[Row]]:
        from countersign.integrations.stripe_source.rows import rows_of

        if not stripe_id:
            return self.of_nobody()
        async with self.opened(PASS_ATTEMPTS if patiently else _FRESH_ATTEMPTS) as stripe:
            records = await stripe.of_one(stripe_id)
        return self._given(await asyncio.to_thread(rows_of, records, stripe.plans, self.policy) if records else None)

    async def read_all(self, spool: Spool) -> int:
        """Fills the spool, and returns how many requests that took."""
        from countersign.integrations.stripe_source.rows import rows_of

        self.catalogue.clear()
        async with self.opened(PASS_ATTEMPTS) as stripe:
            async for name, found in stripe.everything():
                spool.add(f"Stripe's {name}", "id", [{"id": found["customer"], "json": json.dumps(found)}])
            for stripe_id in spool.owners("Stripe's customers"):
                records = await stripe.of_listed(partial(_listed, spool, stripe_id))
                rows = rows_of(records, stripe.plans, self.policy)
                spool.add(_ROWS, "id", [{"id": stripe_id, "json": json.dumps(rows)}])
                if self.source.stripe.customers:
                    spool.add("customers", "id", rows["customers"])
                # Most customers need no further request, so nothing else would give other tasks a turn.
                await asyncio.sleep(0)
            return stripe.reads.count

    def spooled(self, spool: Spool, stripe_id: str) -> dict[str, list[Row]]:
        if not stripe_id:
            return self.of_nobody()
        found = spool.rows(_ROWS, stripe_id, 1)
        return self._given(json.loads(found[0]["json"] or "") if found else None)

    def of_nobody(self) -> dict[str, list[Row]]:
        """For an account with no `stripe_id`."""
        return {table: [] for table in self.tables}

    def _given(self, rows: dict[str, list[Row]] | None) -> dict[str, list[Row]]:
        found = {"billing": _NOT_AT_STRIPE} if rows is None else rows
        return {table: found.get(table, []) for table in self.tables}


def _listed(spool: Spool, stripe_id: str, name: str) -> list[dict[str, Any]]:
    return [json.loads(row["json"] or "") for row in spool.rows(f"Stripe's {name}", stripe_id, _NO_LIMIT)]
