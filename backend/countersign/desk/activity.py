"""Counts what else has been going on, for the guard's anomaly layer."""

import statistics
from datetime import timedelta

from countersign.desk import trust
from countersign.desk.runs import Inbound
from countersign.domain.actions import Action
from countersign.domain.invariants import Proposal
from countersign.domain.policy import Policy
from countersign.domain.risk import Activity, Day
from countersign.postgres.pools import Connection, fetch_all, fetch_one

# Days on which money moved, out of the last thirty, before any day counts as unusual.
_ENOUGH_DAYS = 5

_TICKETS = """
    SELECT (SELECT count(*) FROM messages
            WHERE kind = 'inbound' AND created_at > now() - %(burst)s
              AND coalesce(lower(requester_email), requester_customer_id) = coalesce(lower(%(email)s), %(requester_id)s)
           ) AS from_requester,
           (SELECT count(*) FROM tickets
            WHERE customer_id = %(customer_id)s AND created_at > now() - %(burst)s
              AND id IS DISTINCT FROM %(ticket_id)s
           ) + 1 AS on_customer
"""
_DAYS = """
    SELECT day = current_date AS is_today, sum(total)::bigint AS total FROM tallies
    WHERE measure = 'approved' AND kind IN ('refund', 'credit') AND variant = %s AND day >= current_date - 30
    GROUP BY day HAVING sum(count) > 0
"""


async def around(conn: Connection, proposal: Proposal, inbound: Inbound, policy: Policy) -> Activity:
    counts = await fetch_one(
        conn,
        _TICKETS,
        {
            "burst": timedelta(minutes=policy.guard.burst_minutes),
            "email": inbound.requester.email,
            "requester_id": inbound.requester.customer_id,
            "ticket_id": inbound.ticket_id,
            "customer_id": proposal.customer_id,
        },
    )
    score = await trust.score_of(conn, proposal.engine, proposal.action.kind)
    return Activity(**counts, today=await day_of(conn, proposal.action), trust=score)


async def day_of(conn: Connection, action: Action) -> Day:
    if action.amount is None:
        return Day()
    days = await fetch_all(conn, _DAYS, (action.amount.currency,))
    earlier = [day["total"] for day in days if not day["is_today"]]
    usual = statistics.median_high(earlier) if len(earlier) >= _ENOUGH_DAYS else None
    return Day(sum(day["total"] for day in days if day["is_today"]), usual)
