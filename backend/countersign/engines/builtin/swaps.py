"""Finds the one word that sets a ticket apart from a lesson. Such a ticket embeds nearer than a paraphrase does."""

import re
from difflib import SequenceMatcher

from countersign.company.docs.keywords import stems_of
from countersign.company.lessons.wording import GAP
from countersign.integrations.embedder import Embedder, Vector
from countersign.language.cleaning import sentences

_ALIKE_IN_FORM = 0.6  # The share of two sentences' words that they have in the same order.
_CLOSE_ENOUGH = 0.5  # Two words this similar mean much the same.
_UNRELATED = 0.3
_MATTERS = 0.5  # A word's similarity to its own text.
# Any ticket may have or lack these.
_INCIDENTAL = frozenset(
    """please pls kindly thanks thank hi hello us guys folks lot people team company account customer customers client
    clients like want need would could really bit little thing stuff get got day date name
    time go give set fix sort help""".split()
)


def swaps_a_subject(known: str, new: str, embedder: Embedder) -> bool:
    """As "a typo on my statement" does for "an echo on my statement". Both texts are in general terms."""
    gone: set[str] = set()
    for was in map(_words_of, sentences(known)):
        for now in map(_words_of, sentences(new)):
            matcher = SequenceMatcher(None, was, now, autojunk=False)
            if matcher.ratio() < _ALIKE_IN_FORM:
                continue
            edits = [(step, was[start:end], now[first:last]) for step, start, end, first, last in matcher.get_opcodes()]
            adds_a_subject = any(_is_a_subject(word) for step, _, put in edits if step != "equal" for word in put)
            for step, taken, put in edits:
                if step != "equal" and (adds_a_subject or stems_of(" ".join(put))):
                    gone.update(filter(_is_a_subject, taken))
    gone = {word for word in gone if set(stems_of(word)).isdisjoint(stems_of(new))}
    if not gone:
        return False
    had, has = (embedder.embed_words(GAP.sub("", each))[1] for each in (known, new))
    return any(_closest(vector, has) < _CLOSE_ENOUGH for word, vector in had if word in gone)


def brings_a_subject(known: str, new: str, embedder: Embedder) -> bool:
    """Whether a word that matters to `new` has nothing like it in `known`."""
    _, had = embedder.embed_words(GAP.sub("", known))
    whole, has = embedder.embed_words(GAP.sub("", new))
    stems = set(stems_of(known))
    strange = (vector for word, vector in has if _is_a_subject(word) and stems.isdisjoint(stems_of(word)))
    return any(float(each @ whole) >= _MATTERS and _closest(each, had) < _UNRELATED for each in strange)


def _words_of(sentence: str) -> list[str]:
    return re.findall(r"[^\W_]+", sentence.casefold())


def _is_a_subject(word: str) -> bool:
    return word not in _INCIDENTAL and bool(stems_of(word))


def _closest(vector: Vector, words: list[tuple[str, Vector]]) -> float:
    return max((float(vector @ other) for _, other in words), default=0)
