"""Checks each channel's connections."""

import contextlib

from countersign.desk.channels.registry import all_channels
from countersign.evals.preflight.check import Check
from countersign.postgres.pools import Pool, fetch_one, open_pool
from countersign.settings import Settings


async def check_channels(settings: Settings, owner_conninfo: str | None) -> list[Check]:
    """With the database where there is one, so that a channel signs in with the tokens that the workers use."""
    async with open_pool(owner_conninfo, size=1) if owner_conninfo else contextlib.nullcontext() as pool:
        channels = all_channels(settings, pool if pool and await _has_channels(pool) else None)
        return [Check(**vars(probe)) for channel in channels for probe in await channel.probe()]


async def _has_channels(pool: Pool) -> bool:
    """False until the service has started and migrated."""
    async with pool.connection() as conn:
        return bool((await fetch_one(conn, "SELECT to_regclass('channels') IS NOT NULL AS found"))["found"])
