"""The backtests that leads start in the console, and what they may do with one."""

import asyncio
import contextlib
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Literal
from uuid import UUID

from psycopg.rows import DictRow
from psycopg.types.json import Jsonb

from countersign.backtests.exported import ExportedTicket
from countersign.backtests.files import Contents, tickets_in
from countersign.channels.helpdesk.protocol import Helpdesk
from countersign.company.handbook import in_force
from countersign.domain.authority import Actor
from countersign.domain.plain_data import to_plain
from countersign.domain.requests import EngineName
from countersign.errors import Conflict, Invalid, NotFound, SetupError
from countersign.oversight import audit
from countersign.postgres.pools import Connection, fetch_one, fetch_optional
from countersign.records import jobs
from countersign.settings import Settings

# It is `reading` from a helpdesk, and `estimated` while a lead has yet to accept a model's cost.
State = Literal["reading", "queued", "estimated", "running", "paused", "done"]

_TICKETS_PER_WRITE = 200


async def from_file(conn: Connection, author: Actor, path: Path, settings: Settings) -> UUID:
    policy, contents = (await in_force(conn)).policy, Contents()
    async with conn.transaction():
        backtest_id = await _insert(conn, author, path.name, "queued")
        try:
            with contextlib.closing(tickets_in(path, policy, settings, datetime.now(UTC), contents)) as tickets:
                while some := await asyncio.to_thread(list, islice(tickets, _TICKETS_PER_WRITE)):
                    await add_tickets(conn, backtest_id, some)
        except SetupError as error:
            raise Invalid("unreadable_export", str(error)) from None
        await conn.execute(
            "UPDATE backtests SET skipped = %s, skipped_count = %s, notes = %s WHERE id = %s",
            (Jsonb(contents.skipped), contents.skipped_count, Jsonb(contents.notes), backtest_id),
        )
        await jobs.judge_backtest(conn, backtest_id)
        await audit.record(conn, author.id, "backtest.created", backtest_id=backtest_id, tickets=contents.tickets)
    return backtest_id


async def from_helpdesk(conn: Connection, author: Actor, desk: Helpdesk, first_day: date, last_day: date) -> UUID:
    """Both days count, in UTC."""
    if last_day < first_day:
        raise Invalid("bad_range", "The last day is before the first.")
    start, end = (datetime.combine(day, time(), UTC) for day in (first_day, last_day + timedelta(days=1)))
    async with conn.transaction():
        name = f"{desk.title}, {first_day} to {last_day}"
        backtest_id = await _insert(conn, author, name, "reading", (desk.name, start, end))
        await jobs.read_backtest(conn, backtest_id)
        await audit.record(conn, author.id, "backtest.created", backtest_id=backtest_id, helpdesk=desk.name)
    return backtest_id


async def _insert(
    conn: Connection, author: Actor, name: str, state: State, read_from: tuple[str, datetime, datetime] | None = None
) -> UUID:
    row = await fetch_one(
        conn,
        """INSERT INTO backtests (name, author_id, state, helpdesk, opened_from, opened_before)
           VALUES (%s, %s, %s, %s, %s, %s) RETURNING id""",
        (name, author.id, state, *(read_from or (None, None, None))),
    )
    backtest_id: UUID = row["id"]
    return backtest_id


async def add_tickets(conn: Connection, backtest_id: UUID, tickets: Sequence[ExportedTicket]) -> None:
    await conn.execute(
        """INSERT INTO backtest_tickets (backtest_id, position, ticket)
           SELECT %(id)s, place + (SELECT coalesce(max(position), 0) FROM backtest_tickets WHERE backtest_id = %(id)s),
                  ticket
           FROM jsonb_array_elements(%(tickets)s) WITH ORDINALITY AS given (ticket, place)""",
        {"id": backtest_id, "tickets": Jsonb(list(map(to_plain, tickets)))},
    )


async def find(conn: Connection, backtest_id: UUID, *states: State) -> DictRow | None:
    """None if it has been deleted, or is in none of these states."""
    query = "SELECT * FROM backtests WHERE id = %s AND state = ANY(%s)"
    return await fetch_optional(conn, query, (backtest_id, list(states)))


def no_such_backtest() -> NotFound:
    return NotFound("backtest_not_found", "There is no such backtest. It may have been deleted.")


async def _lock(conn: Connection, backtest_id: UUID) -> DictRow:
    row = await fetch_optional(conn, "SELECT * FROM backtests WHERE id = %s FOR NO KEY UPDATE", (backtest_id,))
    if row is None:
        raise no_such_backtest()
    return row


async def run(conn: Connection, backtest_id: UUID, engine: EngineName | None, actor: Actor) -> None:
    """Start one that is estimated, or resume one that is paused."""
    async with conn.transaction():
        row = await _lock(conn, backtest_id)
        if row["state"] not in ("estimated", "paused"):
            raise Conflict("backtest_not_waiting", f"This backtest is {row['state']} already.")
        if (row["state"] == "estimated") != (engine is not None):
            raise Invalid("bad_engine", "Name the engine when a backtest is estimated, and only then.")
        await conn.execute(
            "UPDATE backtests SET state = %s, engine = %s, problem = NULL WHERE id = %s",
            ("reading" if row["helpdesk"] else "queued", engine or row["engine"], backtest_id),
        )
        await (jobs.read_backtest if row["helpdesk"] else jobs.judge_backtest)(conn, backtest_id)
        if engine == "llm":
            await audit.record(conn, actor.id, "backtest.cost_accepted", backtest_id=backtest_id, **row["estimate"])


async def pause(conn: Connection, backtest_id: UUID, problem: str | None = None) -> None:
    await conn.execute(
        """UPDATE backtests SET state = 'paused', problem = %s
           WHERE id = %s AND state IN ('reading', 'queued', 'running')""",
        (problem, backtest_id),
    )


async def delete(conn: Connection, backtest_id: UUID, actor: Actor) -> None:
    async with conn.transaction():
        if not (await conn.execute("DELETE FROM backtests WHERE id = %s", (backtest_id,))).rowcount:
            raise no_such_backtest()
        await audit.record(conn, actor.id, "backtest.deleted", backtest_id=backtest_id)
