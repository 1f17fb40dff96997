"""Work that is repeated for as long as a process lives."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable

logger = logging.getLogger(__name__)

_USUAL_INTERVAL_SECONDS = 2

Chore = Callable[[], Awaitable[None]]


@contextlib.asynccontextmanager
async def repeating(*chores: Chore, delay: float = 0, interval: float = _USUAL_INTERVAL_SECONDS) -> AsyncIterator[None]:
    """Runs each chore after `delay` seconds, and again `interval` seconds after it ends, or sooner if it failed."""
    # Not `Task.cancelling`, which stays set in Python 3.11 once a task in a chore's `TaskGroup` has failed.
    stopping = asyncio.Event()
    running = [asyncio.create_task(_repeat(chore, delay, interval, stopping)) for chore in chores]
    try:
        yield
    finally:
        stopping.set()
        # Cancelling a Procrastinate worker lets it finish the jobs that it has.
        for task in running:
            task.cancel()
        if running:
            await asyncio.wait(running)


async def _repeat(chore: Chore, delay: float, interval: float, stopping: asyncio.Event) -> None:
    """Also after a plain return: that is how a Procrastinate worker ends when its heartbeat or its listener fails."""
    pause = delay
    while not stopping.is_set():
        await asyncio.sleep(pause)
        try:
            await chore()
            pause = interval
        except Exception:
            logger.exception("A background task failed, and will run again")
            pause = min(interval, _USUAL_INTERVAL_SECONDS)
