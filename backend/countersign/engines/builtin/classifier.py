"""Read what a ticket asks for, and say how sure that reading is."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from countersign.domain.requests import Intent, RequestKind
from countersign.engines.builtin.features import passages, terms
from countersign.engines.builtin.network import INTENTS, REQUESTS, Floats, Weights, request_probabilities
from countersign.engines.builtin.readability import English
from countersign.integrations.embedder import Embedder
from countersign.language.cleaning import own_words

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")

# The most that is read of a ticket: about 600 words of English. Each sentence also has a cost of its own.
MAX_TOKENS = 800
_MAX_CHARACTERS = 6000
_MAX_SENTENCES = 50
# Of a longer one, only this many characters at each end, where people say what they want.
_CHARACTERS_AT_EACH_END = 150
# The network was trained on tickets of up to this many sentences. Among more, it can overlook a request.
_USUAL_SENTENCES = 12
_SENTENCES_IN_A_PART = 4
_MIN_CHANCE_OF_ACTION_IN_A_PART = 0.7
_ASKS_FOR_NO_ACTION = ("chatter", "question", "fault", "account_query", "charge_query")


@dataclass(frozen=True)
class Reading:
    requests: Mapping[RequestKind, float]  # Calibrated, and summing to 1. Every kind but "unclear".
    intent: Intent
    readable: bool  # False for another language or gibberish, when the other two mean nothing.
    may_ask_for_more: bool  # Some of the ticket was not read, or a part of it asks for another action.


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
        text, names = own_words(ticket), list(plan_names)
        is_whole = len(text) <= _MAX_CHARACTERS and self._embedder.count_tokens(text, MAX_TOKENS + 1) <= MAX_TOKENS
        masked = passages(
            text if is_whole else f"{text[:_CHARACTERS_AT_EACH_END]}\n{text[-_CHARACTERS_AT_EACH_END:]}", names
        ) or [""]
        if len(masked) > _MAX_SENTENCES:
            masked, is_whole = masked[:3] + masked[-3:], False
        known_terms, meanings = [self._known_terms(passage) for passage in masked], self._embedder.embed(masked)
        requests, intent = self._weigh(known_terms, meanings)
        overlooks = len(masked) > _USUAL_SENTENCES and any(
            kind != max(requests, key=requests.__getitem__) for kind in self._actions_in_parts(known_terms, meanings)
        )
        readable = self._english.is_language_of(" ".join(masked))
        return Reading(requests, intent, readable, may_ask_for_more=overlooks or not is_whole)

    def _weigh(self, known_terms: list[list[int]], meanings: Floats) -> tuple[dict[RequestKind, float], Intent]:
        scores = self._weights.network.scores(known_terms, self._weights.rarity, meanings)
        probabilities = request_probabilities(scores, self._weights.temperature)
        return dict(zip(REQUESTS, probabilities.tolist(), strict=True)), INTENTS[scores[len(REQUESTS) :].argmax()]

    def _actions_in_parts(self, known_terms: list[list[int]], meanings: Floats) -> Iterator[RequestKind]:
        for start in range(len(known_terms) - _SENTENCES_IN_A_PART + 1):
            part = slice(start, start + _SENTENCES_IN_A_PART)
            for kind, chance in self._weigh(known_terms[part], meanings[part])[0].items():
                if chance > _MIN_CHANCE_OF_ACTION_IN_A_PART and kind not in _ASKS_FOR_NO_ACTION:
                    yield kind

    def _known_terms(self, passage: str) -> list[int]:
        return sorted(self._term_numbers[term] for term in terms(passage) if term in self._term_numbers)
