"""Fills an empty database from a company folder, all or nothing."""

import contextlib
import sys
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby, islice
from pathlib import Path

import psycopg
from psycopg import sql

from countersign.company.directory.keys import Key, contact_keys, customer_keys
from countersign.company.files.folder import find, read_source
from countersign.company.files.problems import Problems
from countersign.company.files.tables.reading import read_records
from countersign.company.files.tables.records import (
    BillingRecord,
    ContactRecord,
    CustomerRecord,
    IncidentRecord,
    Record,
    TicketRecord,
)
from countersign.domain.policy import Policy
from countersign.errors import SetupError
from countersign.postgres.pools import Connection, fetch_all, fetch_optional

_TABLES: dict[type, str] = {
    CustomerRecord: "customers",
    ContactRecord: "contacts",
    Key: "customer_keys",
    BillingRecord: "billing",
    TicketRecord: "past_tickets",
    IncidentRecord: "incidents",
}
_BATCH_ROWS = 2_000
_PROGRESS_EVERY_ROWS = 50_000

_INDEXES_AND_FOREIGN_KEYS = """
    SELECT 'DROP INDEX ' || indexrelid::regclass AS remove, pg_get_indexdef(indexrelid) AS restore
    FROM pg_index WHERE indrelid = ANY(%(tables)s::regclass[]) AND NOT indisunique
    UNION ALL
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
           format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE conrelid = ANY(%(tables)s::regclass[]) AND contype = 'f'
"""
# The files that a source does not replace may name customers whom it has yet to bring.
_PLACEHOLDERS = """
    INSERT INTO customers (id, name, email, company, plan, status)
    SELECT customer_id, '', '', '', '', 'cancelled'
    FROM (SELECT customer_id FROM contacts UNION SELECT customer_id FROM past_tickets) AS named
    WHERE customer_id IS NOT NULL
"""


async def load_company(owner: Connection, folder: Path, policy: Policy) -> bool:
    """Returns False, and reads no file, if the database holds this company already."""
    if await holds_company(owner, policy):
        return False
    problems = Problems()
    try:
        async with owner.transaction():
            await _fill(owner, folder, policy, problems)
    except psycopg.OperationalError as error:
        cause = " ".join(str(error).split())
        raise SetupError(
            f"Postgres stopped the load: {cause}. Nothing was loaded. Mend that and start again."
        ) from None
    await owner.execute(sql.SQL("ANALYZE {}").format(_identifiers(_TABLES.values())))
    for note in problems.notes:
        _print_progress(note)
    return True


async def holds_company(owner: Connection, policy: Policy) -> bool:
    """False for an empty database. One that holds another company is refused."""
    held = await fetch_optional(owner, "SELECT name FROM company")
    if held and held["name"] != policy.company:
        raise SetupError(
            f"This database holds the company {held['name']!r}, but policy.toml is for {policy.company!r}. "
            "Give each company its own database: set COUNTERSIGN_HOME to a new folder, or COUNTERSIGN_DATABASE_URL "
            f'to an empty database. If the two are one company, write company = "{held["name"]}" in policy.toml.'
        )
    return held is not None


async def _fill(owner: Connection, folder: Path, policy: Policy, problems: Problems) -> None:
    now, source = datetime.now(UTC), read_source(folder)
    # A managed server's limits are meant for requests, and a large load outlasts them.
    await owner.execute("SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")
    async with _indexes_and_foreign_keys_set_aside(owner):
        with contextlib.closing(
            read_records(folder, policy, now, problems, source.origins if source else ())
        ) as records:
            copied = await _copy_records(owner, records)
        problems.raise_if_any(f"Nothing was loaded from {folder}. Mend these, and run `countersign check {folder}`:")
        if source:
            await owner.execute(_PLACEHOLDERS)
        if copied >= _PROGRESS_EVERY_ROWS:
            _print_progress(f"Indexing {copied:,} rows")
    await owner.execute(
        "INSERT INTO company (name, lists_incidents, loaded_at) VALUES (%s, %s, %s)",
        (policy.company, find(folder, "incidents.csv") is not None, now),
    )


@contextlib.asynccontextmanager
async def _indexes_and_foreign_keys_set_aside(owner: Connection) -> AsyncIterator[None]:
    """Indexing and checking a whole table is much faster than row by row. After an error, the rollback restores."""
    statements = await fetch_all(owner, _INDEXES_AND_FOREIGN_KEYS, {"tables": list(_TABLES.values())})
    for statement in statements:
        await owner.execute(statement["remove"])
    yield
    for statement in statements:
        await owner.execute(statement["restore"])


async def _copy_records(owner: Connection, records: Iterable[Record]) -> int:
    copied: Counter[type] = Counter()
    for batch in _batches(records):
        await _copy(owner, batch)
        await _copy(owner, [key for record in batch for key in _keys(record)])
        kind = type(batch[0])
        copied[kind] += len(batch)
        if copied[kind] % _PROGRESS_EVERY_ROWS == 0:
            _print_progress(f"Loading {_TABLES[kind]}: {copied[kind]:,} rows")
    return copied.total()


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    for _, of_one_table in groupby(records, type):
        while batch := list(islice(of_one_table, _BATCH_ROWS)):
            yield batch


def _keys(record: Record) -> Iterable[Key]:
    if isinstance(record, CustomerRecord):
        return customer_keys(record.id, record.name, record.email, record.company)
    if isinstance(record, ContactRecord):
        return contact_keys(record.customer_id, record.name, record.email)
    return ()


async def _copy(owner: Connection, rows: Sequence[Record | Key]) -> None:
    if not rows:
        return
    table, columns = sql.Identifier(_TABLES[type(rows[0])]), _identifiers(rows[0]._fields)
    async with owner.cursor() as cursor, cursor.copy(sql.SQL("COPY {} ({}) FROM STDIN").format(table, columns)) as copy:
        for row in rows:
            await copy.write_row(row)


def _identifiers(names: Iterable[str]) -> sql.Composed:
    return sql.SQL(", ").join(map(sql.Identifier, names))


def _print_progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
