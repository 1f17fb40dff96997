"""Posts a reply as a public comment, after reading their ticket once more."""

from psycopg.rows import DictRow

from countersign.channels.helpdesk import links, reading
from countersign.channels.helpdesk.links import Link
from countersign.channels.helpdesk.protocol import Helpdesk, Refused, TheirTicket
from countersign.channels.protocol import HandOver, Outcome, Reply
from countersign.postgres.pools import Pool, fetch_one

_ABOUT_THE_REPLY = """
    SELECT d.released, m.recipient, t.proposal_id,
           EXISTS (SELECT FROM actions WHERE proposal_id = t.proposal_id AND is_live) AS something_was_done
    FROM deliveries d JOIN messages m ON m.id = d.message_id JOIN tickets t ON t.id = d.ticket_id WHERE d.id = %s
"""


async def send(pool: Pool, desk: Helpdesk, reply: Reply, hand_over: HandOver) -> Outcome:
    gone = Outcome("failed", f"The ticket is no longer in {desk.title}.")
    async with pool.connection() as conn:
        before = await links.of_ours(conn, reply.ticket_id)
    if before is None:
        return gone
    theirs, our_id = await reading.catch_up(pool, desk, before.external_id), str(reply.id)
    if theirs and any(each.by == "us" for each in theirs.comments) and await desk.has_comment(theirs.id, our_id):
        return Outcome("sent")
    async with pool.connection() as conn:
        link, about = await links.of_ours(conn, reply.ticket_id), await fetch_one(conn, _ABOUT_THE_REPLY, (reply.id,))
    if link is None:
        return gone
    if _was_overtaken(reply, about, before, link):
        # Their agent has finished with it. Only an action that the customer may not know of needs a person here.
        is_over = link.status in reading.ENDED and not about["something_was_done"]
        return Outcome("dismissed" if is_over else "held", link.stepped_in_why)
    if theirs is None:
        return gone
    if why := _why_it_cannot_go(desk, reply, about, link, theirs):
        return Outcome("failed", why)
    await hand_over(our_id)
    try:
        await desk.post(theirs.id, our_id, reply.text, public=True)
    except Refused as refusal:
        return Outcome("failed", str(refusal))
    return Outcome("sent")


def _was_overtaken(reply: Reply, about: DictRow, before: Link, link: Link) -> bool:
    """Whether one of their agents has stepped in since a person here last had their say."""
    if link.stepped_in_at is None:
        return False
    if about["released"]:
        return link.stepped_in_at != before.stepped_in_at
    tells_of_an_overtaken_action = not reply.by_a_person and about["proposal_id"] == link.overtaken_proposal_id
    return link.stepped_in_at > reply.written_at or (tells_of_an_overtaken_action and about["proposal_id"] is not None)


def _why_it_cannot_go(desk: Helpdesk, reply: Reply, about: DictRow, link: Link, theirs: TheirTicket) -> str | None:
    is_the_addressee = reply.address.lower() == (theirs.requester_address or "").lower()
    if about["recipient"] == "account_holder":
        is_proven = all(each.verified for each in theirs.comments if each.by == "customer")
        if not (reply.address and is_the_addressee and (theirs.is_private or is_proven)):
            return (
                f"It is for the account holder, and someone else may read the ticket in {desk.title}. "
                "Write to the holder yourself, and dismiss this."
            )
    if theirs.requester_id != link.requester_id or (reply.address and not is_the_addressee):
        return f"The ticket in {desk.title} now has another requester."
    if theirs.status == "closed" or not theirs.can_reply:
        return f"A comment on this ticket in {desk.title} would not reach the customer. Answer them there."
    return None
