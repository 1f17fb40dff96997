"""Connection pools. Connections commit each statement unless the caller opens a transaction."""

import contextlib
from collections.abc import AsyncIterator

from psycopg import AsyncConnection
from psycopg.abc import Params
from psycopg.rows import DictRow, dict_row
from psycopg_pool import AsyncConnectionPool

Connection = AsyncConnection[DictRow]
Pool = AsyncConnectionPool[Connection]

# How long a caller waits for a connection before Postgres counts as away.
_CONNECTION_WAIT_SECONDS = 10


@contextlib.asynccontextmanager
async def open_pool(conninfo: str, *, size: int) -> AsyncIterator[Pool]:
    pool: Pool = AsyncConnectionPool(
        conninfo,
        min_size=1,
        max_size=size,
        timeout=_CONNECTION_WAIT_SECONDS,
        kwargs={"row_factory": dict_row},
        # Not in `kwargs`: Procrastinate copies those for its listener, and adds `autocommit` itself.
        configure=_configure,
        open=False,
    )
    async with pool:
        await pool.wait()
        yield pool


async def connect(conninfo: str) -> Connection:
    conn = await AsyncConnection.connect(conninfo, row_factory=dict_row)
    await _configure(conn)
    return conn


async def _configure(conn: Connection) -> None:
    await conn.set_autocommit(True)
    # Planning a ticket's statements costs more than running them, and each connection of a pool learns them by itself.
    conn.prepare_threshold = 1
    # Days in SQL, and the times that come back, are in the session's zone. PGTZ outranks the role's own setting.
    if conn.info.parameter_status("TimeZone") != "UTC":
        await conn.execute("SET TIME ZONE 'UTC'")


async def fetch_all(conn: Connection, query: str, params: Params | None = None) -> list[DictRow]:
    return await (await conn.execute(query, params)).fetchall()


async def fetch_optional(conn: Connection, query: str, params: Params | None = None) -> DictRow | None:
    return await (await conn.execute(query, params)).fetchone()


async def fetch_one(conn: Connection, query: str, params: Params | None = None) -> DictRow:
    (row,) = await fetch_all(conn, query, params)
    return row
