"""A small HTTP server on loopback, which can also hang up in place of an answer."""

import contextlib
import json
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: dict[str, str]  # With names in lower case.
    body: bytes


@dataclass(frozen=True)
class Reply:
    status: int
    json: object = None
    headers: dict[str, str] = field(default_factory=dict)
    content: bytes = b""  # Sent if there is no JSON.


@contextlib.contextmanager
def serving(answer: Callable[[Request], Reply | None]) -> Iterator[str]:
    """Yields the server's address. Each request has a thread of its own."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            length = int(self.headers.get("content-length", 0))
            if len(body := self.rfile.read(length)) < length:
                return  # The caller was killed half way.
            headers = {name.lower(): value for name, value in self.headers.items()}
            reply = answer(Request(self.command, self.path, headers, body))
            if reply is None:
                return
            content = reply.content if reply.json is None else json.dumps(reply.json).encode()
            # The caller may have been killed meanwhile.
            with contextlib.suppress(ConnectionError):
                self.send_response(reply.status)
                usual = {"Content-Type": "application/json", "Content-Length": str(len(content))}
                for name, value in (usual | reply.headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

        def do_GET(self) -> None:
            self.do_POST()

        def do_PUT(self) -> None:
            self.do_POST()

        def do_PATCH(self) -> None:
            self.do_POST()

        def do_DELETE(self) -> None:
            self.do_POST()

        def log_message(self, format: str, *args: object) -> None:
            return

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
