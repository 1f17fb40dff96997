"""Mail from colleagues: their own replies to a customer, and what they forward."""

from dataclasses import replace
from uuid import UUID

from countersign.channels.mail import letters, threads
from countersign.channels.mail.client import subjects
from countersign.channels.mail.client.addresses import Mailbox
from countersign.channels.mail.letters import Arrival
from countersign.channels.mail.threads import Thread
from countersign.channels.mail.unread import NO_TEXT
from countersign.postgres.pools import Connection, fetch_optional
from countersign.tickets import conversations

OVERTAKEN = "A colleague replied from their own mail program, before the customer's newest message."
NOT_TO_THE_REQUESTER = "A colleague wrote to the account holder from their own mail program."
FORWARDED = "A colleague forwarded it. The requester is the original writer, unverified."


async def notice_reply(conn: Connection, arrival: Arrival) -> UUID | None:
    """The ticket that it answers. Our own mail, an absence notice and a forward to someone else answer none."""
    letter = arrival.letter
    if arrival.traces.is_ours or letter.automatic:
        return None
    recipients = (*letter.to, *letter.cc)
    async with conn.transaction():
        await letters.lock(conn, letter)
        if known := await letters.ticket_of(conn, letter, outgoing=True):
            return known
        cited = [each for each in await threads.of(conn, letter, recipients) if not each.by_subject]
        thread = next((each for each in cited if any(map(each.has_member, recipients))), None)
        if thread is None:
            return None
        text = letter.text or f"[{NO_TEXT}]"
        # A reply is shown to whoever submitted the ticket, and this one may have been for the holder's eyes only.
        if thread.requester not in recipients:
            await conversations.attach(
                conn, thread.ticket_id, text, requester=arrival.requester, why=NOT_TO_THE_REQUESTER
            )
        elif await _is_overtaken(conn, thread, arrival):
            await conversations.attach(conn, thread.ticket_id, text, requester=arrival.requester, why=OVERTAKEN)
        else:
            await conversations.answered_elsewhere(conn, thread.ticket_id, text)
        await letters.keep(conn, thread.ticket_id, arrival, outgoing=True)
        return thread.ticket_id


def about_someone_else(arrival: Arrival, *, is_on_a_thread: bool) -> Arrival:
    """A colleague who passes mail on is no customer, so it goes to a person and they are sent nothing."""
    letter = arrival.letter
    if arrival.outside_author and not (is_on_a_thread or arrival.outside_recipients):
        return replace(arrival.written_by(Mailbox("", arrival.outside_author)), why_for_a_person=FORWARDED)
    has_mail = letter.quoted or any(each.media_type == "message/rfc822" for each in letter.attachments)
    if is_on_a_thread or has_mail or arrival.outside_recipients or subjects.is_inherited(letter.subject):
        return replace(arrival, letter=replace(letter, sign="colleague"))
    return arrival


async def _is_overtaken(conn: Connection, thread: Thread, arrival: Arrival) -> bool:
    """After a pause the inbox is read first, so our draft can be for a message that the colleague never saw."""
    newest = await fetch_optional(
        conn,
        """SELECT header_id, arrived_at FROM letters l JOIN messages m ON m.id = l.message_id
           WHERE l.ticket_id = %s AND m.kind = 'inbound' ORDER BY m.id DESC LIMIT 1""",
        (thread.ticket_id,),
    )
    if newest is None or newest["header_id"] in arrival.letter.references:
        return False
    return bool(newest["arrived_at"] > arrival.at)
