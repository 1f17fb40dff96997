"""The unit of a doc that is ranked, shown and quoted."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Passage:
    source: str  # The file, as in "docs/refunds.md".
    title: str
    heading: str  # The section, or "" above the first one.
    text: str
    public: bool  # Only a public passage may be quoted to a customer.
    score: float = 0.0  # How well it fits the ticket that it was found for, from 0 to 1.
    url: str | None = None  # Where the article is published.
