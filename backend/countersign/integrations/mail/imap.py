"""Reads a mailbox, and changes nothing in it. `imapclient` blocks, so each call runs in a thread."""

import asyncio
import contextlib
import logging
import socket
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypeVar

from imapclient import IMAPClient
from imapclient.exceptions import CapabilityError, IMAPClientAbortError, IMAPClientError, LoginError

from countersign.integrations.mail.oauth import Tokens
from countersign.integrations.mail.servers import MailTrouble, Server

T = TypeVar("T")

# Servers limit the length of a command.
_UIDS_AT_ONCE = 500
# Servers and routers drop a connection that is silent for long.
_LONGEST_IDLE_SECONDS = 240
_SENT_FLAG = rb"\Sent"

# At its debug level it logs whole messages, and the line that carries a token.
logging.getLogger("imapclient").setLevel(logging.ERROR)


@dataclass(frozen=True)
class Folder:
    name: str
    uidvalidity: int
    last_uid: int  # Every message that comes later has a higher one.
    count: int


@dataclass(frozen=True)
class Entry:
    uid: int
    size: int
    arrived_at: datetime


class Mailbox:
    def __init__(self, server: Server, client: IMAPClient) -> None:
        self._server, self._client = server, client

    async def sent_folder(self) -> str | None:
        name = await self._call(lambda: self._client.find_special_folder(_SENT_FLAG), "to list its folders")
        return None if name is None else str(name)

    async def open(self, name: str) -> Folder:
        """The calls below are about the folder that was opened last."""

        def examine() -> Folder:
            found = self._client.select_folder(name, readonly=True)
            next_uid = found.get(b"UIDNEXT") or max(self._client.search("ALL"), default=0) + 1
            return Folder(name, found[b"UIDVALIDITY"], next_uid - 1, found[b"EXISTS"])

        return await self._call(examine, f'to open the folder "{name}"')

    async def entries(self, after: int, up_to: int) -> list[Entry]:
        """Oldest first. The range is closed, because `n:*` holds the newest message even when its UID is below n."""
        if up_to <= after:
            return []
        found = await self._call(lambda: self._client.search(["UID", f"{after + 1}:{up_to}"]), "to search")
        uids = sorted(uid for uid in found if after < uid <= up_to)
        entries: list[Entry] = []
        for start in range(0, len(uids), _UIDS_AT_ONCE):
            entries += await self._describe(uids[start : start + _UIDS_AT_ONCE])
        return entries

    async def content(self, uid: int, *, first_bytes: int | None = None) -> bytes | None:
        """None if the message has been moved or deleted meanwhile."""
        part = f"BODY.PEEK[]<0.{first_bytes}>" if first_bytes else "BODY.PEEK[]"
        found = await self._call(lambda: self._client.fetch([uid], [part]), "to hand over a message")
        if uid not in found:
            return None
        content = found[uid].get(b"BODY[]<0>" if first_bytes else b"BODY[]")
        if not isinstance(content, bytes):
            raise MailTrouble(f"{self._server} listed a message, and did not hand it over.")
        return content

    async def wait_for_news(self, seconds: float) -> None:
        """Ends early if the server tells of a change, which only one with IDLE does."""

        def idle() -> None:
            self._client.idle()
            self._client.idle_check(min(seconds, _LONGEST_IDLE_SECONDS))
            self._client.idle_done()

        if await self._call(lambda: self._client.has_capability("IDLE"), "to say what it can do"):
            await self._call(idle, "to wait for mail")
        else:
            await asyncio.sleep(seconds)

    async def _describe(self, uids: Sequence[int]) -> list[Entry]:
        found = await self._call(lambda: self._client.fetch(uids, ["RFC822.SIZE", "INTERNALDATE"]), "to list messages")
        return [
            Entry(uid, facts.get(b"RFC822.SIZE") or 0, facts.get(b"INTERNALDATE") or datetime.now(UTC))
            for uid, facts in sorted(found.items())
        ]

    async def _call(self, work: Callable[[], T], purpose: str) -> T:
        try:
            return await asyncio.to_thread(work)
        except (OSError, IMAPClientAbortError) as error:
            raise self._server.trouble(error) from None
        except IMAPClientError:
            raise MailTrouble(f"{self._server} refused {purpose}.") from None


@contextlib.asynccontextmanager
async def open_mailbox(server: Server, tokens: Tokens | None) -> AsyncIterator[Mailbox]:
    token = await tokens.current() if tokens and not server.password else None
    try:
        client = await asyncio.to_thread(_sign_in, server, token)
    except LoginError:
        if tokens:
            tokens.forget()
        raise MailTrouble(f"{server} refused the user and {'token' if token else 'password'}.") from None
    except CapabilityError:
        raise MailTrouble(f"{server} does not offer STARTTLS, so nothing was sent to it.") from None
    except (OSError, IMAPClientError) as error:
        raise server.trouble(error) from None
    try:
        yield Mailbox(server, client)
        with contextlib.suppress(OSError, IMAPClientError):
            await asyncio.to_thread(client.logout)
    finally:
        _hang_up(client)


def _sign_in(server: Server, token: str | None) -> IMAPClient:
    context = None if server.security == "none" else server.tls_context()
    client = IMAPClient(
        server.host, server.port, ssl=server.security == "tls", ssl_context=context, timeout=server.timeout
    )
    client.normalise_times = False
    try:
        if server.security == "starttls":
            client.starttls(context)
        if token:
            # A server that refuses the token sends its reason as a challenge, and waits for an empty answer.
            answers = iter([f"user={server.user}\1auth=Bearer {token}\1\1"])
            client.sasl_login("XOAUTH2", lambda _: next(answers, ""))
        elif f"{server.user}{server.password}".isascii():
            client.login(server.user, server.password)
        else:
            client.plain_login(server.user, server.password)
    except BaseException:
        _hang_up(client)
        raise
    return client


def _hang_up(client: IMAPClient) -> None:
    """The socket goes first. That frees a thread which still waits on it, and which holds the lock of its buffer."""
    with contextlib.suppress(OSError):
        client.socket().shutdown(socket.SHUT_RDWR)
    with contextlib.suppress(OSError, ValueError):
        client.shutdown()
