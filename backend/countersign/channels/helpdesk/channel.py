"""A helpdesk as a channel."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial

from countersign.channels.helpdesk import polling, replying, visiting
from countersign.channels.helpdesk.protocol import Helpdesk, Trouble
from countersign.channels.protocol import Erasure, HandOver, Outcome, Outlet, Probe, Reply, Unavailable
from countersign.errors import SetupError
from countersign.postgres.pools import Connection, Pool
from countersign.settings import PREFIX

# Between two looks at our own tables. The helpdesk is asked only when they say that it is time.
_PAUSE_SECONDS = 1


@dataclass(frozen=True)
class HelpdeskChannel:
    desk: Helpdesk
    console_url: str | None

    @property
    def name(self) -> str:
        return self.desk.name

    @property
    def outlet(self) -> Outlet | None:
        return Outlet(self.name, writes_first=False, finds_its_replies=True) if self.desk.account else None

    @property
    def _lacks_the_console(self) -> str:
        return f"{self.desk.title} needs {PREFIX}PUBLIC_URL, the console's address, for the link in its notes."

    async def connect(self, pool: Pool) -> None:
        if self.desk.account is None:
            return
        if self.console_url is None:
            raise SetupError(self._lacks_the_console)
        async with pool.connection() as conn:
            await polling.begin(conn, self.desk)

    async def take_in(self, pool: Pool) -> None:
        if self.desk.account and self.console_url:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._repeat(partial(polling.poll, pool, self.desk)))
                tasks.create_task(self._repeat(partial(visiting.visit_due, pool, self.desk, self.console_url)))

    async def _repeat(self, work: Callable[[], Awaitable[None]]) -> None:
        while True:
            await work()
            await asyncio.sleep(min(self.desk.poll_seconds, _PAUSE_SECONDS))

    async def why_held(self, conn: Connection, reply: Reply) -> str | None:
        """That takes a reading of their ticket, so `deliver` decides it."""
        return None

    async def deliver(self, pool: Pool, reply: Reply, hand_over: HandOver) -> Mapping[str, Outcome]:
        try:
            return dict.fromkeys(reply.due, await replying.send(pool, self.desk, reply, hand_over))
        except Trouble as trouble:
            raise Unavailable(str(trouble)) from None

    async def erase(self, conn: Connection, erasure: Erasure) -> None:
        """The row stays, with the ids of the comments that were seen, so that they are not taken in again."""
        await conn.execute(
            """UPDATE helpdesk_tickets SET ticket_id = NULL, requester_id = NULL
               WHERE helpdesk = %s AND ticket_id = ANY(%s)""",
            (self.name, erasure.ticket_ids),
        )

    async def probe(self) -> list[Probe]:
        if self.desk.account is None:
            return []
        lacking = [] if self.console_url else [Probe(f"{self.desk.title} links", "FAIL", self._lacks_the_console)]
        try:
            return [*await self.desk.probe(), *lacking]
        finally:
            await self.desk.aclose()
