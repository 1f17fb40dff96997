"""What a rule is, and how many of them are matched together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from countersign.guard.automata import Patterns, compile_pattern
from countersign.guard.concealed import decoded_text, hidden_text, unescaped_text
from countersign.guard.normalise import spellings
from countersign.guard.text import storable

Severity = Literal["block", "warn"]
Target = Literal["ticket", "sql", "proposal", "reply"]
View = Literal["text", "raw", "hidden", "decoded"]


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


class Matcher:
    """Finds which of the rules match a text, in time linear in the text."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._patterns = Patterns([pattern for rule in rules for pattern in rule.patterns])
        self._harmless = {rule.id: compile_pattern(_any_of(rule.unless)) for rule in rules if rule.unless}

    def matching(self, texts: Iterable[str]) -> set[str]:
        """The ids of the rules that match any of these spellings of one text."""
        matched: set[str] = set()
        # Bytes, because RE2 would encode a string anew for every search.
        for text in map(str.encode, texts):
            if found := self._patterns.found_in(text):
                hit = (rule for rule in self._rules if rule.id not in matched and not found.isdisjoint(rule.patterns))
                matched |= {rule.id for rule in hit if not self._is_excused(rule, text)}
        return matched

    def _is_excused(self, rule: Rule, text: bytes) -> bool:
        """Whether the text holds harmless phrases, and the rule matches nothing once they are cut out."""
        harmless = self._harmless.get(rule.id)
        if harmless is None or (rest := harmless.sub(lambda _: b" ; ", text)) == text:
            return False
        return not Patterns(rule.patterns).found_in(rest)


def _spellings_of_any(text: str) -> tuple[str, ...]:
    return spellings(text) if text else ()


def _any_of(patterns: Iterable[str]) -> str:
    return "|".join(f"(?:{pattern})" for pattern in patterns)
