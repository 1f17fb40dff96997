"""Finds where an article in English states a figure that the policy contradicts.

A figure counts only where the words around it leave no doubt what it is, since people stop reading false alarms.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from countersign.company.docs.articles import Doc
from countersign.company.figures import limits, periods, prices
from countersign.company.figures.statements import Statement, words
from countersign.company.handbook import Handbook
from countersign.domain.policy import Policy

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")
_LONGEST_SENTENCE = 600
# Examples, offers, the past, and what others do.
_NOT_THE_RULE = words(
    r"for example|for instance|e\.g|suppose|used to|previously|formerly|legacy|grandfathered|(were|was) priced"
    r"|discount\w*|promo\w*|coupon|by law|statutory|cooling.off|app store|google play|(before|until) (\w+ ){0,2}20\d\d"
    r"|your (own )?(customers?|clients?|guests?|patients?|buyers?|members?)"
)
_FIGURE = re.compile(r"[$£€¥₹]|[A-Z]{3} ?\d|\d ?[A-Z]{3}|(?i:hour|day|week|month|seat|euro|pound|dollar)")
# A form is checked whenever its author pauses, against the same docs.
_known: WeakKeyDictionary[Doc, list[Statement]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Contradiction:
    source: str
    title: str
    sentence: str
    stated: str
    key: str  # In the policy.
    expected: str


def contradictions(docs: Iterable[Doc], policy: Policy) -> list[Contradiction]:
    found = (
        Contradiction(doc.source, doc.title, statement.text, *misfit)
        for doc in docs
        for statement in _with_figures(doc)
        for kind in (periods, prices, limits)
        for misfit in kind.misfits(statement, policy)
    )
    return list(dict.fromkeys(found))


def raised_by(before: Handbook, after: Handbook) -> list[Contradiction]:
    """Those in the articles that change, and those that the policy's change causes in the others."""
    changed = [doc for doc in after.docs if before.files.get(doc.source) != after.files[doc.source]]
    if before.policy == after.policy:
        return contradictions(changed, after.policy)
    found = contradictions(after.docs, after.policy)
    unchanged = {each.source for each in found} - {doc.source for doc in changed}
    old = set(contradictions([doc for doc in after.docs if doc.source in unchanged], before.policy))
    return [each for each in found if each not in old]


def _with_figures(doc: Doc) -> list[Statement]:
    if doc not in _known:
        _known[doc] = [each for each in _statements(doc) if _FIGURE.search(each.text)]
    return _known[doc]


def _statements(doc: Doc) -> Iterator[Statement]:
    for section in doc.sections:
        heading = section.headings[-1] if section.headings else doc.title
        for block in section.blocks:
            for line in block.splitlines():
                earlier = ""
                for sentence in _SENTENCE_END.split(line.strip().removeprefix("- ")):
                    if len(sentence) <= _LONGEST_SENTENCE and not _NOT_THE_RULE.search(sentence):
                        yield Statement(sentence, earlier, heading, doc.title)
                    earlier = sentence[:_LONGEST_SENTENCE]
