"""How the desk is doing, counted in Postgres. Days are UTC."""

from datetime import UTC, date, datetime, time, timedelta

from pydantic import Field

from countersign.desk.views.base import View
from countersign.domain.actions import ActionKind
from countersign.domain.money import Money
from countersign.postgres.pools import Connection, fetch_all, fetch_one


class Day(View):
    day: date
    tickets: int = 0
    resolved: int = Field(0, description="Answered with nothing to carry out.")
    cost_usd: str = "0"


class Decisions(View):
    action: ActionKind
    unchanged: int
    edited: int
    denied: int


class Moved(View):
    day: date
    action: ActionKind
    currency: str
    amount: str
    count: int


class Seconds(View):
    p50: float | None
    p95: float | None


class Insights(View):
    days: list[Day]
    decisions: list[Decisions] = Field(description="On the agent's proposals.")
    money: list[Moved]
    to_gate: Seconds = Field(description="Over the newest 1,000 tickets of the period.")
    to_decision: Seconds = Field(description="Over the newest 1,000 decisions of the period.")


_VOLUME = """
    SELECT day, sum(count) AS tickets, coalesce(sum(count) FILTER (WHERE kind = 'resolved'), 0) AS resolved,
           trim_scale(sum(total))::text AS cost_usd
    FROM tallies WHERE measure = 'tickets' AND day >= %s GROUP BY 1
"""
_DECISIONS = """
    SELECT kind AS action,
           coalesce(sum(count) FILTER (WHERE variant = 'unchanged'), 0) AS unchanged,
           coalesce(sum(count) FILTER (WHERE variant = 'edited'), 0) AS edited,
           coalesce(sum(count) FILTER (WHERE variant = 'denied'), 0) AS denied
    FROM tallies WHERE measure = 'decisions' AND day >= %s GROUP BY 1 HAVING sum(count) > 0 ORDER BY 1
"""
_MONEY = """
    SELECT day, kind AS action, variant AS currency, sum(total)::bigint AS minor, sum(count) AS count
    FROM tallies WHERE measure = 'done' AND day >= %s GROUP BY 1, 2, 3 HAVING sum(count) > 0 ORDER BY 1, 2, 3
"""
_PERCENTILES = """
    SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY seconds) AS p50,
           percentile_cont(0.95) WITHIN GROUP (ORDER BY seconds) AS p95
    FROM ({} LIMIT 1000) AS spans
"""
_TO_GATE = _PERCENTILES.format(
    """SELECT date_part('epoch', first_published_at - created_at) AS seconds FROM tickets
       WHERE created_at >= %s AND first_published_at IS NOT NULL ORDER BY created_at DESC"""
)
_TO_DECISION = _PERCENTILES.format(
    """SELECT date_part('epoch', a.created_at - p.created_at) AS seconds
       FROM approvals a JOIN proposals p ON p.id = a.proposal_id
       WHERE a.final AND a.created_at >= %s AND p.author_id IS NULL ORDER BY a.created_at DESC"""
)


async def read_insights(conn: Connection, days: int) -> Insights:
    first = datetime.now(UTC).date() - timedelta(days=days - 1)
    since = (datetime.combine(first, time(), UTC),)
    volume, decisions, money = [await fetch_all(conn, query, (first,)) for query in (_VOLUME, _DECISIONS, _MONEY)]
    counted = {row["day"]: Day(**row) for row in volume}
    return Insights(
        days=[counted.get(day, Day(day=day)) for day in (first + timedelta(days=n) for n in range(days))],
        decisions=[Decisions(**row) for row in decisions],
        money=[Moved(**row, amount=Money(row["minor"], row["currency"]).decimal) for row in money],
        to_gate=Seconds(**await fetch_one(conn, _TO_GATE, since)),
        to_decision=Seconds(**await fetch_one(conn, _TO_DECISION, since)),
    )
