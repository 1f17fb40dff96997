"""The names of the people on a ticket, for taking them out of a text that will outlive it."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from countersign.postgres.pools import Connection, fetch_all

_MOST_MESSAGES = 5
_LONGEST_MESSAGE = 8000

_WRITERS = """
    SELECT t.id,
           ARRAY(SELECT id FROM customers WHERE id = ANY(theirs.ids)) AS customer_ids,
           ARRAY(SELECT company FROM customers WHERE id = ANY(theirs.ids) AND company <> '') AS companies,
           array_remove(ARRAY(
               SELECT name FROM customers WHERE id = ANY(theirs.ids)
               UNION SELECT name FROM contacts WHERE customer_id = ANY(theirs.ids)
               UNION SELECT sender_name FROM letters WHERE ticket_id = t.id
               UNION SELECT name FROM people WHERE id IN (SELECT author_id FROM messages WHERE ticket_id = t.id)
           ), NULL) AS names,
           ARRAY(
               SELECT DISTINCT translate(split_part(requester_email, '@', 1), '_', ' ') FROM messages
               WHERE ticket_id = t.id AND kind = 'inbound' AND requester_email IS NOT NULL
           ) AS mailboxes,
           ARRAY(
               SELECT left(body, %(longest)s) FROM messages WHERE ticket_id = t.id AND kind = 'inbound'
               ORDER BY id LIMIT %(most)s
           ) AS messages
    FROM tickets t, LATERAL (
        SELECT ARRAY[t.customer_id, t.picked_customer_id]
               || ARRAY(SELECT requester_customer_id FROM messages WHERE ticket_id = t.id) AS ids
    ) AS theirs
    WHERE t.id = ANY(%(tickets)s)
"""


@dataclass(frozen=True)
class Writers:
    customer_ids: list[str]
    companies: list[str]
    names: list[str]  # The customer's, their contacts', a letter's sender's and those of staff who wrote.
    mailboxes: list[str]  # What stands before the "@" of each address that wrote.
    messages: list[str]  # The customer's first ones, which may be signed with other names.


async def on_tickets(conn: Connection, ticket_ids: Collection[UUID]) -> dict[UUID, Writers]:
    values = {"tickets": list(ticket_ids), "longest": _LONGEST_MESSAGE, "most": _MOST_MESSAGES}
    return {row.pop("id"): Writers(**row) for row in await fetch_all(conn, _WRITERS, values)}
