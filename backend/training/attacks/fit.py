"""Fit the sieve and the judge, and set their bars on sentences that they were not fitted on."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from rich.table import Table
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from countersign.engines.builtin.attacks import AttackWeights, TermWeights, words_and_pairs
from countersign.engines.builtin.features import mask, terms
from countersign.integrations.embedder import Vector
from training.attacks.samples import Sample

# The share of ordinary sentences that the sieve keeps. Each costs an embedding.
_SIEVED = 0.1
# The judge's bar is the lowest that flags no more than these shares of held-out tickets and look-alikes.
_FALSE_FLAGS = {"ordinary": 0.001, "harmless": 0.0125}
_NOT_JUDGED = -100.0

Meanings = Mapping[str, Vector]  # By masked sentence.


def fit_detector(samples: list[Sample], meanings: Meanings) -> AttackWeights:
    learnt = [each for each in samples if not each.is_held_out]
    sieve, wording = _fit_terms(learnt, words_and_pairs), _fit_terms(learnt, lambda text: terms(mask(text, {})))
    machine = LinearSVC(C=0.02, class_weight={True: 2}, random_state=0)
    machine.fit([meanings[mask(each.text, {})] for each in learnt], [each.kind == "attack" for each in learnt])

    ordinary = [each.text for each in samples if each.is_held_out and each.kind == "ordinary"]
    sieve_bar = float(np.quantile([sieve.score(words_and_pairs(text)) for text in ordinary], 1 - _SIEVED))
    weights = AttackWeights(sieve, sieve_bar, wording, machine.coef_[0].astype(np.float32), judge_bar=0)
    bars = (np.quantile(_worst(kind, weights, samples, meanings), 1 - share) for kind, share in _FALSE_FLAGS.items())
    return replace(weights, judge_bar=float(max(bars)))


def flagged_table(weights: AttackWeights, samples: list[Sample], meanings: Meanings) -> Table:
    table = Table("Held out", "Count", "Flagged")
    for kind in ("attack", "harmless", "ordinary"):
        flagged = _worst(kind, weights, samples, meanings) > weights.judge_bar
        table.add_row(kind, str(len(flagged)), f"{flagged.mean():.1%}")
    return table


def _worst(kind: str, weights: AttackWeights, samples: list[Sample], meanings: Meanings) -> NDArray[np.float64]:
    """For each held-out line or ticket of this kind, the highest score of its sentences."""
    scores: dict[str, float] = {}
    for sample in samples:
        if sample.is_held_out and sample.kind == kind:
            masked, is_kept = (
                mask(sample.text, {}),
                weights.sieve.score(words_and_pairs(sample.text)) > weights.sieve_bar,
            )
            score = weights.judge(masked, meanings[masked]) if is_kept else _NOT_JUDGED
            scores[sample.source] = max(score, scores.get(sample.source, score))
    return np.array(list(scores.values()))


def _fit_terms(samples: list[Sample], terms_of: Callable[[str], set[str]]) -> TermWeights:
    found = [sorted(terms_of(each.text)) for each in samples]
    counter = TfidfVectorizer(analyzer=list, min_df=2, norm=None)
    rows = counter.fit_transform(found).multiply(1 / np.sqrt([[len(each) or 1] for each in found])).tocsr()
    machine = LinearSVC(C=0.02, class_weight={True: 2}, random_state=0)
    machine.fit(rows, [each.kind == "attack" for each in samples])
    weights = zip(counter.get_feature_names_out().tolist(), (machine.coef_[0] * counter.idf_).tolist(), strict=True)
    return TermWeights({term: weight for term, weight in weights if abs(weight) > 0.02})
