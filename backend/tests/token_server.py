"""A scripted OAuth token endpoint."""

import asyncio
import contextlib
import json
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl


@dataclass
class TokenServer:
    answer: object
    status: int = 200
    port: int = 0
    forms: list[dict[str, str]] = field(default_factory=list)

    @property
    def settings(self):
        return {
            "mail_oauth_token_url": f"http://127.0.0.1:{self.port}/token",
            "mail_oauth_client_id": "client",
            "mail_oauth_client_secret": "client-secret",
        }

    async def serve(self, reader, writer):
        length = re.search(rb"content-length: (\d+)", (await reader.readuntil(b"\r\n\r\n")).lower())
        self.forms.append(dict(parse_qsl((await reader.readexactly(int(length[1]))).decode())))
        body = json.dumps(self.answer)
        writer.write(f"HTTP/1.1 {self.status} X\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        writer.close()


@contextlib.asynccontextmanager
async def token_server(token):
    server = TokenServer({"access_token": token, "expires_in": 3600})
    async with await asyncio.start_server(server.serve, "127.0.0.1", 0) as listening:
        server.port = listening.sockets[0].getsockname()[1]
        yield server
