"""After the faults: compares what the clients were told, what Postgres holds, and what the servers did."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass

from chaos.fleet import Fleet
from chaos.traffic import Traffic
from countersign.desk import audit_chain
from countersign.desk.statuses import BUSY
from countersign.domain.money import Money
from countersign.postgres.migrate import as_owner
from countersign.postgres.pools import fetch_all

_APPROVALS = """
    SELECT signed.proposal_id::text, signed.amount_minor, coalesce(p.charge_id, p.customer_id) AS target,
           a.id::text AS action_id, a.state,
           (SELECT count(*) FROM billing WHERE action_id = a.id) AS ledger_rows,
           (SELECT count(*) FROM messages
            WHERE ticket_id = p.ticket_id AND kind = 'reply' AND body ~ 'we (refunded|added a credit)') AS times_told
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
    for credit in fleet.backend.done.values():
        paid[credit["id"]].append((credit["customer_id"], Money.parse(credit["amount"], credit["currency"]).minor))
    written = {
        address: sorted((await traffic.replies(ticket)).values()) if ticket else []
        for address, ticket in traffic.mailed.items()
    }
    arrived = {address: sorted(texts) for address, texts in fleet.smtp.texts.items()}
    times_paid = Counter(fleet.stripe.charges[refund["charge"]]["customer"] for refund in fleet.stripe.refunds.values())
    times_paid.update(credit["customer_id"] for credit in fleet.backend.done.values())
    signed = {row["proposal_id"] for row in approvals}

    breaches = {
        "Every accepted ticket exists once, and has ended or waits for a person.": [
            f"{ticket}: {statuses.get(ticket, 'lost')}"
            for ticket in traffic.accepted | statuses.keys()
            if ticket not in traffic.accepted or statuses.get(ticket, "queued") in BUSY
        ],
        "Every mail opened a ticket.": [address for address, ticket in traffic.mailed.items() if ticket is None],
        "No fault sent a ticket to a person as a failure, unless SMTP left a reply in doubt.": [
            f"{ticket}: {status}"
            for ticket, status in statuses.items()
            if status in ("needs_attention", "escalated") and ticket not in traffic.in_doubt
        ],
        "Of two racing approvals at most one was accepted, and it was kept.": [
            f"{proposal}: accepted {times} times"
            for proposal, times in traffic.approvals.items()
            if times > (proposal in signed)
        ],
        "Every approval has exactly one payment at Stripe or the backend, one ledger row and one reply.": [
            f"{row}: paid {paid.get(row['action_id'])}"
            for row in approvals
            if (paid.get(row["action_id"]), row["state"], row["ledger_rows"], row["times_told"])
            != ([(row["target"], row["amount_minor"])], "done", 1, 1)
        ],
        "Every customer was paid, and only once.": [
            f"{customer}: {times} times" for customer in fleet.stripe.customers if (times := times_paid[customer]) != 1
        ],
        "The mail server took every reply exactly once, and nothing else.": [
            f"{address}: {written.get(address)} was written, and {arrived.get(address)} arrived"
            for address in written.keys() | arrived.keys()
            if written.get(address, []) != arrived.get(address, [])
        ],
        "No payment lacks an approval.": sorted(paid.keys() - {row["action_id"] for row in approvals}),
        "The audit chain verifies.": [] if chain.intact else [str(chain.fault)],
        "The API answered 503 and never 500, and SIGTERM ended a worker cleanly.": traffic.errors + fleet.complaints,
    }
    ended = ", ".join(f"{times} {status}" for status, times in Counter(statuses.values()).most_common())
    summary = (
        f"{len(traffic.accepted)} tickets: {ended}.\n"
        f"{len(approvals)} approvals, {len(fleet.stripe.refunds)} refunds at Stripe, "
        f"{len(fleet.backend.done)} credits at the backend, {chain.entries} audit entries.\n"
        f"{len(written)} mails came in, and {sum(map(len, arrived.values()))} replies went out. "
        f"{len(traffic.in_doubt)} waited for a person, of which {sum(traffic.in_doubt.values())} had arrived.\n"
        f"A ticket waited for a worker for {statistics.median(traffic.waits):.1f} s at the median, "
        f"and {max(traffic.waits):.1f} s at most."
    )
    return Findings(summary, breaches)
