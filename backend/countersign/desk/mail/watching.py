"""Stays signed in to the mailbox and reads it whenever mail comes. Staff are told when either server fails."""

import asyncio
import contextlib
import logging
import time

from psycopg import OperationalError

from countersign.desk import connections
from countersign.desk.mail import polling
from countersign.integrations.mail import smtp
from countersign.integrations.mail.account import Account
from countersign.integrations.mail.imap import open_mailbox
from countersign.integrations.mail.servers import MailTrouble, Server
from countersign.postgres.pools import Pool

logger = logging.getLogger(__name__)

# Providers lock an account that fails to sign in too often.
_LONGEST_PAUSE_SECONDS = 300
_PROBE_EVERY_SECONDS = 300


async def watch_mailbox(pool: Pool, account: Account, server: Server) -> None:
    pause = every = account.read_every_seconds
    while True:
        began, has_worked = time.monotonic(), False
        try:
            async with open_mailbox(server, account.tokens) as mailbox:
                while True:
                    async with pool.connection() as conn:
                        if read := await polling.poll(conn, account, server, mailbox):
                            await connections.report(conn, "imap")
                    has_worked, pause = True, every
                    # What came during the read is not announced again, so the inbox is compared first.
                    inbox = await mailbox.open(account.inbox)
                    if read is None or inbox.last_uid == read.last_uid:
                        await mailbox.wait_for_news(every)
        except MailTrouble as trouble:
            if has_worked:
                # Servers end old connections, such as when a token expires. Only a failure of the next one is news.
                await asyncio.sleep(began + every - time.monotonic())
                continue
            logger.warning("Cannot read the mailbox: %s", trouble)
            await _report(pool, "imap", str(trouble))
            pause = max(every, min(2 * pause, _LONGEST_PAUSE_SECONDS))
        except OperationalError:
            logger.warning("Cannot read the mailbox while the database is away")
        await asyncio.sleep(pause)


async def watch_smtp(pool: Pool, account: Account, server: Server) -> None:
    """Staff learn of a wrong password before a reply is waiting on it."""
    while True:
        try:
            await smtp.probe(server, account.tokens, account.address)
        except MailTrouble as trouble:
            logger.warning("Cannot send mail: %s", trouble)
            await _report(pool, "smtp", str(trouble))
        else:
            await _report(pool, "smtp", None)
        await asyncio.sleep(_PROBE_EVERY_SECONDS)


async def _report(pool: Pool, name: str, problem: str | None) -> None:
    with contextlib.suppress(OperationalError):
        async with pool.connection() as conn:
            await connections.report(conn, name, problem)
