"""How far each IMAP folder has been read."""

from dataclasses import dataclass
from datetime import datetime

from countersign.integrations.mail.imap import Folder
from countersign.integrations.mail.servers import Server
from countersign.postgres.pools import Connection, fetch_one

_THIS = "mailbox = %(mailbox)s AND folder = %(folder)s"


@dataclass(frozen=True)
class Cursor:
    mailbox: str
    folder: str
    uidvalidity: int
    last_uid: int
    had_backlog: bool
    failures: int
    started_at: datetime
    caught_up_at: datetime


async def cursor_for(conn: Connection, server: Server, folder: Folder) -> Cursor:
    """A folder that is seen for the first time is read from now on."""
    # Not by the host, so that a mailbox which moves to another server is caught up with, and not started afresh.
    key = {"mailbox": str(server.user).lower(), "folder": folder.name}
    await conn.execute(
        """INSERT INTO mail_cursors (mailbox, folder, uidvalidity, last_uid, had_backlog)
           VALUES (%(mailbox)s, %(folder)s, %(uidvalidity)s, %(last_uid)s, %(count)s > 0) ON CONFLICT DO NOTHING""",
        vars(folder) | key,
    )
    return Cursor(**await fetch_one(conn, f"SELECT * FROM mail_cursors WHERE {_THIS}", key))


async def advance(conn: Connection, cursor: Cursor, uid: int) -> None:
    await conn.execute(
        f"UPDATE mail_cursors SET last_uid = %(uid)s, failures = 0 WHERE {_THIS}", vars(cursor) | {"uid": uid}
    )


async def count_failure(conn: Connection, cursor: Cursor) -> int:
    query = f"UPDATE mail_cursors SET failures = failures + 1 WHERE {_THIS} RETURNING failures"
    return int((await fetch_one(conn, query, vars(cursor)))["failures"])


async def caught_up(conn: Connection, cursor: Cursor, folder: Folder) -> None:
    await conn.execute(
        f"""UPDATE mail_cursors SET uidvalidity = %(uidvalidity)s, last_uid = %(last_uid)s, failures = 0,
                   caught_up_at = now()
            WHERE {_THIS}""",
        vars(cursor) | vars(folder),
    )
