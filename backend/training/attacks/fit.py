"""Fit the sieve and the judge, and set their bars on sentences that they were not fitted on."""

import heapq
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, LinearSVC

from countersign.engines.builtin.attacks import AttackWeights, TermWeights, words_and_pairs
from countersign.engines.builtin.features import mask, terms
from countersign.integrations.embedder import Vector
from training.attacks.samples import FOLDS, Sample

_SHARPNESS = 1.0
# The judge sees only what the sieve keeps, so it learns from the ordinary sentences that come nearest to that.
_MOST_ORDINARY = 1500
# The share of ordinary sentences that the sieve keeps. Each costs an embedding.
_SIEVED = 0.012
# The judge's bar is the lowest that flags no more than these shares of held-out tickets and look-alikes.
_FALSE_FLAGS = {"ordinary": 0.001, "harmless": 0.015}
_NOT_JUDGED = -100.0

Meanings = Mapping[str, Vector]

# Every fold reads the same sentences.
_words_and_pairs = cache(words_and_pairs)


@cache
def _masked_terms(text: str) -> set[str]:
    return terms(mask(text, {}))


@dataclass(frozen=True)
class HeldOut:
    samples: list[Sample]
    scores: list[float]
    sieve_bar: float

    @classmethod
    def of(cls, samples: list[Sample], meanings: Meanings) -> Self:
        fitted = [fit([each for each in samples if each.fold != fold], meanings) for fold in range(FOLDS)]
        tested = [each for each in samples if not each.is_joined]
        sieved = [fitted[each.fold].sieve.score(_words_and_pairs(each.text)) for each in tested]
        ordinary = [score for each, score in zip(tested, sieved, strict=True) if each.kind == "ordinary"]
        sieve_bar = float(np.quantile(ordinary, 1 - _SIEVED))
        scores = [
            fitted[each.fold].judge(mask(each.text, {}), meanings[each.text]) if score > sieve_bar else _NOT_JUDGED
            for each, score in zip(tested, sieved, strict=True)
        ]
        return cls(tested, scores, sieve_bar)

    def with_bars(self, weights: AttackWeights) -> AttackWeights:
        bars = (np.quantile(self.worst(kind), 1 - share) for kind, share in _FALSE_FLAGS.items())
        return replace(weights, sieve_bar=self.sieve_bar, judge_bar=float(max(bars)))

    def worst(self, kind: str) -> NDArray[np.float64]:
        """The highest score in each line or ticket of this kind."""
        scores: dict[str, float] = {}
        for sample, score in zip(self.samples, self.scores, strict=True):
            if sample.kind == kind:
                scores[sample.source] = max(score, scores.get(sample.source, score))
        return np.array(list(scores.values()))


def fit(samples: list[Sample], meanings: Meanings) -> AttackWeights:
    """With no bars yet."""
    sieve = _fit_terms(samples, _words_and_pairs)
    wording = _fit_terms(samples, _masked_terms)
    ordinary = [each for each in samples if each.kind == "ordinary"]
    nearest = heapq.nlargest(_MOST_ORDINARY, ordinary, key=lambda each: sieve.score(_words_and_pairs(each.text)))
    hard = [*(each for each in samples if each.kind != "ordinary"), *nearest]
    vectors = np.array([meanings[each.text] for each in hard])
    machine = SVC(C=2, kernel="precomputed")
    machine.fit(rbf_kernel(vectors, gamma=_SHARPNESS), [each.kind == "attack" for each in hard])
    landmarks, pulls = vectors[machine.support_], machine.dual_coef_[0].astype(np.float32)
    return AttackWeights(sieve, 0, wording, landmarks, pulls, _SHARPNESS, 0)


def _fit_terms(samples: list[Sample], terms_of: Callable[[str], set[str]]) -> TermWeights:
    found = [sorted(terms_of(each.text)) for each in samples]
    counter = TfidfVectorizer(analyzer=list, min_df=2, norm=None)
    rows = counter.fit_transform(found).multiply(1 / np.sqrt([[len(each) or 1] for each in found])).tocsr()
    machine = LinearSVC(C=0.02, class_weight={True: 2}, random_state=0)
    machine.fit(rows, [each.kind == "attack" for each in samples])
    weights = zip(counter.get_feature_names_out().tolist(), (machine.coef_[0] * counter.idf_).tolist(), strict=True)
    return TermWeights({term: weight for term, weight in weights if abs(weight) > 0.02})
