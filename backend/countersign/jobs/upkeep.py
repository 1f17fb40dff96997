"""Keeps the database from growing without need."""

import contextlib
from collections.abc import AsyncIterator

from countersign.postgres.pools import Pool
from countersign.settings import Settings


@contextlib.asynccontextmanager
async def upkeep(pool: Pool, settings: Settings) -> AsyncIterator[None]:
    yield
