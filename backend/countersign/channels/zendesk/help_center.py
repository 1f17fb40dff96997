"""The articles of Zendesk's Help Center."""

import contextlib
from collections.abc import AsyncGenerator
from urllib.parse import quote

from countersign.channels.helpdesk.protocol import Trouble
from countersign.channels.zendesk.api import Api, Object
from countersign.company.help_centre.protocol import Article, NotListed
from countersign.settings import Settings

_REQUESTS_PER_MINUTE = 40  # Each gives 100 articles. With those for tickets, this fits the smallest plan.


class ZendeskHelpCenter:
    name = "zendesk"

    def __init__(self, settings: Settings) -> None:
        self._api = Api(settings, scope="read", requests_per_minute=_REQUESTS_PER_MINUTE)

    async def articles(self) -> AsyncGenerator[Article]:
        try:
            async with contextlib.aclosing(self._api) as api:
                # Without ".json", the Help Center refuses a request.
                for locale in (await api.get("help_center/locales.json"))["locales"]:
                    async for found in api.each(f"help_center/{quote(locale, safe='')}/articles.json", "articles"):
                        yield _article(found)
        except Trouble as trouble:
            raise NotListed(str(trouble)) from None
        except (KeyError, TypeError):
            raise NotListed("Zendesk's list of articles lacks a field that it should have.") from None


def _article(found: Object) -> Article:
    """An admin is shown drafts and staff's articles too. A field that is missing does not make one public."""
    segments = [found[name] for name in ("user_segment_id", "user_segment_ids") if name in found]
    return Article(
        id=str(found["id"]),
        locale=found["locale"],
        group=str(found["id"]),
        public=found.get("draft") is False and bool(segments) and not any(segments),
        title=found["title"] or "",
        body=found.get("body") or "",
        markup="html",
        url=found["html_url"],
    )
