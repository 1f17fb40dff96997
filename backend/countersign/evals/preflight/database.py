"""Checks that the database is at this release, then hands over to the checks of the query role."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

import psycopg

from countersign.errors import SetupError
from countersign.evals.preflight.check import Check
from countersign.evals.preflight.query_role import check_query_role
from countersign.postgres.migrate import applied_versions, as_owner, migration_files
from countersign.postgres.pools import Connection

_CHECK_TIMEOUT_SECONDS = 15
_NOT_CHECKED = Check("Query role", "skip", "Not checked until the database is set up.")


def without_database(why: str) -> list[Check]:
    return [Check("Database", "FAIL", why), _NOT_CHECKED]


async def check_database(owner_conninfo: str) -> AsyncIterator[Check]:
    async with contextlib.AsyncExitStack() as stack:
        try:
            async with asyncio.timeout(_CHECK_TIMEOUT_SECONDS):
                owner = await stack.enter_async_context(as_owner(owner_conninfo))
        except (SetupError, TimeoutError) as error:
            for check in without_database(str(error) or "Postgres does not answer. Check COUNTERSIGN_DATABASE_URL."):
                yield check
            return
        yield Check("Database", "ok", f"{owner.info.dbname}, on Postgres {owner.info.server_version // 10_000}.")
        yield (migrations := await _migrations(owner))
        if migrations.status != "ok":
            yield _NOT_CHECKED
            return
        async for check in check_query_role(owner, owner_conninfo):
            yield check


async def _migrations(owner: Connection) -> Check:
    try:
        known, applied = migration_files().keys(), await applied_versions(owner)
    except psycopg.errors.InsufficientPrivilege:
        fix = "Put the database's owner in COUNTERSIGN_DATABASE_URL."
        return Check("Migrations", "FAIL", f"The role {owner.info.user} may not read them. {fix}")
    if applied - known:
        return Check("Migrations", "FAIL", "A newer release wrote this database. Upgrade Countersign.")
    if missing := known - applied:
        return Check("Migrations", "FAIL", f"{len(missing)} of {len(known)} not applied. Run `countersign serve` once.")
    return Check("Migrations", "ok", f"All {len(known)} are applied.")
