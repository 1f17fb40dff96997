"""One message to a Slack incoming webhook."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

import httpx2

from countersign.integrations.signed_post import TIMEOUT_SECONDS, Answered, NoAnswer


def escaped(text: str) -> str:
    """Unescaped, a text could ping the whole channel or forge a link."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def link(url: str, label: str) -> str:
    return f"<{escaped(url)}|{escaped(label)}>"


@dataclass(frozen=True)
class Slack:
    client: httpx2.AsyncClient
    url: str = field(repr=False)

    async def post(self, text: str) -> Answered:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                response = await self.client.post(self.url, json={"text": text})
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            raise NoAnswer("It could not be reached.", may_have_arrived=False) from None
        except (TimeoutError, httpx2.HTTPError):
            raise NoAnswer("It gave no answer.", may_have_arrived=True) from None
        return Answered(response.status_code, response.content, response.headers.get("retry-after"))


@contextlib.asynccontextmanager
async def open_slack(url: str) -> AsyncIterator[Slack]:
    # The client logs each request's address, and this one is a secret.
    logger, path = logging.getLogger("httpx2"), httpx2.URL(url).raw_path.decode()

    def keeps_the_secret(record: logging.LogRecord) -> bool:
        return path not in record.getMessage()

    logger.addFilter(keeps_the_secret)
    try:
        async with httpx2.AsyncClient(timeout=TIMEOUT_SECONDS) as client:
            yield Slack(client, url)
    finally:
        logger.removeFilter(keeps_the_secret)
