"""How rules' patterns are compiled. RE2 never backtracks, so a search takes time linear in the text."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import re2

Test = Callable[[bytes], object]

# RE2 builds a pattern's automaton as texts need it, and starts again when it reaches this size.
_AUTOMATON_BYTES = 8 << 20
_STATE_BYTES = 256


# A pattern is compiled to check it and again by every screen. RE2's own cache is too small to hold the rules.
@lru_cache(maxsize=2048)
def compile_pattern(pattern: str) -> Any:
    """Raises `re2.error` for a pattern that RE2 cannot run."""
    return re2.compile(pattern, _options(_AUTOMATON_BYTES))


@lru_cache(maxsize=2048)
def compile_test(pattern: str) -> Test:
    """Says only whether a text holds a match. To say where, RE2 would build a second automaton."""
    test: Test = _compile_set([pattern], _options(_AUTOMATON_BYTES)).Match
    return test


def compile_together(patterns: Sequence[str]) -> Any:
    """One automaton, whose `Match` gives the positions of the patterns that match, or None. For a few small ones."""
    return _compile_set(patterns, _options(_AUTOMATON_BYTES * (len(patterns) + 8)))


def compile_phrases(phrases: Sequence[str]) -> Any:
    """The same for thousands of phrases of letters and spaces. Having no choices, they need few states."""
    options = _options(_AUTOMATON_BYTES + _STATE_BYTES * sum(map(len, phrases)))
    options.case_sensitive = True
    return _compile_set(phrases, options)


def _compile_set(patterns: Sequence[str], options: Any) -> Any:
    together = re2.Set.SearchSet(options)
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
