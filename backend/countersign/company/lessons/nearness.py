"""Finds the lessons that are nearest in meaning to a ticket."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from countersign.company.docs.passages import Passage
from countersign.company.lessons.stored import Lesson
from countersign.company.lessons.wording import GAP
from countersign.integrations.embedder import Embedder
from countersign.language.cleaning import sentences

_MOST_NEAR = 3
_LEAST_NEARNESS = 0.4  # Below this, two tickets have at most their subject in common.
_MOST_SENTENCES = 12
_LESSONS_KEPT = 2000  # About 6 kB each.
_FEWEST_WORDS = 5  # A shorter sentence, such as "Can you help?", is near to too many.
# Two texts must not seem near because both have gaps.
_IN_A_GAP = {"[amount]": "money", "[plan]": "plan"}

Vectors = NDArray[np.float32]


@dataclass(frozen=True)
class Near:
    lesson: Lesson
    nearness: float  # A cosine: 1 for the same words.


class Nearness:
    """Safe to share between threads. It runs the embedder, so call it off the event loop."""

    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        # By digest, so that the words of a lesson that is erased do not stay in memory.
        self._of_lessons: dict[bytes, Vectors] = {}

    def nearest(self, ticket: str, lessons: Sequence[Lesson]) -> tuple[Near, ...]:
        """Best first. `ticket` is in general terms, as the lessons are."""
        asked = self._vectors_of(ticket)
        found = [Near(lesson, _nearness(asked, self._of_lesson(lesson))) for lesson in lessons]
        best = sorted(found, key=lambda each: -each.nearness)[:_MOST_NEAR]
        return tuple(each for each in best if each.nearness >= _LEAST_NEARNESS)

    def of_sentence(self, sentence: str, lesson: Lesson) -> float:
        """To the part of the lesson that is most like it."""
        return float((self._of_lesson(lesson) @ self._vectors_of(sentence)[0]).max())

    def _of_lesson(self, lesson: Lesson) -> Vectors:
        key = hashlib.sha256(lesson.text.encode()).digest()
        vectors = self._of_lessons.get(key)
        if vectors is None:
            if len(self._of_lessons) >= _LESSONS_KEPT:
                self._of_lessons.clear()
            vectors = self._of_lessons[key] = self._vectors_of(lesson.text)
        return vectors

    def _vectors_of(self, text: str) -> Vectors:
        """The whole text's first, then its sentences'."""
        said = [each for each in sentences(text) if len(each.split()) >= _FEWEST_WORDS][:_MOST_SENTENCES]
        filled = (GAP.sub(lambda gap: _IN_A_GAP.get(gap[0], ""), each) for each in dict.fromkeys((text, *said)))
        return self.embedder.embed([*filled])


@dataclass(frozen=True)
class Schooling:
    """The lessons that are near to one ticket, and what the built-in engine needs to compare it with them."""

    near: tuple[Near, ...]  # Best first, and never empty.
    in_general: str  # The ticket in general terms.
    nearness: Nearness
    search: Callable[[str], tuple[Passage, ...]]  # The passages that a question finds, best first.


def _nearness(one: Vectors, other: Vectors) -> float:
    """Background blurs the whole, and one sentence may be only background, so both count."""
    cosines = np.einsum("ik,jk->ij", one, other)  # Not `@`, which would start a thread on every core.
    return float(cosines[0, 0] + cosines.max()) / 2
