"""Mirrors the company's sources."""

import contextlib
from collections.abc import AsyncIterator

from countersign.company.freshness import Refresher
from countersign.postgres.pools import Pool
from countersign.settings import Settings


class _NoSource:
    async def refresh(self, customer_id: str) -> None:
        return


@contextlib.asynccontextmanager
async def mirroring(pool: Pool, settings: Settings) -> AsyncIterator[Refresher]:
    yield _NoSource()
