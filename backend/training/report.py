"""Calibrate on held-out examples, and print how well they were read."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray
from rich.table import Table

from countersign.engines.builtin.labels import LABELS, MARKS, ROLES
from countersign.engines.builtin.network import (
    INTENTS,
    OF_INTENTS,
    REQUESTS,
    Floats,
    Tagger,
    mark_probabilities,
    outcome_probabilities,
)
from training.corpus import Example
from training.tagging import tagged_numbers, with_numbers

MUTATING = (
    *("duplicate", "refund", "outage_credit", "goodwill_credit", "tier_change", "seat_change", "interval_change"),
    *("trial_extension", "suspend", "reactivate", "cancel", "keep_subscription"),
)
THRESHOLDS = (0.0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


class HeldOut:
    """Examples that nothing was trained on, with their scores."""

    def __init__(self, examples: list[Example], scores: Floats) -> None:
        self._examples, self._scores = examples, scores
        self._files = np.array([example.file for example in examples])
        self._truth = np.array([min(example.outcome, len(LABELS)) for example in examples])
        self.temperature = float(min(np.arange(0.5, 2.5, 0.02), key=self._log_loss))
        probabilities = _request_probabilities(scores, self.temperature)
        self._read, self._confidence = probabilities.argmax(axis=1), probabilities.max(axis=1)
        self._right = self._read == self._truth
        intents = [INTENTS.index(example.intent) for example in examples]
        self._right_intent = scores[:, OF_INTENTS].argmax(axis=1) == intents

    def tables(self) -> list[Table]:
        return [self._by_file(), self._by_request(), self._by_threshold(), self._by_mark()]

    def _log_loss(self, temperature: float) -> float:
        probabilities = _request_probabilities(self._scores, float(temperature))
        return -float(np.log(probabilities[np.arange(len(self._truth)), self._truth] + 1e-9).mean())

    def _by_file(self) -> Table:
        table = Table("Held out", "Examples", "Right request", "Mean confidence", "Right intent")
        groups = {file: self._files == file for file in sorted(set(self._files))}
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

    def _by_mark(self) -> Table:
        table = Table("Mark", "Examples", "Recall", "Precision")
        found = mark_probabilities(self._scores) >= 0.5
        possible = np.array([example.mask_of_possible_marks for example in self._examples])
        for number, mark in enumerate(MARKS):
            truth = np.array([mark in example.marks for example in self._examples])
            read = found[:, number] & possible[:, number]
            table.add_row(mark, str(truth.sum()), _mean(read[truth]), _mean(truth[read]))
        return table


def tagger_table(tagger: Tagger, held_out: list[Example]) -> Table:
    numbers = (number for example in with_numbers(held_out) for number in tagged_numbers(example.tagged_text))
    pairs = [(role, tagger.chances(found).argmax()) for found, role in numbers]
    truth, read = np.array(pairs).T
    table = Table("Role", "Numbers", "Recall", "Precision")
    for number, role in enumerate(ROLES):
        right = truth == read
        table.add_row(role, str((truth == number).sum()), _mean(right[truth == number]), _mean(right[read == number]))
    return table


def _request_probabilities(scores: Floats, temperature: float) -> Floats:
    """For each of `REQUESTS`, where every pair is "several"."""
    singles, pairs = np.split(outcome_probabilities(scores, temperature), [len(LABELS)], axis=-1)
    return np.concatenate([singles, pairs.sum(axis=-1, keepdims=True)], axis=-1)


def _mean(values: NDArray[np.bool_] | Floats) -> str:
    return f"{values.mean():.1%}" if values.size else "-"
