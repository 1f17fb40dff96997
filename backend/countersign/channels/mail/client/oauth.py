"""Access tokens for XOAUTH2, in exchange for a refresh token or for the client's own credentials."""

import asyncio
import re
import time
from dataclasses import dataclass, field

import httpx2

from countersign.channels.mail.client.servers import MailTrouble

_MARGIN_SECONDS = 60
_ASSUMED_LIFE_SECONDS = 300
# RFC 6749, 5.2. Anything else that an endpoint says may quote what it was sent.
_ERRORS = "invalid_request invalid_client invalid_grant unauthorized_client unsupported_grant_type invalid_scope"


@dataclass
class Tokens:
    url: str = field(repr=False)
    client_id: str
    client_secret: str | None = field(repr=False)
    refresh_token: str | None = field(repr=False)
    scope: str | None
    timeout: float
    _token: str = field(default="", repr=False)
    _good_until: float = 0
    _lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def current(self) -> str:
        async with self._lock:
            if time.monotonic() >= self._good_until:
                await self._exchange()
            return self._token

    def forget(self) -> None:
        """Call this when a server refuses the token, which can be revoked before its time."""
        self._good_until = 0

    async def _exchange(self) -> None:
        form = {
            "grant_type": "refresh_token" if self.refresh_token else "client_credentials",
            "client_id": self.client_id,
            "client_secret": self.client_secret,
            "refresh_token": self.refresh_token,
            "scope": self.scope,
        }
        try:
            async with asyncio.timeout(self.timeout), httpx2.AsyncClient(timeout=None) as http:
                response = await http.post(self.url, data={name: value for name, value in form.items() if value})
        except (httpx2.HTTPError, TimeoutError):
            raise MailTrouble("The OAuth token endpoint did not answer.") from None
        answer = _object_in(response)
        token, life, renewed = answer.get("access_token"), str(answer.get("expires_in")), answer.get("refresh_token")
        if not (response.is_success and isinstance(token, str) and re.fullmatch(r"[!-~]+", token)):
            code = f", {answer['error']}" if answer.get("error") in _ERRORS.split() else ""
            raise MailTrouble(f"The OAuth token endpoint gave no access token (status {response.status_code}{code}).")
        seconds = int(life) if re.fullmatch(r"[0-9]{1,9}", life) else _ASSUMED_LIFE_SECONDS
        self._token, self._good_until = token, time.monotonic() + seconds - _MARGIN_SECONDS
        if self.refresh_token and renewed and isinstance(renewed, str):
            self.refresh_token = renewed


def _object_in(response: httpx2.Response) -> dict[str, object]:
    try:
        answer = response.json()
    except ValueError:
        return {}
    return answer if isinstance(answer, dict) else {}
