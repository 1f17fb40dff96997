"""Writes to their ticket what ours has come to: the note, the routing of a hand-over, and the status."""

import contextlib
from collections.abc import AsyncIterator
from typing import Literal
from uuid import UUID

from countersign.channels.helpdesk import links, notes, reading
from countersign.channels.helpdesk.links import Link
from countersign.channels.helpdesk.notes import Note
from countersign.channels.helpdesk.protocol import Helpdesk, Priority, Refused
from countersign.domain.lifecycles import DONE
from countersign.postgres.pools import Connection, Pool, fetch_optional
from countersign.records import tickets
from countersign.records.steps import Step
from countersign.records.tickets import Ticket

TAG = "countersign_handover"
# If this worker dies during a call, the next gives the helpdesk this long to finish with it before looking.
_SETTLE_SECONDS = 20

# The reply that has the last word on the ticket, if it has gone out and no other is still to go.
_LAST_WORD = """
    SELECT m.id, m.created_at FROM (
        SELECT * FROM messages WHERE ticket_id = %(id)s AND kind IN ('inbound', 'reply') ORDER BY id DESC LIMIT 1
    ) m
    WHERE EXISTS (SELECT FROM deliveries WHERE message_id = m.id AND state = 'sent')
      AND NOT EXISTS (
          SELECT FROM deliveries WHERE ticket_id = %(id)s AND NOT is_copy AND state NOT IN ('sent', 'dismissed')
      )
"""


async def tell(pool: Pool, conn: Connection, desk: Helpdesk, ticket_id: UUID, console_url: str) -> None:
    """`conn` holds the lock that makes this worker the only one to write notes, and is in no transaction."""
    link, note, status = await _to_tell(conn, ticket_id)
    if link and (status or (note and note.for_people)):
        # These change their ticket, so first see what their agents have done to it.
        await reading.catch_up(pool, desk, link.external_id)
        link, note, status = await _to_tell(conn, ticket_id)
    if link and note:
        await _post_note(conn, desk, link, ticket_id, note, f"{console_url.rstrip('/')}/tickets/{ticket_id}")
    if link and status:
        async with _noting_a_refusal(conn, ticket_id, f"The status in {desk.title} was not changed."):
            await _set_status(conn, desk, link, status[0])
        await links.update(conn, link, status_set_after=status[1])


_NewStatus = tuple[Literal["waiting", "solved"], int]  # With the reply that it follows.


async def _to_tell(conn: Connection, ticket_id: UUID) -> tuple[Link | None, Note | None, _NewStatus | None]:
    link, ticket = await links.of_ours(conn, ticket_id), await tickets.read(conn, ticket_id)
    if link is None or link.status == "closed" or ticket.shadow:
        return None, None, None
    note = await notes.note_for(conn, ticket)
    return link, note if note and note.id not in link.notes_posted else None, await _new_status(conn, link, ticket)


async def _new_status(conn: Connection, link: Link, ticket: Ticket) -> _NewStatus | None:
    """Once after each reply, so that a ticket which an agent opens again stays open."""
    if link.status == "solved" or ticket.new_message or ticket.status not in DONE | {"needs_identity"}:
        return None
    reply = await fetch_optional(conn, _LAST_WORD, {"id": ticket.id})
    if reply is None or reply["id"] == link.status_set_after:
        return None
    if link.stepped_in_at and link.stepped_in_at > reply["created_at"]:
        return None
    return "solved" if ticket.status in DONE else "waiting", reply["id"]


async def _post_note(conn: Connection, desk: Helpdesk, link: Link, ticket_id: UUID, note: Note, url: str) -> None:
    was_tried = link.note_tried == note.id
    if note.for_people and not was_tried:
        team = note.handover.team if note.handover else None
        priority: Priority = note.handover.priority if note.handover else "normal"
        async with _noting_a_refusal(conn, ticket_id, f"The team, priority and tag in {desk.title} were not set."):
            await desk.route(link.external_id, team=team, priority=priority, tag=TAG)
    async with _noting_a_refusal(conn, ticket_id, f"The note was not posted in {desk.title}."):
        if not (was_tried and await desk.has_comment(link.external_id, str(note.id))):
            await links.update(conn, link, note_tried=note.id)
            await links.put_off(conn, link, _SETTLE_SECONDS)
            await desk.post(link.external_id, str(note.id), note.text, public=False, link=url)
    await links.update(conn, link, notes_posted=[*link.notes_posted, note.id])


async def _set_status(conn: Connection, desk: Helpdesk, link: Link, status: Literal["waiting", "solved"]) -> None:
    await desk.set_status(link.external_id, status)
    # A customer who wrote just before this call must not be shut out by it.
    theirs = await desk.read(link.external_id)
    if theirs and theirs.status == status and any(each.by == "customer" for each in reading.unseen(link, theirs)):
        await desk.set_status(link.external_id, "open")
    elif theirs and theirs.status == status:
        # It is our own doing, so the next reading must not take it for an agent's.
        await links.update(conn, link, status=status)


@contextlib.asynccontextmanager
async def _noting_a_refusal(conn: Connection, ticket_id: UUID, consequence: str) -> AsyncIterator[None]:
    try:
        yield
    except Refused as refusal:
        await tickets.note(conn, ticket_id, Step(step="helpdesk", message=f"{consequence} {refusal}"))
