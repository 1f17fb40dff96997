"""After the faults: compares what the clients were told, what Postgres holds, and what the servers did."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass

from chaos import count_comments, count_operations
from chaos.fleet import Fleet
from chaos.traffic import Traffic
from countersign.domain.lifecycles import BUSY
from countersign.oversight import audit_chain
from countersign.postgres.migrate import as_owner
from countersign.postgres.pools import fetch_all

_APPROVALS = """
    SELECT signed.proposal_id::text, (signed.actions #>> '{0,amount,minor}')::bigint AS amount_minor,
           coalesce(signed.actions #>> '{0,charge_id}', p.customer_id) AS target,
           p.customer_id, a.id::text AS action_id, a.state,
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
        tickets = await fetch_all(conn, "SELECT id::text, status, customer_id FROM tickets")
        approvals = await fetch_all(conn, _APPROVALS)
        conversations = await count_comments.read_records(conn)
        chain = await audit_chain.verify(conn)
        subscribers = [(each, await count_operations.read_records(conn, id)) for id, each in fleet.subscribers.items()]

    statuses, stripe = {row["id"]: row["status"] for row in tickets}, fleet.stripe
    noted = {each["refund"]: note for note in stripe.credit_notes.values() for each in note["refunds"]}
    paid: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    for id, refund in stripe.refunds.items():
        paid[noted.get(id, refund)["metadata"].get("countersign_action", "")].append(
            (refund["charge"], refund["amount"])
        )
    for credit in stripe.balance_transactions.values():
        paid[credit["metadata"].get("countersign_action", "")].append((credit["customer"], -credit["amount"]))
    written = {
        address: sorted((await traffic.replies(ticket)).values()) if ticket else []
        for address, ticket in traffic.mailed.items()
    }
    arrived = {address: sorted(texts) for address, texts in fleet.smtp.texts.items()}
    times_paid = Counter(stripe.charges[refund["charge"]]["customer"] for refund in stripe.refunds.values())
    times_paid.update(credit["customer"] for credit in stripe.balance_transactions.values())
    signed = {row["proposal_id"] for row in approvals}

    breaches = {
        "Every accepted ticket exists once, and has ended or waits for a person.": [
            f"{ticket}: {statuses.get(ticket, 'lost')}"
            for ticket in traffic.accepted | statuses.keys()
            if ticket not in traffic.accepted or statuses.get(ticket, "queued") in BUSY
        ],
        "Every mail opened a ticket.": [address for address, ticket in traffic.mailed.items() if ticket is None],
        "No fault sent a ticket to a person as a failure, unless SMTP left a reply in doubt.": [
            f"{row['id']}: {row['status']}"
            for row in tickets
            if row["status"] in ("needs_attention", "escalated")
            and row["id"] not in traffic.in_doubt
            and row["customer_id"] not in fleet.subscribers  # Theirs are counted below.
        ],
        "Of two racing approvals at most one was accepted, and it was kept.": [
            f"{proposal}: accepted {times} times"
            for proposal, times in traffic.approvals.items()
            if times > (proposal in signed)
        ],
        "Every approval of the agent's proposal has exactly one payment at Stripe, one ledger row and one reply.": [
            f"{row}: paid {paid.get(row['action_id'])}"
            for row in approvals
            if row["customer_id"] not in fleet.subscribers
            and (paid.get(row["action_id"]), row["state"], row["ledger_rows"], row["times_told"])
            != ([(row["target"], row["amount_minor"])], "done", 1, 1)
        ],
        "Every customer who asked for money was paid, and only once.": [
            f"{customer}: {times} times"
            for customer in stripe.customers.keys() - fleet.subscribers.keys()
            if (times := times_paid[customer]) != 1
        ],
        "The mail server took every reply exactly once, and nothing else.": [
            f"{address}: {written.get(address)} was written, and {arrived.get(address)} arrived"
            for address in written.keys() | arrived.keys()
            if written.get(address, []) != arrived.get(address, [])
        ],
        **count_comments.breaches(fleet.helpdesk, conversations),
        "No payment lacks an approval.": sorted(paid.keys() - {row["action_id"] for row in approvals}),
        **count_operations.breaches(subscribers),
        "The audit chain verifies.": [] if chain.intact else [str(chain.fault)],
        "The API answered 503 and never 500, and SIGTERM ended a worker cleanly.": traffic.errors + fleet.complaints,
    }
    ended = ", ".join(f"{times} {status}" for status, times in Counter(statuses.values()).most_common())
    done = count_operations.carried_out(subscribers)
    operations = "".join(f"{times:>5}  {name}\n" for name, times in sorted(done.items()))
    summary = (
        f"{len(traffic.accepted)} tickets: {ended}.\n"
        f"{len(signed)} approvals of {len(approvals)} actions, and {chain.entries} audit entries.\n"
        f"Stripe made {len(stripe.refunds)} refunds, {len(stripe.credit_notes)} of them by credit note, "
        f"and {len(stripe.balance_transactions)} credits. It spoiled {len(fleet.spoiled)} writes.\n"
        f"Carried out for subscribers:\n{operations}"
        f"{len(written)} mails came in, and {sum(map(len, arrived.values()))} replies went out. "
        f"{len(traffic.in_doubt)} waited for a person, of which {sum(traffic.in_doubt.values())} had arrived.\n"
        f"{count_comments.summary(fleet.helpdesk)}\n"
        f"A ticket waited for a worker for {statistics.median(traffic.waits):.1f} s at the median, "
        f"and {max(traffic.waits):.1f} s at most."
    )
    return Findings(summary, breaches)
