"""One OpenAI-compatible server, and the only credentials that are ever sent to it."""

from dataclasses import dataclass
from typing import Self

import httpx2
from pydantic import AnyHttpUrl, SecretStr

OPENAI_URL = "https://api.openai.com/v1"

_OUR_HEADERS = {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "countersign"}
# The SDK reads the second of these back from the request.
_KEPT_HEADERS = frozenset({"content-length", "x-stainless-raw-response"})


@dataclass(frozen=True)
class Vendor:
    url: str
    query: httpx2.QueryParams
    key: SecretStr | None

    @classmethod
    def at(cls, address: AnyHttpUrl | None, key: SecretStr | None) -> Self:
        """Takes the API's address, or the whole address of a call, as vendors' consoles show it."""
        given = httpx2.URL(str(address or OPENAI_URL))
        url = str(given.copy_with(query=None, fragment=None)).rstrip("/").removesuffix("/chat/completions")
        return cls(url, given.params, key)

    def http_client(self) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(
            event_hooks={"request": [self._sign], "response": [_take_status_from_error]},
            follow_redirects=False,  # A redirect would carry the key to wherever it points.
        )

    def without_key(self, text: str) -> str:
        return text.replace(self.key.get_secret_value(), "[key]") if self.key else text

    async def _sign(self, request: httpx2.Request) -> None:
        """The SDK adds headers from `OPENAI_*` variables, which were set for some other program and server."""
        for name in set(request.headers) - _KEPT_HEADERS:
            del request.headers[name]
        request.headers.update({"Host": request.url.netloc.decode(), **_OUR_HEADERS})
        if self.key and "/openai/deployments/" in self.url:
            # At a deployment's address, Azure takes a bearer token for one of Microsoft Entra's.
            request.headers["api-key"] = self.key.get_secret_value()
        elif self.key:
            request.headers["Authorization"] = f"Bearer {self.key.get_secret_value()}"


async def _take_status_from_error(response: httpx2.Response) -> None:
    """A gateway such as OpenRouter sends 200 before the model has answered, and puts a later failure in the body."""
    if not response.is_success:
        return
    await response.aread()
    try:
        body = response.json()
    except (ValueError, RecursionError):
        return
    match body:
        case {"error": {"code": int(status)}} if 400 <= status < 600:
            response.status_code = status
        case {"error": {"message": _}}:
            response.status_code = httpx2.codes.BAD_GATEWAY
