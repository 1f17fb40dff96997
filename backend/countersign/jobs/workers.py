"""Keeps the workers running, and gives a dead worker's jobs to a live one."""

import asyncio
import contextlib
import functools
import logging
import os
import socket
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from typing import Any, cast

import psycopg
from procrastinate import App
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Job
from procrastinate.manager import JobManager

from countersign.agent.context import Conclusion, Investigator
from countersign.agent.replay import replay_pending_change
from countersign.backtests.working import Backtester
from countersign.company.handbook import Tampered, in_force
from countersign.execution import accounts, holds, quoting, watching
from countersign.gaps.catching_up import catch_up_when_due
from countersign.jobs import tasks
from countersign.jobs.chores import Chore, repeating
from countersign.postgres.pools import Connection, Pool
from countersign.records.jobs import Queue
from countersign.tickets import runs, voiding
from countersign.views.workers import DEAD_AFTER

logger = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 2
_DEAD_AFTER_SECONDS = DEAD_AFTER.total_seconds()
_DRAIN_SECONDS = 20  # How long a worker that is stopping waits for its jobs.
# A job that was behind a lock, or whose announcement was missed, waits for the poll.
_POLL_SECONDS = 0.25


@contextlib.asynccontextmanager
async def investigate_worker(investigator: Investigator, backtester: Backtester) -> AsyncIterator[None]:
    pool, gaps_are_wanted = investigator.pool, asyncio.Event()
    chores = (_with_connection(pool, runs.resume_paused), functools.partial(replay_pending_change, investigator))
    app = tasks.investigating(investigator, gaps_are_wanted, backtester)
    async with (
        # Many at once, since a run spends most of its time waiting for a model.
        _worker(app, pool, "investigate", *chores, concurrency=16),
        # The delay lets the process finish starting.
        repeating(functools.partial(_index_docs, investigator), delay=1, interval=3),
        repeating(functools.partial(catch_up_when_due, investigator, gaps_are_wanted), interval=0),
    ):
        yield


async def _index_docs(investigator: Investigator) -> None:
    """Embeds the docs in force, so that the first ticket under a new policy need not wait for that."""
    with contextlib.suppress(Tampered):
        while True:
            async with investigator.pool.connection() as conn:
                rules = await in_force(conn)
            if not await investigator.indexes.advance(rules.handbook):
                return


def execute_worker(conclusion: Conclusion) -> contextlib.AbstractAsyncContextManager[None]:
    executor = conclusion.executor
    works = (
        voiding.void_expired,
        holds.release,
        watching.queue_due,
        watching.queue_forgotten,
        quoting.queue_due,
        accounts.apply_what_is_due,
    )
    chores = (_with_connection(executor, work) for work in works)
    return _worker(tasks.executing(conclusion), executor, "execute", *chores, concurrency=8)


def _with_connection(pool: Pool, work: Callable[[Connection], Awaitable[None]]) -> Chore:
    async def chore() -> None:
        async with pool.connection() as conn:
            await work(conn)

    return chore


class _Manager(JobManager):
    def __init__(self, app: App, queue: Queue) -> None:
        super().__init__(app.connector)
        self._queue = queue
        self._beat_at = time.monotonic()

    async def update_heartbeat(self, worker_id: int) -> None:
        began = time.monotonic()
        await super().update_heartbeat(worker_id)
        self._beat_at = began

    async def fetch_job(self, queues: Iterable[str] | None, worker_id: int) -> Job | None:
        """After an outage the heartbeat can lag, and each job that was taken meanwhile would be run twice."""
        if time.monotonic() - self._beat_at > _DEAD_AFTER_SECONDS / 2:
            await self.update_heartbeat(worker_id)
        return await super().fetch_job(queues, worker_id)

    async def register_worker(self) -> int:
        """Says what and where a worker is. This is the only place where Procrastinate shows a worker's id."""
        worker_id = await super().register_worker()
        await self.connector.execute_query_async(
            "INSERT INTO workers (id, queue, host, pid) VALUES (%(id)s, %(queue)s, %(host)s, %(pid)s)",
            id=worker_id,
            queue=self._queue,
            host=socket.gethostname(),
            pid=os.getpid(),
        )
        return worker_id

    async def finish_job(self, *args: Any, **kwargs: Any) -> None:
        await _retry_while_disconnected(functools.partial(super().finish_job, *args, **kwargs))

    async def retry_job(self, *args: Any, **kwargs: Any) -> None:
        await _retry_while_disconnected(functools.partial(super().retry_job, *args, **kwargs))


async def _retry_while_disconnected(record: Chore) -> None:
    """A live worker's job is never rescued, so one dropped connection would leave it running for ever.

    If Postgres stays away for longer, the worker's heartbeat lapses too, and the job is rescued after all.
    """
    deadline = time.monotonic() + 2 * _DEAD_AFTER_SECONDS
    while True:
        try:
            return await record()
        except ConnectorException as error:
            if not isinstance(error.__cause__, psycopg.OperationalError) or time.monotonic() > deadline:
                raise
        await asyncio.sleep(0.1)


@contextlib.asynccontextmanager
async def _worker(app: App, pool: Pool, queue: Queue, *chores: Chore, concurrency: int) -> AsyncIterator[None]:
    app.job_manager = _Manager(app, queue)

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

    async with app.open_async(cast(Any, pool)), repeating(work, rescue, *chores):
        yield
