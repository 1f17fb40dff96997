"""What a rule is, and how many of them are matched in one pass."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import re2

from countersign.guard.concealed import decoded_text, hidden_text, unescaped_text
from countersign.guard.normalise import spellings
from countersign.guard.prefilter import Prefilter
from countersign.guard.text import storable

Severity = Literal["block", "warn"]
Target = Literal["ticket", "sql", "proposal", "reply"]
View = Literal["text", "raw", "hidden", "decoded"]

# RE2 builds a pattern's automaton as texts need it, and starts again when it reaches this size.
_AUTOMATON_BYTES = 8 << 20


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
    """Finds which of the rules match a text, in time linear in the text.

    Each pattern has its own automaton. One for many patterns has so many states that most tickets must build new ones.
    """

    def __init__(self, rules: Iterable[Rule]) -> None:
        written = [(rule, pattern) for rule in rules for pattern in rule.patterns]
        self._patterns = [(rule.id, compile_pattern(pattern)) for rule, pattern in written]
        self._harmless = {rule.id: compile_pattern(_any_of(rule.unless)) for rule, _ in written if rule.unless}
        # Raw text is not folded, so its words say nothing. The empty pattern needs none.
        self._prefilter = Prefilter(["" if rule.view == "raw" else pattern for rule, pattern in written])

    def matching(self, text: str) -> set[str]:
        """The ids of the rules that match."""
        return {rule_id for rule_id in self._search(text) if not self._is_excused(rule_id, text)}

    def _search(self, text: str) -> set[str]:
        # Bytes, because RE2 would encode a string anew for every search.
        data = text.encode()
        candidates = (self._patterns[position] for position in self._prefilter.candidates(text))
        return {rule_id for rule_id, pattern in candidates if pattern.search(data)}

    def _is_excused(self, rule_id: str, text: str) -> bool:
        harmless = self._harmless.get(rule_id)
        if harmless is None:
            return False
        rest = harmless.sub(b" ; ", text.encode())
        return not any(pattern.search(rest) for owner, pattern in self._patterns if owner == rule_id)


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
