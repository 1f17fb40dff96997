"""What a person is given with a ticket that is handed to them. `preparing.py` puts it together."""

from dataclasses import dataclass
from typing import Literal

Priority = Literal["urgent", "high", "normal"]
Cause = Literal[
    "blocked",  # By the input screen.
    "for_a_person",  # A kind of request that the agent never settles.
    "doubted",  # A check of the records, the conversation or the risk objected.
    "language",
    "unsure",
    "unidentified",
    "may_not_ask",
    "detail_unread",
    "failed_check",  # An invariant corrected the engine.
    "no_article",
    "not_settled",  # By the policy and the records.
    "agent_failed",
    "unrecorded",  # Staff escalated it, or it is from before causes were kept.
]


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
    cause: Cause = "unrecorded"
