"""One POST, signed as Standard Webhooks describes."""

import asyncio
import base64
import binascii
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from datetime import UTC, datetime

import httpx2
from standardwebhooks import Webhook

from countersign.errors import SetupError

TIMEOUT_SECONDS = 20
_MAX_ANSWER_BYTES = 64_000
_KEY_BYTES = range(24, 65)


class NoAnswer(Exception):
    """The message is fit for staff, and never holds the address."""

    def __init__(self, message: str, *, may_have_arrived: bool) -> None:
        super().__init__(message)
        self.may_have_arrived = may_have_arrived


@dataclass(frozen=True)
class Answered:
    status: int
    body: bytes
    retry_after: str | None


@dataclass(frozen=True)
class Endpoint:
    client: httpx2.AsyncClient
    url: str = field(repr=False)
    signers: tuple[Webhook, ...]
    timeout_seconds: float

    async def post(self, message_id: str, body: str) -> Answered:
        """Signed afresh each time, since a receiver refuses an old signature. Redirects are not followed."""
        now = datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": " ".join(signer.sign(message_id, now, body) for signer in self.signers),
        }
        try:
            async with (
                asyncio.timeout(self.timeout_seconds),
                self.client.stream("POST", self.url, content=body.encode(), headers=headers) as response,
            ):
                answer = b""
                async for chunk in response.aiter_bytes():
                    answer += chunk
                    if len(answer) > _MAX_ANSWER_BYTES:
                        break
                return Answered(response.status_code, answer, response.headers.get("retry-after"))
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            raise NoAnswer("It could not be reached.", may_have_arrived=False) from None
        except TimeoutError:
            raise NoAnswer(f"It gave no answer within {self.timeout_seconds:g} s.", may_have_arrived=True) from None
        except httpx2.HTTPError:
            raise NoAnswer("It gave no answer.", may_have_arrived=True) from None


def signers_from(secrets: str, setting: str) -> tuple[Webhook, ...]:
    """Several secrets, with spaces between, sign side by side while one replaces another."""
    try:
        keys = [base64.b64decode(each.removeprefix("whsec_") + "==") for each in secrets.split()]
    except (binascii.Error, ValueError):
        keys = []
    if not keys or any(len(key) not in _KEY_BYTES for key in keys):
        raise SetupError(
            f"{setting} must be whsec_ and the base64 of 24 to 64 random bytes. "
            'Make one with: echo "whsec_$(openssl rand -base64 32)"'
        )
    return tuple(map(Webhook, keys))


@contextlib.asynccontextmanager
async def open_endpoint(
    url: str, signers: tuple[Webhook, ...], timeout_seconds: float = TIMEOUT_SECONDS
) -> AsyncIterator[Endpoint]:
    async with httpx2.AsyncClient(timeout=httpx2.Timeout(None, connect=timeout_seconds / 2)) as client:
        yield Endpoint(client, url, signers, timeout_seconds)
