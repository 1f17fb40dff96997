"""Counts what else has been going on, for the guard's anomaly layer."""

import statistics
from collections import Counter
from datetime import timedelta

from psycopg.rows import DictRow

from countersign.domain.actions import PAYOUT_KINDS
from countersign.domain.invariants import Proposal
from countersign.domain.money import Money
from countersign.domain.policy import Policy
from countersign.domain.remedies import Remedy
from countersign.domain.risk import Activity, Day
from countersign.oversight import trust
from countersign.postgres.pools import Connection, fetch_one
from countersign.tickets.runs import Inbound

# Days on which money moved, out of the last thirty, before any day counts as unusual.
_ENOUGH_DAYS = 5

_DAYS = """
    SELECT coalesce(json_agg(days), '[]') AS days FROM (
        SELECT today - day AS days_ago, variant AS currency, sum(total)::bigint AS minor
        FROM tallies, CAST(now() AT TIME ZONE 'UTC' AS date) AS today
        WHERE measure = 'approved' AND kind = ANY(%(payouts)s) AND day >= today - 30
        GROUP BY days_ago, variant HAVING sum(count) > 0
    ) AS days
"""
_RECENT = f"""
    SELECT (SELECT count(*) FROM messages
            WHERE kind = 'inbound' AND created_at > now() - %(burst)s
              AND coalesce(lower(requester_email), requester_customer_id) = coalesce(lower(%(email)s), %(requester_id)s)
           ) AS from_requester,
           (SELECT count(*) FROM tickets
            WHERE customer_id = %(customer_id)s AND created_at > now() - %(burst)s
              AND id IS DISTINCT FROM %(ticket_id)s
           ) + 1 AS on_customer,
           ({trust.SCORE}) AS trust,
           ({_DAYS}) AS days
"""


async def recent_activity(conn: Connection, proposal: Proposal, inbound: Inbound, policy: Policy) -> Activity:
    remedy = proposal.remedy
    row = await fetch_one(
        conn,
        _RECENT,
        {
            "burst": timedelta(minutes=policy.guard.burst_minutes),
            "email": inbound.requester.email,
            "requester_id": inbound.requester.customer_id,
            "ticket_id": inbound.ticket_id,
            "customer_id": proposal.customer_id,
            "engine": proposal.engine,
            "action": remedy.kind,
            "payouts": list(PAYOUT_KINDS),
        },
    )
    today = _today_among(row["days"], policy) if remedy.payouts else Day()
    return Activity(row["from_requester"], row["on_customer"], today=today, trust=row["trust"] or 0)


async def money_today(conn: Connection, remedy: Remedy, policy: Policy) -> Day:
    if not remedy.payouts:
        return Day()
    return _today_among((await fetch_one(conn, _DAYS, {"payouts": list(PAYOUT_KINDS)}))["days"], policy)


def _today_among(totals: list[DictRow], policy: Policy) -> Day:
    """Every currency that has a rate counts. An amount in one that has none is flagged by itself."""
    days: Counter[int] = Counter()
    for row in totals:
        if policy.has_rate(row["currency"]):
            days[row["days_ago"]] += policy.rounded(policy.worth(Money(row["minor"], row["currency"]))).minor
    today = days.pop(0, 0)
    return Day(today, statistics.median_high(days.values()) if len(days) >= _ENOUGH_DAYS else None)
