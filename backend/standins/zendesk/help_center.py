"""The Help Center, which shows each caller what that caller may read."""

from dataclasses import dataclass, field

from standins.zendesk.store import COLLEAGUE, Object, Query, Store, not_found, page_of

STAFF_ONLY = 6_000_000_001  # A user segment.


@dataclass
class HelpCenter(Store):
    locales: list[str] = field(default_factory=lambda: ["en-us"])  # The first is the default.
    articles: dict[tuple[int, str], Object] = field(default_factory=dict)  # By id and locale.

    def publish(
        self, title: str, body: str, *, id: int | None = None, locale: str = "en-us", draft: bool = False
    ) -> int:
        """With the id of an article, this edits or translates it. Each translation is a draft or not by itself."""
        with self.lock:
            id = id or self.new_id()
            if locale not in self.locales:
                self.locales.append(locale)
            others = [each for (other, _), each in self.articles.items() if other == id]
            shared = others[0] if others else {"user_segment_id": None, "source_locale": locale}
            self.articles[id, locale] = shared | {
                "id": id,
                "locale": locale,
                "title": title,
                "body": body,
                "draft": draft,
                "html_url": f"{self.url}/hc/{locale}/articles/{id}",
                "author_id": COLLEAGUE,
                "permission_group_id": 1,
                "edited_at": self.stamp,
                "updated_at": self.stamp,
            }
            return id

    def restrict(self, id: int, *, by_several: bool = False) -> None:
        """An article with several segments has them only in `user_segment_ids`. `edited_at` stays as it was."""
        segments = {"user_segment_ids": [STAFF_ONLY, STAFF_ONLY + 1]} if by_several else {"user_segment_id": STAFF_ONLY}
        with self.lock:
            for (other, _), article in self.articles.items():
                if other == id:
                    article.update(segments)

    def archive(self, id: int) -> None:
        with self.lock:
            self.articles = {key: article for key, article in self.articles.items() if key[0] != id}

    def list_articles(self, locale: str, query: Query, caller: int | None) -> Object:
        if locale not in self.locales:
            raise not_found()
        shown = [each for each in self.articles.values() if each["locale"] == locale and (caller or _is_open(each))]
        return page_of("articles", shown, query)


def _is_open(article: Object) -> bool:
    return not (article["draft"] or article["user_segment_id"] or article.get("user_segment_ids"))
