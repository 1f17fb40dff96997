"""Lay examples out as the matrices that training multiplies."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from countersign.engines.builtin.features import ADDON, PLAN, mask, passages, terms
from countersign.engines.builtin.network import Floats, unit
from countersign.engines.builtin.readability import words
from countersign.language.cleaning import own_words
from training.corpus import Example

Numbers = NDArray[np.intp]

MAX_TERMS = 26_000

_terms_of = cache(terms)


@cache
def passages_of(example: Example) -> list[str]:
    return masked_passages(example.text)


def masked_passages(text: str) -> list[str]:
    said = own_words(text.replace("{plan}", PLAN).replace("{addon}", ADDON))
    return [mask(passage, {}) for passage in passages(said)]


def lexicon_of(examples: Iterable[Example]) -> list[str]:
    """Words that were written in lower case, which leaves names out."""
    return sorted({word for example in examples for word in words(example.text) if word.islower() and word.isascii()})


@dataclass(frozen=True)
class Vocabulary:
    numbers: dict[str, int]
    rarity: Floats

    @classmethod
    def of(cls, examples: list[Example]) -> Self:
        counts = Counter(term for example in examples for term in _ticket_terms(example))
        shared = (term for term, count in counts.items() if count > 1)
        kept = sorted(shared, key=lambda term: (-counts[term], term))[:MAX_TERMS]
        rarity = 1 + np.log([len(examples) / counts[term] for term in kept], dtype=np.float32)
        return cls({term: number for number, term in enumerate(kept)}, rarity)

    def known(self, found: set[str]) -> list[int]:
        return sorted(self.numbers[term] for term in found if term in self.numbers)

    def matrix(self, rows: Iterable[set[str]]) -> csr_array:
        """TF-IDF, with one unit row for each set of terms."""
        columns = [self.known(row) for row in rows]
        values = np.concatenate([unit(self.rarity[row]) for row in columns])
        starts = np.cumsum([0, *map(len, columns)])
        flat_columns = [column for row in columns for column in row]
        return csr_array((values, flat_columns, starts), shape=(len(columns), len(self.numbers)))


@dataclass(frozen=True)
class Dataset:
    examples: list[Example]
    ticket_terms: csr_array
    sentence_meanings: Floats
    ticket_sentences: list[Numbers]  # For each ticket, its rows in `sentence_meanings`.

    @classmethod
    def of(cls, examples: list[Example], vocabulary: Vocabulary, meanings: Mapping[str, Floats]) -> Self:
        rows = {text: row for row, text in enumerate(meanings)}
        return cls(
            examples,
            ticket_terms=vocabulary.matrix(map(_ticket_terms, examples)),
            sentence_meanings=np.array(list(meanings.values())),
            ticket_sentences=[np.array([rows[text] for text in passages_of(example)]) for example in examples],
        )


def _ticket_terms(example: Example) -> set[str]:
    return set().union(*map(_terms_of, passages_of(example)))
