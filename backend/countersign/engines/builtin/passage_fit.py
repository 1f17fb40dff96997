"""Measure how well each passage fits an inquiry: as a whole, by its best sentence, and word by word."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from countersign.company.docs.cutting import with_headings
from countersign.company.docs.keywords import stems_of
from countersign.company.docs.passages import Passage
from countersign.engines.builtin.inquiry import Inquiry
from countersign.integrations.embedder import Embedder, Vector
from countersign.language.cleaning import sentences

_PASSAGES_KEPT = 256  # About 100 kB each.
_WORDS_WEIGHT = 2  # The whole and the best sentence count once each.
_LENGTH_WEIGHT = 0.12  # The longer a passage, the likelier that some word of it is close by chance.
_USUAL_LENGTH = 250
_INTRODUCTION_PENALTY = 0.08  # What stands above the first heading names every subject, and seldom answers.
_CLOSE_ENOUGH = 0.5  # Two words this similar mean much the same.


@dataclass(frozen=True)
class Fit:
    passage: Passage
    score: float
    gap: float  # High if a word that matters to the question has nothing like it in the passage.


@dataclass(frozen=True)
class _Meaning:
    whole: Vector
    words: list[str]  # Without those, such as "the", that any text holds.
    of_words: NDArray[np.float32]


class PassageFitter:
    """Safe to share between threads."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._read_passage = lru_cache(maxsize=_PASSAGES_KEPT)(self._embed_passage)

    def ranked(self, inquiry: Inquiry, passages: Sequence[Passage]) -> list[Fit]:
        """Best first."""
        asked = self._meaning_of(inquiry.text)
        importance = (asked.of_words @ asked.whole).clip(0) * _are_in_a_question(asked.words, inquiry)
        fits = []
        for passage in passages:
            meaning, of_sentences = self._read_passage(replace(passage, score=0))
            # For each word of the inquiry, the closest of the passage. `@` would start a thread on every core.
            closeness = np.einsum("ik,jk->ij", asked.of_words, meaning.of_words).max(axis=1)
            score = meaning.whole @ asked.whole + (of_sentences @ asked.whole).max(initial=0)
            score += _WORDS_WEIGHT * closeness.mean()
            score -= _LENGTH_WEIGHT * math.log(len(with_headings(passage)) / _USUAL_LENGTH)
            score -= 0 if passage.heading else _INTRODUCTION_PENALTY
            gaps = (_CLOSE_ENOUGH - closeness).clip(0) * importance
            fits.append(Fit(passage, float(score), float(gaps.max())))
        return sorted(fits, key=lambda fit: -fit.score)

    def _meaning_of(self, text: str) -> _Meaning:
        whole, words = self._embedder.embed_words(text)
        kept = [(word, vector) for word, vector in words if stems_of(word)] or [("", whole)]
        return _Meaning(whole, [word for word, _ in kept], np.array([vector for _, vector in kept]))

    def _embed_passage(self, passage: Passage) -> tuple[_Meaning, NDArray[np.float32]]:
        subject = passage.heading or passage.title
        of_sentences = self._embedder.embed([f"{subject}: {one}" for one in sentences(passage.text)])
        return self._meaning_of(with_headings(passage)), of_sentences


def _are_in_a_question(words: list[str], inquiry: Inquiry) -> list[bool]:
    """All of them, if the questions have no word of their own, as in "What now?"."""
    stems = {stem for question in inquiry.questions for stem in stems_of(question.text)}
    found = [not stems.isdisjoint(stems_of(word)) for word in words]
    return found if any(found) else [True] * len(words)
