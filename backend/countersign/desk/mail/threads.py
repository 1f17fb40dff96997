"""Which ticket a message belongs to. Anyone can write any id in a header, so an id alone never settles it."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from countersign.integrations.mail.traces import our_ids
from countersign.postgres.pools import Connection, fetch_all

_MOST_THREADS = 50

# A holder whom we wrote to stops belonging once staff pick another customer.
_CITED = """
    WITH cited AS (
        SELECT ticket_id, message_id FROM letters WHERE header_id = ANY(%(references)s)
        UNION ALL SELECT ticket_id, message_id FROM outbox WHERE id = ANY(%(ours)s)
    ), members AS (
        SELECT t.id, t.number, latest, (
            SELECT lower(requester_email) FROM messages WHERE ticket_id = t.id AND kind = 'inbound' ORDER BY id LIMIT 1
        ) AS requester, ARRAY(
            SELECT lower(address) FROM outbox
            WHERE ticket_id = t.id AND holder_id = coalesce(t.picked_customer_id, t.customer_id) AND attempts > 0
        ) AS holders, ARRAY(
            SELECT unnest(to_addresses || cc_addresses) FROM letters WHERE ticket_id = t.id
        ) AS copied
        FROM (SELECT ticket_id, max(message_id) AS latest FROM cited GROUP BY 1) AS threads
        JOIN tickets t ON t.id = ticket_id
    )
    SELECT * FROM members WHERE (requester || holders || copied) && %(addresses)s ORDER BY latest DESC LIMIT %(most)s
"""


@dataclass(frozen=True)
class Thread:
    ticket_id: UUID
    number: int
    requester: str | None
    holders: frozenset[str]  # The account holder, once we have written to them.

    def has_member(self, address: str) -> bool:
        return address == self.requester or address in self.holders


async def cited(conn: Connection, references: tuple[str, ...], addresses: Sequence[str]) -> list[Thread]:
    """The tickets that these ids point to and that one of these addresses was on, if only in copy. Newest first."""
    if not references:
        return []
    values = {
        "references": list(references),
        "ours": list(our_ids(references)),
        "addresses": list(addresses),
        "most": _MOST_THREADS,
    }
    return [
        Thread(row["id"], row["number"], row["requester"], frozenset(row["holders"]))
        for row in await fetch_all(conn, _CITED, values)
    ]
