"""Brings a database up to this release, as its owner."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from pathlib import Path

import psycopg
from procrastinate.schema import SchemaManager

from countersign.errors import SetupError
from countersign.postgres.advisory import Lock, try_lock
from countersign.postgres.pools import Connection, connect
from countersign.postgres.roles import ensure_roles
from countersign.resources import MIGRATIONS

_OLDEST_SERVER = 15


def migration_files() -> dict[int, Path]:
    return {int(file.name.partition("_")[0]): file for file in sorted(MIGRATIONS.glob("*.sql"))}


@contextlib.asynccontextmanager
async def as_owner(conninfo: str) -> AsyncIterator[Connection]:
    """A connection that sees the product's tables. It changes nothing by itself."""
    try:
        owner = await connect(conninfo)
    except psycopg.Error as error:
        # A string that cannot be parsed is quoted in the error, password and all.
        cause = " ".join(str(error).split()) if isinstance(error, psycopg.OperationalError) else "not a valid address"
        raise SetupError(f"Cannot connect to Postgres: {cause}. Check COUNTERSIGN_DATABASE_URL.") from None
    async with owner:
        await owner.execute("SELECT set_config('search_path', %s, false)", (await _search_path(owner),))
        await owner.execute("SET timezone = 'UTC'")
        yield owner


@contextlib.asynccontextmanager
async def migrated(conninfo: str) -> AsyncIterator[Connection]:
    """The owner's connection to an up-to-date database. No other process sets up until the block ends."""
    async with as_owner(conninfo) as owner:
        if owner.info.server_version < _OLDEST_SERVER * 10_000:
            raise SetupError(f"This is Postgres {owner.info.server_version // 10_000}. Use {_OLDEST_SERVER} or newer.")
        # Polled: a session that waited in the server would deadlock with CREATE INDEX CONCURRENTLY.
        while not await try_lock(owner, Lock.SET_UP, for_the_session=True):  # noqa: ASYNC110
            await asyncio.sleep(0.2)
        try:
            await _migrate(owner)
            await ensure_roles(owner, await _search_path(owner))
        except psycopg.errors.InsufficientPrivilege as error:
            raise SetupError(
                f"Postgres refused the set-up: {error.diag.message_primary}. "
                f"The role {owner.info.user} must own the database and have CREATEROLE."
            ) from None
        yield owner


async def applied_versions(owner: Connection) -> set[int]:
    if not await _scalar(owner, "SELECT to_regclass('countersign.migrations') IS NOT NULL"):
        return set()
    return {row["version"] async for row in await owner.execute("SELECT version FROM migrations")}


async def _migrate(owner: Connection) -> None:
    files, applied = migration_files(), await applied_versions(owner)
    if unknown := applied - files.keys():
        raise SetupError(
            f"This database was written by a newer Countersign (migration {max(unknown)}; this one knows "
            f"{max(files)}). Upgrade Countersign, or restore a backup from before the upgrade."
        )
    if not applied:
        await _create_schema(owner)
    for version, file in files.items():
        if version not in applied:
            async with owner.transaction():
                await owner.execute(file.read_bytes())
                await owner.execute("INSERT INTO migrations (version) VALUES (%s)", (version,))
    # Slow to import, and commands that only read the database never come here.
    from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver

    await AsyncPostgresSaver(owner).setup()


async def _create_schema(owner: Connection) -> None:
    async with owner.transaction():
        await owner.execute("CREATE SCHEMA IF NOT EXISTS countersign")
        await owner.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm SCHEMA countersign")
        await owner.execute(
            "CREATE TABLE IF NOT EXISTS migrations (version integer PRIMARY KEY, applied_at timestamptz DEFAULT now())"
        )
        # Procrastinate is pinned to one minor version. Moving that pin needs a migration that carries its changes.
        if not await _scalar(owner, "SELECT to_regclass('countersign.procrastinate_jobs') IS NOT NULL"):
            await owner.execute(SchemaManager.get_schema().encode())


async def _search_path(owner: Connection) -> str:
    """A managed Postgres may already have pg_trgm, in a schema of its own choosing."""
    extension = await _scalar(
        owner, "SELECT min(extnamespace::regnamespace::text) FROM pg_extension WHERE extname = 'pg_trgm'"
    )
    return "countersign" if extension in (None, "countersign") else f"countersign, {extension}"


async def _scalar(owner: Connection, query: str) -> object:
    (row,) = await (await owner.execute(query)).fetchall()
    return next(iter(row.values()))
