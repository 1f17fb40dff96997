"""What comes in from outside is cleaned in one way before it is stored."""

from uuid import UUID

from psycopg import sql

from countersign.domain.identity import Requester
from countersign.errors import Invalid
from countersign.guard.secrets import redact
from countersign.guard.text import storable
from countersign.postgres.pools import Connection, fetch_one

MAX_TEXT = 100_000

Columns = dict[str, object]


def to_work_on(text: str, requester: Requester, subject: str | None = None) -> Columns:
    """The columns of a message that the agent is to read. It is taken whole or not at all."""
    if len(text) > MAX_TEXT:
        raise Invalid("text_too_long", f"The text has {len(text):,} characters. The limit is {MAX_TEXT:,}.")
    columns = to_keep(text, requester, subject)
    if not str(columns["body"]).strip():
        raise Invalid("blank_text", "The ticket's text is blank.")
    return columns


def to_keep(text: str, requester: Requester, subject: str | None = None) -> Columns:
    """The columns of a message that is only noted. It may be blank, and one that is too long is cut."""
    body, title = redact(storable(_cut(text))), redact(storable(subject or ""))
    return {
        "subject": title.text.strip() or None,
        "body": body.text,
        "requester_email": requester.email,
        "requester_customer_id": requester.customer_id,
        "verified": requester.verified,
        "redacted": sorted({*body.kinds, *title.kinds}),
        "held_credential": body.has_credential or title.has_credential,
    }


def _cut(text: str) -> str:
    # At a space, since half a secret would not be recognised as one.
    return text if len(text) <= MAX_TEXT else " ".join([*text[:MAX_TEXT].rsplit(None, 1)[:-1], "[cut]"])


def key_reused() -> Invalid:
    return Invalid("idempotency_key_reused", "This Idempotency-Key was used for another body. Send a new key.")


async def insert(conn: Connection, ticket_id: UUID, kind: str, **columns: object) -> int:
    columns |= {"ticket_id": ticket_id, "kind": kind}
    query = sql.SQL("INSERT INTO messages ({}) VALUES ({}) RETURNING id").format(
        sql.SQL(", ").join(map(sql.Identifier, columns)), sql.SQL(", ").join(map(sql.Placeholder, columns))
    )
    message_id: int = (await fetch_one(conn, query.as_string(), columns))["id"]
    return message_id


async def mark_unread_text(conn: Connection, ticket_id: UUID) -> None:
    """On the message that this transaction has just put on the locked ticket."""
    await conn.execute(
        "UPDATE messages SET has_unread_text = true WHERE id = (SELECT max(id) FROM messages WHERE ticket_id = %s)",
        (ticket_id,),
    )
