"""Delivers a reply by SMTP."""

from psycopg.rows import DictRow

from countersign.desk.channels.protocol import HandOver, Outcome, Reply, Unavailable
from countersign.guard.secrets import redact
from countersign.integrations.mail import smtp
from countersign.integrations.mail.account import Account
from countersign.integrations.mail.composing import BadAddress, Draft, Envelope, compose, deliverable
from countersign.integrations.mail.servers import MailTrouble, Server
from countersign.integrations.mail.traces import our_message_id
from countersign.postgres.pools import Connection, Pool, fetch_one, fetch_optional

_BAD_ADDRESS = Outcome("failed", "There is no valid e-mail address to send it to.")
_BAD_COPY = Outcome("failed", "A copy cannot go to this address: it is our own, not valid, or not in ASCII.")


async def why_held(conn: Connection, reply: Reply, account: Account) -> str | None:
    """Only a person lets a held reply go. So a responder that answers all we send gets nothing more to answer."""
    parent = await _parent_of(conn, reply)
    if (parent and parent["automatic"]) or reply.address.lower() in account.trust.own_addresses:
        return "It would answer automatic mail, or go to our own address."
    recent = await fetch_one(
        conn,
        """SELECT count(*) FROM deliveries d JOIN messages m ON m.id = d.message_id
           WHERE untagged_address = (SELECT untagged_address FROM deliveries WHERE id = %s) AND channel = 'mail'
             AND NOT is_copy AND sent_at > now() - interval '24 hours' AND m.author_id IS NULL""",
        (reply.id,),
    )
    if recent["count"] >= account.replies_per_day:
        return f"This address has had its limit of {account.replies_per_day:,} automatic replies in 24 hours."
    return None


async def send(pool: Pool, account: Account, server: Server, reply: Reply, hand_over: HandOver) -> dict[str, Outcome]:
    async with pool.connection() as conn:
        draft = _draft(reply, await _parent_of(conn, reply), account)
    try:
        mail = compose(draft)
    except BadAddress:
        return _without_the_addressee(reply, _BAD_ADDRESS)

    as_sent = {address: deliverable(address) for address in reply.due}
    to = mail.to if reply.address in reply.due else None
    cc = tuple(address for address in mail.cc if address in as_sent.values())
    try:
        refusals = await smtp.send(
            server, account.tokens, Envelope(mail.sender, to, cc, mail.content), lambda: hand_over(draft.message_id)
        )
    except MailTrouble as trouble:
        raise Unavailable(str(trouble)) from None
    if to in refusals:
        return _without_the_addressee(reply, _outcome_of(refusals[to]))
    return {
        address: _outcome_of(refusals.get(sent)) if sent and sent in (to, *cc) else _BAD_COPY
        for address, sent in as_sent.items()
    }


def _without_the_addressee(reply: Reply, outcome: Outcome) -> dict[str, Outcome]:
    """The copies stay queued, and go when the reply itself does."""
    return dict.fromkeys(reply.due, Outcome("try_later")) | {reply.address: outcome}


def _outcome_of(refusal: smtp.Refusal | None) -> Outcome:
    if refusal is None:
        return Outcome("sent")
    return Outcome("failed" if refusal.for_good else "try_later", redact(refusal.why).text)


async def _parent_of(conn: Connection, reply: Reply) -> DictRow | None:
    return await fetch_optional(
        conn,
        """SELECT subject, header_id, header_references, automatic FROM letters
           WHERE message_id = %s AND sender = lower(%s)""",
        (reply.parent_id, reply.address),
    )


def _draft(reply: Reply, parent: DictRow | None, account: Account) -> Draft:
    return Draft(
        sender=account.address,
        sender_name=account.name,
        to=reply.address,
        cc=tuple(address for address in reply.copies if address not in account.trust.own_addresses),
        # Never the requester's subject to someone else: anyone can name a customer, and so write to them through us.
        subject=parent["subject"] if parent else f"About your account (ticket {reply.ticket_number})",
        text=reply.text,
        message_id=reply.reference or our_message_id(reply.id, account.address),
        written_at=reply.written_at,
        by_a_person=reply.by_a_person,
        answers=parent is not None,
        parent_id=parent["header_id"] if parent else None,
        parent_references=tuple(parent["header_references"]) if parent else (),
    )
