"""Loads the files and columns that a running company has added: each once, and all or nothing."""

import contextlib
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from pathlib import Path

from psycopg import sql

from countersign.company.erased_rows import blank_facts_and_invoices
from countersign.company.files import added_columns
from countersign.company.files.copying import analyze, copy_records, loading, print_progress
from countersign.company.files.folder import find, read_source
from countersign.company.files.problems import Problems
from countersign.company.files.tables.cells import BadCell, parse_id
from countersign.company.files.tables.reading import LINES_WITHOUT_INVOICES, open_table, records_in
from countersign.company.files.tables.seen_ids import LEFT_OUT, Seen, SeenIds, seen_ids
from countersign.company.files.tables.table import Table
from countersign.domain.policy import Policy
from countersign.errors import SetupError
from countersign.postgres.pools import Connection, fetch_one

# A table comes after those that it refers to.
_ADDABLE = ("subscriptions", "invoices", "invoice_lines", "facts")
# The old files may have been edited or removed since they were loaded, so new rows are checked against these.
_STORED = {
    "customer": "SELECT id, monthly_currency AS currency FROM customers",
    "subscription": "SELECT id, customer_id, currency FROM subscriptions",
    "invoice": "SELECT id, customer_id, currency, total_minor AS minor FROM invoices",
}
_ROWS_PER_FETCH = 5_000


async def load_additions(owner: Connection, folder: Path, policy: Policy) -> None:
    """Problems are printed and not raised, since the service can go on as it was."""
    try:
        async with loading(owner) as problems:
            loaded = await _load(owner, folder, policy, problems)
            problems.raise_if_any(f"What was added to {folder} was not loaded. Mend these, and start again:")
    except SetupError as error:
        print_progress(str(error))
        return
    if loaded:
        await analyze(owner, {name.partition(".")[0] for name in loaded})
        print_progress(f"Loaded from {folder}: {', '.join(loaded)}.")


async def _load(owner: Connection, folder: Path, policy: Policy, problems: Problems) -> list[str]:
    now, source = datetime.now(UTC), read_source(folder)
    mirrored: Collection[str] = source.origins if source else ()
    filled = {table for table in _ADDABLE if await _has_rows(owner, table)}
    has_invoices = "invoices" not in mirrored and ("invoices" in filled or bool(find(folder, "invoices.csv")))

    def table_for(name: str, noted_in: Problems) -> Table | None:
        try:
            path = None if name in mirrored else find(folder, f"{name}.csv")
            return open_table(path, policy.csv, now, noted_in, has_invoices=has_invoices) if path else None
        except SetupError as error:
            problems.add_error(error)
            return None

    tables = [table for name in _ADDABLE if name not in filled and (table := table_for(name, problems))]
    if any(table.name.lower() == "subscriptions.csv" for table in tables):
        await owner.execute("UPDATE company SET lists_subscriptions = true WHERE NOT lists_subscriptions")
    tables = [table for table in tables if next(iter(table), None)]
    if not has_invoices and any(table.name.lower() == "invoice_lines.csv" for table in tables):
        problems.add(LINES_WITHOUT_INVOICES)
    if tables and not problems.count:
        with seen_ids() as register:
            await _remember_stored(owner, register, mirrored)
            register.add_stored("customer", ((each, Seen(LEFT_OUT)) for each in _customers_in(folder, policy, now)))
            for table in tables:
                await copy_records(owner, (each for each in records_in(table, register, policy) if not problems.count))
        await blank_facts_and_invoices(owner)  # The files may still hold what has been erased here.
    loaded = [table.name.lower() for table in tables]
    for column in await added_columns.unread(owner):
        if problems.count or (column.name == "invoice_id" and not has_invoices):
            continue
        # The old file's notes were given when it was loaded.
        if (table := table_for(column.table, Problems())) and await column.load(owner, table, problems):
            loaded.append(f"{column.table}.csv's {column.name}")
    return loaded


def _customers_in(folder: Path, policy: Policy, now: datetime) -> Iterator[str]:
    """A fresh export has customers who came after the first start. Naming one of them is no mistake."""
    with contextlib.suppress(SetupError):
        path = find(folder, "customers.csv")
        for row in open_table(path, policy.csv, now, Problems(), has_invoices=False) if path else ():
            with contextlib.suppress(BadCell):
                yield parse_id(row["id"])


async def _has_rows(owner: Connection, table: str) -> bool:
    query = sql.SQL("SELECT EXISTS (SELECT FROM {}) AS any").format(sql.Identifier(table)).as_string(owner)
    return bool((await fetch_one(owner, query))["any"])


async def _remember_stored(owner: Connection, register: SeenIds, mirrored: Collection[str]) -> None:
    for noun, query in _STORED.items():
        if noun != "customer" and f"{noun}s" in mirrored:
            continue
        async with owner.cursor("stored") as cursor:
            await cursor.execute(query)
            while rows := await cursor.fetchmany(_ROWS_PER_FETCH):
                register.add_stored(noun, ((row.pop("id"), Seen(**row)) for row in rows))
                register.has_all[noun] = f"the {noun}s that were loaded earlier"
