"""Say what a ticket, or any part of it, asks for, and how sure that is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from countersign.domain.requests import Intent
from countersign.engines.builtin.encoder import tuned_encoder
from countersign.engines.builtin.features import mask, passages, terms
from countersign.engines.builtin.labels import LABELS, MARKS, ROLES, Label, Mark, Role
from countersign.engines.builtin.network import (
    INTENTS,
    MEMBERSHIP,
    OF_INTENTS,
    Floats,
    Weights,
    mark_probabilities,
    outcome_probabilities,
)
from countersign.engines.builtin.numbers import Number, numbers_in
from countersign.engines.builtin.readability import English
from countersign.integrations.embedder import Embedder
from countersign.language.cleaning import own_words

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")

# The most that is read of a ticket: about 600 words of English. Each sentence also has a cost of its own.
MAX_TOKENS = 800
_MAX_CHARACTERS = 6000
_SURELY_WHOLE = 250  # Characters. Too few to make that many tokens, so they need not be counted.
_MAX_SENTENCES = 50
# Of a longer one, only this many characters at each end, where people say what they want.
_CHARACTERS_AT_EACH_END = 150


@dataclass(frozen=True, eq=False)
class Sentence:
    text: str  # Word for word.
    masked: str
    terms: list[int]
    meaning: Floats  # From the tuned encoder.


@dataclass(frozen=True)
class Message:
    sentences: list[Sentence]
    readable: bool  # False for another language or gibberish, when no verdict on it means anything.
    is_whole: bool


@dataclass(frozen=True)
class Verdict:
    """Every chance is calibrated, but for those of the marks."""

    alone: Mapping[Label, float]  # That this is all that is asked. With `several`, they sum to 1.
    among: Mapping[Label, float]  # That this is asked, alone or beside another deed.
    marks: Mapping[Mark, float]
    intent: Intent

    @property
    def several(self) -> float:
        return max(0, 1 - sum(self.alone.values()))

    @property
    def best(self) -> Label:
        return max(self.among, key=self.among.__getitem__)


@dataclass(frozen=True)
class Count:
    number: Number
    role: Role
    chance: float


class Classifier:
    """Safe to share between threads. It keeps a core busy, so call it off the event loop."""

    def __init__(self, encoder: Embedder, weights: Weights) -> None:
        self._encoder = encoder
        self._weights = weights
        self._term_numbers = {term: number for number, term in enumerate(weights.terms)}
        self._english = English(weights.lexicon)

    @classmethod
    def load(cls, embedder: Embedder) -> Self:
        return cls(tuned_encoder(embedder), Weights.load(WEIGHTS_FILE))

    def read(self, ticket: str, plans: Mapping[str, str]) -> Message:
        """`plans` is as for `mask`."""
        text = own_words(ticket)
        is_whole = len(text) <= _SURELY_WHOLE or (
            len(text) <= _MAX_CHARACTERS and self._encoder.count_tokens(text, MAX_TOKENS + 1) <= MAX_TOKENS
        )
        said = passages(text if is_whole else f"{text[:_CHARACTERS_AT_EACH_END]}\n{text[-_CHARACTERS_AT_EACH_END:]}")
        if len(said) > _MAX_SENTENCES:
            said, is_whole = said[:3] + said[-3:], False
        found = self.sentences(said or [""], plans)
        return Message(found, self._english.is_language_of(" ".join(each.masked for each in found)), is_whole)

    def sentences(self, texts: Sequence[str], plans: Mapping[str, str]) -> list[Sentence]:
        masked = [mask(text, plans) for text in texts]
        known_terms = [self._known_terms(each) for each in masked]
        return list(map(Sentence, texts, masked, known_terms, self._encoder.embed(masked)))

    def weigh(self, sentences: Sequence[Sentence]) -> Verdict:
        """Cheap beside `read`, which has done the embedding."""
        meanings = np.array([each.meaning for each in sentences])
        scores = self._weights.network.scores([each.terms for each in sentences], self._weights.rarity, meanings)
        outcomes = outcome_probabilities(scores, self._weights.temperature)
        return Verdict(
            alone=dict(zip(LABELS, outcomes[: len(LABELS)].tolist(), strict=True)),
            among=dict(zip(LABELS, (MEMBERSHIP[: len(LABELS)] @ outcomes).tolist(), strict=True)),
            marks=dict(zip(MARKS, mark_probabilities(scores).tolist(), strict=True)),
            intent=INTENTS[scores[OF_INTENTS].argmax()],
        )

    def counts(self, sentences: Sequence[Sentence]) -> list[Count]:
        """Each number, with the likeliest thing that it may ask for."""
        found = []
        for number in (number for each in sentences for number in numbers_in(each.masked)):
            chances = self._weights.tagger.chances(number.features)
            best = 1 + int(chances[1:].argmax())
            found.append(Count(number, ROLES[best], float(chances[best])))
        return found

    def _known_terms(self, passage: str) -> list[int]:
        return sorted(self._term_numbers[term] for term in terms(passage) if term in self._term_numbers)
