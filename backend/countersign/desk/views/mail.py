"""A ticket's mail, the replies that have not gone out, and the messages that were set aside."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated
from uuid import UUID

from psycopg.rows import DictRow
from pydantic import BaseModel, Field

from countersign.desk import tickets
from countersign.desk.channels.deliveries import State
from countersign.desk.mail.set_aside import Way, no_such_message
from countersign.desk.views.base import Page, View
from countersign.errors import NotFound
from countersign.postgres.pools import Connection, fetch_all, fetch_one, fetch_optional

# One row for each reply that a worker delivers: the addressee's, with the copies inside it.
_DELIVERIES = """
    SELECT o.*, o.message_id::text AS message, t.number AS ticket_number, m.created_at, ARRAY(
        SELECT jsonb_build_object('id', id, 'to', address, 'state', state, 'problem', problem, 'sent_at', sent_at)
        FROM deliveries WHERE message_id = o.message_id AND is_copy ORDER BY address
    ) AS copies
    FROM deliveries o JOIN tickets t ON t.id = o.ticket_id JOIN messages m ON m.id = o.message_id
    WHERE NOT o.is_copy AND o.channel <> 'api'
"""


class Paging(BaseModel):
    cursor: Annotated[str, Field(pattern="^[0-9]{0,18}$")] = ""
    limit: Annotated[int, Field(ge=1, le=200)] = 50


class AttachmentView(View):
    id: UUID
    name: str
    media_type: str = Field(description="What the sender says it is.")
    size: int


class LetterView(View):
    message_id: str = Field(description="The message on the ticket that holds its text.")
    outgoing: bool = Field(description="A colleague's, from the Sent folder.")
    sender: str
    sender_name: str
    verified: bool
    to: list[str]
    cc: list[str]
    subject: str
    quoted: str = Field(description="Quoted history and forwarded messages. The agent never reads this.")
    automatic: str | None = Field(description="Why it is never answered.")
    attachments: list[AttachmentView]
    arrived_at: datetime


class CopyView(View):
    id: UUID
    to: str
    state: State
    problem: str | None
    sent_at: datetime | None


class DeliveryView(View):
    """How far a reply has got to its addressee, and to each person in copy."""

    id: UUID
    message_id: str = Field(description="The reply on the ticket.")
    ticket_id: UUID
    ticket_number: int
    channel: str
    to: str
    cc: list[str]
    copies: list[CopyView] = Field(description="The delivery to each address in `cc`.")
    state: State = Field(description="`sent` means that the company's mail server took it.")
    problem: str | None
    attempts: int
    next_attempt_at: datetime | None
    created_at: datetime
    sent_at: datetime | None


class TicketMail(View):
    letters: list[LetterView]
    deliveries: list[DeliveryView] = Field(description="A reply that has none here was not for mailing.")


class SetAsideView(View):
    id: UUID
    why: str
    came_by: Way
    size: int
    whole: bool = Field(description="False if the download is only the start of it.")
    arrived_at: datetime


class MailCounts(View):
    set_aside: int
    queued: int
    stuck: int = Field(description="Replies that are held, failed or bounced.")


@dataclass(frozen=True)
class File:
    name: str
    content: bytes


async def read_mail(conn: Connection, ticket_id: UUID) -> TicketMail:
    await tickets.read(conn, ticket_id)
    letters = await fetch_all(
        conn,
        """SELECT l.*, l.message_id::text AS message, m.verified, ARRAY(
               SELECT jsonb_build_object('id', id, 'name', name, 'media_type', media_type, 'size', length(content))
               FROM attachments WHERE message_id = l.message_id ORDER BY position
           ) AS attachments
           FROM letters l JOIN messages m ON m.id = l.message_id WHERE l.ticket_id = %s ORDER BY m.id""",
        (ticket_id,),
    )
    deliveries = await fetch_all(conn, f"{_DELIVERIES} AND o.ticket_id = %s ORDER BY m.id", (ticket_id,))
    return TicketMail(letters=[*map(_letter, letters)], deliveries=[*map(_delivery, deliveries)])


def _letter(row: DictRow) -> LetterView:
    return LetterView.model_validate(
        row | {"message_id": row["message"], "to": row["to_addresses"], "cc": row["cc_addresses"]}
    )


def _delivery(row: DictRow) -> DeliveryView:
    due = row["next_attempt_at"] if row["state"] == "queued" else None
    cc = [copy["to"] for copy in row["copies"]]
    return DeliveryView.model_validate(
        row | {"message_id": row["message"], "to": row["address"], "cc": cc, "next_attempt_at": due}
    )


async def read_delivery(conn: Connection, delivery_id: UUID) -> DeliveryView:
    """For a copy's id, the reply that it is a copy of."""
    query = f"{_DELIVERIES} AND o.message_id = (SELECT message_id FROM deliveries WHERE id = %s)"
    return _delivery(await fetch_one(conn, query, (delivery_id,)))


async def list_undelivered(conn: Connection, paging: Paging) -> Page[DeliveryView]:
    rows = await fetch_all(
        conn,
        f"""{_DELIVERIES} AND o.state NOT IN ('sent', 'dismissed') AND o.message_id > %s
            ORDER BY o.message_id LIMIT %s""",
        (int(paging.cursor or 0), paging.limit + 1),
    )
    items = [*map(_delivery, rows[: paging.limit])]
    return Page(items=items, next_cursor=items[-1].message_id if len(rows) > paging.limit else None)


async def list_set_aside(conn: Connection, paging: Paging) -> Page[SetAsideView]:
    rows = await fetch_all(
        conn,
        """SELECT id, number, why, came_by, size, whole, arrived_at FROM set_aside_mail
           WHERE content IS NOT NULL AND number > %s ORDER BY number LIMIT %s""",
        (int(paging.cursor or 0), paging.limit + 1),
    )
    shown = rows[: paging.limit]
    items = [SetAsideView.model_validate(row) for row in shown]
    return Page(items=items, next_cursor=str(shown[-1]["number"]) if len(rows) > paging.limit else None)


async def count_mail(conn: Connection) -> MailCounts:
    row = await fetch_one(
        conn,
        """SELECT (SELECT count(*) FROM set_aside_mail WHERE content IS NOT NULL) AS set_aside,
                  count(*) FILTER (WHERE state = 'queued') AS queued, count(*) FILTER (WHERE state <> 'queued') AS stuck
           FROM deliveries WHERE NOT is_copy AND state NOT IN ('sent', 'dismissed')""",
    )
    return MailCounts(**row)


async def read_attachment(conn: Connection, attachment_id: UUID) -> File:
    row = await fetch_optional(conn, "SELECT name, content FROM attachments WHERE id = %s", (attachment_id,))
    if row is None:
        raise NotFound("attachment_not_found", "There is no attachment with that id.")
    return File(**row)


async def read_set_aside(conn: Connection, mail_id: UUID) -> File:
    row = await fetch_optional(
        conn, "SELECT number, content FROM set_aside_mail WHERE id = %s AND content IS NOT NULL", (mail_id,)
    )
    if row is None:
        raise no_such_message()
    return File(f"set-aside-{row['number']}.eml", row["content"])
