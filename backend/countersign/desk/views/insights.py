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
    to_gate: Seconds = Field(description="Over the newest 5,000 tickets of the period.")
    to_decision: Seconds = Field(description="Over the newest 5,000 decisions of the period.")


_PERCENTILES = """
    SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY seconds) AS p50,
           percentile_cont(0.95) WITHIN GROUP (ORDER BY seconds) AS p95
    FROM ({} LIMIT 5000) AS spans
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
    volume = await fetch_all(
        conn,
        """SELECT created_at::date AS day, count(*) AS tickets, count(*) FILTER (WHERE status = 'resolved') AS resolved,
                  trim_scale(sum(cost_usd))::text AS cost_usd
           FROM tickets WHERE created_at >= %s GROUP BY 1""",
        since,
    )
    decisions = await fetch_all(
        conn,
        """SELECT p.kind AS action,
                  count(*) FILTER (WHERE p.state = 'approved' AND NOT a.edited) AS unchanged,
                  count(*) FILTER (WHERE p.state = 'approved' AND a.edited) AS edited,
                  count(*) FILTER (WHERE p.state = 'denied') AS denied
           FROM approvals a JOIN proposals p ON p.id = a.proposal_id
           WHERE a.final AND a.created_at >= %s AND p.author_id IS NULL GROUP BY 1 ORDER BY 1""",
        since,
    )
    money = await fetch_all(
        conn,
        """SELECT finished_at::date AS day, kind AS action, currency, sum(amount_minor)::bigint AS minor, count(*)
           FROM actions WHERE state = 'done' AND finished_at >= %s AND amount_minor IS NOT NULL
           GROUP BY 1, 2, 3 ORDER BY 1, 2, 3""",
        since,
    )
    counted = {row["day"]: Day(**row) for row in volume}
    return Insights(
        days=[counted.get(day, Day(day=day)) for day in (first + timedelta(days=n) for n in range(days))],
        decisions=[Decisions(**row) for row in decisions],
        money=[Moved(**row, amount=Money(row["minor"], row["currency"]).decimal) for row in money],
        to_gate=Seconds(**await fetch_one(conn, _TO_GATE, since)),
        to_decision=Seconds(**await fetch_one(conn, _TO_DECISION, since)),
    )
