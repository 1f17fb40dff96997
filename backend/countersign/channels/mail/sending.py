"""Sends the outbox. A mail's row stays locked while it is sent, so two workers never both send it."""

import logging
from datetime import timedelta

from psycopg.rows import DictRow

from countersign.channels.mail import outbox
from countersign.channels.mail.client import smtp
from countersign.channels.mail.client.account import Account
from countersign.channels.mail.client.composing import BadAddress, Draft, compose
from countersign.channels.mail.client.servers import MailTrouble, Server
from countersign.channels.mail.client.traces import our_message_id
from countersign.channels.mail.outbox import Mail
from countersign.guard.secrets import redact
from countersign.oversight import connections
from countersign.postgres.pools import Connection, fetch_all, fetch_one, fetch_optional

logger = logging.getLogger(__name__)

# About a day in all.
MAX_ATTEMPTS = 100
_FIRST_WAIT, _LONGEST_WAIT = timedelta(seconds=5), timedelta(minutes=15)

# One mailbox gets its mail in order and from one worker at a time, which also makes the count for the cap exact.
_NEXT = """
    SELECT o.*, m.body, m.author_id, m.created_at, t.number, parent.message_id IS NOT NULL AS answers,
           parent.subject, parent.header_id AS parent_header_id, parent.header_references, parent.automatic
    FROM outbox o JOIN messages m ON m.id = o.message_id JOIN tickets t ON t.id = o.ticket_id
    LEFT JOIN letters parent ON parent.message_id = o.parent_id AND parent.sender = lower(o.address)
    WHERE o.state = 'queued' AND o.next_attempt_at <= now() AND o.header_id IS NOT NULL
      AND NOT (SELECT shadow FROM modes)
      AND NOT EXISTS (SELECT FROM outbox WHERE state = 'queued' AND mailbox = o.mailbox AND message_id < o.message_id)
    ORDER BY o.next_attempt_at LIMIT 1 FOR UPDATE OF o SKIP LOCKED
"""


async def send_next(conn: Connection, account: Account, server: Server) -> bool:
    """Deal with one mail. False when there is none, or when the server cannot be used."""
    await _give_ids(conn, account.address)
    async with conn.transaction():
        row = await fetch_optional(conn, _NEXT)
        if row is None:
            return False
        mail = Mail(row["id"], row["ticket_id"], row["state"])
        if why := await _why_held(conn, row, account):
            await outbox.stick(conn, mail, "held", why)
            return True
        await conn.execute("UPDATE outbox SET attempts = attempts + 1 WHERE id = %s", (mail.id,))
        try:
            await smtp.send(server, account.tokens, compose(_draft(row, account)))
        except BadAddress:
            await outbox.stick(conn, mail, "failed", "There is no valid e-mail address to send it to.")
        except smtp.Refused as refusal:
            await _put_off(conn, mail, row["attempts"], redact(str(refusal)).text, for_good=refusal.for_good)
            await connections.report(conn, "smtp")
        except MailTrouble as trouble:
            await _put_off(conn, mail, row["attempts"], str(trouble))
            await connections.report(conn, "smtp", str(trouble))
            return False
        except Exception:
            logger.exception("Could not send mail %s", mail.id)
            await outbox.stick(conn, mail, "failed", "Something went wrong on our side. The log has the cause.")
        else:
            await conn.execute(
                "UPDATE outbox SET state = 'sent', sent_at = now(), problem = NULL WHERE id = %s", (mail.id,)
            )
            await connections.report(conn, "smtp")
        return True


async def _give_ids(conn: Connection, address: str) -> None:
    for row in await fetch_all(conn, "SELECT id FROM outbox WHERE state = 'queued' AND header_id IS NULL"):
        await conn.execute(
            "UPDATE outbox SET header_id = %s WHERE id = %s AND header_id IS NULL",
            (our_message_id(row["id"], address), row["id"]),
        )


async def _why_held(conn: Connection, row: DictRow, account: Account) -> str | None:
    """Only a person lets a held reply go. So a responder that answers all we send gets nothing more to answer."""
    if row["released"] or row["author_id"]:
        return None
    if row["automatic"] or row["address"].lower() in account.trust.own_addresses:
        return "It would answer automatic mail, or go to our own address."
    recent = await fetch_one(
        conn,
        """SELECT count(*) FROM outbox o JOIN messages m ON m.id = o.message_id
           WHERE mailbox = %s AND sent_at > now() - interval '24 hours' AND m.author_id IS NULL""",
        (row["mailbox"],),
    )
    if recent["count"] >= account.replies_per_day:
        return f"This address has had its limit of {account.replies_per_day:,} automatic replies in 24 hours."
    return None


def _draft(row: DictRow, account: Account) -> Draft:
    return Draft(
        sender=account.address,
        sender_name=account.name,
        to=row["address"],
        cc=tuple(address for address in row["cc_addresses"] if address not in account.trust.own_addresses),
        # Never the requester's subject to someone else: anyone can name a customer, and so write to them through us.
        subject=row["subject"] if row["answers"] else f"About your account (ticket {row['number']})",
        text=row["body"],
        message_id=row["header_id"],
        written_at=row["created_at"],
        by_a_person=row["author_id"] is not None,
        answers=row["answers"],
        parent_id=row["parent_header_id"],
        parent_references=tuple(row["header_references"] or ()),
    )


async def _put_off(conn: Connection, mail: Mail, failures: int, problem: str, *, for_good: bool = False) -> None:
    if for_good or failures + 1 >= MAX_ATTEMPTS:
        return await outbox.stick(conn, mail, "failed", problem)
    wait = min(_FIRST_WAIT * 2 ** min(failures, 16), _LONGEST_WAIT)
    await conn.execute(
        "UPDATE outbox SET problem = %s, next_attempt_at = clock_timestamp() + %s WHERE id = %s",
        (problem, wait, mail.id),
    )
