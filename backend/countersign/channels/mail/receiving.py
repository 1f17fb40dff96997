"""Takes a message in, whether it came by IMAP or was posted."""

import asyncio
from dataclasses import replace
from uuid import UUID

from psycopg import Rollback

from countersign.channels import deliveries
from countersign.channels.mail import colleagues, forms, letters, sorting, threads, unread
from countersign.channels.mail.client import subjects
from countersign.channels.mail.letters import Arrival
from countersign.channels.mail.threads import Earlier, Thread
from countersign.company.directory import lookup
from countersign.company.directory.keys import untagged
from countersign.errors import Conflict, Invalid
from countersign.postgres.pools import Connection, fetch_one
from countersign.records import tickets
from countersign.records.messages import MAX_TEXT, mark_unread_text, to_keep
from countersign.records.steps import Step
from countersign.tickets import conversations, intake


async def receive(conn: Connection, caller_id: str, arrival: Arrival, *, idempotency_key: str | None = None) -> UUID:
    """The ticket that the message opened or joined. This nests in the caller's transaction."""
    letter = arrival.letter
    async with conn.transaction():
        await letters.lock(conn, letter)
        if idempotency_key:
            await _claim_key(conn, caller_id, idempotency_key, letter.fingerprint)
        if known := await letters.ticket_of(conn, letter):
            return known
        is_echo = letter.automatic and arrival.traces.is_ours and not arrival.traces.is_bounce
        if is_echo and (echoed := await deliveries.newest_of(conn, [arrival.traces.is_ours])):
            return echoed.ticket_id
        return await _place(conn, caller_id, arrival)


async def _place(conn: Connection, caller_id: str, arrival: Arrival) -> UUID:
    cited, own = await _threads_of(conn, arrival)
    if not own and (written := await forms.from_its_writer(conn, arrival)) is not arrival:
        arrival = written
        cited, own = await _threads_of(conn, arrival)
    earlier = await threads.earlier_on(conn, own) if own else None
    if earlier:
        arrival = replace(arrival, letter=sorting.in_its_thread(arrival.letter, earlier))
    letter = arrival.letter
    if not await sorting.may_be_a_request(conn, letter, earlier, answers_us=bool(arrival.traces.cites)):
        return await _note(conn, caller_id, arrival, own)

    is_a_colleagues = letter.from_our_company and not await lookup.knows_address(conn, letter.sender)
    if is_a_colleagues and earlier and earlier.began_marked:
        arrival = colleagues.about_someone_else(arrival, is_on_a_thread=True)
    elif is_a_colleagues and not own:
        if letter.verified and (answered := await colleagues.notice_reply(conn, arrival)):
            return answered
        cited = await threads.of(conn, letter, [*letter.to, *letter.cc, *filter(None, [arrival.outside_author])])
        arrival = colleagues.about_someone_else(arrival, is_on_a_thread=bool(cited))

    # Anyone can guess a subject, and one person may use it twice.
    is_sure = own and (not own.by_subject or (letter.verified and len(cited) == 1))
    if own and earlier and is_sure and await _join(conn, caller_id, arrival, own.ticket_id, earlier):
        ticket_id = own.ticket_id
    else:
        ticket_id = await _open(conn, caller_id, await _without_an_old_subject(conn, arrival, cited))
        if cited:
            await _link(conn, ticket_id, own or cited[0])
    await letters.keep(conn, ticket_id, arrival)
    return ticket_id


async def _threads_of(conn: Connection, arrival: Arrival) -> tuple[list[Thread], Thread | None]:
    """Those that the sender was on, and the one among them that is the sender's own."""
    sender = arrival.letter.sender
    cited = await threads.of(conn, arrival.letter, [sender, untagged(sender)])
    return cited, next((thread for thread in cited if thread.has_member(sender)), None)


async def _claim_key(conn: Connection, caller_id: str, key: str, fingerprint: str) -> None:
    await conn.execute(
        "INSERT INTO letter_keys VALUES (%s, %s, %s) ON CONFLICT DO NOTHING", (caller_id, key, fingerprint)
    )
    first = await fetch_one(
        conn, "SELECT fingerprint FROM letter_keys WHERE (caller_id, idempotency_key) = (%s, %s)", (caller_id, key)
    )
    if first["fingerprint"] != fingerprint:
        raise Invalid("idempotency_key_reused", "This Idempotency-Key was used for another message. Send a new key.")


async def _without_an_old_subject(conn: Connection, arrival: Arrival, cited: list[Thread]) -> Arrival:
    """Some programs repeat a subject with no "Re:"."""
    if cited and arrival.fresh_subject:
        added = subjects.added_to(arrival.letter.subject, (await threads.earlier_on(conn, cited[0])).subjects)
        return replace(arrival, fresh_subject=added or None)
    return arrival


async def _open(conn: Connection, caller_id: str, arrival: Arrival) -> UUID:
    reading, requester = await asyncio.to_thread(unread.of_a_first_message, arrival), arrival.requester
    if why := reading.why_for_a_person:
        subject = arrival.letter.subject
        ticket_id = await intake.file_away(
            conn, caller_id, reading.text, subject=subject, requester=requester, why=why, status="escalated"
        )
    else:
        ticket_id = await intake.submit(
            conn, caller_id, reading.text, subject=arrival.fresh_subject, requester=requester
        )
    if reading.has_unread_text:
        await mark_unread_text(conn, ticket_id)
    return ticket_id


async def _join(conn: Connection, caller_id: str, arrival: Arrival, ticket_id: UUID, earlier: Earlier) -> bool:
    """False if the ticket cannot take it, and the message needs one of its own."""
    reading = await asyncio.to_thread(unread.of_a_follow_up, arrival, earlier)
    text, why = reading.text, reading.why_for_a_person
    if why:
        text = str(to_keep(text, arrival.requester)["body"])[:MAX_TEXT] or f"[{why}]"
    async with conn.transaction():
        try:
            await conversations.follow_up(conn, ticket_id, caller_id, text, requester=arrival.requester)
        except Conflict:
            raise Rollback from None
        if reading.has_unread_text:
            await mark_unread_text(conn, ticket_id)
        if why:
            ticket = await tickets.lock(conn, ticket_id)
            # The agent takes up what comes while an action is under way, and it could not read this.
            if ticket.status in ("executing", "awaiting_task"):
                raise Rollback
            step = Step(step="message", message=f"{why} It goes to people.")
            await tickets.move(conn, ticket_id, "hand_over", step, new_message=True)
        return True
    return False


async def _link(conn: Connection, ticket_id: UUID, earlier: Thread) -> None:
    """Someone in copy gets a ticket of their own, with their own proof. Staff can find each from the other."""
    link = "UPDATE tickets SET follows_ticket_id = %s WHERE id = %s RETURNING number"
    number = (await fetch_one(conn, link, (earlier.ticket_id, ticket_id)))["number"]
    await tickets.note(conn, ticket_id, Step(step="message", message=f"It answers mail on #{earlier.number}."))
    step = Step(step="message", message=f"Someone on this thread wrote, and that is ticket #{number}.")
    await tickets.note(conn, earlier.ticket_id, step)


async def _note(conn: Connection, caller_id: str, arrival: Arrival, own: Thread | None) -> UUID:
    """Mail that no person wrote is kept and never answered."""
    letter, requester, why = arrival.letter, arrival.requester, str(arrival.letter.automatic)
    # Only those who got our mail know its id, so that is proof enough for a note.
    ours = await deliveries.newest_of(conn, arrival.traces.cites)
    if ours and (await tickets.read(conn, ours.ticket_id)).erased_at:
        return ours.ticket_id  # A bounce quotes the mail that was erased.
    if ours and arrival.traces.is_bounce:
        await deliveries.bounced(conn, ours.message_id, arrival.traces.failed)
    if thread := ours or own:
        ticket_id = thread.ticket_id
        await conversations.attach(conn, ticket_id, letter.text, requester=requester, why=why)
    else:
        ticket_id = await intake.file_away(
            conn, caller_id, letter.text, subject=letter.subject, requester=requester, why=why, status="closed"
        )
    await letters.keep(conn, ticket_id, arrival)
    return ticket_id
