"""One call to Zendesk's API: the token, the rate limits, paging, and what each refusal means."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Mapping
from functools import cached_property
from typing import Any, Literal

import httpx2

from countersign.channels.helpdesk.protocol import Changed, Refused, Trouble
from countersign.channels.rations import Rations
from countersign.settings import PREFIX, Settings

Object = dict[str, Any]
Ration = Literal["requests", "updates", "exports"]

TIMEOUT_SECONDS = 30
_PATIENCE_SECONDS = 65  # Enough for a full window to empty.
_TOKEN_MARGIN_SECONDS = 60
_ASSUMED_TOKEN_SECONDS = 1800
_ASSUMED_RETRY_SECONDS = 60


class Rejected(Refused):
    def __init__(self, status: int, fields: tuple[str, ...]) -> None:
        super().__init__(f"Zendesk refused the request (status {', '.join((str(status), *fields))}).")
        self.status = status


class _Conflict(Trouble):
    pass


class Api:
    def __init__(self, settings: Settings, *, scope: str, requests_per_minute: int) -> None:
        self.url = str(settings.zendesk_url).rstrip("/")
        secret = settings.zendesk_client_secret
        self._grant = {
            "grant_type": "client_credentials",
            "client_id": settings.zendesk_client_id,
            "client_secret": secret and secret.get_secret_value(),
            "scope": scope,
        }
        self._rations = Rations(
            {
                "requests": requests_per_minute,
                "updates": settings.zendesk_updates_per_minute,
                "exports": settings.zendesk_exports_per_minute,
            }
        )
        self._token, self._good_until, self._renewing = "", 0.0, asyncio.Lock()

    @cached_property
    def http(self) -> httpx2.AsyncClient:
        """It carries no token of its own, and follows no redirect."""
        return httpx2.AsyncClient(timeout=TIMEOUT_SECONDS)

    async def aclose(self) -> None:
        if http := vars(self).pop("http", None):
            await http.aclose()

    async def get(self, path: str, query: Mapping[str, str | int] | None = None, ration: Ration = "requests") -> Object:
        return await self._call("GET", path, ration, params=query)

    async def put(self, path: str, body: Object) -> Object:
        return await self._call("PUT", path, "updates", json=body)

    async def put_unless_changed(self, path: str, body: Object) -> None:
        try:
            await self.put(path, body)
        except _Conflict:
            raise Changed from None

    async def each(self, path: str, name: str, query: Mapping[str, str] | None = None) -> AsyncIterator[Object]:
        """Every object of a list. It never ends early without raising."""
        query, cursors = {**(query or {}), "page[size]": "100"}, set()
        while True:
            page = await self.get(path, query)
            meta, objects = page.get("meta") or {}, page.get(name)
            has_more, cursor = meta.get("has_more"), meta.get("after_cursor")
            if not isinstance(objects, list) or has_more is None or (has_more and (not cursor or cursor in cursors)):
                raise Trouble(f"Zendesk gave a list of {name} that cannot be read to its end.")
            for found in objects:
                yield found
            if not has_more:
                return
            cursors.add(cursor)
            query["page[after]"] = str(cursor)

    async def _call(self, method: str, path: str, ration: Ration, **content: Any) -> Object:
        # A token can be revoked before its time. A request that is refused for that had no effect.
        for _ in range(2):
            if wait := await self._rations.take(list({"requests", ration}), _PATIENCE_SECONDS):
                raise _too_many(wait)
            headers = {"Authorization": f"Bearer {await self._current_token()}", "Accept": "application/json"}
            response = await self._send(method, f"/api/v2/{path}", headers=headers, **content)
            if response.status_code != 401:
                return self._object_in(response, ration)
            self._good_until = 0
        raise Trouble(
            "Zendesk refuses the token that it has just given. Check that the OAuth client's owner is active."
        )

    async def _send(self, method: str, path: str, **content: Any) -> httpx2.Response:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                return await self.http.request(method, self.url + path, **content)
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            raise Trouble(f"Zendesk cannot be reached. Check {PREFIX}ZENDESK_URL and the network.") from None
        except (httpx2.HTTPError, TimeoutError):
            raise Trouble("Zendesk gave no answer.") from None

    def _object_in(self, response: httpx2.Response, ration: Ration) -> Object:
        status, answer = response.status_code, _json_of(response)
        if status == 429:
            given = response.headers.get("retry-after", "")
            seconds = int(given) if re.fullmatch("[0-9]{1,5}", given) else _ASSUMED_RETRY_SECONDS
            # A longer wait for an update is that of one ticket, which must not hold up the others.
            self._rations.pause(ration, min(seconds, 60) if ration == "updates" else seconds)
            raise _too_many(seconds)
        if status == 403:
            raise Trouble("Zendesk does not allow this (status 403). The OAuth client must belong to an admin.")
        if status == 409:
            raise _Conflict("Zendesk was changing the ticket at the same moment.")
        # A proxy answers 404 too, which must not pass for a deleted ticket.
        if status in (400, 404, 422) and answer is not None:
            details = answer.get("details")
            fields = details if isinstance(details, dict) else {}
            raise Rejected(status, tuple(name for name in fields if re.fullmatch("[a-z_]{1,40}", name)))
        if not response.is_success:
            raise Trouble(f"Zendesk answered with status {status}.")
        if answer is None:
            raise Trouble(f"Zendesk's answer is not JSON. Check {PREFIX}ZENDESK_URL.")
        return answer

    async def _current_token(self) -> str:
        async with self._renewing:
            if time.monotonic() >= self._good_until:
                response = await self._send("POST", "/oauth/tokens", json=self._grant)
                if response.status_code in (400, 401, 403, 404):
                    raise Trouble(
                        f"Zendesk gave no token (status {response.status_code}). Check {PREFIX}ZENDESK_URL, "
                        f"{PREFIX}ZENDESK_CLIENT_ID and {PREFIX}ZENDESK_CLIENT_SECRET."
                    )
                answer = self._object_in(response, "requests")
                token, seconds = answer.get("access_token"), answer.get("expires_in")
                if not (isinstance(token, str) and re.fullmatch("[!-~]+", token)):
                    raise Trouble(f"Zendesk's answer holds no token. Check {PREFIX}ZENDESK_URL.")
                life = seconds if isinstance(seconds, int) else _ASSUMED_TOKEN_SECONDS
                self._token, self._good_until = token, time.monotonic() + life - _TOKEN_MARGIN_SECONDS
            return self._token


def _too_many(seconds: float) -> Trouble:
    return Trouble("Zendesk's rate limit is reached, so the work waits.", retry_after=seconds)


def _json_of(response: httpx2.Response) -> Object | None:
    try:
        answer = response.json()
    except ValueError:
        return None
    return answer if isinstance(answer, dict) else None
