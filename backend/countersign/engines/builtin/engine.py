"""The built-in engine."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from countersign.company.docs.passages import Passage
from countersign.company.lessons.nearness import Schooling
from countersign.company.lessons.stored import Lesson
from countersign.company.scoped_query import Attempt
from countersign.domain.facts import Facts
from countersign.domain.invariants import Proposal
from countersign.domain.policy import Policy
from countersign.domain.remedies import RESOLVE
from countersign.domain.requests import Reading, Request, RequestKind
from countersign.engines.builtin import choices
from countersign.engines.builtin.account_terms import AccountTerms
from countersign.engines.builtin.answers import Answerer
from countersign.engines.builtin.classifier import Classifier
from countersign.engines.builtin.confidence import reweigh_by_account
from countersign.engines.builtin.inquiry import Inquiry
from countersign.engines.builtin.lessons import LessonReader, taught_answer
from countersign.engines.builtin.own_actions import OwnActions
from countersign.engines.builtin.queries import query_for
from countersign.engines.builtin.reader import Reader
from countersign.engines.builtin.wording import wording_for
from countersign.engines.interface import Answer, Brief
from countersign.guard.sql import ExtraTable
from countersign.integrations.embedder import Embedder
from countersign.language.cleaning import own_words
from countersign.language.follow_ups import refers_back
from countersign.threads import FEW_ROWS, SHORT_TEXT, off_the_loop, off_the_loop_if

_FEW_CHARACTERS = 200
_HOW_LONG_A_REFUND_TAKES = "How many days does a refund take to reach my card?"
_ABOUT_THE_ACCOUNT = {
    "duplicate": choices.duplicate,
    "refund": choices.refund,
    "outage_credit": choices.outage_credit,
    "goodwill_credit": choices.goodwill_credit,
    "tier_change": choices.tier_change,
    "suspend": choices.status_change,
    "reactivate": choices.status_change,
}


@dataclass(frozen=True)
class BuiltinEngine:
    reader: Reader
    account_terms: AccountTerms
    answerer: Answerer
    is_remote = False

    @classmethod
    def load(cls, embedder: Embedder) -> Self:
        classifier = Classifier.load(embedder)
        return cls(
            Reader(classifier, OwnActions(classifier, embedder)), AccountTerms(embedder), Answerer.load(embedder)
        )

    async def triage(self, ticket: str, policy: Policy, lessons: tuple[Lesson, ...] = ()) -> Answer[Reading]:
        message = await off_the_loop(self.reader.embedded, ticket, policy)
        # The rest is many small NumPy calls. In a thread, each would pass Python's lock to the event loop and back.
        is_slow = bool(policy.actions) or sum(len(each.text) for each in message.sentences) > _FEW_CHARACTERS
        return Answer(await off_the_loop_if(is_slow, self.reader.read, ticket, message, policy), "builtin")

    async def write_sql(
        self, ticket: str, request: Request | None, failed: tuple[Attempt, ...], tables: tuple[ExtraTable, ...] = ()
    ) -> Answer[str]:
        return Answer(query_for(request, tables), "builtin")

    async def propose(self, brief: Brief) -> Answer[Proposal]:
        is_small = brief.facts and len(brief.facts.account.entries) <= FEW_ROWS and len(brief.ticket) <= SHORT_TEXT
        is_quick = is_small and brief.request.kind in _ABOUT_THE_ACCOUNT
        return Answer(await off_the_loop_if(not is_quick, self._choose, brief), "builtin")

    def reread(self, ticket: str, reading: Reading, policy: Policy, school: Schooling) -> Reading:
        return LessonReader(self.reader, self.answerer).reread(ticket, reading, policy, school)

    def reweigh(self, reading: Reading, facts: Facts) -> Reading:
        requests = (
            self.account_terms.filled(reweigh_by_account(each, facts), facts) if each.chances else each
            for each in reading.requests
        )
        return replace(reading, requests=tuple(requests))

    def is_for_an_article(self, ticket: str, kind: RequestKind) -> bool:
        inquiry = Inquiry.of(ticket)
        is_only_a_report = kind == "fault" and (inquiry.asks_us_to_look or not inquiry.questions)
        return not (is_only_a_report or inquiry.asks_for_own_figures)

    def quotes_for(self, ticket: str, kind: RequestKind, passages: Sequence[Passage]) -> tuple[Passage, ...]:
        quotation = self.answerer.answer(ticket, kind, passages)
        return quotation.articles if quotation else ()

    def _choose(self, brief: Brief) -> Proposal:
        kind, facts, options = brief.request.kind, brief.facts, brief.options
        wording, words = wording_for(brief), brief.request.words or own_words(brief.ticket)
        if not options.may_resolve and not options.open:
            return choices.escalation(*options.notes or ("A person must decide.", *options.assessed[0].reasons))
        if kind == "chatter":
            return Proposal(RESOLVE, None, "The ticket asks for nothing.", wording.words.say("answer.welcome"))
        if facts and kind in _ABOUT_THE_ACCOUNT:
            return _ABOUT_THE_ACCOUNT[kind](words, brief, facts)
        if facts and kind == "refund_status":
            how_long = self.answerer.answer(_HOW_LONG_A_REFUND_TAKES, "question", brief.passages)
            return choices.refund_status(words, brief, facts, wording.quote(how_long))

        asked = words if brief.beside else brief.ticket
        passage = taught_answer(brief) or self.answerer.answer(asked, kind, brief.passages)
        if brief.beside and refers_back(words):
            passage = None  # It was searched for without the request that it leans on.
        if facts and kind == "charge_query":
            return choices.charge_query(words, brief, facts, wording.quote(passage))
        if facts and kind == "account_query":
            return choices.account_query(brief, facts, wording.quote(passage))
        if passage is None:
            return choices.escalation("The agent found no public doc that surely answers this.")
        return Proposal(RESOLVE, None, f"Answered from {passage.source}.", wording.answer(wording.quote(passage)))
