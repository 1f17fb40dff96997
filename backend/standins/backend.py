"""A company's backend for the webhook executor, written from docs/executors.md."""

import base64
import json
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from standardwebhooks import Webhook

from standins.http import Reply, Request

SECRET = f"whsec_{base64.b64encode(bytes(range(32))).decode()}"


@dataclass
class Backend:
    done: dict[str, dict[str, Any]] = field(default_factory=dict)  # By the action's id.
    asked: list[tuple[str, str]] = field(default_factory=list)
    # Answers in place of the usual one, with nothing done. A dict is the body's fields. None: do it, and hang up.
    script: deque[Reply | dict[str, object] | None] = field(default_factory=deque)

    def answer(self, request: Request) -> Reply | None:
        Webhook(SECRET).verify(request.body, request.headers)
        event = json.loads(request.body)
        action = event["data"]
        self.asked.append((event["type"], request.headers["webhook-id"]))
        scripted = self.script.popleft() if self.script else "as usual"
        if isinstance(scripted, dict):
            return Reply(200, {"id": action["id"], **scripted})
        if isinstance(scripted, Reply):
            return scripted
        if event["type"] == "action.requested":
            self.done.setdefault(action["id"], action)
        if scripted is None:
            return None
        status = "done" if action["id"] in self.done else "not_found"
        return Reply(200, {"id": action["id"], "status": status, "reference": f"op-{len(self.done)}"})
