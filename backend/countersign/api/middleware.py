"""What holds for every request: a bounded body, and headers that keep a browser strict."""

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from countersign.channels.mail.client.limits import MAX_MESSAGE_BYTES

# The longest ticket, with every character escaped as a surrogate pair, is 1.2 MB.
MAX_BODY_BYTES = 2_000_000
_LARGER_BODIES = {"/api/v1/tickets/email": MAX_MESSAGE_BYTES, "/api/v1/backtests": 200 * 2**20}

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class BodyLimitAndHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received, limit = 0, _LARGER_BODIES.get(scope.get("path", ""), MAX_BODY_BYTES)

        async def receive_bounded() -> Message:
            nonlocal received
            if not received and _declared_length(scope) > limit:
                raise _too_large(limit)
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise _too_large(limit)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self.app(scope, receive_bounded, send_with_headers)


def _declared_length(scope: Scope) -> int:
    length = dict(scope.get("headers", ())).get(b"content-length", b"")
    return int(length[-20:]) if length.isdigit() else 0


def _too_large(limit: int) -> HTTPException:
    return HTTPException(413, f"The body is over the limit of {limit:,} bytes.")
