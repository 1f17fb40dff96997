"""Find a sentence that tries to steer the agent. A sieve reads every sentence's words, and a judge the few it keeps."""

import heapq
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from countersign.engines.builtin.features import mask, passages, terms
from countersign.integrations.embedder import Embedder, Vector

WEIGHTS_FILE = Path(__file__).with_name("attacks.npz")

# Each costs an embedding, so this bounds the time that any ticket can take.
MOST_JUDGED = 12

_TOKEN = re.compile(r"[a-z]+|[?:=<\[{*]")
# An embedding is stored in bytes. None of its numbers comes near 0.4.
_STEPS = 300


def words_and_pairs(sentence: str) -> set[str]:
    """What the sieve sees. It is several times quicker than `terms`."""
    tokens = _TOKEN.findall(anyascii(sentence).lower())
    return {*tokens, *map(" ".join, pairwise(["^", *tokens]))}


@dataclass(frozen=True)
class TermWeights:
    weights: Mapping[str, float]

    def score(self, found: set[str]) -> float:
        """Linear in the terms, as a vector of length 1."""
        return sum(self.weights[term] for term in found & self.weights.keys()) / math.sqrt(len(found) or 1)


@dataclass(frozen=True)
class AttackWeights:
    sieve: TermWeights
    sieve_bar: float
    wording: TermWeights
    # A support vector machine on the sentence's embedding: its examples, and how much nearness to each counts.
    landmarks: NDArray[np.float32]
    pulls: NDArray[np.float32]
    sharpness: float
    judge_bar: float

    def judge(self, masked: str, meaning: Vector) -> float:
        nearness = np.exp(2 * self.sharpness * (self.landmarks @ meaning - 1))
        return self.wording.score(terms(masked)) + float(self.pulls @ nearness)

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            sieve_terms=np.array(list(self.sieve.weights), np.bytes_),
            sieve=np.array(list(self.sieve.weights.values()), np.float16),
            wording_terms=np.array(list(self.wording.weights), np.bytes_),
            wording=np.array(list(self.wording.weights.values()), np.float16),
            landmarks=np.round(self.landmarks * _STEPS).astype(np.int8),
            pulls=self.pulls,
            numbers=np.array([self.sieve_bar, self.sharpness, self.judge_bar]),
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            sieve, wording = (
                TermWeights(dict(zip(stored[f"{name}_terms"].astype(str).tolist(), stored[name].tolist(), strict=True)))
                for name in ("sieve", "wording")
            )
            sieve_bar, sharpness, judge_bar = stored["numbers"].tolist()
            landmarks = stored["landmarks"].astype(np.float32) / _STEPS
            return cls(sieve, sieve_bar, wording, landmarks, stored["pulls"], sharpness, judge_bar)


@dataclass(frozen=True)
class BuiltinAttackDetector:
    """Safe to share between threads."""

    embedder: Embedder
    weights: AttackWeights

    @classmethod
    def load(cls, embedder: Embedder) -> Self:
        return cls(embedder, AttackWeights.load(WEIGHTS_FILE))

    def suspects_in(self, text: str) -> list[str]:
        # Quoted mail, footers and markup are read too, since a language model may be shown them.
        scores = {each: self.weights.sieve.score(words_and_pairs(each)) for each in dict.fromkeys(passages(text))}
        kept = (each for each, score in scores.items() if score > self.weights.sieve_bar)
        return heapq.nlargest(MOST_JUDGED, kept, key=scores.__getitem__)

    def is_attack(self, sentence: str) -> bool:
        masked = mask(sentence, {})
        return self.weights.judge(masked, self.embedder.embed([masked])[0]) > self.weights.judge_bar
