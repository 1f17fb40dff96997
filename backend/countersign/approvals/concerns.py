"""What bears on a decision besides the proposal: later messages, earlier denials and other approvals.

These are read when they are shown, and never stored with the proposal, so they are always current.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from countersign.domain.actions import from_stored
from countersign.domain.actions.base import Topic
from countersign.domain.mail_providers import PUBLIC_PROVIDERS
from countersign.domain.plain_data import from_plain
from countersign.postgres.pools import Connection, fetch_all, fetch_one


def _is_at(address: str, domain: str) -> str:
    """A range of reversed addresses, which an index serves. "A" is the character after "@"."""
    reversed_address = f'reverse({address} COLLATE "C")'
    return f"{reversed_address} >= reverse({domain}) || '@' AND {reversed_address} < reverse({domain}) || 'A'"


# Whether the address `k`, a row of customer_keys, is at a domain that is its customer's alone. Anyone else who writes
# from that domain is taken for a colleague.
_DOMAIN = "split_part(k.key, '@', 2)"
_IS_AT_THEIR_OWN_DOMAIN = f"""
    k.kind = 'email' AND split_part({_DOMAIN}, '.', 1) <> ALL(ARRAY{sorted(PUBLIC_PROVIDERS)})
    AND (
        SELECT rival.customer_id FROM customer_keys rival
        WHERE rival.kind = 'email' AND {_is_at("rival.key", _DOMAIN)} AND rival.customer_id <> k.customer_id
        ORDER BY reverse(rival.key COLLATE "C") LIMIT 1
    ) IS NULL
"""

# The fragments below are about the proposal `p`.

_OWN_MESSAGES = "messages own WHERE own.ticket_id = p.ticket_id AND own.kind = 'inbound'"

_THEIR_ADDRESSES = f"""
    SELECT lower(email) AS address FROM customers WHERE id = p.customer_id
    UNION SELECT lower(email) FROM contacts WHERE customer_id = p.customer_id
    UNION SELECT lower(own.requester_email) FROM {_OWN_MESSAGES}
"""
_THEIR_DOMAINS = f"""
    SELECT DISTINCT {_DOMAIN} AS domain FROM customer_keys k
    WHERE k.customer_id = p.customer_id AND {_IS_AT_THEIR_OWN_DOMAIN}
"""


def _written_since(most: str) -> str:
    """A message counts from the moment that it is stored, so it is matched by its sender as well as by its ticket."""

    def messages(condition: str, index_order: str = "m.created_at") -> str:
        # Automatic mail, which is set aside on a closed ticket, does not count.
        return f"""(
            SELECT m.id, m.ticket_id, t.number FROM messages m JOIN tickets t ON t.id = m.ticket_id
            WHERE {condition} AND m.kind = 'inbound' AND m.created_at >= p.asked_at
              AND (m.ticket_id <> p.ticket_id OR m.id > p.last_message_id)
              AND (m.set_aside IS NULL OR t.status <> 'closed')
            ORDER BY {index_order} LIMIT {most}
        )"""

    from_address = messages("coalesce(lower(m.requester_email), m.requester_customer_id) = address")
    from_domain = messages(
        """m.requester_email IS NOT NULL AND split_part(lower(m.requester_email) COLLATE "C", '@', -1) = domain"""
    )
    return f"""
        SELECT id AS message_id, ticket_id, number AS ticket_number,
               ticket_id <> p.ticket_id AND EXISTS (
                   SELECT FROM messages m, {_OWN_MESSAGES}
                     AND m.id = found.id AND (own.subject, own.body) IS NOT DISTINCT FROM (m.subject, m.body)
               ) AS repeats_the_request
        FROM (
            {messages("t.customer_id = p.customer_id AND t.last_written_at >= p.asked_at", "t.last_written_at")}
            UNION {messages("(t.id = p.ticket_id OR t.follows_ticket_id = p.ticket_id)", "t.last_written_at")}
            UNION {messages("m.requester_customer_id = p.customer_id")}
            UNION SELECT sent.* FROM ({_THEIR_ADDRESSES}) AS theirs, LATERAL {from_address} AS sent
            UNION SELECT sent.* FROM ({_THEIR_DOMAINS}) AS theirs, LATERAL {from_domain} AS sent
        ) AS found
        ORDER BY id LIMIT {most}
    """


_SAME_TARGET = "other.customer_id = p.customer_id AND other.id <> p.id AND other.targets && p.targets"

# A denial about one charge or outage always counts. Any other could be about a different occasion, so it ages.
_DENIALS = f"""
    SELECT t.number AS ticket_number, a.note AS reason, a.created_at
    FROM proposals other JOIN approvals a ON a.proposal_id = other.id AND a.final
    JOIN tickets t ON t.id = other.ticket_id
    WHERE {_SAME_TARGET} AND other.state = 'denied' AND NOT t.shadow
      AND (p.actions @? '$[*].charge_id' OR p.actions @? '$[*].incident_id'
           OR a.created_at > now() - interval '90 days')
    ORDER BY other.asked_at DESC, a.id DESC LIMIT 3
"""

_APPROVED_SINCE = f"""
    SELECT t.number FROM actions a JOIN proposals other ON other.id = a.proposal_id JOIN tickets t ON t.id = a.ticket_id
    WHERE a.customer_id = p.customer_id AND a.is_live AND a.approved_at > p.created_at AND {_SAME_TARGET}
    ORDER BY a.approved_at
"""

# What was said on the earlier ticket, or since, is shown only there.
_WAITING_EARLIER = f"""
    SELECT t.number FROM proposals other JOIN tickets t ON t.id = other.ticket_id
    WHERE {_SAME_TARGET} AND other.state = 'open' AND other.asked_at < p.asked_at
    ORDER BY other.asked_at
"""

# A source, once there is one, says which charges are disputed.
_MAYBE_DISPUTED = """
    SELECT b.id FROM jsonb_array_elements(p.actions) AS terms JOIN billing b ON b.id = terms ->> 'charge_id'
    WHERE b.dispute_unknown AND NOT EXISTS (SELECT FROM mirrored_customers m WHERE m.customer_id = b.customer_id)
"""


def _of_proposal(most: str) -> str:
    """NULL unless the proposal changes something and has not been carried out. No list is longer than `most`."""
    return f"""
        CASE WHEN p.actions <> '[]' AND (p.state = 'open' OR EXISTS (
            SELECT FROM actions WHERE proposal_id = p.id AND state IN ('approved', 'sent', 'unknown')
        )) THEN jsonb_build_object(
            'written_since', ARRAY(SELECT to_jsonb(each) FROM ({_written_since(most)}) AS each),
            'denials', ARRAY(SELECT to_jsonb(each) FROM ({_DENIALS}) AS each),
            'approved_since', ARRAY({_APPROVED_SINCE} LIMIT {most}),
            'waiting_earlier', ARRAY({_WAITING_EARLIER} LIMIT {most}),
            'maybe_disputed', ARRAY({_MAYBE_DISPUTED})
        ) END
    """


_MOST_NAMED = 5

# One more than a warning names, so that it can say "and more".
_ENOUGH_TO_WARN = _of_proposal(str(_MOST_NAMED + 1))
_IN_FULL = _of_proposal("ALL")

HAS_ANY = f"jsonb_path_exists(coalesce({_of_proposal('1')}, '{{}}'), '$.*[*]')"


@dataclass(frozen=True)
class LaterMessage:
    message_id: int
    ticket_id: UUID
    ticket_number: int
    repeats_the_request: bool  # Word for word, as when a form is sent twice.


@dataclass(frozen=True)
class Denial:
    ticket_number: int
    reason: str | None
    created_at: datetime


@dataclass(frozen=True)
class Concerns:
    written_since: tuple[LaterMessage, ...] = ()
    denials: tuple[Denial, ...] = ()
    approved_since: tuple[int, ...] = ()  # The numbers of the tickets on which the same action has been approved.
    waiting_earlier: tuple[int, ...] = ()  # Those of the earlier tickets on which it still waits.
    maybe_disputed: tuple[str, ...] = ()  # The ids of charges that came with no word on disputes.

    @property
    def message_ids(self) -> list[int]:
        return [message.message_id for message in self.written_since]

    @property
    def warnings(self) -> tuple[str, ...]:
        warnings = [
            f"This was denied on {denial.created_at:%Y-%m-%d}, on #{denial.ticket_number}"
            + (f": {denial.reason}" if denial.reason else ", with no reason given.")
            for denial in self.denials
        ]
        if self.written_since:
            tickets = _in_words([message.ticket_number for message in self.written_since])
            warnings.insert(0, f"The customer, or someone of theirs, has written since the request, on {tickets}.")
        if self.approved_since:
            tickets = _in_words(list(self.approved_since))
            warnings.append(f"The facts have changed: the same action has since been approved on {tickets}.")
        if self.waiting_earlier:
            warnings.append(f"The same action already waits on {_in_words(list(self.waiting_earlier))}. Read that too.")
        warnings += (
            f"Check at Stripe that {charge_id} is not disputed: billing.csv had no Dispute Status column."
            for charge_id in self.maybe_disputed
        )
        return tuple(warnings)

    def unseen(self, seen_ids: list[int]) -> str | None:
        """Why an approved action must not be sent: a message has come that its approver was not shown."""
        seen = set(seen_ids)
        news = [each for each in self.written_since if not (each.repeats_the_request or each.message_id in seen)]
        if not news:
            return None
        tickets = _in_words([message.ticket_number for message in news])
        return f"The customer, or someone of theirs, has written since it was approved, on {tickets}."


def _in_words(ticket_numbers: list[int]) -> str:
    named = ", ".join(f"#{number}" for number in sorted(set(ticket_numbers[:_MOST_NAMED])))
    return f"{named} and more" if len(ticket_numbers) > _MOST_NAMED else named


async def read(conn: Connection, proposal_id: UUID) -> Concerns:
    """With every later message, as a signature and the check before sending need."""
    row = await fetch_one(conn, f"SELECT {_IN_FULL} AS concerns FROM proposals p WHERE id = %s", (proposal_id,))
    return from_plain(Concerns, row["concerns"] or {})


async def read_warnings(conn: Connection, proposal_ids: Sequence[UUID]) -> dict[UUID, tuple[str, ...]]:
    """Each costs about the same, however much its customer has written."""
    if not proposal_ids:
        return {}
    # The subquery hides the list's length from the planner, which would otherwise plan each call afresh.
    query = f"SELECT id, {_ENOUGH_TO_WARN} AS concerns FROM proposals p WHERE id = ANY((SELECT %s::uuid[])::uuid[])"
    rows = await fetch_all(conn, query, (list(proposal_ids),))
    return {row["id"]: from_plain(Concerns, row["concerns"] or {}).warnings for row in rows}


@dataclass(frozen=True)
class OtherWork:
    """Another ticket of the same customer or writer, which a new message could be about."""

    ticket_number: int
    topics: tuple[Topic | None, ...]  # Of its actions. Empty while the agent is still reading it.
    is_done: bool


_OTHER_WORK = f"""
    SELECT t.number AS ticket_number, p.actions, t.status = 'executed' AS is_done
    FROM tickets this, tickets t LEFT JOIN proposals p ON p.id = t.proposal_id
    WHERE this.id = %(ticket_id)s AND t.id <> this.id AND t.id = ANY(ARRAY(
        SELECT id FROM tickets WHERE customer_id = %(customer_id)s
        UNION ALL SELECT id FROM tickets WHERE customer_id = (
            SELECT k.customer_id FROM (
                SELECT * FROM customer_keys WHERE kind = 'email' AND {_is_at("key", "%(domain)s::text")}
                ORDER BY reverse(key COLLATE "C") LIMIT 1
            ) k WHERE {_IS_AT_THEIR_OWN_DOMAIN}
        )
        UNION ALL SELECT this.follows_ticket_id
        UNION ALL SELECT ticket_id FROM messages
        WHERE kind = 'inbound' AND coalesce(lower(requester_email), requester_customer_id) = %(writer)s
    ))
      AND CASE WHEN t.status IN ('queued', 'working') THEN t.number < this.number
               WHEN t.status = 'executed' THEN t.updated_at > now() - interval '7 days'
               ELSE t.status IN ('awaiting_approval', 'executing', 'awaiting_task', 'needs_attention')
                    AND p.actions <> '[]' END
    ORDER BY t.number DESC LIMIT 20
"""


async def other_work(conn: Connection, ticket_id: UUID, customer_id: str | None, writer: str | None) -> list[OtherWork]:
    """Actions that wait or are under way, those done this week, and earlier tickets that are not yet read."""
    domain = (writer or "").partition("@")[2] or None
    values = {"ticket_id": ticket_id, "customer_id": customer_id, "writer": writer, "domain": domain}
    return [
        OtherWork(row["ticket_number"], tuple(from_stored(each).topic for each in row["actions"] or ()), row["is_done"])
        for row in await fetch_all(conn, _OTHER_WORK, values)
    ]
