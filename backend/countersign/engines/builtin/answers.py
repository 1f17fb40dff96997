"""Choose the public passage that answers a ticket, or decide that none does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from countersign.company.docs.cutting import with_headings
from countersign.company.docs.keywords import stems_of
from countersign.company.docs.passages import Passage
from countersign.domain.requests import RequestKind
from countersign.engines.builtin.inquiry import Inquiry
from countersign.integrations.embedder import Embedder, Vector
from countersign.language.cleaning import sentences

MAX_ANSWER_LENGTH = 1200

# A fit is the cosine similarity of a passage's best sentence, plus the two weighted terms below. At these
# thresholds about nine in ten answerable questions get their answer. Raise them to escalate more and guess less.
_LEAST_FIT = 0.62
_LEAST_FIT_FOR_A_FAULT = 0.68  # An unknown fault often sounds like a known one in the same feature.
_STANDING_OUT_WEIGHT = 0.7
_SHARED_WORDS_WEIGHT = 0.3
_RUNNER_UP_MARGIN = 0.15
_FIT_OF_AN_UNRELATED_PASSAGE = 0.2  # What a lone passage has to stand out from.


@dataclass(frozen=True)
class _Candidate:
    passage: Passage
    fit: float


class Answerer:
    """Safe to share between threads. It runs the embedder, so call it off the event loop."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._vectors_of = lru_cache(maxsize=1024)(self._embed_passage)

    @classmethod
    def load(cls, embedder: Embedder) -> Self:
        return cls(embedder)

    def answer(self, ticket: str, kind: RequestKind, passages: Sequence[Passage]) -> Passage | None:
        """The best public passage, with the text of others that are needed too. None when in doubt."""
        inquiry = Inquiry.of(ticket, spelled_like=[with_headings(passage) for passage in passages])
        if not (inquiry.sentences and passages):
            return None
        texts = list(dict.fromkeys([inquiry.text, *inquiry.sentences]))
        meanings = dict(zip(texts, self._embedder.embed(texts), strict=True))
        answers = self._answers_to(inquiry, meanings, kind, passages)
        if not answers:
            return None
        if len(inquiry.questions) > 1:
            answers[1:1] = [
                best for one in inquiry.questions for best in self._answers_to(one, meanings, kind, passages)[:1]
            ]
        return _joined(answers)

    def _answers_to(
        self, inquiry: Inquiry, meanings: Mapping[str, Vector], kind: RequestKind, passages: Sequence[Passage]
    ) -> list[Passage]:
        """The best public passage, and the runner-up if it is close."""
        ranked = sorted(self._candidates(inquiry, meanings, passages), key=lambda candidate: -candidate.fit)
        public = [one for one in ranked if one.passage.public and _names_the_error(one.passage, inquiry)]
        least = _LEAST_FIT_FOR_A_FAULT if kind == "fault" else _LEAST_FIT
        # If a passage that cannot be sent fits far better, the public one only shares its subject.
        if not public or public[0].fit < max(least, ranked[0].fit - _RUNNER_UP_MARGIN):
            return []
        return [one.passage for one in public[:2] if one.fit >= public[0].fit - _RUNNER_UP_MARGIN]

    def _candidates(
        self, inquiry: Inquiry, meanings: Mapping[str, Vector], passages: Sequence[Passage]
    ) -> list[_Candidate]:
        asked = list(dict.fromkeys([inquiry.text, *inquiry.sentences]))
        vectors = np.array([meanings[text] for text in asked])
        # For each passage, a row for the whole and for each of its sentences, and likewise columns for the inquiry.
        similarities = [self._vectors_of(replace(passage, score=0)) @ vectors.T for passage in passages]
        # An answer stands out from the other passages. When there is none, they are all alike.
        also_rans = sorted(similarity[0].max() for similarity in similarities)[:-1]
        background = np.mean(also_rans or [_FIT_OF_AN_UNRELATED_PASSAGE])

        candidates = []
        for passage, similarity in zip(passages, similarities, strict=True):
            best_sentence = (similarity[1:].max() + similarity[1:, 0].max()) / 2
            standing_out = similarity[0].max() - background
            shared_words = _share_of_words(asked[similarity.max(axis=0).argmax()], passage)
            fit = best_sentence + _STANDING_OUT_WEIGHT * standing_out + _SHARED_WORDS_WEIGHT * shared_words
            candidates.append(_Candidate(passage, float(fit)))
        return candidates

    def _embed_passage(self, passage: Passage) -> NDArray[np.float32]:
        subject = passage.heading or passage.title
        return self._embedder.embed([with_headings(passage), *(f"{subject}: {one}" for one in sentences(passage.text))])


def _share_of_words(asked: str, passage: Passage) -> float:
    wanted = set(stems_of(asked))
    # One more than are wanted, so that a single shared word is no full match.
    return len(wanted.intersection(stems_of(with_headings(passage)))) / (len(wanted) + 1)


def _names_the_error(passage: Passage, inquiry: Inquiry) -> bool:
    """To an embedding, error 500 is much the same as error 429."""
    return not inquiry.error_codes or any(code in with_headings(passage).lower() for code in inquiry.error_codes)


def _joined(passages: list[Passage]) -> Passage:
    first, *others = dict.fromkeys(passages)
    text = _quoted(first)
    for other in others:
        if len(longer := f"{text}\n\n{_quoted(other)}") <= MAX_ANSWER_LENGTH:
            text = longer
    return replace(first, text=text)


def _quoted(passage: Passage) -> str:
    """The heading often holds the question or the symptom. Without it, "Yes" would seem to answer anything."""
    headed = f"{passage.heading}\n{passage.text}".strip()
    return headed if len(headed) <= MAX_ANSWER_LENGTH else passage.text
