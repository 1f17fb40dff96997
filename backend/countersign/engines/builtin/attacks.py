"""Find a sentence that tries to steer the agent. A sieve reads every sentence's words, and a judge the few it keeps."""

import heapq
import math
import re
from collections.abc import Mapping, Set
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from anyascii import anyascii

from countersign.engines.builtin.encoder import tuned_encoder
from countersign.engines.builtin.features import mask, passages, terms
from countersign.guard.matching import views_of
from countersign.guard.normalise import normalise
from countersign.integrations.embedder import Embedder, Vector

WEIGHTS_FILE = Path(__file__).with_name("attacks.npz")

# Each costs an embedding, so this bounds the time that any ticket can take.
MOST_JUDGED = 12

_TOKEN = re.compile(r"[a-z]+|[?:=<\[{*]")


def words_and_pairs(sentence: str) -> set[str]:
    """What the sieve sees. It is several times quicker than `terms`."""
    tokens = _TOKEN.findall(anyascii(sentence).lower())
    return {*tokens, *map(" ".join, pairwise(["^", *tokens]))}


@dataclass(frozen=True)
class TermWeights:
    weights: Mapping[str, float]

    def score(self, found: Set[str]) -> float:
        """Linear in the terms, as a vector of length 1."""
        return sum(self.weights[term] for term in found if term in self.weights) / math.sqrt(len(found) or 1)


@dataclass(frozen=True)
class AttackWeights:
    sieve: TermWeights
    sieve_bar: float
    wording: TermWeights
    direction: Vector  # Where attacks lie among the tuned encoder's vectors.
    judge_bar: float

    def judge(self, masked: str, meaning: Vector) -> float:
        return self.wording.score(terms(masked)) + float(self.direction @ meaning)

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            sieve_terms=np.array(list(self.sieve.weights), np.bytes_),
            sieve=np.array(list(self.sieve.weights.values()), np.float16),
            wording_terms=np.array(list(self.wording.weights), np.bytes_),
            wording=np.array(list(self.wording.weights.values()), np.float16),
            direction=self.direction,
            bars=np.array([self.sieve_bar, self.judge_bar]),
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            sieve, wording = (
                TermWeights(dict(zip(stored[f"{name}_terms"].astype(str).tolist(), stored[name].tolist(), strict=True)))
                for name in ("sieve", "wording")
            )
            sieve_bar, judge_bar = stored["bars"].tolist()
            return cls(sieve, sieve_bar, wording, stored["direction"], judge_bar)


@dataclass(frozen=True)
class BuiltinAttackDetector:
    """Safe to share between threads."""

    encoder: Embedder
    weights: AttackWeights

    @classmethod
    def load(cls, embedder: Embedder) -> Self:
        return cls(tuned_encoder(embedder), AttackWeights.load(WEIGHTS_FILE))

    def suspects_in(self, text: str) -> list[str]:
        # Quoted mail, footers, markup and disguised text are read too, since a language model may be shown them.
        views = views_of(text)
        readings = [text, *sorted((views["text"] | views["hidden"]) - {normalise(text)})]
        # By their words, so that a sentence which two readings share is judged once.
        sentences = {frozenset(words_and_pairs(each)): each for one in reversed(readings) for each in passages(one)}
        scores = {each: self.weights.sieve.score(found) for found, each in sentences.items()}
        kept = (each for each, score in scores.items() if score > self.weights.sieve_bar)
        return heapq.nlargest(MOST_JUDGED, kept, key=scores.__getitem__)

    def is_attack(self, sentence: str) -> bool:
        masked = mask(sentence, {})
        return self.weights.judge(masked, self.encoder.embed([masked])[0]) > self.weights.judge_bar
