"""A scripted OpenAI-compatible server on loopback.

    with model_server() as server:
        server.script(says(sql="SELECT 1"), fails(503))
        settings = Settings(**server.settings())

Replies are used in order. A script for one question ("triage", "query", "proposal" or "probe") comes before the
general one, and `server.always` answers once both have run out.
"""

import contextlib
import json
import threading
from collections import defaultdict, deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from chaos.model import blank_request


@dataclass(frozen=True)
class Reply:
    body: dict | str = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    manner: str = "plain"


HANGS = Reply(manner="hangs")
HANGS_UP = Reply(manner="hangs up")
DRIPS = Reply(manner="drips")  # Never silent for long, and never finished.


def completes(content, *, finish_reason="stop", refusal=None, model=None, tokens=(1000, 0, 100)):
    """`tokens` are input, the cached part of it, and output. With no `model`, the one asked for answers."""
    read, cached, written = tokens
    message = {"role": "assistant", "content": content, "refusal": refusal}
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    body = {
        "id": "scripted",
        "object": "chat.completion",
        "created": 0,
        "choices": [{"index": 0, "finish_reason": finish_reason, "message": message}],
        "usage": usage | {"prompt_tokens_details": {"cached_tokens": cached}},
    }
    return Reply(body | ({"model": model} if model else {}))


def says(**fields):
    return completes(json.dumps(fields))


def asks(kind="question", intent="general", **terms):
    """One request in an answer to "triage"."""
    return blank_request(kind, intent) | terms


def reads_all(*requests, unexplained=(), names=(), language="en"):
    """An answer to "triage"."""
    return says(requests=requests, unexplained=unexplained, names=names, language=language)


def reads(request="question", intent="general", *, names=(), **terms):
    return reads_all(asks(request, intent, **terms), names=names)


def chooses(choice, *, amount=None, reply="Thank you for writing.", summary="A summary.", draft=None, team=None):
    """An answer to "proposal". The open options are numbered, as in "refund_1"."""
    return says(summary=summary, choice=choice, amount=amount, reply=reply, draft=draft, team=team)


def fails(status, message="The provider's own words.", *, headers=None, **error):
    return Reply({"error": {"message": message, **error}}, status, headers or {})


@dataclass(frozen=True)
class Received:
    path: str
    headers: dict  # Names in lower case.
    body: dict

    @property
    def question(self):
        return self.body["response_format"]["json_schema"]["name"]

    @property
    def schema(self):
        return self.body["response_format"]["json_schema"]["schema"]

    @property
    def instructions(self):
        return self.body["messages"][0]["content"]

    @property
    def case(self):
        return self.body["messages"][-1]["content"]


class ModelServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.received = []
        self.always = fails(400, "Nothing was scripted for this request.")
        self.closing = threading.Event()
        self._scripts = defaultdict(deque)
        self._lock = threading.Lock()

    def script(self, *replies, question=None):
        self._scripts[question].extend(replies)

    def settings(self, model="scripted", key="primary-key", *, backup=False):
        name = "backup_model" if backup else "model"
        return {name: model, f"{name}_url": self.url, f"{name}_key": key}

    def reply_to(self, request):
        with self._lock:
            self.received.append(request)
            script = self._scripts[request.question] or self._scripts[None]
            return script.popleft() if script else self.always


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.reply_to(Received(self.path, headers, body))
        with contextlib.suppress(ConnectionError):
            if reply.manner == "plain":
                self._answer(reply, body["model"])
            elif reply.manner == "hangs":
                self.server.closing.wait()
            elif reply.manner == "drips":
                self._start(200, {"Content-Type": "application/json"})
                while not self.server.closing.wait(0.02):
                    self.wfile.write(b" ")

    def _answer(self, reply, model):
        is_json = isinstance(reply.body, dict)
        content = (json.dumps({"model": model} | reply.body) if is_json else reply.body).encode()
        kind = "application/json" if is_json else "text/html"
        self._start(reply.status, {"Content-Type": kind, "Content-Length": len(content)} | reply.headers)
        self.wfile.write(content)

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def model_server():
    with ModelServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
