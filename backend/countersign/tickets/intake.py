"""Takes a ticket in."""

import json
from dataclasses import astuple
from typing import Literal
from uuid import UUID, uuid4

from countersign.domain.identity import Requester
from countersign.guard.secrets import redact
from countersign.guard.text import storable
from countersign.postgres.pools import Connection, fetch_one
from countersign.records import jobs, messages, tickets
from countersign.records.steps import Step
from countersign.threads import SHORT_TEXT, off_the_loop_if

MAX_TEXT = messages.MAX_TEXT

_INSERT = f"""
    WITH ticket AS (
        INSERT INTO tickets (id, salt, submitted_by, idempotency_key, body_digest, external_id, external_url)
        VALUES (%(id)s, %(salt)s, %(caller)s, %(key)s, %(digest)s, %(external_id)s, %(external_url)s)
        ON CONFLICT (submitted_by, idempotency_key) WHERE idempotency_key IS NOT NULL DO NOTHING
        RETURNING id, revision
    ), message AS (
        INSERT INTO messages (
            ticket_id, kind, subject, body, requester_email, requester_customer_id, verified, redacted, held_credential
        )
        SELECT id, 'inbound', %(subject)s, %(body)s, %(requester_email)s, %(requester_customer_id)s, %(verified)s,
               %(redacted)s, %(held_credential)s
        FROM ticket
    ), run AS (
        INSERT INTO runs (ticket_id, revision) SELECT id, revision FROM ticket
        RETURNING id, ticket_id, length(%(body)s::text) AS characters
    )
    {jobs.FOR_EACH_RUN}
"""


async def submit(
    conn: Connection,
    caller_id: str,
    text: str,
    *,
    subject: str | None = None,
    requester: Requester | None = None,
    idempotency_key: str | None = None,
    external_id: str | None = None,
    external_url: str | None = None,
) -> UUID:
    """Store a ticket with its secrets removed, and queue its first run."""
    requester = requester or Requester()
    message = await off_the_loop_if(len(text) > SHORT_TEXT, messages.to_work_on, text, requester, subject)
    ticket_id, salt = uuid4(), uuid4()
    external = filter(None, [external_id, external_url])
    content = json.dumps([message["body"], redact(storable(subject or "")).text, *astuple(requester), *external])
    digest = tickets.digest(salt, content)
    values = message | {"id": ticket_id, "salt": salt, "caller": caller_id, "key": idempotency_key, "digest": digest}
    if (await conn.execute(_INSERT, values | {"external_id": external_id, "external_url": external_url})).rowcount:
        return ticket_id

    earlier = await fetch_one(
        conn, "SELECT * FROM tickets WHERE submitted_by = %s AND idempotency_key = %s", (caller_id, idempotency_key)
    )
    if earlier["body_digest"] != tickets.digest(earlier["salt"], content):
        raise messages.key_reused()
    return UUID(str(earlier["id"]))


async def file_away(
    conn: Connection,
    caller_id: str,
    text: str,
    *,
    subject: str | None,
    requester: Requester,
    why: str,
    status: Literal["closed", "escalated"],
) -> UUID:
    """Store a ticket that the agent does not work and that gets no reply. `why` is shown to staff."""
    message = await off_the_loop_if(len(text) > SHORT_TEXT, messages.to_keep, text, requester, subject)
    async with conn.transaction():
        ticket_id = await tickets.insert_set_aside(conn, caller_id, status)
        await messages.insert(conn, ticket_id, "inbound", set_aside=why, **message)
        await tickets.note(conn, ticket_id, Step(step="intake", message=f"Set aside. {why}"))
    return ticket_id
