"""Reads one of their tickets, and brings ours up to date with it. What their agents did comes before our own plans."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from uuid import UUID

from countersign.channels import deliveries
from countersign.channels.helpdesk import links, receiving
from countersign.channels.helpdesk.links import Link
from countersign.channels.helpdesk.protocol import Comment, Helpdesk, TheirTicket, Trouble
from countersign.domain.lifecycles import UNDER_WAY
from countersign.postgres.advisory import Lock, take_lock
from countersign.postgres.pools import Connection, Pool, fetch_one
from countersign.records import tickets
from countersign.tickets import conversations

ENDED = ("solved", "closed")
FRESH_SECONDS = 5


async def catch_up(pool: Pool, desk: Helpdesk, external_id: str) -> TheirTicket | None:
    """Their ticket as it is now, or None if it was deleted. No connection is held during a call."""
    async with pool.connection() as conn:
        asked_at = await _now(conn)
    theirs = await desk.read(external_id)
    if theirs and theirs.follows:
        async with pool.connection() as conn:
            earlier = await links.of_theirs(conn, desk.name, theirs.follows)
        # How that one ended comes first in the conversation.
        if earlier and earlier.ticket_id and earlier.status != "closed":
            await _take_in(pool, desk, earlier.external_id, await desk.read(earlier.external_id), asked_at)
    await _take_in(pool, desk, external_id, theirs, asked_at)
    return theirs


async def catch_up_before_acting(pool: Pool, desk: Helpdesk, external_id: str) -> TheirTicket | None:
    """A reading can wait a minute for the rate limit halfway through, and is then old when it ends."""
    began = time.monotonic()
    theirs = await catch_up(pool, desk, external_id)
    return theirs if time.monotonic() - began < FRESH_SECONDS else await catch_up(pool, desk, external_id)


async def why_not_caught_up(pool: Pool, desks: Sequence[Helpdesk], ticket_id: UUID) -> str | None:
    """Catch up with our ticket's helpdesk, if it has one. Says why that could not be done."""
    async with pool.connection() as conn:
        link = await links.of_ours(conn, ticket_id)
    if link is None:
        return None
    if (desk := next((each for each in desks if each.name == link.helpdesk), None)) is None:
        return f"The execute workers lack the settings for {link.helpdesk}."
    try:
        await catch_up_before_acting(pool, desk, link.external_id)
    except Trouble as trouble:
        return str(trouble)
    return None


def unseen(link: Link, theirs: TheirTicket) -> list[Comment]:
    seen = set(link.seen_comments)
    return [each for each in theirs.comments if each.id not in seen and each.written_at >= link.started_at]


async def _now(conn: Connection) -> datetime:
    now: datetime = (await fetch_one(conn, "SELECT clock_timestamp() AS now"))["now"]
    return now


async def _take_in(
    pool: Pool, desk: Helpdesk, external_id: str, theirs: TheirTicket | None, asked_at: datetime
) -> None:
    async with pool.connection() as conn, conn.transaction():
        await take_lock(conn, Lock.TAKING_IN_A_HELPDESKS_TICKET, about=f"{desk.name} {external_id}")
        link = await links.of_theirs(conn, desk.name, external_id)
        # A reading that a later one has overtaken would put an old status back.
        if link is None or (link.read_at and link.read_at > asked_at):
            return
        if theirs is None:
            if link.status != "closed":
                await _end(conn, link, f"The ticket was deleted in {desk.title}.")
            return await links.update(conn, link, read_at=asked_at, status="closed")
        link = await _with_its_conversation(conn, desk, link, theirs)
        if link.ticket_id or theirs.in_scope:
            await _apply(conn, desk, link, theirs)
            seen = [each.id for each in theirs.comments]
            await links.update(conn, link, read_at=asked_at, status=theirs.status, seen_comments=seen)


async def _with_its_conversation(conn: Connection, desk: Helpdesk, link: Link, theirs: TheirTicket) -> Link:
    """A follow-up by the same requester takes the closed ticket's place beside ours."""
    if link.read_at or theirs.follows is None:
        return link
    await take_lock(conn, Lock.TAKING_IN_A_HELPDESKS_TICKET, about=f"{desk.name} {theirs.follows}")
    earlier = await links.of_theirs(conn, desk.name, theirs.follows)
    if not (earlier and earlier.ticket_id) or (earlier.status, earlier.requester_id) != ("closed", theirs.requester_id):
        return link
    await conversations.lock_with_its_customer(conn, earlier.ticket_id)
    await links.update(conn, earlier, ticket_id=None)
    return await _tie(conn, desk, link, theirs, earlier.ticket_id)


async def _tie(conn: Connection, desk: Helpdesk, link: Link, theirs: TheirTicket, ticket_id: UUID) -> Link:
    await links.update(conn, link, ticket_id=ticket_id, requester_id=theirs.requester_id, requester_changed=False)
    await tickets.note(conn, ticket_id, external_id=theirs.id, external_url=desk.url_of(theirs.id))
    await links.ask_to_write(conn, ticket_id)
    return replace(link, ticket_id=ticket_id, requester_id=theirs.requester_id, requester_changed=False)


async def _apply(conn: Connection, desk: Helpdesk, link: Link, theirs: TheirTicket) -> None:
    fresh = unseen(link, theirs)
    for comment in fresh:
        if comment.by == "customer":
            ticket_id = await receiving.receive(conn, desk, theirs, comment, link.ticket_id)
            if ticket_id and ticket_id != link.ticket_id:
                link = await _tie(conn, desk, link, theirs, ticket_id)
        elif link.ticket_id:
            await _heed(conn, desk, link, link.ticket_id, theirs, comment)

    if link.ticket_id and (is_changed := theirs.requester_id != link.requester_id) != link.requester_changed:
        if is_changed:
            why = f"The ticket's requester was changed in {desk.title}."
            await conversations.changed_elsewhere(conn, link.ticket_id, "requester_changed", why)
            await _mark_stepped_in(conn, link, link.ticket_id, why)
        await links.update(conn, link, requester_changed=is_changed)
    # A customer's comment opens a ticket, so one that has ended since was ended again.
    if theirs.status in ENDED and (link.status not in ENDED or any(each.by == "customer" for each in fresh)):
        ended = "solved" if theirs.status == "solved" else "closed or merged"
        await _end(conn, link, f"The ticket was {ended} in {desk.title}.")


async def _heed(
    conn: Connection, desk: Helpdesk, link: Link, ticket_id: UUID, theirs: TheirTicket, comment: Comment
) -> None:
    """A comment that is not a customer's."""
    if comment.by == "merge":
        if theirs.status == "closed":
            return
        why = f"The ticket was merged with another in {desk.title}."
        await conversations.changed_elsewhere(conn, ticket_id, "merged", why)
    elif comment.our_id and await deliveries.is_on_ticket(conn, comment.our_id, ticket_id):
        return
    else:
        # One of ours that we do not know of was posted after the backup from which this database was restored.
        where = f"in {desk.title}, through Countersign" if comment.our_id else f"in {desk.title}"
        why = f"A colleague has replied {where}."
        await conversations.answered_elsewhere(conn, ticket_id, comment.text, where)
    await _mark_stepped_in(conn, link, ticket_id, why)


async def _end(conn: Connection, link: Link, why: str) -> None:
    if link.ticket_id:
        await deliveries.dismiss_stuck(conn, link.ticket_id, link.helpdesk)
        await conversations.closed_elsewhere(conn, link.ticket_id, why)
        await _mark_stepped_in(conn, link, link.ticket_id, why)


async def _mark_stepped_in(conn: Connection, link: Link, ticket_id: UUID, why: str) -> None:
    ticket = await tickets.lock(conn, ticket_id)
    await links.update(conn, link, stepped_in_at=await _now(conn), stepped_in_why=why)
    if ticket.status in UNDER_WAY:
        await links.update(conn, link, overtaken_proposal_id=ticket.proposal_id)
