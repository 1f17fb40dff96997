"""Mail as a channel: in by IMAP, and out by SMTP. Each works without the other."""

import asyncio
import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from countersign.desk import connections
from countersign.desk.channels.protocol import Erasure, HandOver, Outcome, Outlet, Probe, Reply, Unavailable
from countersign.desk.mail import erasing, polling, probing, sending, watching
from countersign.desk.mail.tokens import StoredTokens
from countersign.integrations.mail.account import Account
from countersign.integrations.mail.servers import MailTrouble
from countersign.postgres.pools import Connection, Pool
from countersign.settings import Settings

# A mail server that is away must not keep the service from starting.
_PATIENCE_SECONDS = 10


@dataclass(frozen=True)
class MailChannel:
    account: Account
    name = "mail"

    @classmethod
    def of(cls, settings: Settings, pool: Pool | None) -> Self:
        return cls(Account.of(settings, StoredTokens(pool) if pool else None))

    @property
    def outlet(self) -> Outlet | None:
        return Outlet("smtp", writes_first=True) if self.account.smtp else None

    async def connect(self, pool: Pool) -> None:
        if self.account.imap is None:
            return
        async with pool.connection() as conn:
            await connections.connect(conn, "imap")
            # Now, so that what arrives once the service is ready is never taken for backlog. A read reports a failure.
            with contextlib.suppress(MailTrouble, TimeoutError):
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    await polling.begin(conn, self.account, self.account.imap)

    async def take_in(self, pool: Pool) -> None:
        async with asyncio.TaskGroup() as tasks:
            if self.account.imap:
                tasks.create_task(watching.watch_mailbox(pool, self.account, self.account.imap))
            if self.account.smtp:
                tasks.create_task(watching.watch_smtp(pool, self.account, self.account.smtp))

    async def why_held(self, conn: Connection, reply: Reply) -> str | None:
        return await sending.why_held(conn, reply, self.account)

    async def deliver(self, pool: Pool, reply: Reply, hand_over: HandOver) -> Mapping[str, Outcome]:
        if self.account.smtp is None:
            raise Unavailable("No SMTP server is set.")
        return await sending.send(pool, self.account, self.account.smtp, reply, hand_over)

    async def erase(self, conn: Connection, erasure: Erasure) -> None:
        await erasing.erase(conn, erasure)

    async def probe(self) -> list[Probe]:
        return await probing.probe(self.account)
