"""A colleague's own reply, found in the Sent folder."""

from countersign.desk import conversations
from countersign.desk.mail import letters, threads
from countersign.desk.mail.letters import Arrival
from countersign.desk.mail.receiving import NO_TEXT
from countersign.desk.mail.threads import Thread
from countersign.postgres.pools import Connection, fetch_optional

OVERTAKEN = "A colleague replied from their own mail program, before the customer's newest message."
NOT_TO_THE_REQUESTER = "A colleague wrote to the account holder from their own mail program."


async def notice_reply(conn: Connection, arrival: Arrival) -> None:
    """Our own mail, an absence notice, and a forward to someone else are no answer to the customer."""
    letter = arrival.letter
    if arrival.traces.is_ours or letter.automatic:
        return
    recipients = (*letter.to, *letter.cc)
    async with conn.transaction():
        await letters.lock(conn, letter)
        if await letters.ticket_of(conn, letter, outgoing=True):
            return
        cited = await threads.cited(conn, letter.references, recipients)
        thread = next((each for each in cited if any(map(each.has_member, recipients))), None)
        if thread is None:
            return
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
