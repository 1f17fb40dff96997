"""What the graph asks of an engine, and what it tells one."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Generic, Protocol, TypeVar

from countersign.company.docs.passages import Passage
from countersign.company.lessons.nearness import Schooling
from countersign.company.lessons.stored import Lesson
from countersign.company.scoped_query import Attempt
from countersign.domain.facts import Facts
from countersign.domain.identity import Identity
from countersign.domain.invariants import Proposal
from countersign.domain.options import Options
from countersign.domain.policy import Policy
from countersign.domain.requests import EngineName, Reading, Request, RequestKind
from countersign.guard.sql import ExtraTable

T = TypeVar("T")
WITHHELD = "[withheld]"


@dataclass(frozen=True)
class Answer(Generic[T]):
    value: T
    engine: EngineName
    model: str | None = None
    cost_usd: Decimal = Decimal(0)  # Includes failed calls that were billed.
    failovers: tuple[str, ...] = ()  # Each model that could not answer and why, in our words, never the provider's.


class EngineFailed(Exception):
    """An engine could not answer. The message is fit for staff: the provider's own error is only logged."""

    def __init__(self, message: str, *, cost_usd: Decimal = Decimal(0)) -> None:
        super().__init__(message)
        self.cost_usd = cost_usd


@dataclass(frozen=True)
class Brief:
    """One request, and all that its proposal may rest on. The ticket, rows and descriptions are untrusted text."""

    ticket: str
    request: Request
    identity: Identity
    policy: Policy
    facts: Facts | None  # None when no customer is identified.
    options: Options
    passages: tuple[Passage, ...]  # Best first.
    query: Attempt | None = None  # The model-written query that ran, with its rows.
    withheld: frozenset[str] = frozenset()  # Texts in `facts` that are sensitive or planted. No model may see them.
    policy_digest: str = ""  # Of the accepted version, so that an answer is never cached across a change.
    language: str = "en"
    beside: tuple[Request, ...] = ()  # The message's other requests, which are dealt with apart from this one.
    # For a language model, in place of `ticket` and `passages` where they are given.
    transcript: str = ""  # The whole conversation, with our replies.
    articles: tuple[Passage, ...] = ()  # The passages, with the best widened to their whole articles.


class Engine(Protocol):
    @property
    def is_remote(self) -> bool:
        """Whether a call takes long enough that SQL is worth drafting while triage runs."""

    async def triage(self, ticket: str, policy: Policy, lessons: tuple[Lesson, ...] = ()) -> Answer[Reading]:
        """`lessons` are for a model, nearest first. The built-in engine is given them in `reread`."""

    async def write_sql(
        self, ticket: str, request: Request | None, failed: tuple[Attempt, ...], tables: tuple[ExtraTable, ...] = ()
    ) -> Answer[str]:
        """One SELECT for context, or "" for none. `request` is None while triage runs; `failed` is to be repaired.

        `tables` are the company's own, which the query may read beside the views.
        """

    async def propose(self, brief: Brief) -> Answer[Proposal]:
        """Choose among one request's options, and draft its part of the reply. The invariants run on the result."""


class LocalEngine(Engine, Protocol):
    """The engine that runs in this process. It is free to call, and sends nothing away."""

    def reread(self, ticket: str, reading: Reading, policy: Policy, school: Schooling) -> Reading:
        """Its own reading, or the nearest lesson's if that fits. Call it off the event loop."""

    def reweigh(self, reading: Reading, facts: Facts) -> Reading:
        """Read the message again in the light of the account. A request that has no `chances` stays as it is."""

    def is_for_an_article(self, ticket: str, kind: RequestKind) -> bool:
        """Whether a question or a fault is one that the right article would answer."""

    def quotes_for(self, ticket: str, kind: RequestKind, passages: Sequence[Passage]) -> tuple[Passage, ...]:
        """What it would answer with. It keeps a core busy, so call it off the event loop."""


class AttackDetector(Protocol):
    """Knows a sentence that tries to steer the agent. It runs in this process, whichever engine is configured."""

    def suspects_in(self, text: str) -> list[str]:
        """The few sentences that are worth asking `is_attack` about, likeliest first. Most texts have none."""

    def is_attack(self, sentence: str) -> bool:
        """It keeps a core busy, so call it off the event loop."""
