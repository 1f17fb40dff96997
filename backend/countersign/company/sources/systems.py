"""Reads rows from wherever `source.toml` says they are, and joins Stripe's money to the database's accounts."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from countersign.company.files.source_file import SOURCE_FILE, Source
from countersign.company.sources.spool import Spool
from countersign.domain.policy import Policy
from countersign.integrations.postgres_source import SETTING, Database, Select, open_database
from countersign.integrations.source_rows import UNREADABLE, Row, SourceFailed
from countersign.settings import PREFIX, Settings

if TYPE_CHECKING:
    from countersign.integrations.stripe_source import StripeSource

# One customer's rows, by table. A table that is left out stays as it is in the mirror.
Rows = dict[str, list[Row]]

MAX_BILLING_ROWS_PER_CUSTOMER = 50_000
MAX_ROWS = 5_000  # Of one customer in any other table, and of all incidents.
MAX_CUSTOMERS_PER_ADDRESS = 5

_PASS_STATEMENT_SECONDS = 600
_PASS_ATTEMPTS, _FRESH_ATTEMPTS = 6, 2
_STRIPE_ACCOUNTS = "accounts at Stripe"
_NOT_AT_STRIPE: list[Row] = [{UNREADABLE: "Stripe has no customer with this account's stripe_id."}]


def limit_of(table: str) -> int:
    """The most rows that one customer may have."""
    return MAX_BILLING_ROWS_PER_CUSTOMER if table in ("billing", "invoices", "invoice_lines") else MAX_ROWS


def _key_of(table: str) -> str:
    return {"customers": "id", "invoice_lines": "invoice_id"}.get(table, "customer_id")


def _limit_of(table: str) -> int:
    """One more than is allowed, to tell when there are too many."""
    return limit_of(table) + 1


def _owners_in(table: str, customer_id: str, rows: Rows) -> list[str]:
    """What the table's key is on one customer's rows. `rows` has the tables that come before it."""
    if table != "invoice_lines":
        return [customer_id]
    return sorted({invoice_id for invoice in rows["invoices"] if (invoice_id := invoice.get("id"))})


@dataclass(frozen=True)
class Systems:
    """Every method raises `SourceFailed` if a system cannot be read."""

    source: Source
    policy: Policy
    settings: Settings

    @property
    def uses_stripe(self) -> bool:
        return self.source.stripe.customers or self.source.stripe.billing

    def require_settings(self) -> None:
        needs = {
            SETTING: self.source.selects and not self.settings.source_database_url,
            f"{PREFIX}STRIPE_KEY": self.uses_stripe and not self.settings.stripe_key,
        }
        if missing := " and ".join(name for name, is_missing in needs.items() if is_missing):
            raise SourceFailed(f"{SOURCE_FILE} needs {missing}. Set that for every execute worker.")

    async def read_one(self, customer_id: str) -> tuple[Rows, list[Row] | None]:
        """The customer's rows, and the incidents if the source lists any."""
        rows: Rows = {}
        if self.source.selects:
            async with self.database() as database:
                for table in self.source.selects:
                    select, columns = await self.described(database, table)
                    owners = _owners_in(table, customer_id, rows)
                    rows[table] = await (
                        database.first(select, columns, _limit_of(table))
                        if table == "incidents"
                        else database.with_ids(select, columns, _key_of(table), owners, _limit_of(table))
                    )
        if self.uses_stripe:
            async with self.stripe() as stripe:
                if self.source.stripe.customers:
                    rows["customers"] = [found] if (found := await stripe.customer(customer_id)) else []
                if self.source.stripe.billing:
                    ledger = await stripe.ledger(stripe_id) if (stripe_id := _stripe_id(rows)) else []
                    rows["billing"] = _NOT_AT_STRIPE if ledger is None else ledger
        # A column of numbers takes 007 for 7.
        rows["customers"] = [row for row in rows["customers"] if row["id"] == customer_id]
        return rows, rows.pop("incidents", None)

    async def ids_with_email(self, email: str) -> list[str]:
        ids: list[str | None] = []
        if tables := [table for table in ("customers", "contacts") if table in self.source.selects]:
            async with self.database() as database:
                for table in tables:
                    select, key = (await self.described(database, table))[0], _key_of(table)
                    ids += (
                        row[key] for row in await database.with_email(select, [key], email, MAX_CUSTOMERS_PER_ADDRESS)
                    )
        if self.source.stripe.customers:
            async with self.stripe() as stripe:
                ids += await stripe.ids_with_email(email, MAX_CUSTOMERS_PER_ADDRESS)
        return list(dict.fromkeys(filter(None, ids)))[:MAX_CUSTOMERS_PER_ADDRESS]

    async def read_all(self, spool: Spool) -> list[Row] | None:
        """Fills the spool, and returns the incidents if the source lists any."""
        incidents = None
        if self.source.selects:
            async with self.database(_PASS_STATEMENT_SECONDS) as database:
                for table in self.source.selects:
                    select, columns = await self.described(database, table)
                    if table == "incidents":
                        incidents = await database.first(select, columns, _limit_of(table))
                        continue
                    async for rows in database.stream(select, columns):
                        spool.add(table, _key_of(table), rows)
        if self.uses_stripe:
            await self._spool_stripe(spool)
        return incidents

    async def _spool_stripe(self, spool: Spool) -> None:
        wanted = self.source.stripe
        async with self.stripe(_PASS_ATTEMPTS) as stripe:
            async for customer, has_balance in stripe.customers():
                spool.add(_STRIPE_ACCOUNTS, "id", [{"id": customer["id"]}])
                if wanted.customers:
                    spool.add("customers", "id", [customer])
                # Credits take a request for each customer. One that is used up comes with the next fresh read.
                if wanted.billing and has_balance:
                    spool.add("billing", "customer_id", await stripe.credits(str(customer["id"])))
            if wanted.billing:
                async for row in stripe.payments():
                    spool.add("billing", "customer_id", [row])

    def spooled(self, spool: Spool, customer_id: str) -> Rows:
        tables = (table for table in self.source.origins if table != "incidents")
        rows: Rows = {}
        for table in tables:
            owners, limit = _owners_in(table, customer_id, rows), _limit_of(table)
            rows[table] = list(islice((row for owner in owners for row in spool.rows(table, owner, limit)), limit))
        if self.source.stripe.billing:
            if not (stripe_id := _stripe_id(rows)):
                rows["billing"] = []
            elif spool.has(_STRIPE_ACCOUNTS, stripe_id):
                rows["billing"] = spool.rows("billing", stripe_id, _limit_of("billing"))
            else:
                rows["billing"] = _NOT_AT_STRIPE
        return rows

    async def described(self, database: Database, table: str) -> tuple[Select, list[str]]:
        """The SELECT, and those of its columns that are copied."""
        select, shape = await database.describe(table, self.source.selects[table]), self.source.shape_of(table)
        if fault := shape.fault_in(select.columns):
            raise SourceFailed(f"The SELECT for {table} does not fit: {fault}")
        return select, [column for column in shape.known if column in select.columns]

    def database(self, timeout_seconds: float | None = None) -> contextlib.AbstractAsyncContextManager[Database]:
        self.require_settings()
        assert self.settings.source_database_url
        url = self.settings.source_database_url.get_secret_value()
        return open_database(url, timeout_seconds or self.settings.source_timeout)

    @contextlib.asynccontextmanager
    async def stripe(self, attempts: int = _FRESH_ATTEMPTS) -> AsyncIterator["StripeSource"]:
        # Slow to import, so only those who use it pay.
        from countersign.integrations.stripe_account import open_stripe
        from countersign.integrations.stripe_source import StripeSource

        self.require_settings()
        async with open_stripe(self.settings) as client:
            yield StripeSource(client, self.policy.plan_names(), attempts)


def _stripe_id(rows: Rows) -> str:
    return (rows["customers"][0]["stripe_id"] or "").strip() if rows["customers"] else ""
