"""Rank texts by the words that they share with a query (BM25). It needs no model."""

import functools
import logging
import re
import threading
from types import ModuleType

import numpy as np
from numpy.typing import NDArray
from Stemmer import Stemmer

# The BM25 score that counts as half a match: about two words that few texts hold.
_HALF_MATCH = 4.0


class _PerThread(threading.local):
    """A stemmer keeps state, so threads cannot share one."""

    def __init__(self) -> None:
        self.stemmer = Stemmer("english")


_own = _PerThread()


@functools.cache
def _bm25s() -> ModuleType:
    """Slow to import, and not needed to start."""
    import bm25s

    logging.getLogger("bm25s").setLevel(logging.WARNING)  # The library turns its own debug messages on.
    module: ModuleType = bm25s
    return module


@functools.cache
def _stopwords() -> frozenset[str]:
    return frozenset(_bm25s().stopwords.STOPWORDS_EN_PLUS)


def stems_of(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.casefold().replace("e-mail", "email"))
    stopwords = _stopwords()
    stems: list[str] = _own.stemmer.stemWords([word for word in words if word not in stopwords])
    return stems


class KeywordIndex:
    def __init__(self, stems: list[list[str]]) -> None:
        """Takes the stems of each text."""
        self._size = len(stems)
        self._known = frozenset().union(*stems)
        self._bm25 = _bm25s().BM25()
        if self._known:
            self._bm25.index(stems, show_progress=False)

    def scores(self, query: str) -> NDArray[np.float32]:
        """From 0 to 1 for each text. Repeating a word adds nothing."""
        stems = sorted(self._known.intersection(stems_of(query)))
        if not stems:
            return np.zeros(self._size, dtype=np.float32)
        raw: NDArray[np.float32] = self._bm25.get_scores(stems)
        return raw / (raw + np.float32(_HALF_MATCH))
