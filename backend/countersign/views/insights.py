"""How the desk is doing, counted in Postgres. Days are UTC."""

from collections import Counter
from datetime import UTC, date, datetime, time, timedelta

from psycopg.rows import DictRow
from pydantic import Field

from countersign.domain.handover import Cause
from countersign.domain.money import Money
from countersign.domain.remedies import RemedyKind
from countersign.domain.requests import RequestKind
from countersign.postgres.pools import Connection, fetch_all, fetch_one
from countersign.views.base import View


class Day(View):
    day: date
    tickets: int = 0
    resolved: int = Field(0, description="Answered with nothing to carry out.")
    cost_usd: str = "0"


class Verdicts(View):
    unchanged: int
    edited: int
    denied: int
    replaced: int = Field(description="A person proposed something else, or took or closed the ticket.")
    undone: int
    reverted: int = Field(description="Carried out, then taken back in whole or in part.")


class Decisions(Verdicts):
    action: RemedyKind


class Topic(Verdicts):
    topic: RequestKind
    reopened: int = Field(description="The customer wrote again, with more than thanks, once the ticket was done.")


class Handovers(View):
    cause: Cause
    count: int
    topics: list[RequestKind] = Field(description="Commonest first.")


class Moved(View):
    day: date
    action: RemedyKind
    currency: str
    amount: str
    count: int


class Total(View):
    currency: str
    given: str = Field(description="Refunds and credits.")
    taken_back: str = Field(description="Credit reversals.")
    net: str


class Seconds(View):
    p50: float | None
    p95: float | None


class Insights(View):
    days: list[Day]
    decisions: list[Decisions] = Field(description="On the agent's proposals, outside shadow mode.")
    shadow_decisions: list[Decisions]
    topics: list[Topic] = Field(description="The same decisions by what the agent read the ticket as, commonest first.")
    shadow_topics: list[Topic]
    handovers: list[Handovers] = Field(description="Why the agent left work to a person, commonest first.")
    money: list[Moved]
    totals: list[Total] = Field(description="Of `money`, for each currency.")
    to_gate: Seconds = Field(description="Over the newest 1,000 tickets of the period.")
    to_decision: Seconds = Field(description="Over the newest 1,000 decisions of the period.")


_VOLUME = """
    SELECT day, sum(count) AS tickets, coalesce(sum(count) FILTER (WHERE kind = 'resolved'), 0) AS resolved,
           trim_scale(sum(total))::text AS cost_usd
    FROM tallies WHERE measure = 'tickets' AND day >= %s GROUP BY 1
"""
# An approval that was reverted is taken out of the tally that it is in.
_DECISIONS = """
    WITH reverted AS (
        SELECT DISTINCT p.id, p.kind, coalesce(r.topic, 'unclear') AS topic,
               CASE WHEN a.edited THEN 'edited' ELSE 'unchanged' END AS variant
        FROM actions reverting JOIN actions original ON original.id = reverting.reverts_action_id
        JOIN proposals p ON p.id = original.proposal_id AND p.author_id IS NULL
        JOIN runs r ON r.id = p.run_id
        JOIN approvals a ON a.proposal_id = p.id AND a.final AND a.created_at >= %(since)s
        WHERE reverting.state = 'done' AND reverting.finished_at >= %(since)s
    ), counted AS (
        SELECT measure, kind, variant, count FROM tallies
        WHERE measure IN ('decisions', 'shadow_decisions', 'topics', 'shadow_topics') AND day >= %(first)s
        UNION ALL SELECT m.*, v.* FROM reverted,
            LATERAL (VALUES ('decisions', kind), ('topics', topic)) m, LATERAL (VALUES (variant, -1), ('reverted', 1)) v
        UNION ALL SELECT 'topics', reopened_topic, 'reopened', count(*) FROM messages
        WHERE reopened_topic IS NOT NULL AND created_at >= %(since)s GROUP BY 2
    )
    SELECT measure, kind,
           coalesce(sum(count) FILTER (WHERE variant = 'unchanged'), 0) AS unchanged,
           coalesce(sum(count) FILTER (WHERE variant = 'edited'), 0) AS edited,
           coalesce(sum(count) FILTER (WHERE variant = 'denied'), 0) AS denied,
           coalesce(sum(count) FILTER (WHERE variant = 'replaced'), 0) AS replaced,
           coalesce(sum(count) FILTER (WHERE variant = 'undone'), 0) AS undone,
           coalesce(sum(count) FILTER (WHERE variant = 'reverted'), 0) AS reverted,
           coalesce(sum(count) FILTER (WHERE variant = 'reopened'), 0) AS reopened
    FROM counted GROUP BY 1, 2 HAVING sum(count) > 0 ORDER BY sum(count) DESC, 2
"""
_HANDOVERS = """
    SELECT cause, sum(count) AS count, array_remove(array_agg(topic ORDER BY count DESC, topic), NULL) AS topics FROM (
        SELECT handover_cause AS cause, topic, count(*) FROM runs
        WHERE handover_cause IS NOT NULL AND published_at >= %s GROUP BY 1, 2
    ) AS by_topic GROUP BY 1 ORDER BY 2 DESC, 1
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
       WHERE a.final AND a.created_at >= %s AND p.author_id IS NULL AND NOT p.shadow
       ORDER BY a.created_at DESC"""
)


def start_of_period(days: int) -> datetime:
    return datetime.combine(datetime.now(UTC).date() - timedelta(days=days - 1), time(), UTC)


async def read_insights(conn: Connection, days: int) -> Insights:
    since = (start_of_period(days),)
    first = since[0].date()
    volume, money = [await fetch_all(conn, query, (first,)) for query in (_VOLUME, _MONEY)]
    decisions = await fetch_all(conn, _DECISIONS, {"first": first, "since": since[0]})
    counted = {row["day"]: Day(**row) for row in volume}
    return Insights(
        days=[counted.get(day, Day(day=day)) for day in (first + timedelta(days=n) for n in range(days))],
        decisions=_by_action(decisions, "decisions"),
        shadow_decisions=_by_action(decisions, "shadow_decisions"),
        topics=_by_topic(decisions, "topics"),
        shadow_topics=_by_topic(decisions, "shadow_topics"),
        handovers=[Handovers(**row) for row in await fetch_all(conn, _HANDOVERS, since)],
        money=[Moved(**row, amount=Money(row["minor"], row["currency"]).decimal) for row in money],
        totals=_totals(money),
        to_gate=Seconds(**await fetch_one(conn, _TO_GATE, since)),
        to_decision=Seconds(**await fetch_one(conn, _TO_DECISION, since)),
    )


def _by_action(decisions: list[DictRow], measure: str) -> list[Decisions]:
    found = (Decisions(**row, action=row["kind"]) for row in decisions if row["measure"] == measure)
    return sorted(found, key=lambda each: each.action)


def _by_topic(decisions: list[DictRow], measure: str) -> list[Topic]:
    return [Topic(**row, topic=row["kind"]) for row in decisions if row["measure"] == measure]


def _totals(money: list[DictRow]) -> list[Total]:
    given, taken_back = Counter[str](), Counter[str]()
    for row in money:
        (taken_back if row["action"] == "credit_reversal" else given)[row["currency"]] += row["minor"]
    return [
        Total(
            currency=currency,
            given=Money(given[currency], currency).decimal,
            taken_back=Money(taken_back[currency], currency).decimal,
            net=Money(given[currency] - taken_back[currency], currency).decimal,
        )
        for currency in sorted({*given, *taken_back})
    ]
