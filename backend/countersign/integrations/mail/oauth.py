"""Access tokens for XOAUTH2, in exchange for a refresh token or for the client's own credentials."""

import asyncio
import hashlib
import re
import time
from dataclasses import dataclass, field
from typing import Protocol

import httpx2

from countersign.integrations.mail.servers import MailTrouble

_MARGIN_SECONDS = 60
_ASSUMED_LIFE_SECONDS = 300
# RFC 6749, 5.2. Anything else that an endpoint says may quote what it was sent.
_ERRORS = "invalid_request invalid_client invalid_grant unauthorized_client unsupported_grant_type invalid_scope"


class TokenStore(Protocol):
    """Keeps a renewed refresh token, under a digest of the configured one that it descends from."""

    async def load(self, configured_digest: str) -> str | None: ...

    async def save(self, configured_digest: str, refresh_token: str) -> None: ...


@dataclass
class Tokens:
    url: str = field(repr=False)
    client_id: str
    client_secret: str | None = field(repr=False)
    refresh_token: str | None = field(repr=False)  # As configured.
    scope: str | None
    timeout: float
    store: TokenStore | None = None
    _unsaved: str | None = field(default=None, repr=False)  # A renewed refresh token that no store has yet.
    _token: str = field(default="", repr=False)
    _good_until: float = 0
    _lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def current(self) -> str:
        async with self._lock:
            if time.monotonic() >= self._good_until:
                await self._exchange(await self._newest_refresh_token())
            if self._unsaved and self.store:
                await self.store.save(self._configured_digest, self._unsaved)
                self._unsaved = None
            return self._token

    def forget(self) -> None:
        """Call this when a server refuses the token, which can be revoked before its time."""
        self._good_until = 0

    @property
    def _configured_digest(self) -> str:
        return hashlib.sha256(f"{self.url} {self.client_id} {self.refresh_token}".encode()).hexdigest()

    async def _newest_refresh_token(self) -> str | None:
        """The store is asked each time, since another worker may have renewed it."""
        if self.refresh_token and self.store and not self._unsaved:
            return await self.store.load(self._configured_digest) or self.refresh_token
        return self._unsaved or self.refresh_token

    async def _exchange(self, refresh_token: str | None) -> None:
        form = {
            "grant_type": "refresh_token" if refresh_token else "client_credentials",
            "client_id": self.client_id,
            "client_secret": self.client_secret,
            "refresh_token": refresh_token,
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
        if refresh_token and isinstance(renewed, str) and renewed.isprintable() and renewed:
            self._unsaved = renewed


def _object_in(response: httpx2.Response) -> dict[str, object]:
    try:
        answer = response.json()
    except ValueError:
        return {}
    return answer if isinstance(answer, dict) else {}
