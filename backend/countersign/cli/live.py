"""Lets a command work on the database that `countersign serve` made, whether or not that is running."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import TypeVar

from countersign.access.code_key import CodeKey
from countersign.domain.authority import Actor
from countersign.errors import SetupError
from countersign.oversight.audit import TERMINAL
from countersign.postgres.cluster import default_home, private_cluster
from countersign.postgres.migrate import applied_versions, as_owner, migration_files
from countersign.postgres.pools import Connection, connect
from countersign.postgres.roles import Logins, logins
from countersign.settings import Settings, load_settings

T = TypeVar("T")

# Whoever can run a command holds the owner's credentials, so no role is above them.
OPERATOR = Actor(TERMINAL, TERMINAL, "admin")


def home_of(settings: Settings) -> Path:
    return (settings.home or default_home()).expanduser()


def code_key(settings: Settings) -> CodeKey:
    return CodeKey(settings.code_key, None if settings.database_url else home_of(settings))


def exists(settings: Settings) -> bool:
    # A home that this user may not enter counts, so that they are told and not shown the demo.
    try:
        return bool(settings.database_url) or (home_of(settings) / "postgres").exists()
    except PermissionError:
        return True


@contextlib.contextmanager
def database(settings: Settings, *, create: bool = False) -> Iterator[str]:
    """The owner's conninfo."""
    if settings.database_url:
        yield settings.database_url.get_secret_value()
        return
    home = home_of(settings)
    if not create and not exists(settings):
        raise SetupError(f"There is no database in {home} yet. Run `countersign serve` once, or set COUNTERSIGN_HOME.")
    with private_cluster(home) as conninfo:
        yield conninfo


async def require_this_release(conn: Connection) -> None:
    if await applied_versions(conn) != migration_files().keys():
        raise SetupError("The database is not at this release. Run `countersign serve` once to set it up.")


async def current_logins(owner_conninfo: str) -> Logins:
    async with as_owner(owner_conninfo) as owner:
        await require_this_release(owner)
        return await logins(owner, owner_conninfo)


def as_api(work: Callable[[Connection], Awaitable[T]]) -> T:
    async def connected(owner_conninfo: str) -> T:
        async with await connect((await current_logins(owner_conninfo)).api) as conn:
            return await work(conn)

    with database(load_settings()) as owner_conninfo:
        return asyncio.run(connected(owner_conninfo))
