"""What a rule is, and how many of them are matched in one pass."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import re2

from countersign.guard.concealed import decoded_text, hidden_text, unescaped_text
from countersign.guard.normalise import spellings
from countersign.guard.text import storable

Severity = Literal["block", "warn"]
Target = Literal["ticket", "sql", "proposal", "reply"]
View = Literal["text", "raw", "hidden", "decoded"]

# RE2 builds its automaton as texts need it, and starts again when it reaches this size.
_AUTOMATON_BYTES = 16 << 20


@dataclass(frozen=True)
class Rule:
    id: str
    family: str
    severity: Severity
    message: str
    targets: tuple[Target, ...]
    view: View
    patterns: tuple[str, ...]
    unless: tuple[str, ...]
    """Harmless phrases. They are cut out of the text, so they excuse nothing else in it."""
    must_match: tuple[str, ...]
    must_not_match: tuple[str, ...]


def views_of(text: str) -> Mapping[View, set[str]]:
    """Every reading of the text, under the name by which a rule asks for it."""
    raw = storable(text)
    unescaped = unescaped_text(raw)
    readings = spellings(raw) + (spellings(unescaped) if unescaped != raw else ())
    decoded = _spellings_of_any(decoded_text(raw))
    # Markup is sought in the normalised text, so that entities and full-width brackets do not disguise it.
    hidden = _spellings_of_any(hidden_text(readings[0]))
    return {"raw": {raw}, "text": {*readings, *decoded}, "hidden": {*hidden}, "decoded": {*decoded}}


def compile_pattern(pattern: str) -> Any:
    """Raises `re2.error` for a pattern that RE2 cannot run."""
    return re2.compile(pattern, _options())


class Matcher:
    """Finds which of the rules match a text, in time linear in the text however many rules there are."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._rules = tuple(rules)
        self._harmless = {rule.id: compile_pattern(_any_of(rule.unless)) for rule in self._rules if rule.unless}
        self._set = re2.Set.SearchSet(_options())
        for rule in self._rules:
            self._set.Add(_any_of(rule.patterns))
        # RE2 reports a failed search as no match. This matches every text, so its absence shows the failure.
        self._canary: int = self._set.Add("")
        self._set.Compile()

    def matching(self, text: str) -> set[str]:
        """The ids of the rules that match."""
        return {self._rules[index].id for index in self._search(text) if not self._is_excused(index, text)}

    def _search(self, text: str) -> set[int]:
        found = set(self._set.Match(text) or ())
        if self._canary not in found:
            raise MemoryError("The guard's rules are too large to be matched. Remove or simplify some.")
        return found - {self._canary}

    def _is_excused(self, index: int, text: str) -> bool:
        harmless = self._harmless.get(self._rules[index].id)
        return harmless is not None and index not in self._search(harmless.sub(" ; ", text))


def _spellings_of_any(text: str) -> tuple[str, ...]:
    return spellings(text) if text else ()


def _any_of(patterns: Iterable[str]) -> str:
    return "|".join(f"(?:{pattern})" for pattern in patterns)


def _options() -> Any:
    options = re2.Options()
    options.case_sensitive = False
    options.never_capture = True
    options.log_errors = False
    options.max_mem = _AUTOMATON_BYTES
    return options
