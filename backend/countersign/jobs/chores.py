"""Work that is repeated for as long as a process lives."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import cast

logger = logging.getLogger(__name__)

_PAUSE_SECONDS = 2

Chore = Callable[[], Awaitable[None]]


@contextlib.asynccontextmanager
async def repeating(*chores: Chore) -> AsyncIterator[None]:
    running = [asyncio.create_task(_again_and_again(chore)) for chore in chores]
    try:
        yield
    finally:
        # Cancelling a Procrastinate worker lets it finish the jobs that it has.
        for task in running:
            task.cancel()
        await asyncio.wait(running)


async def _again_and_again(chore: Chore) -> None:
    """A worker also returns without an error, when its heartbeat or its listener fails."""
    task = cast(asyncio.Task[None], asyncio.current_task())
    while not task.cancelling():
        try:
            await chore()
        except Exception:
            logger.exception("A background task failed, and will run again")
        if not task.cancelling():
            await asyncio.sleep(_PAUSE_SECONDS)
