"""A proxy in front of the tests' Postgres, with the habits of hosted ones.

Like Neon's proxy and every pooler, it tells clients a process id of its own.
"""

import asyncio
import contextlib
import itertools
import re
import struct
from dataclasses import dataclass, field

from psycopg.conninfo import conninfo_to_dict, make_conninfo

_NEONS_REFUSAL = b"""ROLLBACK; DO $$ BEGIN RAISE USING ERRCODE = 'XX000', MESSAGE =
    'Received HTTP code 400 from control plane: {"error":"Neon only supports being given plaintext passwords"}';
END $$\0"""

_made_up_pids = itertools.count(10_000_000)


@dataclass
class Proxy:
    socket: str
    user_suffix: bytes
    refuses_hashed_passwords: bool
    drops_timeouts: bool
    conninfo: str = ""
    passwords_set: list = field(default_factory=list)  # The statements that set one.

    async def serve(self, from_client, to_client):
        with contextlib.closing(to_client), contextlib.suppress(asyncio.IncompleteReadError, ConnectionError):
            start = await _body(from_client)
            words = start[4:].split(b"\0")
            user = words.index(b"user") + 1
            if not words[user].endswith(self.user_suffix):
                to_client.write(_message(b"E", b"SFATAL\0CXX000\0MTenant or user not found\0\0"))
                return
            words[user] = words[user].removesuffix(self.user_suffix)
            from_server, to_server = await asyncio.open_unix_connection(self.socket)
            to_server.write(_message(b"", start[:4] + b"\0".join(words)))
            await asyncio.gather(
                _pass_on(self._requests(from_client), to_server), _pass_on(_answers(from_server), to_client)
            )

    async def _requests(self, reader):
        was_sent_a_hash = False
        while True:
            kind, body = await reader.readexactly(1), await _body(reader)
            if b" LOGIN PASSWORD " in body:
                self.passwords_set.append(body.decode(errors="replace"))
                was_sent_a_hash |= b"SCRAM-SHA-256$" in body
            elif body == b"COMMIT\0" and was_sent_a_hash and self.refuses_hashed_passwords:
                body, was_sent_a_hash = _NEONS_REFUSAL, False
            elif kind == b"Q" and self.drops_timeouts:
                body = re.sub(rb"SET LOCAL statement_timeout = [0-9]+", b"", body)
            yield _message(kind, body)


async def _answers(reader):
    while True:
        kind, body = await reader.readexactly(1), await _body(reader)
        if kind == b"K":
            body = struct.pack("!i", next(_made_up_pids)) + body[4:]
        elif body == b"ROLLBACK\0":
            # A refused commit has one answer, the error, so the rollback that the proxy added is kept from the client.
            kind, body = await reader.readexactly(1), await _body(reader)
            if kind != b"E":
                yield _message(b"C", b"ROLLBACK\0")
        yield _message(kind, body)


async def _pass_on(messages, writer):
    with contextlib.closing(writer), contextlib.suppress(asyncio.IncompleteReadError, ConnectionError):
        async for message in messages:
            writer.write(message)


async def _body(reader):
    (length,) = struct.unpack("!i", await reader.readexactly(4))
    return await reader.readexactly(length - 4)


def _message(kind, body):
    return kind + struct.pack("!i", len(body) + 4) + body


@contextlib.asynccontextmanager
async def postgres_proxy(conninfo, *, user_suffix="", refuses_hashed_passwords=False, drops_timeouts=False):
    direct = conninfo_to_dict(conninfo)
    socket = f"{direct['host']}/.s.PGSQL.{direct['port']}"
    proxy = Proxy(socket, user_suffix.encode(), refuses_hashed_passwords, drops_timeouts)
    async with await asyncio.start_server(proxy.serve, "127.0.0.1", 0) as server:
        host, port = server.sockets[0].getsockname()
        user = direct["user"] + user_suffix
        proxy.conninfo = make_conninfo(
            conninfo, host=host, port=port, user=user, sslmode="disable", gssencmode="disable"
        )
        yield proxy
