"""Messages that could not be taken in. They wait here for staff, and hold up nothing."""

import hashlib
from datetime import datetime
from typing import Literal
from uuid import UUID

from countersign.domain.authority import Actor
from countersign.errors import NotFound
from countersign.oversight import audit
from countersign.postgres.pools import Connection

Way = Literal["imap", "api"]


def no_such_message() -> NotFound:
    return NotFound("message_not_found", "No message with that id is set aside.")


async def keep(conn: Connection, raw: bytes, why: str, *, came_by: Way, at: datetime, size: int | None = None) -> None:
    """With `size`, `raw` is only as much as could be had of a message that long."""
    identity = raw if size is None else raw + f"{size} {at.timestamp()}".encode()
    await conn.execute(
        """INSERT INTO set_aside_mail (digest, why, came_by, size, whole, content, arrived_at)
           VALUES (%s, %s, %s, %s, %s, %b, %s) ON CONFLICT (digest) DO NOTHING""",
        (hashlib.sha256(identity).digest(), why, came_by, len(raw) if size is None else size, size is None, raw, at),
    )


async def dismiss(conn: Connection, mail_id: UUID, actor: Actor) -> None:
    async with conn.transaction():
        dropped = await conn.execute(
            "UPDATE set_aside_mail SET content = NULL WHERE id = %s AND content IS NOT NULL", (mail_id,)
        )
        if not dropped.rowcount:
            raise no_such_message()
        await audit.record(conn, actor.id, "mail.dismissed", mail_id=mail_id)
