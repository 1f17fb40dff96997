"""Fit the tagger, which says what each number in a request counts. It is a logistic regression."""

import re
from collections.abc import Iterator
from random import Random

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from countersign.engines.builtin.labels import ROLES, WITH_NUMBERS
from countersign.engines.builtin.network import Tagger
from countersign.engines.builtin.numbers import numbers_in
from training.corpus import TAG, Example
from training.dataset import masked_passages
from training.templates import composed

Tagged = tuple[frozenset[str], int]  # A number's features, and its place in `ROLES`.

PENALTY = 0.3
VARIANTS = 4
OF_EACH_TEMPLATE = 150

_SEATS = re.compile(r"\b(?:seat|licen[cs]e|user)(?=s?\b)")
_OTHER_SEATS = ("seat", "licence", "license", "user", "member", "agent", "login", "editor", "driver", "place", "slot")


def tagged_numbers(text: str) -> Iterator[Tagged]:
    for passage in masked_passages(text):
        roles = {len(TAG.sub(r"\2", passage[: tag.start()])): tag[1] for tag in TAG.finditer(passage)}
        for number in numbers_in(TAG.sub(r"\2", passage)):
            yield number.features, ROLES.index(roles.get(number.start, "none"))


def with_numbers(examples: list[Example]) -> list[Example]:
    return [example for example in examples if example.labels & WITH_NUMBERS]


def fit_tagger(examples: list[Example]) -> Tagger:
    texts = [text for example in with_numbers(examples) for text in _variants(example)]
    texts += [example.tagged_text for example in with_numbers(composed(OF_EACH_TEMPLATE))]
    numbers = [number for text in texts for number in tagged_numbers(text)]
    features = {feature: row for row, feature in enumerate(sorted({each for found, _ in numbers for each in found}))}
    columns = [features[each] for found, _ in numbers for each in sorted(found)]
    starts = np.cumsum([0, *(len(found) for found, _ in numbers)])
    matrix = csr_array((np.ones(len(columns)), columns, starts), shape=(len(numbers), len(features)))
    regression = LogisticRegression(C=1 / PENALTY, fit_intercept=False, max_iter=1000)
    regression.fit(matrix, [role for _, role in numbers])
    return Tagger(features, regression.coef_.T.astype(np.float32))


def _variants(example: Example) -> list[str]:
    """Every trade has its own word for a seat."""
    text = example.tagged_text
    if not TAG.search(text):
        return [text]
    return [text, *(_SEATS.sub(word, text) for word in Random(text).sample(_OTHER_SEATS, VARIANTS))]
