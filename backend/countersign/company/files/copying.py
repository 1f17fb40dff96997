"""Copies checked records into Postgres, a batch at a time and in one transaction."""

import contextlib
import sys
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from itertools import groupby, islice

import psycopg
from psycopg import sql

from countersign.company.directory.keys import Key, contact_keys, customer_keys
from countersign.company.files.problems import Problems
from countersign.company.files.tables import records as kinds
from countersign.company.files.tables.records import Record
from countersign.errors import SetupError
from countersign.postgres.pools import Connection

TABLES: dict[type, str] = {
    kinds.CustomerRecord: "customers",
    kinds.ContactRecord: "contacts",
    Key: "customer_keys",
    kinds.SubscriptionRecord: "subscriptions",
    kinds.InvoiceRecord: "invoices",
    kinds.LineRecord: "invoice_lines",
    kinds.BillingRecord: "billing",
    kinds.TicketRecord: "past_tickets",
    kinds.FactRecord: "facts",
    kinds.IncidentRecord: "incidents",
}
PROGRESS_EVERY_ROWS = 50_000
_BATCH_ROWS = 2_000


@contextlib.asynccontextmanager
async def loading(owner: Connection) -> AsyncIterator[Problems]:
    """All that the block writes is kept, or none of it. Its notes are printed if it is kept."""
    problems = Problems()
    try:
        async with owner.transaction():
            # A managed server's limits are meant for requests, and a large load outlasts them.
            await owner.execute("SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")
            yield problems
    except psycopg.OperationalError as error:
        cause = " ".join(str(error).split())
        raise SetupError(
            f"Postgres stopped the load: {cause}. Nothing was loaded. Mend that and start again."
        ) from None
    for note in problems.notes:
        print_progress(note)


async def copy_records(owner: Connection, records: Iterable[Record]) -> int:
    copied: Counter[type] = Counter()
    for batch in _batches(records):
        await _copy(owner, batch)
        await _copy(owner, [key for record in batch for key in _keys(record)])
        kind = type(batch[0])
        copied[kind] += len(batch)
        if copied[kind] % PROGRESS_EVERY_ROWS == 0:
            print_progress(f"Loading {TABLES[kind]}: {copied[kind]:,} rows")
    return copied.total()


async def analyze(owner: Connection, tables: Iterable[str]) -> None:
    await owner.execute(sql.SQL("ANALYZE {}").format(_identifiers(tables)))


def print_progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    for _, of_one_table in groupby(records, type):
        while batch := list(islice(of_one_table, _BATCH_ROWS)):
            yield batch


def _keys(record: Record) -> Iterable[Key]:
    if isinstance(record, kinds.CustomerRecord):
        return customer_keys(record.id, record.name, record.email, record.company)
    if isinstance(record, kinds.ContactRecord):
        return contact_keys(record.customer_id, record.name, record.email)
    return ()


async def _copy(owner: Connection, rows: Sequence[Record | Key]) -> None:
    if not rows:
        return
    table, columns = sql.Identifier(TABLES[type(rows[0])]), _identifiers(rows[0]._fields)
    async with owner.cursor() as cursor, cursor.copy(sql.SQL("COPY {} ({}) FROM STDIN").format(table, columns)) as copy:
        for row in rows:
            await copy.write_row(row)


def _identifiers(names: Iterable[str]) -> sql.Composed:
    return sql.SQL(", ").join(map(sql.Identifier, names))
