"""Tells the ticket, and the customer, what became of an action. Each piece of news is told once."""

from typing import Literal
from uuid import UUID

from psycopg.rows import DictRow

from countersign.desk import conversations, proposals, replies, tickets, voiding
from countersign.desk.statuses import BUSY, Status
from countersign.desk.steps import Step
from countersign.desk.tickets import Ticket
from countersign.domain import replies as words
from countersign.domain.actions import Action
from countersign.postgres.pools import Connection, fetch_optional

News = Literal["done", "failed", "task", "unsettled"]

_STATUS_AFTER: dict[News, Status] = {
    "done": "executed",
    "failed": "needs_attention",
    "task": "awaiting_task",
    "unsettled": "needs_attention",
}


async def report_outcome(conn: Connection, proposal_id: UUID) -> None:
    stored = await proposals.read(conn, proposal_id)
    if await _report(conn, stored) == "done":
        await voiding.void_overtaken_by(conn, stored)


async def _report(conn: Connection, stored: proposals.Stored) -> News | None:
    """The news that was told, if there was any."""
    proposal_id = stored.id
    async with conn.transaction():
        await tickets.lock_customer(conn, stored.proposal.customer_id)
        ticket = await tickets.lock(conn, stored.ticket_id)
        row = await fetch_optional(
            conn,
            """SELECT a.*, signed.reply
               FROM actions a JOIN approvals signed ON signed.proposal_id = a.proposal_id AND signed.final
               WHERE a.proposal_id = %s""",
            (proposal_id,),
        )
        if row is None or (news := _news(row)) is None or news == row["told"]:
            return None
        is_its_business = ticket.proposal_id == proposal_id and ticket.status in ("executing", "awaiting_task")
        if not is_its_business and (ticket.status in BUSY or (ticket.status, news) == ("awaiting_task", "failed")):
            # Late news. The ticket has moved on to other work, which would overwrite its status.
            await conn.execute("UPDATE actions SET check_at = now() + '5 seconds' WHERE id = %s", (row["id"],))
            return None
        await conn.execute("UPDATE actions SET told = %s WHERE id = %s", (news, row["id"]))
        step = await _tell_the_customer(conn, ticket, stored.action.for_amount(row["amount_minor"]), row, news)
        moves = is_its_business or _late_news_moves(ticket, proposal_id, news)
        if moves and not is_its_business and ticket.status == "awaiting_approval":
            # What waits for approval was worked out, and worded, before this was known.
            await voiding.void(conn, ticket, "earlier_action", "An earlier action ended otherwise.")
        await tickets.advance(conn, ticket.id, step, status=_STATUS_AFTER[news] if moves else ticket.status)
        if moves and news == "done":
            await conversations.work_waiting(conn, ticket.id)
        return news


def _news(action: DictRow) -> News | None:
    if action["state"] in ("done", "failed"):
        return "done" if action["state"] == "done" else "failed"
    if action["with_a_person"]:
        return "task" if action["executor"] == "manual" else "unsettled"
    return None


def _late_news_moves(ticket: Ticket, proposal_id: UUID, news: News) -> bool:
    """Good news ends only the wait for it. Bad news always calls a person."""
    waits_for_it = (ticket.status, ticket.proposal_id, ticket.taken) == ("needs_attention", proposal_id, False)
    return waits_for_it or news != "done"


async def _tell_the_customer(conn: Connection, ticket: Ticket, action: Action, row: DictRow, news: News) -> Step:
    holder = replies.recipient(uses_account=True, proof=ticket.proof)
    if news == "task":
        return Step(step="task", message=f"A person must do this, and mark it done: {action}.")
    if ticket.erased_at:
        return Step(step="reply", message="Nobody was told: the ticket has been erased.")
    if ticket.customer_id != row["customer_id"]:
        return Step(step="reply", message="Nobody was told: the ticket is now about another customer.")
    if news == "done":
        compose = words.with_pending_refund if row["pending"] else words.with_outcome
        return await replies.record(conn, ticket.id, compose(row["reply"], action, row["finished_at"]), holder)
    if row["told"] == "done":
        return await replies.record(conn, ticket.id, words.refund_returned(action), holder)
    if row["told"] == "unsettled":
        return Step(step="reply", message="The customer is waiting to hear from a person.")
    return await replies.offer(conn, ticket.id, words.HANDED_OVER, holder)
