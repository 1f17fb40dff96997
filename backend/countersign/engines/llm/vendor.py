"""One OpenAI-compatible server, and the only credentials that are ever sent to it."""

from dataclasses import dataclass

import httpx2
from pydantic import SecretStr

OPENAI_URL = "https://api.openai.com/v1"

_OUR_HEADERS = {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "countersign"}
# The SDK reads the second of these back from the request.
_KEPT_HEADERS = frozenset({"content-length", "x-stainless-raw-response"})


@dataclass(frozen=True)
class Vendor:
    url: str
    key: SecretStr | None

    def http_client(self) -> httpx2.AsyncClient:
        # A redirect would carry the key to wherever it points.
        return httpx2.AsyncClient(event_hooks={"request": [self._sign]}, follow_redirects=False)

    def without_key(self, text: str) -> str:
        return text.replace(self.key.get_secret_value(), "[key]") if self.key else text

    async def _sign(self, request: httpx2.Request) -> None:
        """The SDK adds headers from `OPENAI_*` variables, which were set for some other program and server."""
        for name in set(request.headers) - _KEPT_HEADERS:
            del request.headers[name]
        request.headers.update({"Host": request.url.netloc.decode(), **_OUR_HEADERS})
        if self.key:
            request.headers["Authorization"] = f"Bearer {self.key.get_secret_value()}"
