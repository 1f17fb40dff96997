"""Reads rows from wherever `source.toml` says they are, and joins Stripe's money to the database's accounts."""

import contextlib
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from countersign.company.files.source_file import SOURCE_FILE, Source
from countersign.company.handbook import digest_of
from countersign.company.sources.spool import Spool
from countersign.company.sources.stripe_side import StripeSide
from countersign.domain.policy import Policy
from countersign.integrations.postgres_source import SETTING, Database, Select, open_database
from countersign.integrations.source_rows import Catalogue, Row, SourceFailed
from countersign.settings import PREFIX, Settings

# One customer's rows, by table. A table that is left out stays as it is in the mirror.
Rows = dict[str, list[Row]]

MAX_BILLING_ROWS_PER_CUSTOMER = 50_000
MAX_ROWS = 5_000  # Of one customer in any other table, and of all incidents.
MAX_CUSTOMERS_PER_ADDRESS = 5

_PASS_STATEMENT_SECONDS = 600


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
    catalogue: Catalogue = field(default_factory=dict)  # Give one that outlives this, to spare Stripe's ration.

    @cached_property
    def mapping_digest(self) -> str:
        """A digest of everything but their rows that decides what the mirror holds."""
        policy = self.policy.model_dump(mode="json", include={"currency", "plans", "csv"})
        return digest_of([self.source.model_dump(mode="json"), policy])

    @cached_property
    def stripe(self) -> StripeSide:
        self.require_settings()
        return StripeSide(self.source, self.policy, self.settings, self.catalogue)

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

    async def read_one(self, customer_id: str, *, patiently: bool = False) -> tuple[Rows, list[Row] | None]:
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
            stripe_id = customer_id if self.source.stripe.customers else stripe_id_in(rows)
            rows |= await self.stripe.read_one(stripe_id, patiently=patiently)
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
            async with self.stripe.opened() as stripe:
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
        return incidents

    def spooled(self, spool: Spool, customer_id: str, *, with_stripe: bool) -> Rows:
        tables = dict.fromkeys(["customers", *(table for table in self.source.selects if table != "incidents")])
        rows: Rows = {}
        for table in tables:
            owners, limit = _owners_in(table, customer_id, rows), _limit_of(table)
            rows[table] = list(islice((row for owner in owners for row in spool.rows(table, owner, limit)), limit))
        # An account that is not at Stripe is known whole without asking.
        if self.uses_stripe and (with_stripe or not stripe_id_in(rows)):
            rows |= self.stripe.spooled(spool, stripe_id_in(rows))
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


def stripe_id_in(rows: Rows) -> str:
    return (rows["customers"][0]["stripe_id"] or "").strip() if rows["customers"] else ""
