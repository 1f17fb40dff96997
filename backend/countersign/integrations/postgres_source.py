"""Reads a company's own Postgres, in one read-only snapshot."""

import asyncio
import contextlib
import os
import re
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.postgres import types
from psycopg.rows import dict_row

from countersign.integrations.source_rows import Row, SourceFailed
from countersign.postgres.pools import Connection
from countersign.settings import PREFIX

SETTING = f"{PREFIX}SOURCE_DATABASE_URL"

_BATCH_ROWS = 1_000
# Empty `options`, or libpq would take PGOPTIONS from our environment.
_CONNECTION_DEFAULTS = {"connect_timeout": "10", "application_name": "countersign", "options": ""}
# libpq sends these to every server. They outrank the server's own settings, and no parameter turns them off.
_SESSION_VARIABLES = ("PGTZ", "PGDATESTYLE")
_NUMBER_TYPES = {types[name].oid for name in ("int2", "int4", "int8", "numeric")}
_NUMBER = re.compile("-?[0-9]{1,38}")
_UUID = re.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# libpq's own words name the host and the user, and may repeat a part of the address.
_REFUSALS = {
    "authentication failed": "refused the user or the password",
    "no password supplied": "asks for a password",
    "pg_hba.conf": "does not let this user in from this machine",
    "does not exist": "has no such user or database",
    "permission denied": "does not let this user connect",
    "too many": "has no connection to spare",
    "ssl": "could not agree on TLS",
}


@dataclass(frozen=True)
class Select:
    name: str
    text: str
    types: dict[str, int]
    columns: tuple[str, ...]


@dataclass(frozen=True)
class Database:
    _conn: Connection
    _timeout_seconds: float

    async def describe(self, name: str, text: str) -> Select:
        cursor = await self.execute(name, sql.SQL("SELECT * FROM (\n{}\n) AS q LIMIT 0").format(sql.SQL(text)))
        found = cursor.description or []
        return Select(name, text, {each.name: each.type_code for each in found}, tuple(each.name for each in found))

    async def stream(self, select: Select, columns: Sequence[str]) -> AsyncIterator[list[Row]]:
        declare = sql.SQL("DECLARE everything NO SCROLL CURSOR FOR {}").format(_as_text(select, columns))
        await self.execute(select.name, declare)
        fetch = sql.SQL("FETCH {} FROM everything").format(_BATCH_ROWS)
        while rows := await (await self.execute(select.name, fetch)).fetchall():
            yield rows
        await self.execute(select.name, sql.SQL("CLOSE everything"))

    async def first(self, select: Select, columns: Sequence[str], limit: int) -> list[Row]:
        return await self._where(select, columns, sql.SQL("true"), limit)

    async def with_ids(
        self, select: Select, columns: Sequence[str], key: str, values: Sequence[str], limit: int
    ) -> list[Row]:
        """Compares in the column's own type, so that their index is used."""
        kind = select.types[key]
        spelling = _NUMBER if kind in _NUMBER_TYPES else _UUID if kind == types["uuid"].oid else None
        possible = [value for value in values if not spelling or spelling.fullmatch(value)]
        if not possible:
            return []
        wanted = sql.SQL(", ").join(sql.Literal(int(value) if spelling is _NUMBER else value) for value in possible)
        return await self._where(select, columns, sql.SQL("q.{} IN ({})").format(sql.Identifier(key), wanted), limit)

    async def with_email(self, select: Select, columns: Sequence[str], email: str, limit: int) -> list[Row]:
        return await self._where(select, columns, sql.SQL("lower(q.email::text) = lower({})").format(email), limit)

    async def _where(self, select: Select, columns: Sequence[str], test: sql.Composable, limit: int) -> list[Row]:
        query = sql.SQL("{} WHERE {} LIMIT {}").format(_as_text(select, columns), test, limit)
        return await (await self.execute(select.name, query)).fetchall()

    async def execute(self, name: str, query: sql.SQL | sql.Composed) -> psycopg.AsyncCursor[Row]:
        # Binary results need the extended protocol, which refuses a second statement.
        running = asyncio.create_task(self._conn.execute(query, binary=True, prepare=False))
        try:
            if not (await asyncio.wait([running], timeout=self._timeout_seconds + 1))[0]:
                raise SourceFailed("The company's database stopped answering.")
            return running.result()
        except psycopg.Error as error:
            raise SourceFailed(_cause_of(error, name)) from None
        finally:
            # Cancelled once, psycopg asks the server to stop and waits for it. A frozen server never answers.
            while running.cancel():
                await asyncio.wait([running], timeout=0.5)


@contextlib.asynccontextmanager
async def open_database(url: str, timeout_seconds: float) -> AsyncIterator[Database]:
    """`timeout_seconds` is for each statement. Settings last one transaction, so a pooler may stand in between."""
    conn = await _connect(url)
    try:
        database = Database(conn, timeout_seconds)
        await database.execute("set-up", sql.SQL("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"))
        settings = sql.SQL(
            """SELECT set_config('statement_timeout', {}, true), set_config('DateStyle', 'ISO', true),
                      set_config('cursor_tuple_fraction', '1', true)"""
        )
        await database.execute("set-up", settings.format(str(max(1, int(timeout_seconds * 1000)))))
        yield database
        await database.execute("set-up", sql.SQL("ROLLBACK"))
    finally:
        await conn.close()


async def _connect(url: str) -> Connection:
    try:
        given = conninfo_to_dict(url)
    except (psycopg.Error, ValueError):
        raise SourceFailed(
            f"{SETTING} is not a Postgres address. Write postgresql://USER:PASSWORD@HOST/NAME."
        ) from None
    # The time zone and the order of dates stay as the company set them, since its SELECTs were written for those.
    for name in _SESSION_VARIABLES:
        os.environ.pop(name, None)
    try:
        conninfo = make_conninfo("", **{**_CONNECTION_DEFAULTS, **given, "client_encoding": "UTF8"})
        return await psycopg.AsyncConnection.connect(conninfo, autocommit=True, row_factory=dict_row)
    except (psycopg.Error, ValueError) as error:
        said = str(error).lower()
        cause = next((cause for words, cause in _REFUSALS.items() if words in said), "cannot be reached")
        raise SourceFailed(f"The company's database {cause}. Check it, and {SETTING}.") from None


def _as_text(select: Select, columns: Sequence[str]) -> sql.Composed:
    cells = sql.SQL(", ").join(sql.SQL("q.{0}::text AS {0}").format(sql.Identifier(name)) for name in columns)
    return sql.SQL("SELECT {} FROM (\n{}\n) AS q").format(cells, sql.SQL(select.text))


def _cause_of(error: psycopg.Error, name: str) -> str:
    if isinstance(error, psycopg.errors.QueryCanceled):
        return f"The SELECT for {name} took too long. Check that an index serves it."
    if error.sqlstate is None or error.sqlstate[:2] in ("08", "57"):
        return "The connection to the company's database was lost."
    # Only these classes of error speak of the query alone. The others may quote a row.
    about_the_query = error.sqlstate[:2] in ("42", "25", "0A", "3F")
    cause = error.diag.message_primary if about_the_query else f"{type(error).__name__}, SQLSTATE {error.sqlstate}"
    return f"The SELECT for {name} failed: {cause}."
