"""What a gap's article starts from: the question, and what staff replied, with nobody's details in them."""

import asyncio
from collections.abc import Mapping, Sequence
from uuid import UUID

from psycopg.rows import DictRow
from pydantic import Field

from countersign.company.handbook import Handbook, in_force
from countersign.language.cleaning import sentences
from countersign.language.personal_details import names_in, without_personal_details
from countersign.postgres.pools import Connection, fetch_all
from countersign.tickets import writers
from countersign.tickets.writers import Writers
from countersign.views.base import View
from countersign.views.gaps import Gap, gap_view

_MOST_REPLIES = 5
_LONGEST_REPLY = 8000
_LONGEST_TITLE = 120

# A reply that was typed at the gate has no author on its message, so it is taken from the decision.
_REPLIES = """
    SELECT u.ticket_id, t.number, left(reply.text, %(longest)s) AS text
    FROM (SELECT ticket_id, min(asked_at) AS asked_at FROM unanswered WHERE gap_id = %(gap)s AND is_open GROUP BY 1) u
    JOIN tickets t ON t.id = u.ticket_id,
    LATERAL (
        SELECT body AS text, created_at FROM messages m
        WHERE ticket_id = t.id AND kind = 'reply' AND (author_id IS NOT NULL OR sent_elsewhere) AND NOT acknowledges
          AND NOT EXISTS (SELECT FROM messages WHERE ticket_id = t.id AND kind = 'draft' AND strpos(m.body, body) > 0)
        UNION ALL
        SELECT a.reply, a.created_at FROM proposals p JOIN approvals a ON a.proposal_id = p.id
        WHERE p.ticket_id = t.id AND p.actions = '[]' AND a.final AND a.reply IS NOT NULL
          AND (a.reply <> p.reply OR p.author_id IS NOT NULL AND p.kind = 'resolve')
    ) reply
    WHERE reply.created_at >= u.asked_at ORDER BY reply.created_at DESC LIMIT %(most)s
"""


class StaffReply(View):
    ticket_number: int
    text: str


class GapToFill(Gap):
    title: str = Field(description="For the article.")
    replies: list[StaffReply] = Field(description="Without personal details, the fullest first.")


async def gap_to_fill(conn: Connection, gap_id: int) -> GapToFill:
    gap = await gap_view(conn, gap_id)
    replies = await fetch_all(conn, _REPLIES, {"gap": gap_id, "longest": _LONGEST_REPLY, "most": 4 * _MOST_REPLIES})
    tickets = [*(ticket.id for ticket in gap.tickets), *(reply["ticket_id"] for reply in replies)]
    by_ticket = await writers.on_tickets(conn, tickets)
    return await asyncio.to_thread(_to_fill, gap, replies, by_ticket, (await in_force(conn)).handbook)


def _to_fill(gap: Gap, replies: Sequence[DictRow], by_ticket: Mapping[UUID, Writers], handbook: Handbook) -> GapToFill:
    asker = next(ticket for ticket in gap.tickets if gap.question in (ticket.in_english, ticket.question))
    # A quote has a slash after its subject line.
    said = sentences(gap.question.replace(" / ", "\n")) or [""]
    title = _in_general(next((each for each in said if each.endswith("?")), said[0]), by_ticket[asker.id], handbook)
    texts = {_in_general(each["text"], by_ticket[each["ticket_id"]], handbook): each["number"] for each in replies}
    fullest = sorted(filter(None, texts), key=len, reverse=True)[:_MOST_REPLIES]
    return GapToFill(
        **dict(gap),
        title=title if len(title) <= _LONGEST_TITLE else "",
        replies=[StaffReply(ticket_number=texts[text], text=text) for text in fullest],
    )


def _in_general(text: str, known: Writers, handbook: Handbook) -> str:
    signature = (handbook.policy.voice.signature or "").strip()
    companies = [company.split() for company in known.companies]
    signed = [name for message in known.messages for name in names_in(message)]
    return without_personal_details(
        text.strip().removesuffix(signature),
        # A company goes by its first word too.
        names=[*known.names, *signed, *(word for company in companies for word in company[:1])],
        exact=[*known.customer_ids, *(" ".join(company[:most]) for company in companies for most in (2, None))],
        public=handbook.library.contacts,
        ours=handbook.policy.company,
    )
