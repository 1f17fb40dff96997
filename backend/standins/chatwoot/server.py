"""The API: its routes, its token, its rate limit, and the ways in which a test can make it fail."""

import contextlib
import hmac
import json
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import parse_qsl, urlsplit

from standins.chatwoot.conversations import NOT_ALLOWED, NOT_FOUND, Conversations
from standins.chatwoot.portals import Portals
from standins.chatwoot.store import ACCOUNT, INBOXES, US, Object
from standins.http import Reply, Request, serving

TOKEN = "standin-user-token"
WEBHOOK_SECRET = "standin-webhook-secret"

# `drop` and `error_after` come after the effect, the others in its place. `none` lets one message pass.
Fault = Literal["drop", "error_after", "hang_up", "busy", "none"]

_BUSY = Reply(429, headers={"Content-Type": "text/plain"}, content=b"Retry later\n")  # It does not say when.
_BAD_GATEWAY = Reply(502, headers={"Content-Type": "text/html"}, content=b"<h1>502 Bad Gateway</h1>")


@dataclass
class Chatwoot(Conversations, Portals):
    url: str = ""
    token: str | None = TOKEN  # None refuses every token.
    is_a_bots_token: bool = False  # It can post, and cannot list.
    down: bool = False  # Every request gets a 502 from the proxy.
    faults: deque[Fault] = field(default_factory=deque)  # One for each of the next messages that are posted.
    before_answering: Callable[[str], None] | None = None  # Told of each request, so that things can change meanwhile.

    requests: list[str] = field(default_factory=list)  # Such as "GET conversations/3/messages".
    requests_a_minute: int = 3000  # In each minute of the clock. Refused requests count too.
    requests_by_minute: Counter[int] = field(default_factory=Counter)
    throttled: int = 0

    @property
    def settings(self) -> dict[str, str]:
        return {"chatwoot_url": self.url, "chatwoot_account": str(ACCOUNT), "chatwoot_token": TOKEN}

    def webhook(self, event: Object) -> tuple[dict[str, str], bytes]:
        """The headers and body that Chatwoot would send."""
        stamp, body = str(int(time.time())), json.dumps(event).encode()
        signature = hmac.digest(WEBHOOK_SECRET.encode(), f"{stamp}.".encode() + body, "sha256").hex()
        return {"x-chatwoot-timestamp": stamp, "x-chatwoot-signature": f"sha256={signature}"}, body

    def answer(self, request: Request) -> Reply | None:
        """None hangs up."""
        address = urlsplit(request.path)
        path = address.path.removeprefix(f"/api/v1/accounts/{ACCOUNT}/")
        self.requests.append(asked := f"{request.method} {path}")
        if self.before_answering:
            self.before_answering(asked)
        with self.lock:
            if refusal := self._refusal(request):
                return refusal
            posts = request.method == "POST" and path.endswith("/messages")
            fault = self.faults.popleft() if posts and self.faults else None
            if fault in ("hang_up", "busy"):
                return _BUSY if fault == "busy" else None
            given = json.loads(request.body) if request.body else dict(parse_qsl(address.query))
            reply = self._route(request.method, path, given)
        return None if fault == "drop" else _BAD_GATEWAY if fault == "error_after" else reply

    def _refusal(self, request: Request) -> Reply | None:
        if self.down:
            return _BAD_GATEWAY
        self.requests_by_minute[minute := int(self.now() // 60)] += 1
        if self.requests_by_minute[minute] > self.requests_a_minute:
            self.throttled += 1
            return _BUSY
        if self.token is None or request.headers.get("api_access_token") != self.token:
            return Reply(401, {"error": "Invalid Access Token"})
        if self.is_a_bots_token and request.method == "GET":
            return Reply(401, {"error": "Access to this endpoint is not authorized for bots"})
        return None

    def _route(self, method: str, path: str, given: Object) -> Reply:
        match method, path.split("/"):
            case "GET", ["", "api", "v1", "profile"]:
                role = "administrator" if self.member_of is None else "agent"
                return Reply(200, US | {"type": None, "accounts": [{"id": ACCOUNT, "name": "Company", "role": role}]})
            case _, ["", "api", "v1", "accounts", *_]:
                return NOT_ALLOWED
            case "GET", ["conversations"]:
                return self.list_conversations(given)
            case _, ["conversations", id, *rest] if id.isdecimal():
                return self.on_conversation(method, int(id), rest, given)
            case "GET", ["teams"]:
                return Reply(200, [self.team(id) for id in self.teams])
            case "GET", ["inboxes"]:
                seen = [(id, *INBOXES[id]) for id in sorted(self.visible_inboxes)]
                return Reply(200, {"payload": [{"id": id, "name": name, "channel_type": of} for id, name, of in seen]})
            case "GET", ["portals"]:
                return Reply(200, {"payload": list(self.portals.values())})
            case "GET", ["portals", slug, "articles"]:
                return self.list_articles(slug, given)
        return NOT_FOUND


@contextlib.contextmanager
def running_chatwoot() -> Iterator[Chatwoot]:
    chatwoot = Chatwoot()
    with serving(chatwoot.answer) as chatwoot.url:
        yield chatwoot
