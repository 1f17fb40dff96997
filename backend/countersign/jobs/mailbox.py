"""Reads the mailbox and sends the outbox."""

import contextlib
from collections.abc import AsyncIterator

from countersign.postgres.pools import Pool
from countersign.settings import Settings


@contextlib.asynccontextmanager
async def mailing(pool: Pool, settings: Settings) -> AsyncIterator[None]:
    yield
