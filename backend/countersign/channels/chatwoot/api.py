"""One call to Chatwoot's API: the token, the rate limit, and what each refusal means."""

import asyncio
import re
import time
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property
from typing import Any, TypeVar

import httpx2
from pydantic import BaseModel

from countersign.channels.helpdesk.protocol import Refused, Trouble
from countersign.channels.rations import Rations
from countersign.settings import PREFIX, Settings

Shape = TypeVar("Shape", bound=BaseModel)

_TIMEOUT_SECONDS = 30
_PATIENCE_SECONDS = 65  # Enough for a full window to empty.
# Chatwoot counts by the minute, and need not say when to come back.
_ASSUMED_RETRY_SECONDS = 20
_RATION = "requests"


class NotAllowed(Trouble):
    """The token is bad, or its user may not see what was asked for."""


class Rejected(Refused):
    def __init__(self, status: int) -> None:
        super().__init__(f"Chatwoot refused the request (status {status}).")
        self.status = status


class Api:
    def __init__(self, settings: Settings, requests_per_minute: int) -> None:
        self.url, self.account = str(settings.chatwoot_url).rstrip("/"), settings.chatwoot_account
        self._token = settings.chatwoot_token.get_secret_value() if settings.chatwoot_token else ""
        self._rations = Rations({_RATION: requests_per_minute})

    @cached_property
    def _http(self) -> httpx2.AsyncClient:
        """It follows no redirect, which would take the token along."""
        return httpx2.AsyncClient(
            base_url=f"{self.url}/api/v1/accounts/{self.account}/",
            headers={"api_access_token": self._token, "Accept": "application/json"},
            timeout=_TIMEOUT_SECONDS,
        )

    async def aclose(self) -> None:
        if http := vars(self).pop("_http", None):
            await http.aclose()

    async def get(self, path: str, shape: type[Shape], **query: str | int) -> Shape:
        return (await self.get_dated(path, shape, **query))[0]

    async def get_dated(self, path: str, shape: type[Shape], **query: str | int) -> tuple[Shape, int]:
        """With the time on Chatwoot's clock."""
        response = await self._call("GET", path, params=query)
        try:
            answer = shape.model_validate(response.json())  # Pydantic's own parser refuses half a surrogate pair.
        except ValueError:
            raise Trouble(f"Chatwoot's answer is not what its API gives. Check {PREFIX}CHATWOOT_URL.") from None
        date = parsedate_tz(response.headers.get("date"))
        return answer, mktime_tz(date) if date else int(time.time())

    async def post(self, path: str, **body: object) -> None:
        await self._call("POST", path, json=body)

    async def _call(self, method: str, path: str, **content: Any) -> httpx2.Response:
        if wait := await self._rations.take([_RATION], _PATIENCE_SECONDS):
            raise _too_many(wait)
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                response = await self._http.request(method, path, **content)
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            raise Trouble(f"Chatwoot cannot be reached. Check {PREFIX}CHATWOOT_URL and the network.") from None
        except (httpx2.HTTPError, TimeoutError):
            raise Trouble("Chatwoot gave no answer.") from None
        if not response.is_success:
            raise self._trouble_with(response)
        return response

    def _trouble_with(self, response: httpx2.Response) -> Trouble:
        match status := response.status_code:
            case 429:
                given = response.headers.get("retry-after", "")
                seconds = int(given) if re.fullmatch("[0-9]{1,4}", given) else _ASSUMED_RETRY_SECONDS
                self._rations.pause(_RATION, seconds)
                return _too_many(seconds)
            case 401 | 403:
                return NotAllowed(
                    f"Chatwoot refused the token (status {status}). {PREFIX}CHATWOOT_TOKEN must be a user's and not a "
                    f"bot's, in account {self.account}, and a proxy must pass on the header api_access_token."
                )
            # A proxy answers 404 too while Chatwoot is down, which must not pass for a deleted conversation.
            case 400 | 404 | 422 if "json" in response.headers.get("content-type", ""):
                return Rejected(status)
        return Trouble(f"Chatwoot answered with status {status}.")


def _too_many(seconds: float) -> Trouble:
    return Trouble("Chatwoot's rate limit is reached, so the work waits.", retry_after=seconds)
