"""How rules' patterns are compiled. RE2 never backtracks, so a search takes time linear in the text."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import re2

# RE2 builds an automaton as texts need it, and starts again when it reaches this size.
_AUTOMATON_BYTES = 8 << 20
# In RE2's instructions. Each set takes a pass over the text, and a larger set has far more states to build.
_SET_SIZE = 6500


# A pattern is compiled to check it and again by every screen. RE2's own cache is too small to hold the rules.
@lru_cache(maxsize=2048)
def compile_pattern(pattern: str) -> Any:
    """Raises `re2.error` for a pattern that RE2 cannot run."""
    return re2.compile(pattern, _options(_AUTOMATON_BYTES))


class Patterns:
    """Many patterns, sought several at a time."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._sets = [(batch, _compile_set(batch)) for batch in _batches(patterns)]

    def found_in(self, text: bytes) -> set[str]:
        return {batch[place] for batch, together in self._sets for place in together.Match(text) or ()}


def _batches(patterns: Sequence[str]) -> Iterator[tuple[str, ...]]:
    batch: list[str] = []
    size = 0
    for pattern in dict.fromkeys(patterns):
        batch.append(pattern)
        size += compile_pattern(pattern).programsize
        if size >= _SET_SIZE:
            yield tuple(batch)
            batch, size = [], 0
    if batch:
        yield tuple(batch)


# A new policy with the same rules keeps the automata that earlier tickets have built.
@lru_cache(maxsize=256)
def _compile_set(patterns: tuple[str, ...]) -> Any:
    together = re2.Set.SearchSet(_options(2 * _AUTOMATON_BYTES))  # Room for the largest pattern, and the others.
    for pattern in patterns:
        together.Add(pattern)
    together.Compile()
    return together


def _options(most_bytes: int) -> Any:
    options = re2.Options()
    options.case_sensitive = False
    options.never_capture = True
    options.log_errors = False
    options.max_mem = most_bytes
    return options
