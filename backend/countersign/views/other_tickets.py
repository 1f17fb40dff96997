"""What the same customer has said beyond one ticket's request."""

from datetime import datetime
from uuid import UUID

from pydantic import Field

from countersign.approvals import concerns
from countersign.domain.lifecycles import TicketStatus
from countersign.postgres.pools import Connection, fetch_all
from countersign.records.tickets import Ticket
from countersign.views.base import View

_MOST_MESSAGES = 50
_MOST_TICKETS = 20


class LaterMessageView(View):
    message_id: str
    ticket_id: UUID
    ticket_number: int
    sender: str | None = Field(description="Their address, if the message came with one.")
    text: str = Field(description="Its subject and text, cut to 2,000 characters.")
    created_at: datetime


class OtherTicket(View):
    id: UUID
    number: int
    status: TicketStatus
    title: str
    created_at: datetime


async def read_written_since(conn: Connection, ticket: Ticket) -> list[LaterMessageView]:
    ids = (await concerns.read(conn, ticket.proposal_id)).message_ids if ticket.proposal_id else []
    rows = await fetch_all(
        conn,
        """SELECT m.id::text AS message_id, m.ticket_id, t.number AS ticket_number, m.requester_email AS sender,
                  left(concat_ws(E'\\n\\n', m.subject, m.body), 2000) AS text, m.created_at
           FROM messages m JOIN tickets t ON t.id = m.ticket_id WHERE m.id = ANY(%s) ORDER BY m.id""",
        (ids[-_MOST_MESSAGES:],),
    )
    return [LaterMessageView(**row) for row in rows]


async def read_other_tickets(conn: Connection, ticket: Ticket) -> list[OtherTicket]:
    rows = await fetch_all(
        conn,
        """SELECT id, number, status, created_at, (
                      SELECT left(coalesce(subject, body), 120) FROM messages
                      WHERE ticket_id = t.id AND kind = 'inbound' ORDER BY id LIMIT 1
                  ) AS title
           FROM tickets t
           WHERE id <> %(id)s AND (
               customer_id = %(customer_id)s OR follows_ticket_id = %(id)s
               OR id = (SELECT follows_ticket_id FROM tickets WHERE id = %(id)s)
           ) ORDER BY number DESC LIMIT %(most)s""",
        {"id": ticket.id, "customer_id": ticket.customer_id, "most": _MOST_TICKETS},
    )
    return [OtherTicket(**row) for row in rows]
