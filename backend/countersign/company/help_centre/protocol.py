"""What a vendor's help centre must do. Keeping, accepting and withdrawing its articles are the same for all."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from typing import Literal, Protocol


@dataclass(frozen=True)
class Article:
    """One article in one language."""

    id: str
    locale: str  # As the vendor writes it, such as "pt-br".
    group: str  # The same for all the translations of one article.
    public: bool  # It is published, and anyone may read it.
    title: str
    body: str
    markup: Literal["html", "markdown"]
    url: str


class NotListed(Exception):
    """The listing is not whole. The text is shown to staff, so it holds no credential."""


class HelpCentre(Protocol):
    @property
    def name(self) -> str:
        """In lower case, such as "zendesk". It is part of each article's path."""

    def articles(self) -> AsyncGenerator[Article]:
        """Every article in every language. One that is left out counts as removed, so raise `NotListed` if in doubt.

        Drafts and restricted articles may be left out. Those that are given are withdrawn even if the listing fails.
        """
