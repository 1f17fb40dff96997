"""A TCP relay in front of a real server, which can be slow, drop its connections or refuse new ones."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

Mood = Literal["well", "slow", "dropping", "refusing"]
Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]


@dataclass
class Line:
    """The way to one server, which all its relays share."""

    connect: Callable[[], Awaitable[Streams]]
    delay_seconds: float  # For each answer, while it is slow.
    mood: Mood = "well"
    misbehaved: int = 0


@contextlib.asynccontextmanager
async def relaying(line: Line, on_request: Callable[[bytes], Awaitable[None]] | None = None) -> AsyncIterator[int]:
    """Yields the port."""

    async def pass_on(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, *, answers: bool) -> None:
        with contextlib.suppress(OSError):
            while data := await reader.read(65_536):
                if on_request and not answers:
                    await on_request(data)
                if line.mood == "refusing" or (answers and line.mood == "dropping"):
                    line.misbehaved += 1
                    break
                if answers and line.mood == "slow":
                    line.misbehaved += 1
                    await asyncio.sleep(line.delay_seconds)
                writer.write(data)
                await writer.drain()
        writer.close()

    async def serve(from_client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        with contextlib.suppress(OSError, asyncio.CancelledError), contextlib.closing(to_client):
            if line.mood == "refusing":
                line.misbehaved += 1
                return
            from_server, to_server = await line.connect()
            await asyncio.gather(
                pass_on(from_client, to_server, answers=False), pass_on(from_server, to_client, answers=True)
            )

    with contextlib.closing(await asyncio.start_server(serve, "127.0.0.1", 0)) as server:
        yield server.sockets[0].getsockname()[1]
