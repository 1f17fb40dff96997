"""One look at the mailbox: the inbox, and then what colleagues have sent."""

import contextlib
import logging
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace

import psycopg

from countersign.desk.mail import colleagues, cursors, letters, receiving, set_aside
from countersign.desk.mail.cursors import Cursor
from countersign.integrations.mail.account import Account
from countersign.integrations.mail.imap import Entry, Folder, Mailbox, open_mailbox
from countersign.integrations.mail.letter import Letter, Trust, Unreadable
from countersign.integrations.mail.limits import MAX_MESSAGE_BYTES
from countersign.integrations.mail.servers import MailTrouble, Server
from countersign.postgres.pools import Connection, fetch_one

logger = logging.getLogger(__name__)

CALLER = "mailbox"
MAX_FETCH_FAILURES = 5
# Of a message that is too large, enough is kept to see who wrote and why.
_KEPT_OF_TOO_LARGE = 1_000_000
# The one class of operational error that is about the row, and would come again.
_LIMIT_EXCEEDED = "54"


async def begin(conn: Connection, account: Account, server: Server) -> None:
    """Mark where each folder ends now, unless it has been read before."""
    await cursors.forget_disconnected(conn)
    async with open_mailbox(server, account.tokens) as mailbox:
        await cursors.cursor_for(conn, server, await mailbox.open(account.inbox))
        if sent := await _sent_folder(mailbox, account):
            await cursors.cursor_for(conn, server, sent)


async def poll(conn: Connection, account: Account, server: Server, mailbox: Mailbox) -> Folder | None:
    """Returns the inbox as far as it was read, or None if another worker is at it."""
    async with _our_turn(conn) as ours:
        if not ours:
            return None
        # Its end is noted first, so that the mail which a reply answers is always read before that reply.
        try:
            sent, trouble = await _sent_folder(mailbox, account), None
        except MailTrouble as error:
            sent, trouble = None, error
        inbox = await mailbox.open(account.inbox)
        await _Reader(conn, mailbox, await cursors.cursor_for(conn, server, inbox), account.trust).read(inbox)
        if trouble:
            raise trouble
        if sent and (await mailbox.open(sent.name)).uidvalidity == sent.uidvalidity:
            # No address is our own here, since all of this mail is.
            cursor = await cursors.cursor_for(conn, server, sent)
            await _Reader(conn, mailbox, cursor, Trust(), outgoing=True).read(sent)
        return inbox


async def _sent_folder(mailbox: Mailbox, account: Account) -> Folder | None:
    name = account.sent_folder or await mailbox.sent_folder()
    return await mailbox.open(name) if name and name != account.inbox else None


@contextlib.asynccontextmanager
async def _our_turn(conn: Connection) -> AsyncIterator[bool]:
    """Of the session, so that it spans a transaction for each message, and goes with a worker that dies."""
    try:
        yield (await fetch_one(conn, "SELECT pg_try_advisory_lock(11, 0) AS ours"))["ours"]
    finally:
        if not conn.closed:
            await conn.execute("SELECT pg_advisory_unlock_all()")


@dataclass(frozen=True)
class _Reader:
    conn: Connection
    mailbox: Mailbox
    cursor: Cursor
    trust: Trust
    outgoing: bool = False

    async def read(self, folder: Folder) -> None:
        cursor = self.cursor
        if folder.uidvalidity != cursor.uidvalidity or folder.last_uid < cursor.last_uid:
            logger.warning("The mail server has numbered a folder anew, so it is read again")
            entries = await self.mailbox.entries(0, folder.last_uid)
            return await replace(self, cursor=await cursors.rewind(self.conn, cursor, folder, entries)).read(folder)
        for entry in await self.mailbox.entries(cursor.last_uid, folder.last_uid):
            if entry.uid > cursor.renumbered_to or entry.arrived_at > cursor.new_since:
                raw = await self._fetch(entry)
                async with self.conn.transaction():
                    await self._take(entry, raw)
                    await cursors.advance(self.conn, cursor, entry.uid)
        await cursors.caught_up(self.conn, cursor, folder)

    async def _fetch(self, entry: Entry) -> bytes | None:
        """None if it is gone, or given up on."""
        try:
            too_large = entry.size > MAX_MESSAGE_BYTES
            return await self.mailbox.content(entry.uid, first_bytes=_KEPT_OF_TOO_LARGE if too_large else None)
        except MailTrouble:
            if await cursors.count_failure(self.conn, self.cursor) < MAX_FETCH_FAILURES:
                raise
        await self._set_aside(entry, b"", "The mail server would not hand it over. Look in the mailbox.", whole=False)
        return None

    async def _take(self, entry: Entry, raw: bytes | None) -> None:
        if raw is None:
            return
        is_whole = entry.size <= MAX_MESSAGE_BYTES
        if not (is_whole or self.outgoing):
            why = "The message is over the limit of 25 MB. Its start is kept here, and the whole is in the mailbox."
            return await self._set_aside(entry, raw, why, whole=False)
        try:
            arrival = await letters.read(raw, self.trust, entry.arrived_at)
            if self._may_be_old(entry, arrival.letter):
                await self._leave_to_staff(entry, raw, arrival.letter)
            elif self.outgoing:
                await colleagues.notice_reply(self.conn, arrival)
            else:
                await receiving.receive(self.conn, CALLER, arrival)
        except Unreadable as error:
            await self._set_aside(entry, raw, str(error))
        except Exception as error:
            if isinstance(error, psycopg.OperationalError) and not (error.sqlstate or "").startswith(_LIMIT_EXCEEDED):
                raise
            # Not the error's own words: a database error quotes the row.
            logger.error("Could not take in the message with UID %s: %s", entry.uid, type(error).__name__)
            await self._set_aside(entry, raw, "It could not be stored, through a fault on our side.")

    def _may_be_old(self, entry: Entry, letter: Letter) -> bool:
        """Where the server has lost the times of arrival, only the Date header is left to go by."""
        is_restamped = self.cursor.restamped and entry.uid <= self.cursor.renumbered_to
        return is_restamped and (letter.sent_at is None or letter.sent_at <= self.cursor.new_since)

    async def _leave_to_staff(self, entry: Entry, raw: bytes, letter: Letter) -> None:
        is_backlog = letter.sent_at is not None and letter.sent_at <= self.cursor.started_at
        if not (is_backlog or await letters.ticket_of(self.conn, letter)):
            await self._set_aside(entry, raw, "The mailbox was rebuilt, and nothing shows whether this is new.")

    async def _set_aside(self, entry: Entry, raw: bytes, why: str, *, whole: bool = True) -> None:
        if not self.outgoing:
            size = None if whole else entry.size
            await set_aside.keep(self.conn, raw, why, came_by="imap", at=entry.arrived_at, size=size)
