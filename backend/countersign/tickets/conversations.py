"""What happens to a ticket when more is said on it. Each function nests in the caller's transaction."""

from dataclasses import replace
from uuid import UUID

from psycopg import Rollback
from psycopg.rows import DictRow

from countersign.domain.identity import Requester
from countersign.domain.lifecycles import DONE, FINISHED, UNDER_WAY, WITH_PEOPLE
from countersign.domain.writers import one_writer
from countersign.errors import Conflict
from countersign.oversight import audit, modes
from countersign.postgres.pools import Connection, fetch_all, fetch_one, fetch_optional
from countersign.records import messages, tickets
from countersign.records.steps import Step
from countersign.records.tickets import Changes, Ticket
from countersign.threads import SHORT_TEXT, off_the_loop_if
from countersign.tickets import runs, voiding

# After this many messages from the customer, a person takes the ticket over.
MAX_FOR_THE_AGENT = 20
# A ticket stores no more messages from the customer than this.
MAX_MESSAGES = 200


async def follow_up(
    conn: Connection,
    ticket_id: UUID,
    caller_id: str,
    text: str,
    *,
    requester: Requester,
    idempotency_key: str | None = None,
    set_aside: str | None = None,
) -> int:
    """Add the customer's message, void what it has overtaken, and have it worked. Returns the message's id.

    `set_aside` says why the agent cannot read it, and sends the ticket to people.
    """
    columns = await off_the_loop_if(len(text) > SHORT_TEXT, messages.to_work_on, text, requester)
    async with conn.transaction():
        ticket = await lock_with_its_customer(conn, ticket_id)
        if ticket.erased_at:
            raise tickets.is_erased()
        if earlier := await find_resent(conn, ticket_id, caller_id, idempotency_key):
            if any(earlier[name] != value for name, value in columns.items()):
                raise messages.key_reused()
            return int(earlier["id"])
        await _require_room(conn, ticket_id)
        voided = await voiding.void(conn, ticket, "customer_wrote", "The customer has written again.")
        must_wait = ticket.status in UNDER_WAY and not voided
        message_id = await messages.insert(
            conn,
            ticket_id,
            "inbound",
            author_id=caller_id,
            idempotency_key=idempotency_key,
            set_aside=set_aside,
            reopens=(must_wait or ticket.status in FINISHED) and not ticket.new_message,
            was_asked=ticket.status == "needs_identity",
            shadow=(await modes.read(conn)).shadow,
            **columns,
        )
        if must_wait:
            step = Step(step="message", message="The customer wrote again. It waits for the action under way.")
            # Whoever else has written must not be sent the outcome as if they were the verified requester.
            doubt = Changes() if _writer_of(await _said(conn, ticket_id)) else _only_claimed(ticket)
            await tickets.note(conn, ticket_id, step, **(doubt | Changes(new_message=True)))
        else:
            await _take_up(conn, ticket, "The customer wrote again.", by_staff=bool(voided and voided.author_id))
        return message_id


async def find_resent(conn: Connection, ticket_id: UUID, caller_id: str, key: str | None) -> DictRow | None:
    """The message that this caller has already sent under this idempotency key."""
    query = "SELECT * FROM messages WHERE (ticket_id, author_id, idempotency_key) = (%s, %s, %s)"
    return await fetch_optional(conn, query, (ticket_id, caller_id, key))


async def take_up_waiting_message(conn: Connection, ticket_id: UUID) -> None:
    """Take up what the customer wrote while an action was under way. Call it once the locked ticket is finished."""
    ticket = await tickets.lock(conn, ticket_id)
    if ticket.new_message and ticket.status == "executed":
        # The outcome's mail and events are queued at the commit, and must see the ticket as it is now.
        await conn.execute("SET CONSTRAINTS ALL IMMEDIATE")
        await conn.execute("SET CONSTRAINTS ALL DEFERRED")
        await _take_up(conn, ticket, "Took up the message that came meanwhile.")


async def answered_elsewhere(
    conn: Connection, ticket_id: UUID, text: str, where: str = "from their own mail program"
) -> None:
    """A colleague has replied outside the console, so the ticket is theirs."""
    columns = await off_the_loop_if(len(text) > SHORT_TEXT, messages.to_keep, text, Requester())
    async with conn.transaction():
        ticket = await lock_with_its_customer(conn, ticket_id)
        await messages.insert(conn, ticket_id, "reply", recipient="requester", sent_elsewhere=True, **columns)
        voided = await voiding.void(conn, ticket, "colleague_answered", "A colleague has answered.")
        step = Step(step="reply", message=f"A colleague replied {where}.")
        if ticket.status in UNDER_WAY and not voided:
            await tickets.note(conn, ticket_id, step)
        elif ticket.status in FINISHED:
            await tickets.note(conn, ticket_id, step, new_message=False)
        else:
            await tickets.move(conn, ticket_id, "hand_over", step, new_message=False)


async def closed_elsewhere(conn: Connection, ticket_id: UUID, why: str) -> None:
    """A colleague has ended it in a helpdesk. It stays open here only while an action's outcome is not known."""
    ticket, step = await lock_with_its_customer(conn, ticket_id), Step(step="close", message=why)
    if ticket.status in DONE:
        return await tickets.note(conn, ticket_id, taken=False, new_message=False)
    voided = await voiding.void(conn, ticket, "colleague_closed", why)
    if not voided and (ticket.status in UNDER_WAY or await _awaits_an_outcome(conn, ticket_id)):
        return await tickets.note(conn, ticket_id, step, new_message=False)
    if ticket.status in UNDER_WAY:
        await tickets.move(conn, ticket_id, "hand_over")
    await tickets.move(conn, ticket_id, "close", step, taken=False, new_message=False)
    await audit.record(conn, audit.SYSTEM, "ticket.closed", ticket_id, proposal_id=voided and voided.id)


async def changed_elsewhere(conn: Connection, ticket_id: UUID, cause: voiding.Cause, why: str) -> None:
    """In its helpdesk the ticket is now someone else's, or holds another. What was worked out no longer holds."""
    ticket, step = await lock_with_its_customer(conn, ticket_id), Step(step="message", message=why)
    voided = await voiding.void(conn, ticket, cause, why)
    if ticket.status in DONE or (ticket.status in UNDER_WAY and not voided):
        await tickets.note(conn, ticket_id, step)
    else:
        await tickets.move(conn, ticket_id, "hand_over", step)


async def attach(conn: Connection, ticket_id: UUID, text: str, *, requester: Requester, why: str) -> int:
    """Note a message, such as an auto-reply, that changes nothing and that the agent never reads."""
    columns = await off_the_loop_if(len(text) > SHORT_TEXT, messages.to_keep, text, requester)
    async with conn.transaction():
        await tickets.lock(conn, ticket_id)
        await tickets.note(conn, ticket_id, Step(step="message", message=f"Noted a message. {why}"))
        return await messages.insert(conn, ticket_id, "attached", set_aside=why, **columns)


async def lock_with_its_customer(conn: Connection, ticket_id: UUID) -> Ticket:
    """The customer's lock comes first, but only the locked ticket says for sure who that is."""
    while True:
        customer_id = (await tickets.read(conn, ticket_id)).customer_id
        async with conn.transaction():
            await tickets.lock_customer(conn, customer_id)
            ticket = await tickets.lock(conn, ticket_id)
            if ticket.customer_id == customer_id:
                return ticket
            raise Rollback


async def _require_room(conn: Connection, ticket_id: UUID) -> None:
    held = await fetch_one(
        conn, "SELECT count(*) FROM messages WHERE ticket_id = %s AND kind = 'inbound'", (ticket_id,)
    )
    if held["count"] >= MAX_MESSAGES:
        raise Conflict("conversation_too_long", f"A ticket holds at most {MAX_MESSAGES} messages. Open a new one.")


async def _said(conn: Connection, ticket_id: UUID) -> list[DictRow]:
    return await fetch_all(
        conn,
        """SELECT kind, requester_email, requester_customer_id, verified, sent_elsewhere, set_aside, shadow,
                  length(body) AS length
           FROM messages WHERE ticket_id = %s AND kind IN ('inbound', 'reply') ORDER BY id""",
        (ticket_id,),
    )


def _writer_of(said: list[DictRow]) -> Requester | None:
    return one_writer([runs.requester_of(row) for row in said if row["kind"] == "inbound"])


def _only_claimed(ticket: Ticket) -> Changes:
    if ticket.identity is None or ticket.proof == "claimed":
        return {}
    how = "A later message came from someone who is not verified for this account."
    return {"identity": replace(ticket.identity, proof="claimed", how=how)}


async def _awaits_an_outcome(conn: Connection, ticket_id: UUID) -> bool:
    query = "SELECT id FROM actions WHERE ticket_id = %s AND state IN ('sent', 'unknown') LIMIT 1"
    return await fetch_optional(conn, query, (ticket_id,)) is not None


async def _take_up(conn: Connection, ticket: Ticket, news: str, *, by_staff: bool = False) -> None:
    """Start a run on a locked ticket's newest message, or put it before people."""
    said = await _said(conn, ticket.id)
    inbound, writer = [row for row in said if row["kind"] == "inbound"], _writer_of(said)
    last_reply = next((row for row in reversed(said) if row["kind"] == "reply"), None)
    # The customer is owed the outcome of what was really sent, and a shadow ticket could not tell them.
    shadow = inbound[-1]["shadow"] and not await _awaits_an_outcome(conn, ticket.id)
    changes = Changes() if writer and writer.verified else _only_claimed(ticket)
    changes["shadow"] = shadow

    if ticket.taken or by_staff or ticket.status in WITH_PEOPLE:
        why = "It stays with people."
    elif last_reply and last_reply["sent_elsewhere"]:
        why = "A colleague has been answering it, so it stays with people."
    elif writer is None:
        why = "More than one person has written on it, so it goes to people."
    elif ticket.shadow and not shadow:
        why = "It began in shadow mode and may have been dealt with elsewhere, so it goes to people."
    elif inbound[0]["set_aside"]:
        why = "Its first message was set aside, so it goes to people."
    elif unread := [row["set_aside"] for row in inbound if row["set_aside"]]:
        why = f"{unread[-1]} It goes to people."
    elif len(inbound) > MAX_FOR_THE_AGENT or sum(row["length"] for row in inbound) > messages.MAX_TEXT:
        why = "The conversation is too long for the agent, so it goes to people."
    else:
        step = Step(step="message", message=news)
        return await runs.start_afresh(conn, ticket, step, **(changes | Changes(new_message=False)))

    step = Step(step="message", message=f"{news} {why}")
    await tickets.move(conn, ticket.id, "hand_over", step, **(changes | Changes(new_message=True)))
