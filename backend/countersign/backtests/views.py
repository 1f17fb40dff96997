"""Stored backtests as the API shows them."""

from datetime import datetime
from uuid import UUID

from pydantic import Field

from countersign.backtests.estimates import Estimate
from countersign.backtests.report import Report
from countersign.backtests.results import Result
from countersign.backtests.stored import State, no_such_backtest
from countersign.domain.requests import EngineName
from countersign.postgres.pools import Connection, fetch_all, fetch_optional
from countersign.views.base import Page, View

_MOST_LISTED = 100
_TICKETS_PER_PAGE = 25
_COUNT = "SELECT count(*) FROM backtest_tickets WHERE backtest_id = b.id"
_BACKTESTS = f"""
    SELECT b.*, coalesce((SELECT name FROM actors WHERE id = author_id), author_id) AS author,
           coalesce((report ->> 'tickets')::bigint, ({_COUNT})) AS tickets,
           ({_COUNT} AND ticket IS NOT NULL) AS to_judge
    FROM backtests b
"""


class BacktestSummary(View):
    id: UUID
    name: str
    author: str
    created_at: datetime
    state: State = Field(description="`estimated` waits for a lead to choose the engine.")
    tickets: int
    to_judge: int


class Backtest(BacktestSummary):
    problem: str | None = Field(description="Why it is paused, unless a person paused it.")
    estimate: Estimate | None
    engine: EngineName | None
    policy_version: int | None
    skipped: list[str] = Field(description="The first 1,000 rows that could not be read, each with the cause.")
    skipped_count: int
    notes: list[str]
    report: Report | None


async def list_backtests(conn: Connection) -> list[BacktestSummary]:
    rows = await fetch_all(conn, f"{_BACKTESTS} ORDER BY created_at DESC LIMIT %s", (_MOST_LISTED,))
    return list(map(BacktestSummary.model_validate, rows))


async def read_backtest(conn: Connection, backtest_id: UUID) -> Backtest:
    row = await fetch_optional(conn, f"{_BACKTESTS} WHERE id = %s", (backtest_id,))
    if row is None:
        raise no_such_backtest()
    return Backtest.model_validate(row)


async def read_results(conn: Connection, backtest_id: UUID, figure: str | None, after: int) -> Page[Result]:
    if not await fetch_optional(conn, "SELECT id FROM backtests WHERE id = %s", (backtest_id,)):
        raise no_such_backtest()
    rows = await fetch_all(
        conn,
        """SELECT position, result FROM backtest_tickets
           WHERE backtest_id = %(id)s AND position > %(after)s AND result IS NOT NULL
             AND (%(figure)s::text IS NULL OR result -> 'figures' ? %(figure)s)
           ORDER BY position LIMIT %(most)s""",
        {"id": backtest_id, "after": after, "figure": figure, "most": _TICKETS_PER_PAGE + 1},
    )
    shown = rows[:_TICKETS_PER_PAGE]
    return Page(
        items=[Result.model_validate(row["result"]) for row in shown],
        next_cursor=str(shown[-1]["position"]) if len(rows) > len(shown) else None,
    )
