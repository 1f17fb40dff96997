"""Read what a ticket asks for, and say how sure that reading is."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from countersign.domain.requests import Intent, RequestKind
from countersign.engines.builtin.features import passages, terms
from countersign.engines.builtin.language import English
from countersign.engines.builtin.network import INTENTS, REQUESTS, Weights, request_probabilities
from countersign.engines.builtin.prose import own_words
from countersign.integrations.embedder import Embedder

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")


@dataclass(frozen=True)
class Reading:
    requests: Mapping[RequestKind, float]  # Calibrated, and summing to 1. Every kind but "unclear".
    intent: Intent
    readable: bool  # False for another language or gibberish, when the other two mean nothing.


class Classifier:
    """Safe to share between threads. It keeps a core busy, so call it off the event loop."""

    def __init__(self, embedder: Embedder, weights: Weights) -> None:
        self._embedder = embedder
        self._weights = weights
        self._term_numbers = {term: number for number, term in enumerate(weights.terms)}
        self._english = English(weights.lexicon)

    @classmethod
    def load(cls, embedder: Embedder) -> Self:
        return cls(embedder, Weights.load(WEIGHTS_FILE))

    def read(self, ticket: str, plan_names: Iterable[str]) -> Reading:
        masked = passages(own_words(ticket), plan_names) or [""]
        known_terms = [self._known_terms(passage) for passage in masked]
        scores = self._weights.network.scores(known_terms, self._weights.rarity, self._embedder.embed(masked))
        probabilities = request_probabilities(scores, self._weights.temperature)
        return Reading(
            requests=dict(zip(REQUESTS, probabilities.tolist(), strict=True)),
            intent=INTENTS[scores[len(REQUESTS) :].argmax()],
            readable=self._english.is_language_of(" ".join(masked)),
        )

    def _known_terms(self, passage: str) -> list[int]:
        return sorted(self._term_numbers[term] for term in terms(passage) if term in self._term_numbers)
