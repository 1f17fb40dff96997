"""What a person is given with a ticket that is handed to them. `preparing.py` puts it together."""

from dataclasses import dataclass
from typing import Literal

Priority = Literal["urgent", "high", "normal"]


@dataclass(frozen=True)
class Article:
    """A public help article, with its passage that fits best."""

    source: str
    title: str
    passage: str
    url: str | None = None


@dataclass(frozen=True)
class Handover:
    request: str
    facts: tuple[str, ...]  # For staff alone, as they stood when it was written.
    next_step: str
    draft: str  # Only a person sends it.
    team: str
    priority: Priority
    articles: tuple[Article, ...] = ()
