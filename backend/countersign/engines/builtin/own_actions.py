"""Recognises a company's own action by its likeness to the policy's words, and finds its fields. Nothing is trained."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from countersign.domain.policy import OwnAction, Policy
from countersign.domain.requests import Request
from countersign.engines.builtin.classifier import Classifier, Sentence, Verdict
from countersign.engines.builtin.features import ADDRESS
from countersign.engines.builtin.labels import DEEDS, OTHER_WORK, Label
from countersign.engines.builtin.network import Floats
from countersign.engines.builtin.parting import Part
from countersign.engines.builtin.request_terms import most_likely_request, timed
from countersign.integrations.embedder import Embedder
from countersign.language.words import words

# The least cosine similarity to the policy's words. The more the classifier can tell by itself, the less is needed.
_LIKENESS_ON_A_USER: dict[Label, float] = {"user_off": 0.35, "user_on": 0.5, "user_change": 0.55}
_LIKENESS_OF_OTHER_WORK = 0.5
_LIKENESS_OF_A_QUESTION = 0.63
_LIKENESS_OF_ANYTHING_ELSE = 0.7
_MIN_LEAD = 0.05
_MIN_CHANCE_OF_A_VIEW = 0.65
_MIN_AGREEMENT = 0.5
_MAX_IN_A_LIST = 3

_NEVER_OURS: frozenset[Label] = frozenset({"security", "legal", "other_account", "chatter", "vague"})
_ASKS_HOW = re.compile(r"\b(?:how|where|what|why|myself|ourselves)\b", re.IGNORECASE)
_QUOTED = re.compile(r"""(?<!\w)(?:"([^"\n]{1,80})"|“([^”\n]{1,80})”|['‘]([^'’\n]{1,80})['’])(?!\w)""")
_NAME_WORD = r"(?!I\b)(?:[A-Z][\w&-]*|[a-z0-9]+(?:[._-][a-z0-9]+)+)"
_NAME = re.compile(rf"(?<=[\w:] ){_NAME_WORD}(?: (?:& )?{_NAME_WORD})*")
_BEFORE_A_NEW_VALUE = re.compile(r"\b(?:to|as|be|say|read|show|called|named):? $", re.IGNORECASE)
_BEFORE_AN_OLD_VALUE = re.compile(r"\b(?:instead of|rather than|not|in place of) $", re.IGNORECASE)
_INTEGER = re.compile(r"(?<![\w$€£.,:/-])[0-9]+(?![\w%]|[.,:/-][0-9])")
_LIST_OF_ADDRESSES = re.compile(rf"{ADDRESS.pattern}(?:(?:,? and |, ?|\n){ADDRESS.pattern})+")


@dataclass(frozen=True)
class _Described:
    meanings: Floats
    verdict: Verdict  # On the title and the examples, read as one message.
    examples: list[Verdict]

    def likeness_needed(self, verdict: Verdict) -> float:
        """Opposites such as "remove" and "restore" embed alike, so the classifier's view of the two texts counts."""
        if self.verdict.best in _LIKENESS_ON_A_USER:
            # Any two sentences with an address in them embed alike too.
            return _LIKENESS_ON_A_USER[verdict.best] if verdict.best == self.verdict.best else math.inf
        if verdict.among[verdict.best] < _MIN_CHANCE_OF_A_VIEW:
            return _LIKENESS_OF_OTHER_WORK
        if verdict.best in ("question", "fault"):
            # "Can it show our name?" is a question to most companies, and a request to one that offers that.
            return _LIKENESS_OF_A_QUESTION
        if max(_agreement(verdict, each) for each in self.examples) < _MIN_AGREEMENT:
            return math.inf
        return _LIKENESS_OF_OTHER_WORK if verdict.best in OTHER_WORK else _LIKENESS_OF_ANYTHING_ELSE


class OwnActions:
    """Safe to share between threads. It runs the embedder, so call it off the event loop."""

    def __init__(self, classifier: Classifier, embedder: Embedder) -> None:
        self._classifier, self._embedder = classifier, embedder
        self._subjects: WeakKeyDictionary[Sentence, Floats] = WeakKeyDictionary()
        self._described = lru_cache(maxsize=256)(self._describe)

    def requests_in(self, part: Part, policy: Policy) -> list[Request]:
        """Several if one action is asked for a list of addresses."""
        name = self.name_of(part, policy)
        return requests_for(name, part, policy) if name else []

    def name_of(self, part: Part, policy: Policy) -> str | None:
        verdict = part.verdict
        if not policy.actions or verdict.best in _NEVER_OURS or most_likely_request(part).kind == "several":
            return None
        if verdict.best not in DEEDS and any(_ASKS_HOW.search(each.text) for each in part.asking):
            return None
        meanings = self._subjects_of(part.sentences)
        found = []
        for name, action in policy.actions.items():
            described = self._described(action.title, action.description, action.examples)
            likeness = float((meanings @ described.meanings.T).max())
            if likeness >= described.likeness_needed(verdict):
                found.append((likeness, name))
        (likeness, name), (runner_up, _) = sorted([*found, (0, ""), (0, "")], reverse=True)[:2]
        return name if likeness >= runner_up + _MIN_LEAD else None

    def _subjects_of(self, sentences: Sequence[Sentence]) -> Floats:
        """From the untuned model, since the tuned one puts all work that it has never met in one place."""
        new = [each for each in sentences if each not in self._subjects]
        self._subjects.update(zip(new, self._embedder.embed([each.masked for each in new]), strict=True))
        return np.array([self._subjects[each] for each in sentences])

    def _describe(self, title: str, description: str, examples: tuple[str, ...]) -> _Described:
        requests = self._classifier.sentences([f"Please {title[:1].lower()}{title[1:]}.", *examples], {})
        others = self._classifier.sentences([description] if description else [], {})
        meanings = self._subjects_of([*requests, *others])
        return _Described(
            meanings, self._classifier.weigh(requests), [self._classifier.weigh([each]) for each in requests]
        )


def requests_for(name: str, part: Part, policy: Policy) -> list[Request]:
    request = Request("own_action", part.verdict.intent, part.words, name=name)
    request = timed(request, part, part.verdict.best if part.verdict.best in OTHER_WORK else "manual")
    return [replace(request, fields=fields) for fields in _fields_of(policy.actions[name], part, policy)]


def _agreement(one: Verdict, other: Verdict) -> float:
    """The Bhattacharyya coefficient: 1 for the same chances, and 0 for none in common."""
    return float(sum((chance * other.alone[label]) ** 0.5 for label, chance in one.alone.items()))


def _fields_of(action: OwnAction, part: Part, policy: Policy) -> list[tuple[tuple[str, str], ...]]:
    """A field is left out unless just one value fits it, and then a person takes the request."""
    kinds = list(action.fields.values())
    values = {
        name: _values(kind, part, policy) if kinds.count(kind) == 1 else [] for name, kind in action.fields.items()
    }
    if kinds == ["email"] and (listed := _LIST_OF_ADDRESSES.search(part.words)):
        ((name, addresses),) = values.items()
        if len(addresses) <= _MAX_IN_A_LIST and ADDRESS.findall(listed[0]) == addresses:
            return [((name, address),) for address in addresses]
    return [tuple((name, found[0]) for name, found in values.items() if len(found) == 1)]


def _values(kind: str | Sequence[str], part: Part, policy: Policy) -> list[str]:
    if kind == "email":
        found = ADDRESS.findall(part.words)
    elif kind == "integer":
        found = _INTEGER.findall(" ".join(each.text for each in part.asking)) or _INTEGER.findall(part.words)
    elif kind == "text":
        found = _texts(part, policy)
    else:
        said = f" {' '.join(words(part.words))} "
        found = [value for value in kind if f" {' '.join(words(value))} " in said]
    return list(dict.fromkeys(found))


def _texts(part: Part, policy: Policy) -> list[str]:
    """What is in quotes, or else what is written as a name. Of several, the one that is said to be the new value."""
    quoted = [match for each in part.sentences for match in _QUOTED.finditer(each.text)]
    named = [match for each in part.asking for match in _NAME.finditer(ADDRESS.sub("", each.text))]
    known = {word for action in policy.actions.values() for word in words(f"{action.title} {action.description}")}
    known.update(words(policy.company))
    found = [
        match
        for match in quoted or named
        if not (known.issuperset(words(match[0])) or _BEFORE_AN_OLD_VALUE.search(match.string, 0, match.start()))
    ]
    new = [match for match in found if _BEFORE_A_NEW_VALUE.search(match.string, 0, match.start())]
    return [match[match.lastindex or 0].rstrip(".,") for match in new or found]
