"""Who may call, and how often."""

import math
from collections import defaultdict, deque
from dataclasses import dataclass, field

from standins.http import Reply
from standins.zendesk.store import OUR_USER, Object, Refused, Store

CLIENT_ID, CLIENT_SECRET = "countersign", "standin-client-secret"


@dataclass
class Access(Store):
    token_seconds: int = 1800
    tokens: dict[str, tuple[float, list[str]]] = field(default_factory=dict)  # Clear it to revoke them.

    requests_a_minute: int = 200
    exports_a_minute: int = 10
    updates_a_minute: int = 100
    updates_of_a_ticket: int = 30  # In ten minutes.
    too_many: int = 0  # How many requests went over one of these.
    _spent: defaultdict[str, deque[float]] = field(default_factory=lambda: defaultdict(deque))

    def grant(self, form: Object) -> Reply:
        if form.get("grant_type") != "client_credentials":
            return Reply(400, {"error": "unsupported_grant_type"})
        if (form.get("client_id"), form.get("client_secret")) != (CLIENT_ID, CLIENT_SECRET):
            return Reply(401, {"error": "invalid_client", "error_description": "The client is not known."})
        if not (scope := form.get("scope")):
            return Reply(400, {"error": "invalid_scope"})
        token = f"token{self.new_id()}"
        self.tokens[token] = self.now + self.token_seconds, scope.split()
        granted = {"access_token": token, "token_type": "bearer", "scope": scope, "expires_in": self.token_seconds}
        return Reply(201, granted)

    def caller(self, authorization: str, scope: str) -> int | None:
        """None is nobody. A wrong token is refused."""
        kind, _, credentials = authorization.partition(" ")
        if kind != "Bearer":
            return None
        good_until, scopes = self.tokens.get(credentials, (0, []))
        if good_until <= self.now:
            raise Refused(401, "invalid_token", "The access token provided is expired, revoked or malformed.")
        if scope not in scopes:
            raise Refused(403, "Forbidden", f"You are missing the following required scopes: {scope}")
        return OUR_USER

    def spend(self, ration: str, most: int, seconds: int = 60) -> None:
        spent = self._spent[ration]
        while spent and spent[0] <= self.now - seconds:
            spent.popleft()
        if len(spent) >= most:
            self.too_many += 1
            raise too_many(math.ceil(spent[0] + seconds - self.now) if spent else seconds)
        spent.append(self.now)


def too_many(retry_after: int) -> Refused:
    refusal = Refused(429, "TooManyRequests", "Number of allowed API requests per minute exceeded")
    refusal.reply.headers["Retry-After"] = str(retry_after)
    return refusal
