"""Which ticket a message belongs to. Anyone can write any id in a header, so an id alone never settles it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from psycopg.rows import DictRow

from countersign.integrations.mail import subject_labels, subjects
from countersign.integrations.mail.letter import Letter
from countersign.integrations.mail.traces import our_ids
from countersign.postgres.pools import Connection, fetch_all

_MOST_THREADS = 50
_MOST_MESSAGES_COMPARED = 30

_CITED = """
    SELECT message_id FROM letters WHERE header_id = ANY(%(references)s)
    UNION ALL SELECT message_id FROM deliveries WHERE id = ANY(%(ours)s)
"""

# A holder whom we wrote to stops belonging once staff pick another customer.
_THREADS = """
    WITH members AS (
        SELECT t.id, t.number, latest, (
            SELECT lower(requester_email) FROM messages WHERE ticket_id = t.id AND kind = 'inbound' ORDER BY id LIMIT 1
        ) AS requester, ARRAY(
            SELECT lower(address) FROM deliveries
            WHERE ticket_id = t.id AND holder_id = coalesce(t.picked_customer_id, t.customer_id) AND attempts > 0
        ) AS holders, ARRAY(
            SELECT unnest(to_addresses || cc_addresses) FROM letters WHERE ticket_id = t.id
        ) AS copied
        FROM (SELECT ticket_id, max(id) AS latest FROM messages WHERE id = ANY(%(messages)s) GROUP BY 1) AS threads
        JOIN tickets t ON t.id = ticket_id
    )
    SELECT * FROM members WHERE (requester || holders || copied) && %(addresses)s ORDER BY latest DESC LIMIT %(most)s
"""

_RECENT_SUBJECTS = """
    SELECT l.message_id, l.subject FROM messages m JOIN letters l ON l.message_id = m.id
    WHERE m.kind = 'inbound' AND coalesce(lower(m.requester_email), m.requester_customer_id) = ANY(%s)
      AND m.created_at > now() - interval '30 days'
    ORDER BY m.id DESC LIMIT %s
"""


@dataclass(frozen=True)
class Thread:
    ticket_id: UUID
    number: int
    requester: str | None
    holders: frozenset[str]  # The account holder, once we have written to them.
    by_subject: bool = False  # No header points to it.

    def has_member(self, address: str) -> bool:
        return address == self.requester or address in self.holders


@dataclass(frozen=True)
class Earlier:
    """What has been said on a ticket."""

    subjects: tuple[str, ...]
    texts: tuple[str, ...]
    began_marked: bool  # Its first message had a sign of automatic mail.


async def of(conn: Connection, letter: Letter, addresses: Sequence[str]) -> list[Thread]:
    """The tickets that the letter answers and that one of these addresses was on, if only in copy. Newest first."""
    if letter.references and (cited := await fetch_all(conn, _CITED, _ids_of(letter))):
        return await _with_any_of(conn, addresses, cited)
    # Some programs send no References, and some servers replace the ids.
    label = subject_labels.ABSENCE.match(letter.subject)
    subject = subjects.bare(letter.subject[label.end() :].lstrip(" :：-") if label else letter.subject).casefold()
    if not (subject and (label or letter.references or subjects.is_inherited(letter.subject))):
        return []
    recent = await fetch_all(conn, _RECENT_SUBJECTS, ([*addresses, *letter.to, *letter.cc], _MOST_THREADS))
    alike = [row for row in recent if subjects.bare(row["subject"]).casefold() == subject]
    return [replace(thread, by_subject=True) for thread in await _with_any_of(conn, addresses, alike)]


def _ids_of(letter: Letter) -> dict[str, object]:
    return {"references": list(letter.references), "ours": list(our_ids(letter.references))}


async def _with_any_of(conn: Connection, addresses: Sequence[str], messages: list[DictRow]) -> list[Thread]:
    values = {"messages": [row["message_id"] for row in messages], "addresses": list(addresses), "most": _MOST_THREADS}
    return [
        Thread(row["id"], row["number"], row["requester"], frozenset(row["holders"]))
        for row in await fetch_all(conn, _THREADS, values)
    ]


async def earlier_on(conn: Connection, thread: Thread) -> Earlier:
    rows = await fetch_all(
        conn,
        """SELECT m.kind, m.body, l.subject, l.quoted, l.automatic
           FROM messages m LEFT JOIN letters l ON l.message_id = m.id
           WHERE m.ticket_id = %s AND m.kind IN ('inbound', 'reply', 'attached') ORDER BY m.id DESC LIMIT %s""",
        (thread.ticket_id, _MOST_MESSAGES_COMPARED),
    )
    return Earlier(
        subjects=tuple(row["subject"] for row in rows if row["subject"] and row["kind"] != "attached"),
        texts=tuple(text for row in rows for text in (row["body"], row["quoted"]) if text),
        began_marked=rows[-1]["kind"] == "inbound" and bool(rows[-1]["automatic"]),
    )
