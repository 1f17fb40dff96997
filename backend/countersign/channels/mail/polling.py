"""One look at the mailbox: the inbox, and then what colleagues have sent."""

import contextlib
import logging
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace

import psycopg

from countersign.channels.mail import colleagues, cursors, letters, receiving, set_aside
from countersign.channels.mail.client.account import Account
from countersign.channels.mail.client.imap import Entry, Folder, Mailbox, open_mailbox
from countersign.channels.mail.client.letter import Letter, Trust, Unreadable
from countersign.channels.mail.client.limits import MAX_MESSAGE_BYTES
from countersign.channels.mail.client.servers import MailTrouble, Server
from countersign.channels.mail.cursors import Cursor
from countersign.postgres.advisory import Lock, if_free
from countersign.postgres.pools import Connection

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
    async with if_free(conn, Lock.READING_THE_MAILBOX) as ours:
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
                await self._fetch_and_take(entry)
        await cursors.caught_up(self.conn, cursor, folder)

    @contextlib.asynccontextmanager
    async def _moving_past(self, entry: Entry) -> AsyncIterator[None]:
        """One transaction for the cursor and what is stored. Parse before it, since that can outlast one."""
        async with self.conn.transaction():
            yield
            await cursors.advance(self.conn, self.cursor, entry.uid)

    async def _fetch_and_take(self, entry: Entry) -> None:
        too_large = entry.size > MAX_MESSAGE_BYTES
        try:
            raw = await self.mailbox.content(entry.uid, first_bytes=_KEPT_OF_TOO_LARGE if too_large else None)
        except MailTrouble:
            if await cursors.count_failure(self.conn, self.cursor) < MAX_FETCH_FAILURES:
                raise
            why = "The mail server would not hand it over. Look in the mailbox."
            return await self._set_aside(entry, b"", why, whole=False)
        if raw is None:
            await cursors.advance(self.conn, self.cursor, entry.uid)
        elif too_large and not self.outgoing:
            why = "The message is over the limit of 25 MB. Its start is kept here, and the whole is in the mailbox."
            await self._set_aside(entry, raw, why, whole=False)
        elif why_not := await self._take(entry, raw):
            await self._set_aside(entry, raw, why_not)

    async def _take(self, entry: Entry, raw: bytes) -> str | None:
        """Returns why it must be set aside instead."""
        try:
            arrival = await letters.read(raw, self.trust, entry.arrived_at)
            may_be_old = self._may_be_old(entry, arrival.letter)
            if may_be_old and not await self._is_surely_old(arrival.letter):
                return "The mailbox was rebuilt, and nothing shows whether this is new."
            async with self._moving_past(entry):
                if may_be_old:
                    return None
                if self.outgoing:
                    await colleagues.notice_reply(self.conn, arrival)
                else:
                    await receiving.receive(self.conn, CALLER, arrival)
        except Unreadable as error:
            return str(error)
        except Exception as error:
            _raise_or_log(error, entry)
            return "It could not be stored, through a fault on our side."
        return None

    def _may_be_old(self, entry: Entry, letter: Letter) -> bool:
        """Where the server has lost the times of arrival, only the Date header is left to go by."""
        is_restamped = self.cursor.restamped and entry.uid <= self.cursor.renumbered_to
        return is_restamped and (letter.sent_at is None or letter.sent_at <= self.cursor.new_since)

    async def _is_surely_old(self, letter: Letter) -> bool:
        is_backlog = letter.sent_at is not None and letter.sent_at <= self.cursor.started_at
        return is_backlog or await letters.ticket_of(self.conn, letter) is not None

    async def _set_aside(self, entry: Entry, raw: bytes, why: str, *, whole: bool = True) -> None:
        if self.outgoing:
            return await cursors.advance(self.conn, self.cursor, entry.uid)
        mail = set_aside.Unread(raw, why, entry.arrived_at, size=None if whole else entry.size)
        try:
            await self._keep(entry, await mail.with_its_headers(self.trust))
        except Exception as error:
            _raise_or_log(error, entry)
            await self._keep(entry, mail)

    async def _keep(self, entry: Entry, mail: set_aside.Unread) -> None:
        async with self._moving_past(entry):
            await set_aside.keep(self.conn, CALLER, mail, came_by="imap")


def _raise_or_log(error: Exception, entry: Entry) -> None:
    """Raises what the next read may get past."""
    if isinstance(error, psycopg.OperationalError) and not (error.sqlstate or "").startswith(_LIMIT_EXCEEDED):
        raise error
    # Not the error's own words: a database error quotes the row.
    logger.error("Could not take in the message with UID %s: %s", entry.uid, type(error).__name__)
