"""Fit the network by gradient descent. Each reader learns alone and the two are averaged, as their errors differ."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from countersign.engines.builtin.network import (
    MEMBERSHIP,
    OF_INTENTS,
    OF_MARKS,
    REQUESTS,
    Floats,
    Network,
    mark_probabilities,
    outcome_probabilities,
    softmax,
)
from countersign.integrations.embedder import DIMENSIONS
from training.dataset import Dataset, Numbers

EPOCHS = 6
BATCH_SIZE = 128
PATTERNS = 160
WIDE_RATE = 0.12
WIDE_DENSE_SHARE = 0.3
DEEP_RATE = 0.014
TERM_DROPOUT = 0.5
DENSE_DROPOUT = 0.2
# A unit vector of a hundred terms has small entries, which would otherwise learn too slowly.
TERM_GAIN = 3
MEANING_GAIN = 3  # So has an embedding.
INTENT_WEIGHT = 0.3
MARK_WEIGHT = 1.5
# Large for RMSProp, so that a rare term takes small steps instead of memorising the few tickets that hold it.
DAMPING = 2e-3

_SCORES = OF_MARKS.stop


class Parameter:
    """An array that learns by RMSProp. A step touches only the given rows, as a batch holds few of the terms."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        self._mean_square = np.zeros_like(values)
        self._steps = 0

    def step(self, gradient: Floats, rate: float, rows: Numbers | slice = slice(None)) -> None:
        self._steps += 1
        mean_square = 0.999 * self._mean_square[rows] + 0.001 * gradient**2
        self._mean_square[rows] = mean_square
        self.values[rows] -= rate * (1 - 0.999**self._steps) ** 0.5 * gradient / (np.sqrt(mean_square) + DAMPING)


class WideReader:
    def __init__(self, data: Dataset, random: Generator) -> None:
        self._data, self._random = data, random
        self.terms = Parameter(np.zeros((data.ticket_terms.shape[1], _SCORES), dtype=np.float32))
        self.meaning = Parameter(np.zeros((DIMENSIONS, _SCORES), dtype=np.float32))
        self.bias = Parameter(_starting_bias())

    def learn(self, batch: Numbers, rate: float) -> None:
        terms, present = _thinned(self._data.ticket_terms[batch], self._random)
        meanings = self._data.ticket_meanings[batch] * _dropout((len(batch), DIMENSIONS), DENSE_DROPOUT, self._random)
        scores = terms @ self.terms.values[present] + meanings @ self.meaning.values + self.bias.values

        error = _error(scores, self._data, batch)
        self.terms.step(terms.T @ error, rate, present)
        self.meaning.step(meanings.T @ error, rate * WIDE_DENSE_SHARE)
        self.bias.step(error.sum(axis=0), rate * WIDE_DENSE_SHARE)


class DeepReader:
    def __init__(self, data: Dataset, random: Generator) -> None:
        self._data, self._random = data, random
        self.terms = Parameter(np.zeros((data.sentence_terms.shape[1], PATTERNS), dtype=np.float32))
        self.meaning = Parameter(0.02 * random.standard_normal((DIMENSIONS, PATTERNS), dtype=np.float32))
        self.pattern_bias = Parameter(np.zeros(PATTERNS, dtype=np.float32))
        self.scores = Parameter(0.02 * random.standard_normal((PATTERNS, _SCORES), dtype=np.float32))
        self.bias = Parameter(_starting_bias())

    def learn(self, batch: Numbers, rate: float) -> None:
        tickets = [self._data.ticket_sentences[ticket] for ticket in batch]
        rows, lengths = np.concatenate(tickets), np.array([len(ticket) for ticket in tickets])
        terms, present = _thinned(self._data.sentence_terms[rows], self._random)
        meanings = MEANING_GAIN * self._data.sentence_meanings[rows]
        meanings *= _dropout(meanings.shape, DENSE_DROPOUT, self._random)
        signs = terms @ self.terms.values[present] + meanings @ self.meaning.values + self.pattern_bias.values
        strongest = np.maximum(np.maximum.reduceat(signs, lengths.cumsum() - lengths), 0)
        kept = _dropout(strongest.shape, DENSE_DROPOUT, self._random)
        patterns = strongest * kept

        error = _error(patterns @ self.scores.values + self.bias.values, self._data, batch)
        # Only the sentence that gave a pattern its strongest sign learns from it.
        gave_strongest = signs == strongest.repeat(lengths, axis=0)
        sign_error = (error @ self.scores.values.T * kept).repeat(lengths, axis=0) * gave_strongest
        self.terms.step(terms.T @ sign_error, rate, present)
        self.meaning.step(meanings.T @ sign_error, rate)
        self.pattern_bias.step(sign_error.sum(axis=0), rate)
        self.scores.step(patterns.T @ error, rate)
        self.bias.step(error.sum(axis=0), rate)


def fit(data: Dataset, random: Generator, on_epoch: Callable[[], None]) -> Network:
    wide, deep = WideReader(data, random), DeepReader(data, random)
    count = len(data.outcomes)
    for epoch in range(EPOCHS):
        order = random.permutation(count)
        for start in range(0, count, BATCH_SIZE):
            remaining = 1 - (epoch + start / count) / EPOCHS
            wide.learn(order[start : start + BATCH_SIZE], WIDE_RATE * remaining)
            deep.learn(order[start : start + BATCH_SIZE], DEEP_RATE * remaining)
        on_epoch()
    half = np.float32(0.5)
    return Network(
        wide_terms=wide.terms.values * TERM_GAIN * half,
        wide_meaning=wide.meaning.values * half,
        deep_terms=deep.terms.values * TERM_GAIN,
        deep_meaning=deep.meaning.values * MEANING_GAIN,
        deep_bias=deep.pattern_bias.values,
        deep_scores=deep.scores.values * half,
        bias=(wide.bias.values + deep.bias.values) * half,
    )


def _starting_bias() -> Floats:
    bias = np.zeros(_SCORES, dtype=np.float32)
    bias[REQUESTS.index("several")] = -4  # Pairs are most of the outcomes and few of the tickets.
    bias[OF_MARKS] = -2
    return bias


def _error(scores: Floats, data: Dataset, batch: Numbers) -> Floats:
    """The gradient of the cross-entropy by the scores."""
    outcomes, intents = outcome_probabilities(scores, 1), softmax(scores[:, OF_INTENTS])
    outcomes[np.arange(len(batch)), data.outcomes[batch]] -= 1
    intents[np.arange(len(batch)), data.intents[batch]] -= 1
    marks = (mark_probabilities(scores) - data.marks[batch]) * data.possible_marks[batch]
    error: Floats = np.hstack([outcomes @ MEMBERSHIP.T, INTENT_WEIGHT * intents, MARK_WEIGHT * marks], dtype=np.float32)
    return error / np.float32(len(batch))


def _thinned(terms: csr_array, random: Generator) -> tuple[csr_array, Numbers]:
    """Drop terms at random. Return the columns of the terms in this batch, and which those are."""
    present, columns = np.unique(terms.indices, return_inverse=True)
    values = TERM_GAIN * terms.data * _dropout(terms.data.shape, TERM_DROPOUT, random)
    return csr_array((values, columns, terms.indptr), shape=(terms.shape[0], len(present))), present


def _dropout(shape: tuple[int, ...], share: float, random: Generator) -> Floats:
    return (random.random(shape) >= share).astype(np.float32) / np.float32(1 - share)
