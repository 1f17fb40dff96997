"""How far each IMAP folder has been read."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from countersign.channels.mail.client.imap import Entry, Folder
from countersign.channels.mail.client.servers import Server
from countersign.postgres.pools import Connection, fetch_one

_THIS = "mailbox = %(mailbox)s AND folder = %(folder)s"
# For clocks that differ, and mail that was slow.
_MARGIN = timedelta(days=1)


@dataclass(frozen=True)
class Cursor:
    mailbox: str
    folder: str
    uidvalidity: int
    last_uid: int
    had_backlog: bool
    failures: int
    renumbered_to: int
    new_since: datetime
    restamped: bool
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
        f"UPDATE mail_cursors SET last_uid = %(uid)s, failures = 0, caught_up_at = now() WHERE {_THIS}",
        vars(cursor) | {"uid": folder.last_uid},
    )


async def rewind(conn: Connection, cursor: Cursor, folder: Folder, entries: Sequence[Entry]) -> Cursor:
    """The server has numbered these messages anew. Dates will tell the backlog, and fingerprints what we have had."""
    since = max(cursor.started_at, cursor.caught_up_at - _MARGIN)
    # A move by copying stamps every message with the time of the move.
    held_older_mail = cursor.had_backlog or since > cursor.started_at
    restamped = held_older_mail and all(entry.arrived_at > since for entry in entries)
    row = await fetch_one(
        conn,
        f"""UPDATE mail_cursors SET uidvalidity = %(uidvalidity)s, last_uid = 0, failures = 0,
                   renumbered_to = %(last_uid)s, new_since = %(since)s, restamped = %(restamped)s
            WHERE {_THIS} RETURNING *""",
        vars(cursor) | vars(folder) | {"since": since, "restamped": restamped},
    )
    return Cursor(**row)


async def forget_disconnected(conn: Connection) -> None:
    """What came while the mailbox was disconnected is backlog again."""
    await conn.execute(
        "DELETE FROM mail_cursors WHERE started_at < (SELECT connected_at FROM connections WHERE name = 'imap')"
    )
