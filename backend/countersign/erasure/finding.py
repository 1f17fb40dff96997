"""Finds all that an erasure would touch. It only reads."""

import re
from dataclasses import dataclass
from email.parser import BytesHeaderParser
from typing import Any
from uuid import UUID

from psycopg.rows import DictRow

from countersign.erasure import backtests
from countersign.erasure.subjects import Subject, pattern_of
from countersign.errors import Conflict
from countersign.postgres.pools import Connection, fetch_all, fetch_one


def _holds_an_address(text: str) -> str:
    # Most texts have no address at all, and the pattern is the slow part.
    return f"CASE WHEN strpos({text}, '@') > 0 THEN {text} ~* %(plain)s AND {text} ~* %(address)s ELSE false END"


_MENTIONING = f"""
    SELECT ticket_id FROM messages WHERE {_holds_an_address("body")} OR {_holds_an_address("subject")}
    UNION SELECT ticket_id FROM letters
    WHERE to_addresses && %(own)s OR cc_addresses && %(own)s
       OR {_holds_an_address("quoted")} OR {_holds_an_address("subject")}
    UNION SELECT ticket_id FROM deliveries WHERE (is_copy AND address = ANY(%(own)s)) OR {_holds_an_address("problem")}
    UNION SELECT p.ticket_id FROM approvals a JOIN proposals p ON p.id = a.proposal_id
    WHERE {_holds_an_address("note")} OR {_holds_an_address("a.actions::text")}
    -- Staff may have typed it into an action's fields, and a warning may quote another ticket's action.
    UNION SELECT ticket_id FROM proposals WHERE {_holds_an_address("concat_ws(' ', actions, kept_actions, warnings)")}
    -- A hand-over repeats facts about an account, which may name anyone.
    UNION SELECT ticket_id FROM proposals WHERE {_holds_an_address("(handover -> 'facts')::text")}
"""

_NAMED_BY_AN_ACTION = """
    SELECT t.id FROM tickets t JOIN proposals p ON p.id = t.proposal_id
    WHERE t.id = ANY(%(mentioning)s) AND t.id <> ALL(%(tickets)s)
      AND jsonb_path_query_array(p.actions, '$[*].fields.*')::text ~* %(anything)s
"""

_THEIRS = """
    WITH written AS (
        SELECT ticket_id, requester_customer_id, requester_email FROM messages
        WHERE kind = 'inbound' AND (requester_customer_id = %(id)s OR lower(requester_email) = ANY(%(addresses)s))
    ), found AS (
        SELECT id FROM tickets WHERE %(id)s IN (customer_id, picked_customer_id)
        -- What a shared address wrote about the other account, or perhaps about it, is that account's.
        UNION SELECT t.id FROM written JOIN tickets t ON t.id = ticket_id
        WHERE requester_customer_id = %(id)s OR NOT coalesce(
            coalesce(t.picked_customer_id, t.customer_id, requester_customer_id) = ANY(%(sharers)s)
            OR (lower(requester_email) <> ALL(%(own)s) AND t.identity -> 'candidates' ?| %(sharers)s), false
        )
        -- It was about them once.
        UNION SELECT ticket_id FROM proposals WHERE customer_id = %(id)s
        UNION SELECT ticket_id FROM deliveries WHERE holder_id = %(id)s
        UNION SELECT ticket_id FROM audit WHERE event = 'identity.picked' AND data ->> 'customer_id' = %(id)s
        UNION SELECT ticket_id FROM events WHERE data ->> 'customer_id' = %(id)s
        -- It is nobody's so far, and its own words point to them and to no other customer.
        UNION SELECT t.id FROM tickets t JOIN messages m ON m.ticket_id = t.id AND m.kind = 'inbound'
        WHERE t.customer_id IS NULL AND t.picked_customer_id IS NULL AND m.requester_customer_id IS NULL
          AND coalesce(t.identity -> 'candidates', '[]') <@ jsonb_build_array(%(id)s::text)
          AND CASE WHEN t.identity IS NULL OR t.id = ANY(%(mentioning)s)
                   THEN concat_ws(' ', m.subject, m.body) ~* %(anything)s ELSE false END
          AND NOT EXISTS (SELECT FROM customer_keys WHERE key = lower(m.requester_email) AND kind = 'email')
    )
    SELECT id, number, status, coalesce(picked_customer_id, customer_id) AS customer_id
    FROM tickets JOIN found USING (id) WHERE erased_at IS NULL ORDER BY number
"""

_AS_A_CANDIDATE = """
    SELECT id, number FROM tickets WHERE identity -> 'candidates' ? %(id)s AND id <> ALL(%(tickets)s) ORDER BY number
"""

_PAST_TICKETS = f"""
    SELECT id FROM past_tickets
    WHERE (subject, body) <> ('', '') AND (customer_id = %(id)s OR (
        customer_id IS NULL AND ({_holds_an_address("body")} OR {_holds_an_address("subject")})
    ))
"""


@dataclass(frozen=True)
class Findings:
    subject: Subject
    has_details: bool  # An account that is not erased yet, or a contact.
    tickets: list[DictRow]  # Erased whole.
    stray_messages: list[int]  # Theirs, on other people's tickets, such as an absence notice.
    mentioning: list[UUID]  # Other people's tickets that hold one of their addresses, or have them as a candidate.
    named_by_an_action: list[UUID]  # Those of them whose present proposal has them in an action's fields.
    as_a_candidate: list[int]  # The numbers of the tickets on which they were only a candidate.
    past_tickets: list[str]
    set_aside: list[UUID]
    set_aside_mentioning: list[UUID]
    in_backtests: int
    other_writers: list[str]  # Addresses that wrote on the tickets and are not known to be theirs.

    @property
    def ticket_ids(self) -> list[UUID]:
        return [ticket["id"] for ticket in self.tickets]

    @property
    def is_empty(self) -> bool:
        rows = (self.tickets, self.stray_messages, self.mentioning, self.past_tickets, self.in_backtests)
        return not (self.has_details or any(rows) or self.set_aside or self.set_aside_mentioning)


async def find(conn: Connection, subject: Subject) -> Findings:
    own = subject.own_addresses
    values: dict[str, Any] = {
        "id": subject.customer_id,
        "addresses": subject.addresses,
        "own": own,
        "sharers": [each for accounts in subject.shared.values() for each in accounts],
        "plain": "|".join(map(re.escape, own)),
        "address": pattern_of(own),
        "anything": pattern_of([*own, *subject.full_names]),
    }
    async with conn.transaction():
        # Each of these runs once, so compiling it would take longer than it saves.
        await conn.execute("SET LOCAL jit = off; SET LOCAL plan_cache_mode = force_custom_plan")
        values["mentioning"] = await _column(conn, _MENTIONING, values) if own else []
        tickets = await fetch_all(conn, _THEIRS, values)
        values["tickets"] = [ticket["id"] for ticket in tickets]
        as_a_candidate = await fetch_all(conn, _AS_A_CANDIDATE, values)
        theirs, mentioning = await _set_aside(conn, own)
        return Findings(
            subject,
            has_details=await _has_details(conn, values),
            tickets=tickets,
            stray_messages=await _column(
                conn,
                """SELECT id FROM messages
                   WHERE kind = 'attached' AND lower(requester_email) = ANY(%(own)s)
                     AND ticket_id <> ALL(%(tickets)s)""",
                values,
            ),
            mentioning=list({*values["mentioning"], *(row["id"] for row in as_a_candidate)} - {*values["tickets"]}),
            named_by_an_action=await _column(conn, _NAMED_BY_AN_ACTION, values),
            as_a_candidate=[row["number"] for row in as_a_candidate],
            past_tickets=await _column(conn, _PAST_TICKETS, values),
            set_aside=theirs,
            set_aside_mentioning=mentioning,
            in_backtests=await backtests.count(conn, subject),
            other_writers=await _column(
                conn,
                """SELECT DISTINCT lower(requester_email) FROM messages
                   WHERE ticket_id = ANY(%(tickets)s) AND kind = 'inbound' AND requester_email IS NOT NULL
                     AND lower(requester_email) <> ALL(%(addresses)s) ORDER BY 1""",
                values,
            ),
        )


async def any_found_them(conn: Connection, ticket_ids: list[UUID], customer_id: str) -> bool:
    query = "SELECT ticket_id FROM events WHERE ticket_id = ANY(%(tickets)s) AND data ->> 'customer_id' = %(id)s"
    return bool(await _column(conn, query, {"tickets": ticket_ids, "id": customer_id}))


async def require_no_open_action(conn: Connection, found: Findings) -> None:
    """An action that may be having its effect has to be settled by someone who can still read the ticket."""
    rows = await fetch_all(
        conn,
        """SELECT a.kind, a.state, a.with_a_person, t.number FROM actions a JOIN tickets t ON t.id = a.ticket_id
           WHERE a.state IN ('sent', 'unknown') AND a.ticket_id = ANY(%s) ORDER BY t.number""",
        ([*found.ticket_ids, *found.named_by_an_action],),
    )
    if rows:
        causes = " ".join(
            f"The {row['kind'].replace('_', ' ')} on ticket #{row['number']} is {row['state']}, and "
            f"{'a person must settle it' if row['with_a_person'] else 'its outcome is not in yet'}."
            for row in rows
        )
        raise Conflict("action_under_way", f"Nothing was erased. {causes} Try again once it is done or has failed.")


async def _column(conn: Connection, query: str, values: dict[str, Any]) -> list[Any]:
    return [next(iter(row.values())) for row in await fetch_all(conn, query, values)]


async def _has_details(conn: Connection, values: dict[str, Any]) -> bool:
    row = await fetch_one(
        conn,
        """SELECT EXISTS (SELECT FROM contacts WHERE lower(email) = ANY(%(own)s)) OR EXISTS (
               SELECT FROM customers WHERE id = %(id)s
               AND (concat(name, email, company) <> '' OR id NOT IN (SELECT customer_id FROM erased_customers))
           ) AS found""",
        values,
    )
    return bool(row["found"])


async def _set_aside(conn: Connection, addresses: list[str]) -> tuple[list[UUID], list[UUID]]:
    """The messages that may be from them, and those from somebody else that hold an address of theirs."""
    theirs: list[UUID] = []
    mentioning: list[UUID] = []
    pattern = re.compile(pattern_of(addresses), re.IGNORECASE)
    # One at a time, since each can be megabytes long.
    for mail_id in await _column(conn, "SELECT id FROM set_aside_mail WHERE content IS NOT NULL", {}):
        raw = await read_set_aside(conn, mail_id)
        text = raw.decode(errors="surrogateescape").lower()
        if any(address in text for address in addresses) and pattern.search(text):
            headers = BytesHeaderParser().parsebytes(raw)
            senders = " ".join(str(each) for name in ("from", "reply-to") for each in headers.get_all(name, []))
            (mentioning if "@" in senders and not pattern.search(senders) else theirs).append(mail_id)
    return theirs, mentioning


async def read_set_aside(conn: Connection, mail_id: UUID) -> bytes:
    row = await fetch_one(conn, "SELECT content FROM set_aside_mail WHERE id = %s", (mail_id,))
    return bytes(row["content"] or b"")
