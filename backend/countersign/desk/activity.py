"""Counts what else has been going on, for the guard's anomaly layer."""

import statistics
from datetime import timedelta

from psycopg.rows import DictRow

from countersign.desk import trust
from countersign.desk.runs import Inbound
from countersign.domain.actions import Action
from countersign.domain.invariants import Proposal
from countersign.domain.policy import Policy
from countersign.domain.risk import Activity, Day
from countersign.postgres.pools import Connection, fetch_one

# Days on which money moved, out of the last thirty, before any day counts as unusual.
_ENOUGH_DAYS = 5

_DAYS = """
    SELECT coalesce(sum(total) FILTER (WHERE day = current_date), 0)::bigint AS paid_today,
           coalesce(array_agg(total) FILTER (WHERE day < current_date), '{}') AS paid_earlier
    FROM (
        SELECT day, sum(total)::bigint AS total FROM tallies
        WHERE measure = 'approved' AND kind IN ('refund', 'credit') AND variant = %(currency)s
          AND day >= current_date - 30
        GROUP BY day HAVING sum(count) > 0
    ) AS days
"""
_AROUND = f"""
    SELECT (SELECT count(*) FROM messages
            WHERE kind = 'inbound' AND created_at > now() - %(burst)s
              AND coalesce(lower(requester_email), requester_customer_id) = coalesce(lower(%(email)s), %(requester_id)s)
           ) AS from_requester,
           (SELECT count(*) FROM tickets
            WHERE customer_id = %(customer_id)s AND created_at > now() - %(burst)s
              AND id IS DISTINCT FROM %(ticket_id)s
           ) + 1 AS on_customer,
           ({trust.SCORE}) AS trust, money.*
    FROM ({_DAYS}) AS money
"""


async def around(conn: Connection, proposal: Proposal, inbound: Inbound, policy: Policy) -> Activity:
    action = proposal.action
    row = await fetch_one(
        conn,
        _AROUND,
        {
            "burst": timedelta(minutes=policy.guard.burst_minutes),
            "email": inbound.requester.email,
            "requester_id": inbound.requester.customer_id,
            "ticket_id": inbound.ticket_id,
            "customer_id": proposal.customer_id,
            "engine": proposal.engine,
            "action": action.kind,
            "currency": action.amount and action.amount.currency,
        },
    )
    return Activity(row["from_requester"], row["on_customer"], today=_day(row), trust=row["trust"] or 0)


async def day_of(conn: Connection, action: Action) -> Day:
    return _day(await fetch_one(conn, _DAYS, {"currency": action.amount.currency})) if action.amount else Day()


def _day(row: DictRow) -> Day:
    earlier = row["paid_earlier"]
    return Day(row["paid_today"], statistics.median_high(earlier) if len(earlier) >= _ENOUGH_DAYS else None)
