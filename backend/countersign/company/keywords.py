"""Rank texts by the words that they share with a query (BM25). It needs no model."""

import logging
import re
from collections.abc import Sequence

import bm25s
import numpy as np
from bm25s.stopwords import STOPWORDS_EN_PLUS
from numpy.typing import NDArray
from Stemmer import Stemmer

logging.getLogger("bm25s").setLevel(logging.WARNING)  # The library turns its own debug messages on.

_STOPWORDS = frozenset(STOPWORDS_EN_PLUS)
# The BM25 score that counts as half a match: about two words that few texts hold.
_HALF_MATCH = 4.0


def stems_of(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.casefold().replace("e-mail", "email"))
    # A stemmer keeps state, so threads cannot share one.
    stems: list[str] = Stemmer("english").stemWords([word for word in words if word not in _STOPWORDS])
    return stems


class KeywordIndex:
    def __init__(self, texts: Sequence[str]) -> None:
        stems = [stems_of(text) for text in texts]
        self._size = len(texts)
        self._known = frozenset().union(*stems)
        self._bm25 = bm25s.BM25()
        if self._known:
            self._bm25.index(stems, show_progress=False)

    def scores(self, query: str) -> NDArray[np.float32]:
        """From 0 to 1 for each text. Repeating a word adds nothing."""
        stems = sorted(self._known.intersection(stems_of(query)))
        if not stems:
            return np.zeros(self._size, dtype=np.float32)
        raw: NDArray[np.float32] = self._bm25.get_scores(stems)
        return raw / (raw + np.float32(_HALF_MATCH))
