"""The classifier's arithmetic, and the file that holds its weights."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from itertools import combinations
from pathlib import Path
from typing import Self, get_args

import numpy as np
from numpy.typing import NDArray

from countersign.domain.requests import Intent
from countersign.engines.builtin.labels import DEEDS, LABELS, MARKS, ROLES, Label

Floats = NDArray[np.float32]

INTENTS: tuple[Intent, ...] = get_args(Intent)
REQUESTS = (*LABELS, "several")
_CLASSES = (*REQUESTS, *MARKS, *ROLES)
# Where each lies in a row of scores.
OF_REQUESTS = slice(len(REQUESTS))
OF_INTENTS = slice(len(REQUESTS), len(REQUESTS) + len(INTENTS))
OF_MARKS = slice(OF_INTENTS.stop, OF_INTENTS.stop + len(MARKS))

# A ticket asks for one thing or for a pair of deeds. A pair scores the sum of its two labels and of "several",
# so what is learnt about a deed alone also finds it in company.
OUTCOMES: tuple[tuple[Label, ...], ...] = (*((label,) for label in LABELS), *combinations(DEEDS, 2))
MEMBERSHIP = np.array(
    [*([label in outcome for outcome in OUTCOMES] for label in LABELS), [len(outcome) > 1 for outcome in OUTCOMES]],
    dtype=np.float32,
)


@dataclass(frozen=True)
class Network:
    """Scores `REQUESTS`, `INTENTS` and `MARKS`, as the sum of two readers.

    The wide reader is linear in the whole ticket's words. The deep one looks for patterns in each sentence's meaning
    and keeps the strongest sign of each, so that one sentence that asks is not drowned by ten that ramble.
    """

    wide_terms: Floats
    deep_meaning: Floats
    deep_bias: Floats
    deep_scores: Floats
    bias: Floats

    def scores(self, sentence_terms: list[list[int]], rarity: Floats, meanings: Floats) -> Floats:
        """Takes the numbers of each sentence's terms, and each sentence's vector from the tuned encoder."""
        terms = sorted({term for each in sentence_terms for term in each})
        patterns = np.maximum(meanings @ self.deep_meaning + self.deep_bias, 0).max(axis=0)
        scores: Floats = unit(rarity[terms]) @ self.wide_terms[terms] + patterns @ self.deep_scores + self.bias
        return scores


@dataclass(frozen=True)
class Tagger:
    """Linear in the words around a number."""

    features: dict[str, int]
    weights: Floats  # A row for each feature, and a column for each of `ROLES`.

    def chances(self, features: Iterable[str]) -> Floats:
        return softmax(self.weights[sorted(self.features[each] for each in features if each in self.features)].sum(0))


@dataclass(frozen=True)
class Weights:
    terms: list[str]
    rarity: Floats  # The inverse document frequency of each term.
    lexicon: list[str]
    network: Network
    temperature: float
    tagger: Tagger

    def save(self, path: Path) -> None:
        arrays = {name: array.astype(np.float16) for name, array in vars(self.network).items()}
        np.savez_compressed(
            path,
            allow_pickle=False,
            classes=np.array(_CLASSES),
            terms=_pack(self.terms),
            rarity=self.rarity,
            lexicon=_pack(self.lexicon),
            temperature=self.temperature,
            tagger_features=_pack(list(self.tagger.features)),
            tagger_weights=self.tagger.weights.astype(np.float16),
            **arrays,
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as stored:
            if tuple(stored["classes"]) != _CLASSES:
                raise ValueError(f"{path} was trained for other kinds of request. Run `make train`.")
            network = Network(**{field.name: stored[field.name].astype(np.float32) for field in fields(Network)})
            terms, lexicon = _unpack(stored["terms"]), _unpack(stored["lexicon"])
            features = {feature: row for row, feature in enumerate(_unpack(stored["tagger_features"]))}
            tagger = Tagger(features, stored["tagger_weights"].astype(np.float32))
            return cls(terms, stored["rarity"], lexicon, network, float(stored["temperature"]), tagger)


def outcome_probabilities(scores: Floats, temperature: float) -> Floats:
    """One probability for each of `OUTCOMES`, from one row of scores or from many."""
    return softmax(scores[..., OF_REQUESTS] @ MEMBERSHIP / temperature)


def mark_probabilities(scores: Floats) -> Floats:
    chances: Floats = (1 + np.tanh(scores[..., OF_MARKS] / 2)) / 2
    return chances


def softmax(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def unit(vector: Floats) -> Floats:
    return vector / np.float32(np.linalg.norm(vector) or 1)


def _pack(strings: list[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(strings).encode(), dtype=np.uint8)


def _unpack(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")
