"""The help centre: portals and their articles."""

from dataclasses import dataclass, field
from typing import Any

from standins.chatwoot.conversations import NOT_FOUND, PAGE
from standins.chatwoot.store import ACCOUNT, Object, Store
from standins.http import Reply


@dataclass
class Portals(Store):
    portals: dict[str, Object] = field(default_factory=dict)  # By slug.
    articles: dict[int, Object] = field(default_factory=dict)
    _locales: dict[int, str] = field(default_factory=dict)  # An article as it is listed does not say its own.

    def add_portal(self, slug: str, *locales: str, **more: Any) -> Object:
        config = {"allowed_locales": [{"code": code} for code in locales]}
        usual = {"id": next(self._ids), "slug": slug, "name": slug.title(), "account_id": ACCOUNT, "archived": False}
        return self.portals.setdefault(slug, usual | {"config": config, "meta": {"default_locale": locales[0]}} | more)

    def add_article(self, portal: str, title: str, content: str | None, *, locale: str = "en", **more: Any) -> Object:
        id = next(self._ids)
        usual = {"id": id, "slug": f"{id}-{'-'.join(title.lower().split())}", "status": "published"}
        self._locales[id] = locale
        owners = {"account_id": ACCOUNT, "portal_id": self.portals[portal]["id"]}
        return self.articles.setdefault(id, usual | owners | {"title": title, "content": content} | more)

    def list_articles(self, slug: str, query: dict[str, str]) -> Reply:
        """Unless it is filtered, the list has drafts and archived articles too. The newest come first."""
        if slug not in self.portals:
            return NOT_FOUND
        found = [
            article
            for id, article in reversed(self.articles.items())
            if article["portal_id"] == self.portals[slug]["id"]
            and query.get("status") in (None, article["status"])
            and query.get("locale") in (None, self._locales[id])
        ]
        page = int(query.get("page", 1))
        meta = {"current_page": page, "articles_count": len(found)}
        return Reply(200, {"payload": found[PAGE * (page - 1) : PAGE * page], "meta": meta})
