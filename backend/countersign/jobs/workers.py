"""Keeps the workers running, and gives a dead worker's jobs to a live one."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, cast

from procrastinate import App

from countersign.agent.context import Investigator
from countersign.desk import voiding
from countersign.desk.enqueue import Queue
from countersign.jobs import tasks
from countersign.postgres.pools import Pool

logger = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 2
_DEAD_AFTER_SECONDS = 10
_DRAIN_SECONDS = 20
# A job that was behind a lock, or whose announcement was missed, waits for the poll.
_POLL_SECONDS = 0.25

Chore = Callable[[], Awaitable[None]]


def investigate_worker(investigator: Investigator) -> contextlib.AbstractAsyncContextManager[None]:
    # Many at once, since a run spends most of its time waiting for a model.
    return _worker(tasks.investigating(investigator), investigator.pool, "investigate", concurrency=16)


def execute_worker(executor: Pool) -> contextlib.AbstractAsyncContextManager[None]:
    async def void_expired() -> None:
        async with executor.connection() as conn:
            await voiding.void_expired(conn)

    return _worker(tasks.executing(executor), executor, "execute", void_expired, concurrency=4)


@contextlib.asynccontextmanager
async def _worker(app: App, pool: Pool, queue: Queue, *chores: Chore, concurrency: int) -> AsyncIterator[None]:
    async def work() -> None:
        await app.run_worker_async(
            queues=[queue],
            name=queue,
            concurrency=concurrency,
            fetch_job_polling_interval=_POLL_SECONDS,
            update_heartbeat_interval=_HEARTBEAT_SECONDS,
            stalled_worker_timeout=_DEAD_AFTER_SECONDS,
            shutdown_graceful_timeout=_DRAIN_SECONDS,
            delete_jobs="always",
            install_signal_handlers=False,
        )

    async def rescue() -> None:
        for job in await app.job_manager.get_stalled_jobs(queue=queue, seconds_since_heartbeat=_DEAD_AFTER_SECONDS):
            logger.warning("Job %s lost its worker, and is queued again", job.id)
            await app.job_manager.retry_job(job)

    async with app.open_async(cast(Any, pool)):
        running = [asyncio.create_task(_again_and_again(chore)) for chore in (work, rescue, *chores)]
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
            await asyncio.sleep(_HEARTBEAT_SECONDS)
