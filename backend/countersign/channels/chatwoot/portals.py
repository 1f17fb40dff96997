"""The articles of Chatwoot's help centre."""

import contextlib
import itertools
from collections.abc import AsyncGenerator, AsyncIterator
from urllib.parse import quote

from countersign.channels.chatwoot import shapes
from countersign.channels.chatwoot.api import Api
from countersign.channels.helpdesk.protocol import Trouble
from countersign.company.help_centre.protocol import Article, NotListed
from countersign.settings import Settings

_REQUESTS_PER_MINUTE = 200  # Each gives 25 articles.


class ChatwootPortals:
    name = "chatwoot"

    def __init__(self, settings: Settings) -> None:
        self._api = Api(settings, _REQUESTS_PER_MINUTE)

    async def articles(self) -> AsyncGenerator[Article]:
        try:
            async with contextlib.aclosing(self._api) as api:
                portals = (await api.get("portals", shapes.Payload[shapes.Portal])).payload
                for portal in (each for each in portals if not each.archived):
                    for locale in portal.config.allowed_locales:
                        async for found in self._published(portal, locale.code):
                            yield self._article(portal, locale.code, found)
        except Trouble as trouble:
            raise NotListed(str(trouble)) from None

    async def _published(self, portal: shapes.Portal, locale: str) -> AsyncIterator[shapes.Article]:
        """An edit moves an article to another page, so a list counts only if a second reading finds nothing else."""
        seen = set()
        async for found in self._listed(portal, locale):
            seen.add(found.id)
            yield found
        if seen != {found.id async for found in self._listed(portal, locale)}:
            raise NotListed("Chatwoot's articles changed while they were listed. They will be listed again.")

    async def _listed(self, portal: shapes.Portal, locale: str) -> AsyncIterator[shapes.Article]:
        path, seen = f"portals/{quote(portal.slug, safe='')}/articles", set[int]()
        for number in itertools.count(1):
            page = await self._api.get(
                path, shapes.Payload[shapes.Article], status="published", locale=locale, page=number
            )
            if not (fresh := [found for found in page.payload if found.id not in seen]):
                if page.payload:
                    raise NotListed("Chatwoot gave a page of articles twice. They will be listed again.")
                return
            for found in fresh:
                seen.add(found.id)
                yield found

    def _article(self, portal: shapes.Portal, locale: str, found: shapes.Article) -> Article:
        site = f"https://{portal.custom_domain}" if portal.custom_domain else self._api.url
        return Article(
            id=str(found.id),
            locale=locale.replace("_", "-").lower(),
            group=str(found.associated_article_id or found.id),
            public=found.status == "published",
            title=found.title,
            body=found.content or "",
            markup="markdown",
            url=f"{site}/hc/{quote(portal.slug, safe='')}/articles/{quote(found.slug, safe='')}",
        )
