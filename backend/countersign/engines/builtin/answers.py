"""Choose the sections of public articles that answer a ticket, or decide that none surely does."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from countersign.company.docs.cutting import with_headings
from countersign.company.docs.passages import Passage
from countersign.domain.requests import RequestKind
from countersign.engines.builtin.inquiry import Inquiry
from countersign.engines.builtin.passage_fit import Fit, PassageFitter
from countersign.integrations.embedder import Embedder

MAX_ANSWER_LENGTH = 1200  # For each question.
MAX_QUESTIONS = 3


class Signals(NamedTuple):
    """What tells an answer from a passage that only shares the subject."""

    share: float  # Of the fit of all public passages, from 0 to 1. When none answers, all fit much alike.
    lead: float  # Over the best public passage of any other article.
    gap: float
    only_tells: float  # It asks nothing. An unknown fault often sounds like a known one in the same feature.
    shares_a_code: float
    always: float = 1


# A logistic regression. `python -m training.answering` fits it, and shows what each least chance would send.
WEIGHTS = Signals(share=3.25, lead=1.34, gap=-11.06, only_tells=-0.78, shares_a_code=2.76, always=-1.31)
LEAST_CHANCE = 0.6  # training/questions/README.md has what this sends, rightly and wrongly.
_LEAST_CHANCE_OF_A_PART = 0.5  # Where the ticket as a whole points to the same passage.

_RUNNER_UP_MARGIN = 0.25
_SHARPNESS = 9  # A passage that fits better by 0.1 is about two and a half times as likely to be the answer.
_FIT_OF_AN_UNRELATED_PASSAGE = 0.8  # What a lone passage has to stand out from.
_LATER_STEP = re.compile(r"(?!1\.)\d+\. ")  # How the rest of a list that was too long for one passage begins.


@dataclass(frozen=True)
class Candidate:
    sections: tuple[Passage, ...]  # Of one article, best first.
    signals: Signals

    def chance(self, weights: Sequence[float]) -> float:
        return 1 / (1 + math.exp(-sum(weight * signal for weight, signal in zip(weights, self.signals, strict=True))))


@dataclass(frozen=True)
class Quotation:
    articles: tuple[Passage, ...]  # One for each article, with the text of all its sections that are needed.

    @property
    def source(self) -> str:
        return " and ".join(article.source for article in self.articles)


@dataclass(frozen=True)
class Answerer:
    """Safe to share between threads. It runs the embedder, so call it off the event loop."""

    fitter: PassageFitter
    weights: Signals = WEIGHTS
    least_chance: float = LEAST_CHANCE

    @classmethod
    def load(cls, embedder: Embedder) -> Self:
        return cls(PassageFitter(embedder))

    def answer(self, ticket: str, kind: RequestKind, passages: Sequence[Passage]) -> Quotation | None:
        """None unless everything that is asked is surely answered."""
        inquiry = inquiry_in(ticket, passages)
        # A customer who reports a fault and asks us to look at it has not asked for an article.
        if kind == "fault" and inquiry.asks_us_to_look:
            return None
        sections = self._sections_for(inquiry, passages)
        return Quotation(_by_article(sections)) if sections else None

    def _sections_for(self, inquiry: Inquiry, passages: Sequence[Passage]) -> Sequence[Passage]:
        parts = inquiry.parts
        if inquiry.asks_for_own_figures or len(parts) > MAX_QUESTIONS:
            return ()
        whole = self.candidate(inquiry, passages)
        sure = whole.sections if whole and whole.chance(self.weights) >= self.least_chance else ()
        if len(parts) == 1:
            return sure

        sections: list[Passage] = []
        for part in parts:
            found = self.candidate(part, passages)
            if found is None:
                return ()
            least = _LEAST_CHANCE_OF_A_PART if found.sections[0] in sure else self.least_chance
            if found.chance(self.weights) < least:
                return ()
            sections += found.sections
        return sections

    def candidate(self, inquiry: Inquiry, passages: Sequence[Passage]) -> Candidate | None:
        """The best public passage, with the runner-up if that is close and in the same article."""
        ranked = self.fitter.ranked(inquiry, passages) if inquiry.sentences else []
        public = [fit for fit in ranked if fit.passage.public]
        # To an embedding, error 500 is much the same as error 429.
        errors = inquiry.error_codes
        fitting = [fit for fit in public if not errors or _names_any(errors, fit.passage)]
        # If a passage that cannot be sent fits far better, the public one only shares its subject.
        if not fitting or fitting[0].score < ranked[0].score - _RUNNER_UP_MARGIN:
            return None
        best = fitting[0]
        if _LATER_STEP.match(best.passage.text):
            return None
        chosen = [best, *(fit for fit in fitting[1:2] if _goes_with(best, fit))]
        scores = (*(fit.score for fit in public), _FIT_OF_AN_UNRELATED_PASSAGE)
        elsewhere = (fit.score for fit in public if fit.passage.source != best.passage.source)
        signals = Signals(
            share=_weight_of(fit.score for fit in chosen) / _weight_of(scores),
            lead=best.score - next(elsewhere, _FIT_OF_AN_UNRELATED_PASSAGE),
            gap=min(fit.gap for fit in chosen),
            only_tells=not inquiry.questions,
            shares_a_code=_names_any(inquiry.codes, best.passage),
        )
        return Candidate(tuple(fit.passage for fit in chosen), signals)


def inquiry_in(ticket: str, passages: Sequence[Passage]) -> Inquiry:
    return Inquiry.of(ticket, spelled_like=[with_headings(passage) for passage in passages])


def _weight_of(scores: Iterable[float]) -> float:
    return sum(math.exp(_SHARPNESS * score) for score in scores)


def _names_any(codes: set[str], passage: Passage) -> bool:
    return any(re.search(rf"\b{re.escape(code)}\b", with_headings(passage), re.IGNORECASE) for code in codes)


def _goes_with(best: Fit, other: Fit) -> bool:
    return (
        other.passage.source == best.passage.source
        and other.passage.heading != best.passage.heading  # Two pieces of a long section may be out of order.
        and other.score >= best.score - _RUNNER_UP_MARGIN
        and len(_text_of([best.passage, other.passage])) <= MAX_ANSWER_LENGTH
    )


def _by_article(sections: Sequence[Passage]) -> tuple[Passage, ...]:
    articles: dict[str, list[Passage]] = {}
    for section in dict.fromkeys(sections):
        articles.setdefault(section.source, []).append(section)
    return tuple(replace(own[0], text=_text_of(own)) for own in articles.values())


def _text_of(sections: Sequence[Passage]) -> str:
    """A heading often holds the question or the symptom. Without it, "Yes" would seem to answer anything."""
    return "\n\n".join(f"{section.heading}\n{section.text}".strip() for section in sections)
