"""What a rule is, and how many of them are matched in one pass."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from countersign.guard.automata import compile_pattern
from countersign.guard.concealed import decoded_text, hidden_text, unescaped_text
from countersign.guard.normalise import spellings
from countersign.guard.shortlist import Notes, shortlist_for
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
    """Finds which of the rules match a text, in time linear in the text.

    The shortlist only saves time. What decides is a search for the pattern as it was written, in the whole text.
    """

    def __init__(self, view: View, rules: Sequence[Rule]) -> None:
        patterns = tuple((rule.id, pattern) for rule in rules for pattern in rule.patterns)
        self._ids = {rule.id for rule in rules}
        self._shortlist = shortlist_for(patterns, folded=view != "raw")
        self._harmless = {rule.id: compile_pattern(_any_of(rule.unless)) for rule in rules if rule.unless}

    def matching(self, texts: Iterable[str]) -> set[str]:
        """The ids of the rules that match any of these spellings of one text."""
        matched: set[str] = set()
        notes = Notes()
        # Bytes, because RE2 would encode a string anew for every search.
        for text in map(str.encode, texts):
            for rule_id, tests in self._shortlist.of(text, self._ids - matched, notes).items():
                if not self._is_excused(rule_id, text, notes) and any(matches(text) for matches in tests):
                    matched.add(rule_id)
        return matched

    def _is_excused(self, rule_id: str, text: bytes, notes: Notes) -> bool:
        """Whether the text holds harmless phrases, and the rule matches nothing once they are cut out."""
        harmless = self._harmless.get(rule_id)
        if harmless is None or (rest := harmless.sub(lambda _: b" ; ", text)) == text:
            return False
        tests = self._shortlist.of(rest, {rule_id}, notes).get(rule_id, ())
        return not any(matches(rest) for matches in tests)


def _spellings_of_any(text: str) -> tuple[str, ...]:
    return spellings(text) if text else ()


def _any_of(patterns: Iterable[str]) -> str:
    return "|".join(f"(?:{pattern})" for pattern in patterns)
