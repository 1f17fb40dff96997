"""Reads the mailbox and sends the outbox."""

import asyncio
import contextlib
import functools
import logging
from collections.abc import AsyncIterator

from countersign.channels.mail import polling, sending
from countersign.channels.mail.client import smtp
from countersign.channels.mail.client.account import Account
from countersign.channels.mail.client.servers import MailTrouble, Server
from countersign.jobs.chores import Chore, repeating
from countersign.oversight import connections
from countersign.postgres.pools import Pool
from countersign.settings import Settings

logger = logging.getLogger(__name__)

# A mail server that is away must not keep the service from starting, or from stopping.
_PATIENCE_SECONDS = 10
# Providers lock an account that fails to sign in too often.
_LONGEST_PAUSE_SECONDS = 300
_PROBE_EVERY_SECONDS = 300


@contextlib.asynccontextmanager
async def mailing(pool: Pool, settings: Settings) -> AsyncIterator[None]:
    account = Account.of(settings)
    chores: list[Chore] = []
    async with pool.connection() as conn:
        if account.smtp:
            await connections.connect(conn, "smtp")
            chores += [functools.partial(chore, pool, account, account.smtp) for chore in (_send, _probe)]
        if account.imap:
            await connections.connect(conn, "imap")
            # Now, so that what arrives once the service is ready is never taken for backlog. A poll reports a failure.
            with contextlib.suppress(MailTrouble, TimeoutError):
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    await polling.begin(conn, account, account.imap)
            chores.append(functools.partial(_read, pool, account, account.imap, settings.imap_poll_seconds))
    async with repeating(*chores) if chores else contextlib.nullcontext():
        yield


async def _read(pool: Pool, account: Account, server: Server, every: float) -> None:
    pause = every
    while True:
        async with pool.connection() as conn:
            try:
                if await polling.poll(conn, account, server):
                    await connections.report(conn, "imap")
                pause = every
            except MailTrouble as trouble:
                logger.warning("Cannot read the mailbox: %s", trouble)
                await connections.report(conn, "imap", str(trouble))
                pause = max(every, min(2 * pause, _LONGEST_PAUSE_SECONDS))
        await asyncio.sleep(pause)


async def _send(pool: Pool, account: Account, server: Server) -> None:
    async def send_one() -> bool:
        async with pool.connection() as conn:
            return await sending.send_next(conn, account, server)

    more = True
    while more:
        under_way = asyncio.create_task(send_one())
        try:
            more = await asyncio.shield(under_way)
        except asyncio.CancelledError:
            # Stopping between the server's yes and our record of it would send the mail again.
            with contextlib.suppress(Exception):
                await asyncio.wait_for(under_way, _PATIENCE_SECONDS)
            raise


async def _probe(pool: Pool, account: Account, server: Server) -> None:
    """Staff learn of a wrong password before a reply is waiting on it."""
    problem = None
    try:
        await smtp.probe(server, account.tokens, account.address)
    except MailTrouble as trouble:
        logger.warning("Cannot send mail: %s", trouble)
        problem = str(trouble)
    async with pool.connection() as conn:
        await connections.report(conn, "smtp", problem)
    await asyncio.sleep(_PROBE_EVERY_SECONDS)
