"""What the requester has been told."""

from datetime import datetime
from uuid import UUID

from countersign.postgres.pools import Connection, fetch_all
from countersign.views.base import View


class SentReply(View):
    id: str
    text: str
    created_at: datetime


async def read_replies(conn: Connection, ticket_id: UUID) -> list[SentReply]:
    rows = await fetch_all(
        conn,
        """SELECT m.id::text, body AS text, created_at FROM messages m
           WHERE ticket_id = %s AND kind = 'reply' AND recipient = 'requester' ORDER BY m.id""",
        (ticket_id,),
    )
    return [SentReply(**row) for row in rows]
