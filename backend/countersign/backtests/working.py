"""Judges a stored backtest a few seconds at a time, so that it can be paused and survives a restart."""

import asyncio
import contextlib
import time
from dataclasses import dataclass, replace
from itertools import takewhile
from uuid import UUID

from psycopg.rows import DictRow
from psycopg.types.json import Jsonb

from countersign.agent.context import Investigator
from countersign.backtests import stored
from countersign.backtests.estimates import Pricing
from countersign.backtests.exported import ExportedTicket
from countersign.backtests.judging import judge_each
from countersign.backtests.report import Tally
from countersign.backtests.results import Result
from countersign.company.handbook import Handbook, in_force, stored_files
from countersign.domain.plain_data import from_plain
from countersign.postgres.pools import Connection, fetch_all, fetch_one
from countersign.records import jobs

_SECONDS_PER_JOB = 3
_ROWS_PER_READ = 250

_TO_JUDGE = """
    SELECT position, ticket, (SELECT position FROM last_erasure) AS last_erasure
    FROM backtest_tickets WHERE backtest_id = %s AND ticket IS NOT NULL ORDER BY position LIMIT %s
"""
# After an erasure the ticket is judged again, since its result may tell of the person who was erased.
_KEEP_RESULT = """
    UPDATE backtest_tickets SET ticket = NULL, result = %(result)s
    WHERE backtest_id = %(id)s AND position = %(position)s AND ticket IS NOT NULL
      AND (SELECT position FROM last_erasure) = %(last_erasure)s
"""
_RESULTS = """
    SELECT position, result - '{proposal,text,reply}'::text[] AS result FROM backtest_tickets
    WHERE backtest_id = %s AND position > %s ORDER BY position LIMIT %s
"""
_IF_UNDER_WAY = "WHERE id = %s AND state IN ('queued', 'running')"


@dataclass(frozen=True)
class Backtester:
    investigator: Investigator  # Its engine must not cache, since an answer depends on the ticket's date.
    pricing: Pricing | None  # None if no model is configured.

    async def advance(self, backtest_id: UUID) -> None:
        async with self.investigator.pool.connection() as conn:
            backtest = await stored.find(conn, backtest_id, "queued", "running")
            if backtest is None:
                return None
            if self.pricing and backtest["engine"] is None:
                return await _estimate(conn, backtest_id, self.pricing)
            if self.pricing is None and backtest["engine"] == "llm":
                return await stored.pause(conn, backtest_id, "It was started with a model, and none is configured now.")
            rows = await fetch_all(conn, _TO_JUDGE, (backtest_id, _ROWS_PER_READ))
            if not rows:
                return await _finish(conn, backtest_id)
            handbook = await _start(conn, backtest)
        await self._judge(backtest, handbook, rows)
        async with self.investigator.pool.connection() as conn:
            return await jobs.judge_backtest(conn, backtest_id)

    async def _judge(self, backtest: DictRow, handbook: Handbook, rows: list[DictRow]) -> None:
        investigator = self.investigator
        if backtest["engine"] != "llm":
            investigator = replace(investigator, engine=investigator.builtin, classifier=None)
        until, places = time.monotonic() + _SECONDS_PER_JOB, iter(rows)
        in_time = takewhile(lambda _: time.monotonic() < until, rows)
        tickets = (from_plain(ExportedTicket, row["ticket"]) for row in in_time)
        async with contextlib.aclosing(judge_each(investigator, handbook, tickets)) as results:
            async for result in results:
                values = next(places) | {"id": backtest["id"], "result": Jsonb(result.model_dump(mode="json"))}
                async with investigator.pool.connection() as conn:
                    await conn.execute(_KEEP_RESULT, values)


async def _estimate(conn: Connection, backtest_id: UUID, pricing: Pricing) -> None:
    size = await fetch_one(
        conn,
        """SELECT count(*) AS tickets, coalesce(sum(length(ticket ->> 'text')), 0) AS characters
           FROM backtest_tickets WHERE backtest_id = %s""",
        (backtest_id,),
    )
    estimate = pricing.estimate((await in_force(conn)).policy, size["tickets"], size["characters"])
    await conn.execute(
        f"UPDATE backtests SET state = 'estimated', estimate = %s {_IF_UNDER_WAY}",
        (Jsonb(estimate.model_dump(mode="json")), backtest_id),
    )


async def _start(conn: Connection, backtest: DictRow) -> Handbook:
    """All its tickets are judged by the version that was in force for the first."""
    current = await in_force(conn)
    version = backtest["policy_version"] or current.version
    await conn.execute(
        f"""UPDATE backtests SET state = 'running', policy_version = %s, engine = coalesce(engine, 'builtin')
            {_IF_UNDER_WAY}""",
        (version, backtest["id"]),
    )
    if version == current.version:
        return current.handbook
    return await asyncio.to_thread(Handbook.of, await stored_files(conn, version))


async def _finish(conn: Connection, backtest_id: UUID) -> None:
    tally, after = Tally(), 0
    while rows := await fetch_all(conn, _RESULTS, (backtest_id, after, _ROWS_PER_READ)):
        for row in rows:
            tally.add(Result.model_validate(row["result"]))
        after = rows[-1]["position"]
    await conn.execute(
        f"UPDATE backtests SET state = 'done', report = %s {_IF_UNDER_WAY}",
        (Jsonb(tally.report().model_dump(mode="json")), backtest_id),
    )
