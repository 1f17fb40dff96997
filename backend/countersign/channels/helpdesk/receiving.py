"""Puts a customer's comment on our ticket."""

from uuid import UUID

from countersign.channels import routes
from countersign.channels.helpdesk.protocol import Comment, Helpdesk, TheirTicket
from countersign.domain.identity import Requester
from countersign.errors import Conflict
from countersign.guard.text import storable
from countersign.postgres.pools import Connection
from countersign.records import messages
from countersign.records.messages import MAX_TEXT
from countersign.tickets import conversations, intake

_LONGEST_SUBJECT = 1000


async def receive(
    conn: Connection, desk: Helpdesk, theirs: TheirTicket, comment: Comment, ticket_id: UUID | None
) -> UUID | None:
    """The ticket that the comment joined or opened. An automatic one opens none."""
    requester = Requester(comment.address and storable(comment.address), None, comment.verified)
    if comment.automatic:
        if ticket_id:
            await conversations.attach(conn, ticket_id, comment.text, requester=requester, why="It is automatic.")
        return ticket_id
    if ticket_id and await _join(conn, desk, comment, requester, ticket_id):
        has_unread_text = comment.has_files
    else:
        ticket_id = await _open(conn, desk, theirs, comment, requester)
        has_unread_text = comment.has_files or comment.has_history or comment != theirs.comments[0]
    if has_unread_text:
        await messages.mark_unread_text(conn, ticket_id)
    # Only with a return address does a reply for the account holder come this way.
    if requester.email and (comment.verified or theirs.is_private):
        await routes.keep_return_address(conn, ticket_id, desk.name, requester.email, others=(), automatic=False)
    return ticket_id


def _why_unreadable(comment: Comment) -> str | None:
    if len(comment.text) > MAX_TEXT:
        return f"The text is over the limit of {MAX_TEXT:,} characters."
    return None if storable(comment.text).strip() else "The message has no text that the agent can read."


async def _open(conn: Connection, desk: Helpdesk, theirs: TheirTicket, comment: Comment, requester: Requester) -> UUID:
    subject = (theirs.subject or "")[:_LONGEST_SUBJECT]
    is_answered = any(each.by in ("us", "agent") and each.id < comment.id for each in theirs.comments)
    why = f"It has already been answered in {desk.title}." if is_answered else _why_unreadable(comment)
    if why:
        return await intake.file_away(
            conn, desk.name, comment.text, subject=subject, requester=requester, why=why, status="escalated"
        )
    return await intake.submit(conn, desk.name, comment.text, subject=subject, requester=requester)


async def _join(conn: Connection, desk: Helpdesk, comment: Comment, requester: Requester, ticket_id: UUID) -> bool:
    """False if the ticket is erased or full, and the comment needs one of its own."""
    text = comment.text
    if why := _why_unreadable(comment):
        text = str(messages.to_keep(text, requester)["body"]).strip()[:MAX_TEXT] or f"[{why}]"
    try:
        await conversations.follow_up(conn, ticket_id, desk.name, text, requester=requester, set_aside=why)
    except Conflict:
        return False
    return True
