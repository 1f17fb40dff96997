"""Takes a ticket in."""

import json
from dataclasses import astuple
from uuid import UUID, uuid4

from countersign.desk import enqueue, tickets
from countersign.domain.identity import Requester
from countersign.errors import Invalid
from countersign.guard.secrets import redact
from countersign.guard.text import storable
from countersign.postgres.pools import Connection, fetch_one, fetch_optional

MAX_TEXT = 100_000

_INSERT = """
    WITH ticket AS (
        INSERT INTO tickets (id, salt, submitted_by, idempotency_key, body_digest)
        VALUES (%(id)s, %(salt)s, %(caller)s, %(key)s, %(digest)s)
        ON CONFLICT (submitted_by, idempotency_key) WHERE idempotency_key IS NOT NULL DO NOTHING
        RETURNING id, revision
    ), message AS (
        INSERT INTO messages (
            ticket_id, kind, subject, body, requester_email, requester_customer_id, verified, redacted, held_credential
        )
        SELECT id, 'inbound', %(subject)s, %(body)s, %(email)s, %(customer_id)s, %(verified)s, %(redacted)s, %(leak)s
        FROM ticket
    )
    INSERT INTO runs (ticket_id, revision) SELECT id, revision FROM ticket RETURNING id
"""


async def submit(
    conn: Connection,
    caller_id: str,
    text: str,
    *,
    subject: str | None = None,
    requester: Requester | None = None,
    idempotency_key: str | None = None,
) -> UUID:
    """Store a ticket with its secrets removed, and queue its first run."""
    if len(text) > MAX_TEXT:
        raise Invalid("text_too_long", f"The text has {len(text):,} characters. The limit is {MAX_TEXT:,}.")
    body, title, requester = redact(storable(text)), redact(storable(subject or "")), requester or Requester()
    if not body.text.strip():
        raise Invalid("blank_text", "The ticket's text is blank.")

    ticket_id, salt = uuid4(), uuid4()
    content = json.dumps([body.text, title.text, *astuple(requester)])
    values = {
        "id": ticket_id,
        "salt": salt,
        "caller": caller_id,
        "key": idempotency_key,
        "digest": tickets.digest(salt, content),
        "subject": title.text.strip() or None,
        "body": body.text,
        "email": requester.email,
        "customer_id": requester.customer_id,
        "verified": requester.verified,
        "redacted": sorted({*body.kinds, *title.kinds}),
        "leak": body.has_credential or title.has_credential,
    }
    async with conn.transaction():
        if run := await fetch_optional(conn, _INSERT, values):
            await enqueue.investigation(conn, ticket_id, run["id"])
            return ticket_id

    earlier = await fetch_one(
        conn, "SELECT * FROM tickets WHERE submitted_by = %s AND idempotency_key = %s", (caller_id, idempotency_key)
    )
    if earlier["body_digest"] != tickets.digest(earlier["salt"], content):
        raise Invalid("idempotency_key_reused", "This Idempotency-Key was used for another body. Send a new key.")
    return UUID(str(earlier["id"]))
