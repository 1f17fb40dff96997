"""Runs model-written SQL behind three layers, each of which holds without the others.

1. The allow-list in `guard.sql`.
2. A read-only transaction with a timeout that takes one statement, and is rolled back.
3. A role that sees only views of one customer's rows.
"""

import contextlib
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from weakref import WeakKeyDictionary

import psycopg
from psycopg.rows import tuple_row

from countersign.guard.secrets import redact
from countersign.guard.sql import MAX_ROWS, OPTIONAL_VIEWS, ExtraTable, SqlRefused, check_select, with_tables
from countersign.guard.text import storable
from countersign.postgres.pools import Connection, Pool, fetch_one

TIMEOUT_SECONDS = 5.0
_MAX_CELL_LENGTH = 300
_MAX_COLUMNS = 20
_MAX_STORED_SQL_LENGTH = 4000
_HAS_ROWS = """
    SELECT EXISTS (SELECT FROM subscriptions) AS subscriptions, EXISTS (SELECT FROM invoices) AS invoices,
           EXISTS (SELECT FROM invoice_lines) AS invoice_lines,
           EXISTS (SELECT FROM facts WHERE audience = 'public') AS facts
"""

_backend_pids: WeakKeyDictionary[Connection, int] = WeakKeyDictionary()


@dataclass(frozen=True)
class Attempt:
    sql: str
    error: str | None = None  # Why it was refused or failed, in words that help a model repair it.
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[str | None, ...], ...] = ()


@dataclass(frozen=True)
class ScopedQueries:
    investigator: Pool
    query: Pool

    async def to_describe(self, further: Sequence[ExtraTable]) -> tuple[ExtraTable, ...]:
        """What a model is told of, beside the views that every company has."""
        async with self.investigator.connection() as conn:
            has_rows = await fetch_one(conn, _HAS_ROWS)
        taken = {table.name for table in further}
        return (*(view for view in OPTIONAL_VIEWS if has_rows[view.name] and view.name not in taken), *further)

    async def run(
        self,
        sql: str,
        customer_id: str,
        hidden: Sequence[str] = (),
        tables: Sequence[ExtraTable] = (),
        as_of: datetime | None = None,
    ) -> Attempt:
        sql = storable(sql)
        try:
            checked = check_select(sql, tables)
        except SqlRefused as refusal:
            error = str(refusal)
            try:
                # Again, so that its advice names the optional views that the company has. Only a refusal pays for that.
                check_select(sql, await self.to_describe(tables))
            except SqlRefused as advised:
                error = str(advised)
            return Attempt(sql[:_MAX_STORED_SQL_LENGTH], error=error)
        async with self.confined_to(customer_id, hidden, as_of) as conn:
            return replace(await read_only(conn, with_tables(checked, tables)), sql=checked)

    @contextlib.asynccontextmanager
    async def confined_to(
        self, customer_id: str, hidden: Sequence[str] = (), as_of: datetime | None = None
    ) -> AsyncIterator[Connection]:
        """The scope is a row that the query role cannot write. A setting would not do: a SELECT can change one."""
        async with self.query.connection() as conn:
            pid = await backend_pid(conn)
            async with self.investigator.connection() as investigator:
                await investigator.execute(
                    """INSERT INTO query_scopes (backend_pid, customer_id, hidden, as_of)
                       VALUES (%s, %s, %s, coalesce(%s::timestamptz, 'infinity'))
                       ON CONFLICT (backend_pid) DO UPDATE
                       SET customer_id = excluded.customer_id, hidden = excluded.hidden, as_of = excluded.as_of""",
                    (pid, customer_id, list(hidden), as_of),
                )
            yield conn


async def backend_pid(conn: Connection) -> int:
    """Asked of the server, since a proxy or a pooler tells its clients a number of its own."""
    if conn not in _backend_pids:
        _backend_pids[conn] = (await fetch_one(conn, "SELECT pg_backend_pid() AS pid"))["pid"]
    return _backend_pids[conn]


@contextlib.asynccontextmanager
async def _rolled_back(conn: Connection, timeout_seconds: float) -> AsyncIterator[None]:
    try:
        await conn.execute(
            f"BEGIN READ ONLY; SET LOCAL statement_timeout = {timeout_seconds * 1000:.0f}", prepare=False
        )
        yield
    finally:
        if not conn.broken:
            await conn.rollback()


async def read_only(conn: Connection, sql: str, timeout_seconds: float = TIMEOUT_SECONDS) -> Attempt:
    try:
        async with _rolled_back(conn, timeout_seconds), conn.cursor(row_factory=tuple_row) as cursor:
            # Binary results need the extended protocol, which refuses a second statement.
            await cursor.execute(sql.encode(), binary=True, prepare=False)
            columns = tuple(column.name for column in cursor.description or ())
            rows = await cursor.fetchmany(MAX_ROWS)
    except psycopg.errors.QueryCanceled:
        return Attempt(sql, error=f"The query ran for more than {timeout_seconds:g} seconds. Write a simpler one.")
    except psycopg.Error as error:
        if conn.broken:
            raise
        return Attempt(sql, error=_cell(error.diag.message_primary or error))
    return Attempt(sql, None, columns[:_MAX_COLUMNS], tuple(tuple(map(_cell, row[:_MAX_COLUMNS])) for row in rows))


def _cell(value: object) -> str | None:
    # Cut after redacting: half a key would no longer look like one.
    return None if value is None else redact(storable(str(value))).text[:_MAX_CELL_LENGTH]
