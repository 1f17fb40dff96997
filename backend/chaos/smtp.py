"""A real SMTP server that keeps each mail that it takes, and can be made to misbehave."""

import asyncio
import contextlib
import logging
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from typing import Literal

from aiosmtpd.smtp import SMTP, Envelope, Session

# Longer than Postgres lets a transaction stay idle.
_SLOW_SECONDS = 17

Fault = Literal["slow", "drop", "hang_up", "refuse"]  # `drop` keeps the mail and hangs up. `hang_up` does not keep it.

logging.getLogger("mail.log").setLevel(logging.CRITICAL)


@dataclass
class MailServer:
    texts: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # By recipient.
    faults: deque[Fault] = field(default_factory=deque)  # One for each of the next mails.


@dataclass
class _Hooks:
    server: MailServer
    reach: Callable[[str], Awaitable[None]]

    async def handle_RCPT(self, smtp: SMTP, _: Session, envelope: Envelope, address: str, options: list[str]) -> str:
        await self.reach("addressing")
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, smtp: SMTP, _: Session, envelope: Envelope) -> str:
        fault = self.server.faults.popleft() if self.server.faults else None
        if fault == "refuse":
            return "451 Try again later"
        if fault != "hang_up":
            text = message_from_bytes(envelope.original_content or b"", policy=policy.default).get_content()
            for address in envelope.rcpt_tos:
                self.server.texts[address].append(" ".join(text.split()))
            await self.reach("mailed")
        if fault == "slow":
            await asyncio.sleep(_SLOW_SECONDS)
        elif fault and isinstance(smtp.transport, asyncio.Transport):
            smtp.transport.abort()
        return "250 OK"


@contextlib.asynccontextmanager
async def listening(server: MailServer, reach: Callable[[str], Awaitable[None]]) -> AsyncIterator[int]:
    """Yields the port. `reach` is told of each moment of a send at which a worker can be struck."""
    starting = asyncio.get_running_loop().create_server(
        lambda: SMTP(_Hooks(server, reach), hostname="smtp.drill.example"), "127.0.0.1", 0
    )
    with contextlib.closing(await starting) as opened:
        yield opened.sockets[0].getsockname()[1]
