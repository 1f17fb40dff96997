"""The unit of a doc that is ranked, shown and quoted."""

from collections.abc import Iterable
from dataclasses import dataclass

from countersign.domain.handover import Article

_LEAST_FIT_TO_LIST = 0.2


@dataclass(frozen=True)
class Passage:
    source: str  # The file, as in "docs/refunds.md".
    title: str
    heading: str  # The section, or "" above the first one.
    text: str
    public: bool  # Only a public passage may be quoted to a customer.
    score: float = 0.0  # How well it fits the ticket that it was found for, from 0 to 1.
    url: str | None = None  # Where the article is published.


def articles_among(passages: Iterable[Passage]) -> tuple[tuple[Article, float], ...]:
    """Those that are public and fit well enough for a hand-over, each with its fit."""
    return tuple(
        (Article(each.source, each.title, each.text, each.url), each.score)
        for each in passages
        if each.public and each.score >= _LEAST_FIT_TO_LIST
    )
