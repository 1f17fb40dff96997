"""Keeps the gaps up to date, away from any ticket's run: now and then, and at once when someone looks at them."""

import asyncio
import contextlib
import time

from countersign.agent.context import Investigator
from countersign.company.handbook import Tampered
from countersign.gaps.closing import try_new_articles
from countersign.gaps.grouping import group_new_questions
from countersign.postgres.advisory import Lock, try_lock
from countersign.postgres.pools import Connection, Pool, fetch_one
from countersign.records import jobs

_UNASKED_EVERY_SECONDS = 120
_READER_WAITS_SECONDS = 4
_POLL_SECONDS = 0.05

_IS_BEHIND = """
    SELECT EXISTS (SELECT FROM unanswered WHERE gap_id IS NULL) OR EXISTS (SELECT FROM gaps WHERE vector IS NULL)
           OR EXISTS (SELECT FROM gaps_checked WHERE version < (SELECT max(id) FROM policy_versions)) AS is_behind
"""


async def _is_behind(conn: Connection) -> bool:
    return bool((await fetch_one(conn, _IS_BEHIND))["is_behind"])


async def catch_up(investigator: Investigator) -> None:
    """It leaves the work to any other worker that is at it."""
    async with investigator.pool.connection() as conn:
        if not await _is_behind(conn) or not await try_lock(conn, Lock.GROUPING_QUESTIONS, for_the_session=True):
            return
        try:
            await group_new_questions(conn, investigator.embedder)
            with contextlib.suppress(Tampered):
                await try_new_articles(conn, investigator)
        finally:
            await conn.execute("SELECT pg_advisory_unlock_all()")


async def catch_up_when_due(investigator: Investigator, is_wanted: asyncio.Event) -> None:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(is_wanted.wait(), _UNASKED_EVERY_SECONDS)
    is_wanted.clear()
    await catch_up(investigator)


async def wait_until_current(pool: Pool) -> bool:
    """For a reader. False if a worker needs more than a few seconds."""
    async with pool.connection() as conn:
        if not await _is_behind(conn):
            return True
        await jobs.group_questions(conn)
    deadline = time.monotonic() + _READER_WAITS_SECONDS
    while time.monotonic() < deadline:
        await asyncio.sleep(_POLL_SECONDS)
        async with pool.connection() as conn:
            if not await _is_behind(conn):
                return True
    return False
