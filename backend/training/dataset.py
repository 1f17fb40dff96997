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
from countersign.engines.builtin.labels import MARKS
from countersign.engines.builtin.network import INTENTS, Floats, unit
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
    ticket_terms: csr_array
    ticket_meanings: Floats
    sentence_terms: csr_array
    sentence_meanings: Floats
    ticket_sentences: list[Numbers]  # For each ticket, its rows in the two matrices above.
    outcomes: Numbers
    intents: Numbers
    marks: Floats
    possible_marks: Floats

    @classmethod
    def of(cls, examples: list[Example], vocabulary: Vocabulary, embeddings: Mapping[str, Floats]) -> Self:
        tickets = [passages_of(example) for example in examples]
        rows = {text: row for row, text in enumerate(sorted({text for ticket in tickets for text in ticket}))}
        meanings = np.array([embeddings[text] for text in rows])
        ticket_sentences = [np.array([rows[text] for text in ticket]) for ticket in tickets]
        return cls(
            ticket_terms=vocabulary.matrix(map(_ticket_terms, examples)),
            ticket_meanings=np.array([unit(meanings[sentences].mean(axis=0)) for sentences in ticket_sentences]),
            sentence_terms=vocabulary.matrix(map(_terms_of, rows)),
            sentence_meanings=meanings,
            ticket_sentences=ticket_sentences,
            outcomes=np.array([example.outcome for example in examples]),
            intents=np.array([INTENTS.index(example.intent) for example in examples]),
            marks=np.array([[mark in example.marks for mark in MARKS] for example in examples], dtype=np.float32),
            possible_marks=np.array([possible_marks(example) for example in examples], dtype=np.float32),
        )


def possible_marks(example: Example) -> list[bool]:
    possible = example.possible_marks
    return [mark in possible for mark in MARKS]


def _ticket_terms(example: Example) -> set[str]:
    return set().union(*map(_terms_of, passages_of(example)))
