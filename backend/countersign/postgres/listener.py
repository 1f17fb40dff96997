"""One LISTEN connection that wakes any number of readers. It passes on keys only: readers query the tables."""

import asyncio
import contextlib
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator

import psycopg
from psycopg import sql

from countersign.postgres.pools import connect

logger = logging.getLogger(__name__)

EVERYTHING = "*"


class Watch:
    def __init__(self) -> None:
        self._keys: set[str] = set()
        self._woken = asyncio.Event()

    def wake(self, key: str) -> None:
        self._keys.add(key)
        self._woken.set()

    async def changes(self, patience: float) -> set[str]:
        """The keys announced since the last call, or none if `patience` seconds pass first."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(patience):
                await self._woken.wait()
        self._woken.clear()
        keys, self._keys = self._keys, set()
        return keys


class Listener:
    def __init__(self) -> None:
        self._watches: defaultdict[str, set[Watch]] = defaultdict(set)

    @contextlib.contextmanager
    def watch(self, key: str = EVERYTHING) -> Iterator[Watch]:
        """Start watching before you read, or a change between the two is missed."""
        watch = Watch()
        self._watches[key].add(watch)
        try:
            yield watch
        finally:
            self._watches[key].discard(watch)
            if not self._watches[key]:
                del self._watches[key]

    async def listen(self, conninfo: str, channel: str) -> None:
        while True:
            try:
                async with await connect(conninfo) as conn:
                    await conn.execute(sql.SQL("LISTEN {}").format(sql.Identifier(channel)))
                    # Postgres keeps no notifications for a listener that was disconnected, so every reader looks again.
                    for watches in self._watches.values():
                        for watch in watches:
                            watch.wake(EVERYTHING)
                    async for notice in conn.notifies():
                        for watch in (*self._watches.get(notice.payload, ()), *self._watches.get(EVERYTHING, ())):
                            watch.wake(notice.payload)
            except psycopg.OperationalError as error:
                logger.warning("Lost the connection that listens for changes: %s", error)
                await asyncio.sleep(1)


@contextlib.asynccontextmanager
async def open_listener(conninfo: str, channel: str) -> AsyncIterator[Listener]:
    listener = Listener()
    task = asyncio.create_task(listener.listen(conninfo, channel))
    try:
        yield listener
    finally:
        task.cancel()
        await asyncio.wait([task])
