"""Takes a message in, whether it came by IMAP or was posted."""

from typing import Literal
from uuid import UUID

from psycopg import Rollback

from countersign.company.keys import email_key
from countersign.desk import conversations, intake, tickets
from countersign.desk.mail import covering_notes, letters, outbox, threads
from countersign.desk.mail.letters import Arrival
from countersign.desk.mail.threads import Thread
from countersign.desk.messages import MAX_TEXT, to_keep
from countersign.desk.steps import Step
from countersign.errors import Conflict, Invalid
from countersign.postgres.pools import Connection, fetch_one, fetch_optional

NO_TEXT = "The message has no text of its own."
ONLY_A_NOTE = "What it is about is in a file or in quoted mail, which the agent does not read."
TOO_LONG = f"The text is over the limit of {MAX_TEXT:,} characters. The whole of it is attached."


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
        if is_echo and (echoed := await outbox.newest_of(conn, [arrival.traces.is_ours])):
            return echoed.ticket_id
        # A bounce quotes the mail that was erased.
        cites = await outbox.newest_of(conn, arrival.traces.cites) if letter.automatic else None
        if cites and (await tickets.read(conn, cites.ticket_id)).erased_at:
            return cites.ticket_id

        cited = await threads.cited(conn, letter.references, [letter.sender])
        own = next((thread for thread in cited if thread.has_member(letter.sender)), None)
        if letter.automatic and not (own and await _goes_on_by_help_desk(conn, arrival, own)):
            ticket_id = await _note(conn, caller_id, arrival, letter.automatic, own)
        elif own and await _join(conn, caller_id, arrival, own.ticket_id):
            ticket_id = own.ticket_id
        else:
            ticket_id = await _open(conn, caller_id, arrival)
            if cited:
                await _link(conn, ticket_id, own or cited[0])
        await letters.keep(conn, ticket_id, arrival)
        return ticket_id


async def _claim_key(conn: Connection, caller_id: str, key: str, fingerprint: str) -> None:
    await conn.execute(
        "INSERT INTO letter_keys VALUES (%s, %s, %s) ON CONFLICT DO NOTHING", (caller_id, key, fingerprint)
    )
    first = await fetch_one(
        conn, "SELECT fingerprint FROM letter_keys WHERE (caller_id, idempotency_key) = (%s, %s)", (caller_id, key)
    )
    if first["fingerprint"] != fingerprint:
        raise Invalid("idempotency_key_reused", "This Idempotency-Key was used for another message. Send a new key.")


def _why_not_for_the_agent(text: str, *, is_a_note: bool) -> str | None:
    if len(text) > MAX_TEXT:
        return TOO_LONG
    return NO_TEXT if not text else ONLY_A_NOTE if is_a_note else None


async def _open(conn: Connection, caller_id: str, arrival: Arrival) -> UUID:
    letter, subject, requester = arrival.letter, arrival.fresh_subject, arrival.requester
    # Some people write it all in the subject.
    text = letter.text or ("" if letter.quoted or letter.attachments else subject or "")
    if why := letter.automatic or _why_not_for_the_agent(text, is_a_note=covering_notes.opens_with_one(letter)):
        return await intake.file_away(
            conn, caller_id, text, subject=letter.subject, requester=requester, why=why, status="escalated"
        )
    return await intake.submit(conn, caller_id, text, subject=subject, requester=requester)


async def _join(conn: Connection, caller_id: str, arrival: Arrival, ticket_id: UUID) -> bool:
    """False if the ticket cannot take it, and the message needs one of its own."""
    text = arrival.letter.text
    if why := _why_not_for_the_agent(text, is_a_note=covering_notes.follows_up_with_one(arrival.letter)):
        text = str(to_keep(text, arrival.requester)["body"])[:MAX_TEXT] or f"[{why}]"
    async with conn.transaction():
        try:
            await conversations.follow_up(conn, ticket_id, caller_id, text, requester=arrival.requester)
        except Conflict:
            raise Rollback from None
        if why:
            ticket = await tickets.lock(conn, ticket_id)
            # The agent takes up what comes while an action is under way, and it could not read this.
            if ticket.status in ("executing", "awaiting_task"):
                raise Rollback
            step = Step(step="message", message=f"{why} It goes to people.")
            status = "escalated" if ticket.status == "queued" else ticket.status
            await tickets.advance(conn, ticket_id, step, status=status, revision=ticket.revision + 1, new_message=True)
        return True
    return False


async def _link(conn: Connection, ticket_id: UUID, earlier: Thread) -> None:
    """Someone in copy gets a ticket of their own, with their own proof. Staff can find each from the other."""
    link = "UPDATE tickets SET follows_ticket_id = %s WHERE id = %s RETURNING number"
    number = (await fetch_one(conn, link, (earlier.ticket_id, ticket_id)))["number"]
    await tickets.advance(conn, ticket_id, Step(step="message", message=f"It answers mail on #{earlier.number}."))
    step = Step(step="message", message=f"Someone on this thread wrote, and that is ticket #{number}.")
    await tickets.advance(conn, earlier.ticket_id, step)


async def _note(conn: Connection, caller_id: str, arrival: Arrival, why: str, own: Thread | None) -> UUID:
    """Automatic mail is kept and never answered."""
    letter, requester = arrival.letter, arrival.requester
    # Only those who got our mail know its id, so that is proof enough for a note.
    if ours := await outbox.newest_of(conn, arrival.traces.cites):
        if arrival.traces.is_bounce:
            await outbox.bounced(conn, ours.id)
        ticket_id = ours.ticket_id
    elif own:
        ticket_id = own.ticket_id
    else:
        needs_a_look = letter.from_our_form or await _is_from_a_customers_help_desk(conn, arrival)
        status: Literal["closed", "escalated"] = "escalated" if needs_a_look else "closed"
        return await intake.file_away(
            conn, caller_id, letter.text, subject=letter.subject, requester=requester, why=why, status=status
        )
    await conversations.attach(conn, ticket_id, letter.text, requester=requester, why=why)
    return ticket_id


async def _goes_on_by_help_desk(conn: Connection, arrival: Arrival, own: Thread) -> bool:
    """Such a ticket is with people from its first message on, and they must hear of the next one too."""
    if not await _is_from_a_customers_help_desk(conn, arrival):
        return False
    query = "SELECT automatic FROM letters WHERE ticket_id = %s ORDER BY message_id LIMIT 1"
    first = await fetch_optional(conn, query, (own.ticket_id,))
    return bool(first and first["automatic"])


async def _is_from_a_customers_help_desk(conn: Connection, arrival: Arrival) -> bool:
    if not arrival.traces.may_be_typed:
        return False
    query = "SELECT customer_id FROM customer_keys WHERE key = %s AND kind = 'email' LIMIT 1"
    return await fetch_optional(conn, query, (email_key(arrival.letter.sender),)) is not None
