"""Makes a message fit to keep, and keeps what `messages` has no place for."""

import asyncio
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from uuid import UUID

from countersign.channels.mail.client import subjects
from countersign.channels.mail.client.addresses import Mailbox
from countersign.channels.mail.client.domains import is_at_our_company
from countersign.channels.mail.client.groups import is_own
from countersign.channels.mail.client.history import first_author
from countersign.channels.mail.client.letter import Attachment, Letter, Trust
from countersign.channels.mail.client.reading import read_letter
from countersign.channels.mail.client.traces import Traces, find_traces
from countersign.channels.mail.unmarked import with_the_sign_of_its_words
from countersign.channels.routes import keep_return_address
from countersign.domain.identity import Requester
from countersign.guard.secrets import redact
from countersign.guard.text import storable
from countersign.postgres.advisory import Lock, take_lock
from countersign.postgres.pools import Connection, fetch_optional
from countersign.records.messages import MAX_TEXT

_MAX_NAME = 200


@dataclass(frozen=True)
class Arrival:
    letter: Letter  # Its `text` still has its secrets: the desk must see them, to know that one has leaked.
    traces: Traces
    fresh_subject: str | None  # None where the subject was inherited from another message.
    at: datetime
    outside_recipients: tuple[str, ...]
    outside_author: str | None  # Of the topmost quoted message, if they are not at the company.
    why_for_a_person: str | None = None

    @property
    def requester(self) -> Requester:
        return Requester(self.letter.sender, None, self.letter.verified)

    def written_by(self, writer: Mailbox) -> "Arrival":
        """For a message that was passed on. Nothing proves who wrote it, and answers go to them."""
        name = f"{_clean(writer.name)} via {self.letter.sender}".strip()[:_MAX_NAME]
        letter = replace(
            self.letter, sender=writer.address, sender_name=name, verified=False, sign=None, from_our_company=False
        )
        return replace(self, letter=letter)


async def read(raw: bytes, trust: Trust, arrived_at: datetime | None = None) -> Arrival:
    """Raises `Unreadable`. A large message takes seconds, so call this before you take a connection or a lock."""
    return await asyncio.to_thread(arrival_of, raw, trust, arrived_at)


def arrival_of(raw: bytes, trust: Trust, arrived_at: datetime | None = None) -> Arrival:
    letter = with_the_sign_of_its_words(read_letter(raw, trust))
    subject, quoted = _clean(letter.subject).strip(), _clean(letter.quoted)
    attachments = [replace(each, name=_clean(each.name)) for each in letter.attachments]
    # What is too long to show is cut, so the whole of it is kept as a file.
    if len(letter.text) > MAX_TEXT:
        attachments.append(Attachment("whole-text.txt", "text/plain", _clean(letter.text).encode()))
    if len(quoted) > MAX_TEXT:
        attachments.append(Attachment("whole-history.txt", "text/plain", quoted.encode()))
    kept = replace(
        letter,
        sender_name=_clean(letter.sender_name)[:_MAX_NAME],
        subject=subject,
        text=storable(letter.text).strip(),
        quoted=quoted[:MAX_TEXT],
        attachments=tuple(attachments),
    )
    is_fresh = subject and not subjects.is_inherited(subject, answers_mail=bool(letter.references))

    def is_outside(address: str) -> bool:
        return not (is_own(address, trust) or is_at_our_company(address, trust))

    author = first_author(kept.quoted)
    return Arrival(
        kept,
        find_traces(raw, letter),
        fresh_subject=letter.subject if is_fresh else None,
        at=arrived_at or datetime.now(UTC),
        outside_recipients=tuple(filter(is_outside, (*letter.to, *letter.cc))),
        outside_author=author if author and is_outside(author) else None,
    )


def _clean(text: str) -> str:
    return redact(text).text


async def lock(conn: Connection, letter: Letter) -> None:
    """Two replicas that were handed one message take it in turn. This lock comes before all others."""
    await take_lock(conn, Lock.TAKING_IN_A_MAIL, about=letter.fingerprint)


async def ticket_of(conn: Connection, letter: Letter, *, outgoing: bool = False) -> UUID | None:
    """The ticket that this message is on already."""
    row = await fetch_optional(
        conn, "SELECT ticket_id FROM letters WHERE fingerprint = %s AND outgoing = %s", (letter.fingerprint, outgoing)
    )
    return row["ticket_id"] if row else None


async def keep(conn: Connection, ticket_id: UUID, arrival: Arrival, *, outgoing: bool = False) -> None:
    """Store it beside the message that this transaction has just put on the locked ticket."""
    letter = arrival.letter
    values = vars(letter) | {
        "ticket_id": ticket_id,
        "outgoing": outgoing,
        "automatic": letter.automatic,
        "references": list(letter.references),
        "to": list(letter.to),
        "cc": list(letter.cc),
        "arrived_at": arrival.at,
        "names": [each.name for each in letter.attachments],
        "types": [each.media_type for each in letter.attachments],
        "contents": [each.content for each in letter.attachments],
    }
    await conn.execute(
        """WITH letter AS (
               INSERT INTO letters (
                   message_id, ticket_id, fingerprint, outgoing, header_id, header_references, sender, sender_name,
                   to_addresses, cc_addresses, subject, quoted, automatic, arrived_at
               )
               SELECT max(id), %(ticket_id)s, %(fingerprint)s, %(outgoing)s, %(message_id)s, %(references)s,
                      %(sender)s, %(sender_name)s, %(to)s, %(cc)s, %(subject)s, %(quoted)s, %(automatic)s,
                      %(arrived_at)s
               FROM messages WHERE ticket_id = %(ticket_id)s RETURNING message_id
           )
           INSERT INTO attachments (message_id, name, media_type, content, position)
           SELECT message_id, each.*
           FROM letter, unnest(%(names)s::text[], %(types)s::text[], %(contents)b::bytea[]) WITH ORDINALITY AS each""",
        values,
    )
    # A colleague who passes mail on is sent nothing.
    if not outgoing and letter.sender and letter.sign != "colleague":
        others, automatic = (*letter.to, *letter.cc), letter.automatic is not None
        await keep_return_address(conn, ticket_id, "mail", letter.sender, others=others, automatic=automatic)
