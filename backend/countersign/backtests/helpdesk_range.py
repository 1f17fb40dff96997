"""Reads the tickets that a helpdesk opened between two days. It writes nothing there."""

import asyncio
import contextlib
import math
from collections.abc import Iterable
from dataclasses import replace
from uuid import UUID

from psycopg.rows import DictRow
from psycopg.types.json import Jsonb

from countersign.backtests import stored
from countersign.backtests.exported import MOST_TICKETS, ExportedTicket, exported
from countersign.backtests.files import Contents
from countersign.channels.helpdesk.protocol import Helpdesk, Refused, TheirTicket, Trouble
from countersign.channels.rations import Rations
from countersign.domain.identity import Requester
from countersign.postgres.pools import Pool, fetch_all
from countersign.records import jobs

# Each takes two requests or more, and live tickets need the rest of the helpdesk's rate limit.
_TICKETS_PER_MINUTE = 40
_MOST_TRIES_IN_VAIN = 5
_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 5.0, 120.0


class _Stopped(Exception):
    """A lead has paused or deleted it."""


async def read_range(pool: Pool, desks: Iterable[Helpdesk], backtest_id: UUID) -> None:
    async with pool.connection() as conn:
        backtest = await stored.find(conn, backtest_id, "reading")
        if backtest is None:
            return
        query = "SELECT ticket ->> 'id' AS id FROM backtest_tickets WHERE backtest_id = %s"
        seen = {row["id"] for row in await fetch_all(conn, query, (backtest_id,))}
    desk, contents = next((each for each in desks if each.name == backtest["helpdesk"]), None), Contents()
    try:
        if desk is None:
            raise Refused("The workers are not connected to this helpdesk.")
        await _read_patiently(pool, desk, backtest, seen, contents)
    except _Stopped:
        return
    except Trouble as trouble:
        async with pool.connection() as conn:
            return await stored.pause(conn, backtest_id, str(trouble))
    async with pool.connection() as conn, conn.transaction():
        await conn.execute(
            """UPDATE backtests SET state = 'queued', helpdesk = NULL, skipped = %s, skipped_count = %s
               WHERE id = %s AND state = 'reading'""",
            (Jsonb(contents.skipped), contents.skipped_count, backtest_id),
        )
        await jobs.judge_backtest(conn, backtest_id)


async def _read_patiently(pool: Pool, desk: Helpdesk, backtest: DictRow, seen: set[str], contents: Contents) -> None:
    in_vain, pace = 0, Rations({"tickets": _TICKETS_PER_MINUTE})
    while True:
        before = len(seen)
        try:
            return await _read_the_rest(pool, desk, backtest, seen, contents, pace)
        except Trouble as trouble:
            in_vain = in_vain + 1 if len(seen) == before else 1
            if isinstance(trouble, Refused) or in_vain >= _MOST_TRIES_IN_VAIN:
                raise
            pause = _PAUSE_SECONDS if trouble.retry_after is None else trouble.retry_after
            await asyncio.sleep(min(pause, _LONGEST_PAUSE_SECONDS))


async def _read_the_rest(
    pool: Pool, desk: Helpdesk, backtest: DictRow, seen: set[str], contents: Contents, pace: Rations
) -> None:
    async with contextlib.aclosing(desk.opened_between(backtest["opened_from"], backtest["opened_before"])) as ids:
        async for ticket_id in ids:
            if ticket_id in seen:
                continue
            if len(seen) >= MOST_TICKETS:
                raise Refused(f"These days have over {MOST_TICKETS:,} tickets. Start a backtest of a shorter time.")
            await pace.take(["tickets"], patience=math.inf)
            theirs = await desk.read(ticket_id)
            ticket = await asyncio.to_thread(_opening_of, theirs) if theirs else None
            async with pool.connection() as conn:
                if not await stored.find(conn, backtest["id"], "reading"):
                    raise _Stopped
                if ticket:
                    await stored.add_tickets(conn, backtest["id"], [ticket])
                else:
                    why = "no customer's words opened it" if theirs else "it has been deleted"
                    contents.skip(f"Ticket {ticket_id}: {why}.")
            seen.add(ticket_id)


def _opening_of(theirs: TheirTicket) -> ExportedTicket | None:
    first = theirs.comments[0] if theirs.comments else None
    if first is None or first.by != "customer" or first.automatic or not first.text.strip():
        return None
    requester = Requester(first.address or theirs.requester_address, verified=first.verified)
    ticket = exported(theirs.id, first.written_at, theirs.subject, first.text, requester)
    return replace(ticket, has_unread_text=first.has_files)
