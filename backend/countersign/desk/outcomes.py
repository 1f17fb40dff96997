"""Tells the ticket, and the customer, what became of an action."""

from uuid import UUID

from countersign.desk import proposals, tickets
from countersign.desk.replies import recipient, record
from countersign.desk.statuses import Status
from countersign.domain import replies
from countersign.postgres.pools import Connection, fetch_one


async def report_outcome(conn: Connection, proposal_id: UUID) -> None:
    """Finish the ticket with what became of its action. Does nothing before there is an outcome, or a second time."""
    stored = await proposals.read(conn, proposal_id)
    async with conn.transaction():
        ticket = await tickets.lock(conn, stored.ticket_id)
        if (ticket.status, ticket.proposal_id) != ("executing", proposal_id):
            return
        row = await fetch_one(
            conn,
            """SELECT a.state, a.amount_minor, a.finished_at, signed.reply
               FROM actions a JOIN approvals signed ON signed.proposal_id = a.proposal_id AND signed.final
               WHERE a.proposal_id = %s""",
            (proposal_id,),
        )
        status: Status
        if row["state"] == "done":
            text = replies.with_outcome(row["reply"], stored.action.for_amount(row["amount_minor"]), row["finished_at"])
            status, to = "executed", recipient(uses_account=True, proof=ticket.proof)
        elif row["state"] in ("failed", "unknown"):
            status, text, to = "needs_attention", replies.HANDED_OVER, "requester"
        else:
            return
        await tickets.advance(conn, ticket.id, await record(conn, ticket.id, text, to), status=status)
