"""The server, its webhook's signature, and the ways in which a test can make it fail."""

import base64
import contextlib
import copy
import hmac
import json
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import parse_qsl, urlsplit

from standins.http import Reply, Request, serving
from standins.zendesk.access import CLIENT_ID, CLIENT_SECRET, too_many
from standins.zendesk.api import Api
from standins.zendesk.store import Refused, not_found

WEBHOOK_SECRET = "c3RhbmQtaW4gd2ViaG9vayBzZWNyZXQ="

# `drop` and `error_after` come after the effect, the others in its place. `none` lets one request pass.
Fault = Literal["drop", "error_after", "error", "busy", "hang_up", "none"]

_SERVER_ERROR = Reply(503, headers={"Content-Type": "text/html"}, content=b"<html><h1>Service Unavailable</h1></html>")


@dataclass
class Zendesk(Api):
    requests: list[str] = field(default_factory=list)  # Such as "PUT /api/v2/tickets/101".
    faults: deque[Fault] = field(default_factory=deque)  # One for each of the next writes.
    read_faults: deque[Fault] = field(default_factory=deque)
    retry_after: int = 1  # Of a `busy` fault.
    down: bool = False  # Every request gets a 503.

    @property
    def settings(self) -> dict[str, str]:
        """Those that connect Countersign to it."""
        return {"zendesk_url": self.url, "zendesk_client_id": CLIENT_ID, "zendesk_client_secret": CLIENT_SECRET}

    def answer(self, request: Request) -> Reply | None:
        """None hangs up."""
        address = urlsplit(request.path)
        with self.lock:
            self.requests.append(f"{request.method} {address.path}")
            if self.down:
                return _SERVER_ERROR
            if (request.method, address.path) == ("POST", "/oauth/tokens"):
                return self.grant(json.loads(request.body))
            if address.path in self.files:
                return Reply(200, None, {"Content-Type": "application/octet-stream"}, self.files[address.path])
            faults = self.read_faults if request.method == "GET" else self.faults
            fault = faults.popleft() if faults else "none"
            if fault == "busy":
                return too_many(self.retry_after).reply
            reply = None if fault in ("error", "hang_up") else self._of_the_api(request, address.path, address.query)
            return reply if fault == "none" else _SERVER_ERROR if fault in ("error", "error_after") else None

    def _of_the_api(self, request: Request, path: str, query: str) -> Reply:
        try:
            if not path.startswith("/api/v2/"):
                raise not_found()
            path, reads = path.removeprefix("/api/v2/"), request.method == "GET"
            caller = self.caller(request.headers.get("authorization", ""), "read" if reads else "write")
            self.spend("requests", self.requests_a_minute)
            if reads:
                found = self.read(path, dict(parse_qsl(query)), caller)
            else:
                found = self.write(request.method, path, json.loads(request.body), caller)
            return Reply(200, copy.deepcopy(found))  # It is written out after the lock is released.
        except Refused as refusal:
            return refusal.reply

    def webhook(self, id: int, secret: str = WEBHOOK_SECRET) -> tuple[dict[str, str], bytes]:
        """The headers and body of an event about the ticket. Its ids are strings, and its statuses upper case."""
        event = {"type": "zen:event-type:ticket.comment_added", "subject": f"zen:ticket:{id}", "time": self.stamp}
        detail = {"id": str(id), "status": self.tickets[id]["status"].upper()}
        body, stamp = json.dumps(event | {"detail": detail}).encode(), self.stamp
        signature = base64.b64encode(hmac.digest(secret.encode(), stamp.encode() + body, "sha256")).decode()
        return {"X-Zendesk-Webhook-Signature": signature, "X-Zendesk-Webhook-Signature-Timestamp": stamp}, body


@contextlib.contextmanager
def running_zendesk() -> Iterator[Zendesk]:
    zendesk = Zendesk()
    with serving(zendesk.answer) as zendesk.url:
        yield zendesk
