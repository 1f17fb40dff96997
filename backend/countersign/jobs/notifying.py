"""Delivers outgoing webhooks and Slack messages."""

import contextlib
from collections.abc import AsyncIterator

from countersign.postgres.pools import Pool
from countersign.settings import Settings


@contextlib.asynccontextmanager
async def notifying(pool: Pool, settings: Settings) -> AsyncIterator[None]:
    yield
