"""Messages that could not be taken in. They wait here for staff, and hold up no other mail."""

import asyncio
import hashlib
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal
from uuid import UUID

from countersign.channels.mail import letters, receiving, threads
from countersign.channels.mail.client import mime
from countersign.channels.mail.client.letter import NO_PERSON_WROTE_IT, Letter, Trust, Unreadable
from countersign.channels.mail.letters import Arrival
from countersign.company.directory.keys import untagged
from countersign.domain.authority import Actor
from countersign.domain.mail_providers import PUBLIC_PROVIDERS
from countersign.errors import NotFound
from countersign.oversight import audit
from countersign.postgres.pools import Connection, fetch_optional

Way = Literal["imap", "api"]

_NOT_READ = "This mail could not be read, and is set aside on the Mail page."

# A ticket that is still being read may be about to get a proposal. Its customer is known only by who wrote.
_OPEN_WORK = """
    SELECT t.id FROM tickets t
    JOIN messages m ON m.ticket_id = t.id AND m.kind = 'inbound'
    LEFT JOIN customer_keys writer ON writer.kind = 'email' AND writer.key = lower(m.requester_email)
    LEFT JOIN customer_keys k
           ON k.kind = 'email' AND k.customer_id = coalesce(t.customer_id, m.requester_customer_id, writer.customer_id)
    WHERE t.status IN ('queued', 'working', 'awaiting_approval', 'executing', 'awaiting_task', 'needs_attention')
      AND (t.id = ANY(%(cited)s) OR ARRAY[lower(m.requester_email), k.key] && %(writers)s::text[]
           OR split_part(k.key, '@', 2) = %(domain)s)
    LIMIT 1
"""


def no_such_message() -> NotFound:
    return NotFound("message_not_found", "No message with that id is set aside.")


@dataclass(frozen=True)
class Unread:
    raw: bytes
    why: str
    at: datetime
    size: int | None = None  # If given, `raw` is only as much as could be had of a message that long.
    by_its_headers: Arrival | None = None  # With a line that says why in place of its text.

    async def with_its_headers(self, trust: Trust) -> "Unread":
        """Call this before you open a transaction."""
        try:
            arrival = await letters.read(await asyncio.to_thread(mime.without_its_body, self.raw), trust, self.at)
        except Unreadable:
            return self
        # Any other sign is weighed against the words, and those are not known.
        sign = arrival.letter.sign if arrival.letter.sign in {*NO_PERSON_WROTE_IT, "own"} else None
        letter = replace(arrival.letter, text=f"[{_NOT_READ} {self.why}]", sign=sign)
        return replace(self, by_its_headers=replace(arrival, letter=letter, why_for_a_person=_NOT_READ))


async def keep(conn: Connection, caller_id: str, mail: Unread, *, came_by: Way) -> None:
    """It may withdraw a request. So if it bears on open work, its headers are also taken in as a message."""
    raw, size = mail.raw, mail.size
    digest = hashlib.sha256(raw if size is None else raw + f"{size} {mail.at.timestamp()}".encode()).digest()
    async with conn.transaction():
        kept = await conn.execute(
            """INSERT INTO set_aside_mail (digest, why, came_by, size, whole, content, arrived_at)
               VALUES (%s, %s, %s, %s, %s, %b, %s) ON CONFLICT (digest) DO NOTHING""",
            (digest, mail.why, came_by, len(raw) if size is None else size, size is None, raw, mail.at),
        )
        if kept.rowcount and mail.by_its_headers and await _may_bear_on_open_work(conn, mail.by_its_headers.letter):
            await receiving.receive(conn, caller_id, mail.by_its_headers)


async def _may_bear_on_open_work(conn: Connection, letter: Letter) -> bool:
    writers = [letter.sender, untagged(letter.sender), *([letter.reply_to.address] if letter.reply_to else [])]
    domain = letter.sender.rpartition("@")[2]
    values = {
        "cited": [each.ticket_id for each in await threads.of(conn, letter, [*writers, *letter.to, *letter.cc])],
        "writers": writers,
        "domain": None if domain.partition(".")[0] in PUBLIC_PROVIDERS else domain,
    }
    return await fetch_optional(conn, _OPEN_WORK, values) is not None


async def dismiss(conn: Connection, mail_id: UUID, actor: Actor) -> None:
    async with conn.transaction():
        dropped = await conn.execute(
            "UPDATE set_aside_mail SET content = NULL WHERE id = %s AND content IS NOT NULL", (mail_id,)
        )
        if not dropped.rowcount:
            raise no_such_message()
        await audit.record(conn, actor.id, "mail.dismissed", mail_id=mail_id)
