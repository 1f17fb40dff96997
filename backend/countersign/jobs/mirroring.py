"""Keeps the mirror of the company's sources: on a schedule, when a ticket arrives, and before an action is sent."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from countersign.company.handbook import Tampered, in_force
from countersign.company.sources import read_requests, refreshing
from countersign.company.sources.passes import Outcome, run_pass
from countersign.company.sources.refresher import Refresher, SourceDown
from countersign.company.sources.systems import Systems
from countersign.integrations.source_rows import Catalogue, SourceFailed
from countersign.jobs.chores import repeating
from countersign.oversight import connections
from countersign.postgres.advisory import Lock, take_lock, try_lock
from countersign.postgres.listener import open_listener
from countersign.postgres.pools import Connection, Pool, connect, fetch_one
from countersign.settings import Settings

logger = logging.getLogger(__name__)

_READS_AT_ONCE = 8
_POLL_SECONDS = 2
_RETRY_FAILED_PASS_SECONDS = 300
_IS_DUE = """
    SELECT mapping IS DISTINCT FROM %(mapping)s
           OR passed_at <= now() - make_interval(secs => CASE WHEN failed THEN %(retry)s ELSE %(interval)s END) AS due
    FROM mirror
"""


@dataclass
class Mirror:
    pool: Pool
    settings: Settings
    _has_tried: bool = False
    _catalogue: Catalogue = field(default_factory=dict)

    async def systems(self) -> Systems | None:
        """None without a source. With one, it also records that a source is connected."""
        async with self.pool.connection() as conn:
            handbook = (await in_force(conn)).handbook
            if handbook.source is None:
                return None
            await connections.connect(conn, "source")
        return Systems(handbook.source, handbook.policy, self.settings, self._catalogue)

    async def refresh(self, customer_id: str) -> None:
        try:
            systems = await self.systems()
        except Tampered as error:
            raise SourceDown(str(error)) from None
        if systems:
            await refreshing.refresh(self.pool, systems, customer_id)

    async def pass_if_due(self) -> None:
        systems = await self._systems_unless_tampered()
        if systems is None:
            return
        async with self.pool.connection() as conn:
            try:
                systems.require_settings()
            except SourceFailed as failure:
                # The pass stays due, for a worker that has the settings.
                await connections.report(conn, "source", str(failure))
                return
            if not await self._is_due(conn, systems):
                return
        async with self._own_connection() as conn:
            if await try_lock(conn, Lock.MIRROR_PASS, for_the_session=True) and await self._is_due(conn, systems):
                self._has_tried = True
                with contextlib.suppress(SourceFailed):
                    await _reported_pass(conn, systems, everything=False)

    async def pass_now(self, systems: Systems) -> Outcome:
        """Reads everything, after any pass that is under way. Raises `SourceFailed`."""
        systems.require_settings()
        async with self._own_connection() as conn:
            await take_lock(conn, Lock.MIRROR_PASS, for_the_session=True)
            return await _reported_pass(conn, systems, everything=True)

    async def answer_requests(self) -> None:
        """For as long as there is a source."""
        if not await self._systems_unless_tampered():
            return
        free = asyncio.Semaphore(_READS_AT_ONCE)
        async with (
            open_listener(str(self.pool.conninfo), read_requests.CHANNEL) as listener,
            asyncio.TaskGroup() as reads,
        ):
            with listener.watch() as watch:
                while await self._systems_unless_tampered():
                    await free.acquire()
                    async with self.pool.connection() as conn:
                        await read_requests.sweep(conn)
                        request = await read_requests.take(conn)
                    if request:
                        reads.create_task(self._answer(request)).add_done_callback(lambda _: free.release())
                    else:
                        free.release()
                        await watch.changes(_POLL_SECONDS)

    async def _answer(self, request: read_requests.ReadRequest) -> None:
        read, problem = request.customer_ids, None
        try:
            if systems := await self.systems():
                read = await refreshing.refresh_requester(self.pool, systems, request.customer_ids, request.email)
        except SourceDown as error:
            problem = str(error)
        except Exception:
            logger.exception("A fresh read failed")
            problem = "The execute worker's log has the cause."
        async with self.pool.connection() as conn:
            await read_requests.answer(conn, request, read, problem)

    async def _systems_unless_tampered(self) -> Systems | None:
        with contextlib.suppress(Tampered):
            return await self.systems()
        return None

    async def _is_due(self, conn: Connection, systems: Systems) -> bool:
        interval = float(self.settings.source_interval)
        # A worker that has just started may have been given what the last pass lacked.
        retry = float(min(interval, _RETRY_FAILED_PASS_SECONDS) if self._has_tried else 0)
        row = await fetch_one(conn, _IS_DUE, {"mapping": systems.mapping_digest, "interval": interval, "retry": retry})
        return bool(row["due"])

    @contextlib.asynccontextmanager
    async def _own_connection(self) -> AsyncIterator[Connection]:
        """A pass writes on the connection that holds its lock, so one that has lost the lock can write no more."""
        async with await connect(str(self.pool.conninfo)) as conn:
            await conn.execute("SET idle_session_timeout = 0")
            yield conn


async def _reported_pass(conn: Connection, systems: Systems, *, everything: bool) -> Outcome:
    try:
        outcome = await run_pass(conn, systems, everything=everything)
    except SourceFailed as failure:
        await _record(conn, systems, str(failure), failed=True)
        raise
    except Exception:
        # Recorded, or their systems would be read whole again every few seconds.
        await _record(conn, systems, "The mirror failed. The execute worker's log has the cause.", failed=True)
        raise
    await _record(conn, systems, outcome.problem, failed=False)
    for what in sorted(outcome.left_out):
        logger.warning("The mirror left out %s", what)
    return outcome


async def _record(conn: Connection, systems: Systems, problem: str | None, *, failed: bool) -> None:
    async with conn.transaction():
        await conn.execute(
            "UPDATE mirror SET mapping = %s, passed_at = now(), failed = %s", (systems.mapping_digest, failed)
        )
        if not failed:
            await connections.report(conn, "source")
        if problem:
            await connections.report(conn, "source", problem)
            logger.warning("The mirror: %s", problem)


@contextlib.asynccontextmanager
async def mirroring(pool: Pool, settings: Settings) -> AsyncIterator[Refresher]:
    mirror = Mirror(pool, settings)
    # The service must start even so, or nobody could mend it.
    with contextlib.suppress(Tampered):
        await mirror.systems()
    async with repeating(mirror.pass_if_due, mirror.answer_requests):
        yield mirror
