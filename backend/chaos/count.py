"""After the faults: compares what the clients were told, what Postgres holds, and what Stripe paid."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass

from chaos.fleet import Fleet
from chaos.traffic import Traffic
from countersign.domain.lifecycles import BUSY
from countersign.oversight import audit_chain
from countersign.postgres.migrate import as_owner
from countersign.postgres.pools import fetch_all

_APPROVALS = """
    SELECT signed.proposal_id::text, signed.amount_minor, p.charge_id, a.id::text AS action_id, a.state,
           (SELECT count(*) FROM billing WHERE action_id = a.id) AS ledger_rows,
           (SELECT count(*) FROM messages WHERE ticket_id = p.ticket_id AND body LIKE '%we refunded%') AS times_told
    FROM approvals signed JOIN proposals p ON p.id = signed.proposal_id LEFT JOIN actions a ON a.proposal_id = p.id
    WHERE signed.final AND signed.decision = 'approve'
"""


@dataclass(frozen=True)
class Findings:
    summary: str
    breaches: dict[str, list[str]]  # By the promise that they break.


async def everything(fleet: Fleet, traffic: Traffic) -> Findings:
    async with as_owner(fleet.conninfo) as conn:
        statuses = {row["id"]: row["status"] for row in await fetch_all(conn, "SELECT id::text, status FROM tickets")}
        approvals = await fetch_all(conn, _APPROVALS)
        chain = await audit_chain.verify(conn)

    paid: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    for refund in fleet.stripe.refunds.values():
        paid[refund["metadata"].get("countersign_action", "")].append((refund["charge"], refund["amount"]))
    signed = {row["proposal_id"] for row in approvals}

    breaches = {
        "Every accepted ticket exists once, and has ended or waits for a person.": [
            f"{ticket}: {statuses.get(ticket, 'lost')}"
            for ticket in traffic.accepted | statuses.keys()
            if ticket not in traffic.accepted or statuses.get(ticket, "queued") in BUSY
        ],
        "No fault sent a ticket to a person as a failure.": [
            f"{ticket}: {status}" for ticket, status in statuses.items() if status in ("needs_attention", "escalated")
        ],
        "Of two racing approvals at most one was accepted, and it was kept.": [
            f"{proposal}: accepted {times} times"
            for proposal, times in traffic.approvals.items()
            if times > (proposal in signed)
        ],
        "Every approval has exactly one refund at Stripe, one ledger row and one reply.": [
            f"{row}: Stripe paid {paid.get(row['action_id'])}"
            for row in approvals
            if (paid.get(row["action_id"]), row["state"], row["ledger_rows"], row["times_told"])
            != ([(row["charge_id"], row["amount_minor"])], "done", 1, 1)
        ],
        "No refund lacks an approval.": sorted(paid.keys() - {row["action_id"] for row in approvals}),
        "The audit chain verifies.": [] if chain.intact else [str(chain.fault)],
        "The API answered 503 and never 500, and SIGTERM ended a worker cleanly.": traffic.errors + fleet.complaints,
    }
    ended = ", ".join(f"{times} {status}" for status, times in Counter(statuses.values()).most_common())
    summary = (
        f"{len(traffic.accepted)} tickets: {ended}.\n"
        f"{len(approvals)} approvals, {len(fleet.stripe.refunds)} refunds at Stripe, {chain.entries} audit entries.\n"
        f"A ticket waited for a worker for {statistics.median(traffic.waits):.1f} s at the median, "
        f"and {max(traffic.waits):.1f} s at most."
    )
    return Findings(summary, breaches)
