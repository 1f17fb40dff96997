"""Counts what else has been going on, for the guard's anomaly layer."""

import statistics
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta

from countersign.desk import trust
from countersign.domain.identity import Requester
from countersign.domain.invariants import Proposal
from countersign.domain.policy import Policy
from countersign.domain.risk import Activity
from countersign.postgres.pools import Connection, fetch_all, fetch_one

# Days on which money moved, out of the last thirty, before any day counts as unusual.
_ENOUGH_DAYS = 5

_COUNTS = """
    SELECT (SELECT count(*) FROM messages
            WHERE kind = 'inbound' AND created_at > now() - %(burst)s
              AND coalesce(lower(requester_email), requester_customer_id) = coalesce(lower(%(email)s), %(requester_id)s)
           ) AS from_requester,
           (SELECT count(*) FROM tickets
            WHERE customer_id = %(customer_id)s AND created_at > now() - %(burst)s
              AND status NOT IN ('queued', 'working')
           ) + 1 AS on_customer,
           (SELECT coalesce(sum(amount_minor), 0)::bigint FROM actions
            WHERE is_live AND kind IN ('refund', 'credit') AND approved_at >= current_date AND currency = %(currency)s
           ) AS given_today
"""
_EARLIER_DAYS = """
    SELECT sum(amount_minor)::bigint AS total FROM actions
    WHERE is_live AND kind IN ('refund', 'credit') AND currency = %s
      AND approved_at >= current_date - 30 AND approved_at < current_date
    GROUP BY approved_at::date
"""


@dataclass(frozen=True)
class ActivityReader:
    # Past days do not change, so they are summed once a day.
    _usual: dict[tuple[date, str], int | None] = field(default_factory=dict)

    async def read(self, conn: Connection, proposal: Proposal, requester: Requester, policy: Policy) -> Activity:
        currency = proposal.action.amount.currency if proposal.action.amount else None
        counts = await fetch_one(
            conn,
            _COUNTS,
            {
                "burst": timedelta(minutes=policy.guard.burst_minutes),
                "email": requester.email,
                "requester_id": requester.customer_id,
                "customer_id": proposal.customer_id,
                "currency": currency,
            },
        )
        return Activity(
            **counts,
            usual_day=await self._usual_day(conn, currency) if currency else None,
            trust=await trust.score_of(conn, proposal.engine, proposal.action.kind),
        )

    async def _usual_day(self, conn: Connection, currency: str) -> int | None:
        key = datetime.now(UTC).date(), currency
        if key not in self._usual:
            totals = [row["total"] for row in await fetch_all(conn, _EARLIER_DAYS, (currency,))]
            self._usual[key] = statistics.median_high(totals) if len(totals) >= _ENOUGH_DAYS else None
        return self._usual[key]
