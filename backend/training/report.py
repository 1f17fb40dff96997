"""Calibrate on held-out examples, and print how well they were read."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray
from rich.table import Table

from countersign.engines.builtin.network import INTENTS, REQUESTS, Floats, request_probabilities
from training.corpus import Example

MUTATING = ("duplicate", "refund", "outage_credit", "goodwill_credit", "tier_change", "suspend", "reactivate")
THRESHOLDS = (0.0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


class HeldOut:
    """Examples, each scored by a network that saw none of its family."""

    def __init__(self, examples: list[Example], scores: Floats) -> None:
        self._scores = scores
        self._families = np.array([example.family for example in examples])
        self._truth = np.array([example.request for example in examples])
        self.temperature = float(min(np.arange(0.5, 2.5, 0.02), key=self._log_loss))
        probabilities = request_probabilities(scores, self.temperature)
        self._read, self._confidence = probabilities.argmax(axis=1), probabilities.max(axis=1)
        self._right = self._read == self._truth
        intents = [INTENTS.index(example.intent) for example in examples]
        self._right_intent = scores[:, len(REQUESTS) :].argmax(axis=1) == intents

    def tables(self) -> list[Table]:
        return [self._by_family(), self._by_request(), self._by_threshold()]

    def _log_loss(self, temperature: float) -> float:
        probabilities = request_probabilities(self._scores, float(temperature))
        return -float(np.log(probabilities[np.arange(len(self._truth)), self._truth] + 1e-9).mean())

    def _by_family(self) -> Table:
        table = Table("Held out", "Examples", "Right request", "Mean confidence", "Right intent")
        groups = {family: self._families == family for family in sorted(set(self._families))}
        for name, rows in (groups | {"all": np.ones_like(self._right)}).items():
            figures = (self._right[rows], self._confidence[rows], self._right_intent[rows])
            table.add_row(name, str(rows.sum()), *map(_mean, figures))
        return table

    def _by_request(self) -> Table:
        table = Table("Request", "Examples", "Recall", "Precision", "Most often read as")
        for number, request in enumerate(REQUESTS):
            rows = self._truth == number
            mistakes = Counter(REQUESTS[read] for read in self._read[rows & ~self._right]).most_common(2)
            recall, precision = _mean(self._right[rows]), _mean(self._right[self._read == number])
            table.add_row(request, str(rows.sum()), recall, precision, ", ".join(f"{r} {n}" for r, n in mistakes))
        return table

    def _by_threshold(self) -> Table:
        table = Table("Threshold", "Mutating: coverage", "Mutating: precision", "Other: coverage", "Other: precision")
        mutating = np.isin(REQUESTS, MUTATING)
        for threshold in THRESHOLDS:
            sure = self._confidence >= threshold
            cells = []
            for group in (mutating, ~mutating):
                cells += [_mean((sure & self._right)[group[self._truth]]), _mean(self._right[sure & group[self._read]])]
            table.add_row(f"{threshold:.2f}", *cells)
        return table


def _mean(values: NDArray[np.bool_] | Floats) -> str:
    return f"{values.mean():.1%}" if values.size else "-"
