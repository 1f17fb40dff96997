r"""Work out from a pattern which phrases a text must hold to match it.

`\b(?:skip|bypass) the review\b` needs " skip the review " or " bypass the review ". Phrases are sought in a text's
outline, in which one space stands for each run of anything but the letters a to z. Whatever is not understood here
needs nothing, which costs time and never a match.
"""

import math
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_lowercase

from countersign.guard.pattern_tree import Atom, Branch, Group

Need = frozenset[str]
"""Clues of which a text must hold at least one. A clue is a phrase of the outline, or one character that is not."""
_Endings = frozenset[str]
"""The outline ends in one of these just before some point in a pattern."""

NEEDS_KEPT = 3
# Larger limits make longer phrases, which rule out little more and take longer to compile.
_MOST_ENDINGS = 8
_MOST_LISTED = 24
# Needs that are this rare together make a further one pointless.
_RARE = 1e-4
_SHORT_WORD = 3
_UNKNOWN, _BETWEEN_WORDS = _Endings([""]), _Endings([" "])
_ONLY_LETTERS = bytes(byte if chr(byte) in ascii_lowercase else ord(" ") for byte in range(256))
_COMMON_WORDS = frozenset(
    """about account address after again all am an and any anything are as at back be been before billing but by can
    card change charge could credit customer do does don every for from give go has have he if in is it just
    know last make me money month my need never no not now of off on one only or order other our out pay plan
    please re refund say second see send should sign so take team tell that the there this to up us want was we
    were what when which who will with without work would you your""".split()
)


def outline_of(text: bytes) -> bytes:
    return b" %b " % b" ".join(text.translate(_ONLY_LETTERS).split())


def is_phrase(clue: str) -> bool:
    return clue[0] == " " or clue[0] in ascii_lowercase


@lru_cache(maxsize=2048)
def needs_of(branches: tuple[Branch, ...]) -> tuple[Need, ...]:
    """The rarest of what a folded text must hold to match one of these branches."""
    needs, _ = _follow_any(branches, _UNKNOWN)
    kept: list[Need] = []
    for need in map(_without_longer_forms, needs):
        # A clue that is in every text rules nothing out, and is costly to find again and again.
        if chance_of_all(kept) > _RARE and max(map(_chance_of, need)) < 1:
            kept.append(need)
    return tuple(kept)


def chance_of_all(needs: Iterable[Need]) -> float:
    return math.prod(min(_chance_of_any(need), 1) for need in needs)


@lru_cache(maxsize=8192)
def _follow_any(branches: tuple[Branch, ...], before: _Endings) -> tuple[tuple[Need, ...], _Endings]:
    followed = [_follow(branch, before) for branch in branches]
    after = _without_redundant(_Endings().union(*(endings for _, endings in followed)))
    if not all(needs for needs, _ in followed):
        return (), after
    # One need from each branch makes a need of the whole. The rarest rule out the most texts.
    ranks = range(max(len(needs) for needs, _ in followed))
    return tuple(Need().union(*(needs[rank % len(needs)] for needs, _ in followed)) for rank in ranks), after


def _follow(branch: Branch, endings: _Endings) -> tuple[list[Need], _Endings]:
    """Phrases grow from part to part. They become a need where they can grow no longer."""
    needs: list[Need] = []
    for part in branch:
        if isinstance(part, Atom) and part.mark:
            needs.append(Need([part.mark]))
        outlines = _outlines_of(part)
        if isinstance(part, Group) and outlines and (outlines == _BETWEEN_WORDS or not part.source.isascii()):
            # Symbols, and words in another alphabet, leave no trace in the outline. Their marks are needed instead.
            needs += _follow_any(part.branches, _UNKNOWN)[0]
        if len(outlines) != 1 and len(endings) > _MOST_ENDINGS:
            needs.append(endings)
            endings = _shortened(endings)
        if outlines:
            endings = _without_redundant(_joined(endings, outlines))
            continue
        needs.append(endings)
        if isinstance(part, Group):
            inner, after = _follow_any(part.branches, endings)
            needs += inner
            # What came before a repeat does not come just before its last round.
            endings = _after_repeat(part, endings) if part.repeats else after
        else:
            endings = _UNKNOWN
    # Of two needs for the same words, the later knows more about where they end.
    useful = {Need(map(str.strip, need)): need for need in (*needs, endings) if need.isdisjoint(("", " "))}
    return sorted(useful.values(), key=_chance_of_any)[:NEEDS_KEPT], endings


def _after_repeat(group: Group, before: _Endings) -> _Endings:
    _, after = _follow_any(group.branches[:1], _UNKNOWN)
    return _without_redundant(after | before if () in group.branches else after)


@lru_cache(maxsize=8192)
def _outlines_of(part: Atom | Group) -> frozenset[str]:
    """All that the part can match, or nothing if that is too much to list."""
    if isinstance(part, Atom):
        return part.outlines
    outlines: frozenset[str] = frozenset()
    for branch in part.branches:
        of_branch = frozenset([""])
        for inner in branch:
            of_branch = _joined(of_branch, _outlines_of(inner))
            if not 0 < len(of_branch) <= _MOST_LISTED:
                return frozenset()
        outlines |= of_branch
    is_listed = outlines <= {"", " "} if part.repeats else len(outlines) <= _MOST_LISTED
    return outlines if is_listed else frozenset()


def _joined(firsts: Iterable[str], seconds: frozenset[str]) -> frozenset[str]:
    return frozenset([(first + second).replace("  ", " ") for first in firsts for second in seconds])


def _without_redundant(endings: _Endings) -> _Endings:
    if "" in endings:
        return _UNKNOWN
    return _Endings(ending for ending in endings if ending[-1] != " ") | _BETWEEN_WORDS if " " in endings else endings


def _without_longer_forms(need: Need) -> Need:
    """A text that holds " note to" holds " note"."""
    kept: list[str] = []
    for clue in sorted(need):
        if not kept or not clue.startswith(kept[-1]):
            kept.append(clue)
    return Need(kept)


def _shortened(endings: _Endings) -> _Endings:
    """Fewer endings that say less, since each choice that follows multiplies their number."""
    last_words = _Endings(ending[max(ending.rfind(" ", 0, -1), 0) :] for ending in endings)
    if len(last_words) <= _MOST_ENDINGS:
        return last_words
    return _BETWEEN_WORDS if all(ending[-1] == " " for ending in endings) else _UNKNOWN


@lru_cache(maxsize=8192)
def _chance_of_any(need: Need) -> float:
    return math.fsum(map(_chance_of, need))


@lru_cache(maxsize=65536)
def _chance_of(clue: str) -> float:
    """A rough guess at how many tickets hold the clue. Short words are common, and the marks of markup are rare."""
    if not is_phrase(clue):
        return 0.9 if clue in ".,'-?!0123456789" else 0.02
    return 10 * math.prod(map(_chance_of_word, clue.split()))


def _chance_of_word(word: str) -> float:
    if len(word) == 1 or word in _COMMON_WORDS:
        return 0.1 if len(word) <= _SHORT_WORD else 0.04
    return 0.05 / len(word) ** 2
