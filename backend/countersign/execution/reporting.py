"""Tells the ticket, and the customer, what became of a proposal's actions. Each piece of news is told once."""

from datetime import timedelta
from uuid import UUID

from countersign.domain.lifecycles import BUSY, UNDER_WAY, TicketEvent
from countersign.language.replies import done, paragraphs
from countersign.postgres.pools import Connection, fetch_one
from countersign.records import actions, proposals, tickets
from countersign.records.actions import ActionRecord, News
from countersign.records.proposals import ProposalRecord
from countersign.records.steps import Step
from countersign.records.tickets import Ticket
from countersign.tickets import conversations, replies, voiding

_EVENTS: dict[News, TicketEvent] = {
    "done": "finish",
    "failed": "call_attention",
    "task": "await_task",
    "unsettled": "call_attention",
}
_WHILE_THE_TICKET_IS_BUSY = timedelta(seconds=5)


async def report(conn: Connection, proposal_id: UUID) -> None:
    proposal = await proposals.read(conn, proposal_id)
    async with conn.transaction():
        await tickets.lock_customer(conn, proposal.customer_id)
        approved = await actions.of_proposal(conn, proposal_id)
        untold = _untold_news(approved)
        if not untold:
            return
        for record, news in untold:
            await _tell(conn, await tickets.lock(conn, proposal.ticket_id), proposal, record, news)
    if any(each.state == "done" for each in approved):
        await voiding.recheck_open_proposals(conn, proposal.customer_id)


def _untold_news(approved: list[ActionRecord]) -> list[tuple[ActionRecord, News]]:
    """The actions on which the proposal now stands or falls, if its ticket has not heard of that."""
    news: list[tuple[ActionRecord, News]]
    if out := [each for each in approved if each.is_out]:
        news = [(each, "task" if each.executor == "manual" else "unsettled") for each in out if each.with_a_person]
    elif failed := [each for each in approved if each.state == "failed"]:
        news = [(each, "failed") for each in failed]
    elif not approved or approved[0].state != "done" or approved[-1].state == "approved":
        news = []
    else:
        stopped = next((each for each in approved if each.state == "void"), None)
        news = [(stopped, "failed") if stopped else (approved[-1], "done")]
    return [(record, said) for record, said in news if said != record.told]


async def _tell(conn: Connection, ticket: Ticket, proposal: ProposalRecord, record: ActionRecord, news: News) -> None:
    ticket_awaits_it = ticket.proposal_id == proposal.id and ticket.status in UNDER_WAY
    if not ticket_awaits_it and (ticket.status in BUSY or (ticket.status, news) == ("awaiting_task", "failed")):
        # The ticket has moved on to other work, which would overwrite its status.
        return await actions.update(conn, record, check_at=record.read_at + _WHILE_THE_TICKET_IS_BUSY)
    approved = await actions.of_proposal(conn, proposal.id)
    await actions.update(conn, record, told=news)
    step = await _tell_the_customer(conn, ticket, approved, record, news)
    if not (ticket_awaits_it or _late_news_moves(ticket, proposal.id, news)):
        return await tickets.note(conn, ticket.id, step)
    if ticket.status == "awaiting_approval":
        # What waits for approval was worked out, and worded, before this was known.
        await voiding.void(conn, ticket, "earlier_action", "An earlier action ended otherwise.")
    if news == "done" and (left_open := proposal.proposal.left_open):
        rest = Step(step="gate", message=f"Left for a person: {' '.join(left_open)}")
        return await tickets.move(conn, ticket.id, "finish_in_part", step, rest)
    await tickets.move(conn, ticket.id, _EVENTS[news], step)
    if news == "done":
        await conversations.take_up_waiting_message(conn, ticket.id)


def _late_news_moves(ticket: Ticket, proposal_id: UUID, news: News) -> bool:
    """Good news ends only the wait for it. Bad news always calls a person."""
    waits_for_it = (ticket.status, ticket.proposal_id, ticket.taken) == ("needs_attention", proposal_id, False)
    return news in ("failed", "unsettled") or (news == "done" and waits_for_it)


async def _tell_the_customer(
    conn: Connection, ticket: Ticket, approved: list[ActionRecord], record: ActionRecord, news: News
) -> Step:
    if news == "task":
        return Step(step="task", message=f"A person must do this, and mark it done: {record.action}.")
    if ticket.erased_at:
        return Step(step="reply", message="Nobody was told: the ticket has been erased.")
    if ticket.customer_id != record.customer_id:
        return Step(step="reply", message="Nobody was told: the ticket is now about another customer.")

    words, to = ticket.words, replies.recipient(uses_account=True, proof=ticket.proof)
    if news != "done" and record.told == "done":
        return await replies.record(conn, ticket.id, words.say("reply.refund_returned", amount=record.action.money), to)

    # What was done is said once, when the proposal has ended. With an unknown outcome it has not.
    finished = [each for each in approved if each.state == "done" and each.told != "done" and news != "unsettled"]
    if not finished and any(each.told in ("failed", "unsettled") for each in approved):
        return Step(step="reply", message="The customer is waiting to hear from a person.")
    for each in finished:
        await actions.update(conn, each, told="done")
    what_was_done = " ".join(
        done(each.action, each.finished_at or each.read_at, words, pending=each.pending, proration=each.proration)
        for each in finished
    )
    if news != "done":
        so_far = what_was_done and f"{what_was_done} {words.say('done.not_the_rest')}"
        return await replies.offer(conn, ticket.id, paragraphs(words.say("reply.handed_over"), so_far), to)
    signed = await fetch_one(
        conn, "SELECT reply FROM approvals WHERE proposal_id = %s AND final", (record.proposal_id,)
    )
    return await replies.record(conn, ticket.id, paragraphs(signed["reply"], what_was_done), to)
