"""What the checks need to know of one language."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

# `routine` is what billing does by itself, as in "the invoice was issued". `light` is a deed only beside a noun, as
# in "make a refund".
Deed = Literal["refund", "credit", "status", "cancel", "change", "other", "routine", "light"]
Form = Literal["we_did", "we_will", "was_done", "will_be_done"]

_REACH = 120  # Characters on each side of a verb, so that the work on a clause grows with its length alone.


@dataclass(frozen=True)
class Phrasebook:
    """All but the first two are regular expressions over lower-case text, which start and end at a word's edge.

    In `forms` and `declines`, § stands for the stem of any of the `verbs`.
    """

    language: str
    common_words: str
    verbs: Mapping[Deed, str]  # Stems, or whole words where a form is irregular.
    nouns: Mapping[Deed, str]
    forms: Mapping[Form, str]  # `will_be_done` also holds the present: "is cancelled".
    idioms: Mapping[Form, str]  # Claims with none of the verbs: "your refund is on its way".
    denial: str  # What stands just before a form and undoes it. It ends with $.
    nothing: str  # A subject that undoes a passive.
    condition: str
    cause: str
    habit: str  # Marks a rule, as opposed to one event.
    instruction: str
    their_customers: str
    your_account: str
    billing: str
    months: str
    breach: str
    declines: str | None  # A customer does not want the deed.
    takes_back: str | None  # A customer has second thoughts, or points back to a request.

    def has(self, pattern: str, text: str) -> bool:
        return bool(self._compiled(pattern).search(text))

    def starts_of(self, pattern: str, text: str) -> Iterator[int]:
        return (found.start() for found in self._compiled(pattern).finditer(text))

    def verbs_in(self, clause: str) -> Iterator[tuple[Deed, str]]:
        """Each verb's deed, and the words around it with § in place of its stem."""
        for found in self._verbs.finditer(clause):
            deed = next(each for each in self.verbs if found[each])
            start, end = found.span()
            yield deed, f"{clause[max(0, start - _REACH) : start]}§{clause[end : end + _REACH]}"

    def nouns_in(self, clause: str) -> set[Deed]:
        return {deed for deed, nouns in self.nouns.items() if self.has(nouns, clause)}

    @cached_property
    def _verbs(self) -> re.Pattern[str]:
        return re.compile(rf"\b(?:{'|'.join(f'(?P<{deed}>{stems})' for deed, stems in self.verbs.items())})")

    @cached_property
    def _patterns(self) -> dict[str, re.Pattern[str]]:
        return {}

    def _compiled(self, pattern: str) -> re.Pattern[str]:
        """On first use, since most companies never see most of the languages."""
        if pattern not in self._patterns:
            self._patterns[pattern] = re.compile(rf"(?<![\w§])(?:{pattern})(?:(?!\w)|$)")
        return self._patterns[pattern]
