"""Posts a reply as a public comment, after reading their ticket once more."""

import contextlib

from psycopg.rows import DictRow

from countersign.channels.helpdesk import links, overtaking, reading
from countersign.channels.helpdesk.protocol import Changed, Helpdesk, Refused, TheirTicket
from countersign.channels.protocol import HandOver, Outcome, Reply
from countersign.postgres.pools import Connection, Pool, fetch_one

_READINGS_IN_AN_ATTEMPT = 3

_ABOUT_THE_REPLY = """
    SELECT d.released_at, m.recipient, t.customer_id, ARRAY(
               SELECT lower(email) FROM customers WHERE id = t.customer_id
               UNION SELECT lower(email) FROM contacts WHERE customer_id = t.customer_id
           ) AS on_the_account
    FROM deliveries d JOIN messages m ON m.id = d.message_id JOIN tickets t ON t.id = d.ticket_id WHERE d.id = %s
"""


async def send(pool: Pool, desk: Helpdesk, reply: Reply, hand_over: HandOver) -> Outcome:
    for _ in range(_READINGS_IN_AN_ATTEMPT):
        with contextlib.suppress(Changed):
            return await _read_and_post(pool, desk, reply, hand_over)
    return Outcome("try_later")


async def _read_and_post(pool: Pool, desk: Helpdesk, reply: Reply, hand_over: HandOver) -> Outcome:
    async with pool.connection() as conn:
        link = await links.of_ours(conn, reply.ticket_id)
    if link is None:
        return _gone(desk)
    # The stamp comes first, so that whatever the reading misses is newer than it.
    stamp, our_id = await desk.stamp(link.external_id), str(reply.id)
    theirs = await reading.catch_up_before_acting(pool, desk, link.external_id)
    if theirs and await _is_there(desk, reply, theirs):
        return Outcome("sent")
    async with pool.connection() as conn:
        if stopped := await _if_it_must_not_go(conn, desk, reply, theirs):
            return stopped
    await hand_over(our_id)
    try:
        await desk.post(link.external_id, our_id, reply.text, public=True, unchanged_since=stamp)
    except Refused as refusal:
        return Outcome("failed", str(refusal))
    return Outcome("sent")


def _gone(desk: Helpdesk) -> Outcome:
    return Outcome("failed", f"The ticket is no longer in {desk.title}.")


async def _is_there(desk: Helpdesk, reply: Reply, theirs: TheirTicket) -> bool:
    """An agent may have made it private since an earlier attempt, and then it is not among the comments."""
    if any(each.our_id == str(reply.id) for each in theirs.comments):
        return True
    return reply.reference is not None and await desk.has_comment(theirs.id, reply.reference)


async def _if_it_must_not_go(
    conn: Connection, desk: Helpdesk, reply: Reply, theirs: TheirTicket | None
) -> Outcome | None:
    overtaken, link = await overtaking.if_overtaken(conn, reply), await links.of_ours(conn, reply.ticket_id)
    if link is None or theirs is None:
        return overtaken or _gone(desk)
    about = await fetch_one(conn, _ABOUT_THE_REPLY, (reply.id,))
    in_copy = _why_copies_hold_it(desk, about, theirs)
    if overtaken:
        # Sending it anyway passes over both, so the person is told of both.
        return Outcome(overtaken.kind, " ".join(filter(None, (overtaken.problem, in_copy))))
    if why := _why_it_cannot_go(desk, reply, about, link.requester_id, theirs):
        return Outcome("failed", why)
    return Outcome("held", in_copy) if in_copy else None


def _why_copies_hold_it(desk: Helpdesk, about: DictRow, theirs: TheirTicket) -> str | None:
    """A verified requester is told about their account, and a comment cannot leave out those in copy."""
    may_tell_of_the_account = about["customer_id"] and any(each.verified for each in theirs.comments)
    strangers = {address.lower() for address in theirs.copied}.difference(about["on_the_account"])
    if may_tell_of_the_account and strangers and about["released_at"] is None:
        return f"Someone who is not on the account is in copy in {desk.title}. Remove them there, or they will get it."
    return None


def _why_it_cannot_go(
    desk: Helpdesk, reply: Reply, about: DictRow, requester_id: str | None, theirs: TheirTicket
) -> str | None:
    is_the_addressee = reply.address.lower() == (theirs.requester_address or "").lower()
    if about["recipient"] == "account_holder":
        is_proven = all(each.verified for each in theirs.comments if each.by == "customer")
        if not (reply.address and is_the_addressee and (theirs.is_private or is_proven)):
            return (
                f"It is for the account holder, and someone else may read the ticket in {desk.title}. "
                "Write to the holder yourself, and dismiss this."
            )
    if theirs.requester_id != requester_id or (reply.address and not is_the_addressee):
        return f"The ticket in {desk.title} has another requester than the person whom this answers."
    if theirs.status == "closed" or not theirs.can_reply:
        return f"A comment on this ticket in {desk.title} would not reach the customer. Answer them there."
    return None
