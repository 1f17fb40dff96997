r"""Tell from a text's words which patterns cannot match it, so that only the others are run.

`\b(?:skip|bypass) the review\b` needs "skip" or "bypass", and "the review". Most tickets lack something that a
pattern needs. Whatever is not understood here needs nothing, which costs time and never a match.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import accumulate, chain, pairwise, zip_longest
from operator import and_, or_
from string import ascii_lowercase
from typing import NamedTuple

import re2

from countersign.guard.normalise import fold

Clue = str | tuple[bytes, bytes]
"""A whole word and a space, the start of a word, a character other than a to z, or two words in a row."""
Need = frozenset[Clue]
"""Clues of which a text must hold at least one."""

_SYNTAX = re.compile(
    r"""(?P<open>\((?:\?[a-zA-Z-]*:|\?P?<\w+>)?)
      | (?P<count>(?:[?*+]|\{(?:0|[1-9][0-9]*)(?:,(?:0|[1-9][0-9]*)?)?\})\??)
      | \[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]
      | \\(?:[xpP]\{[^}]*\}|x..|[pP].|[0-7]{1,3}|.)
      | .""",
    re.VERBOSE | re.DOTALL,
)
_QUOTING_OR_FLAGS = re.compile(r"\\Q|\(\?[a-zA-Z-]*\)")
_ONLY_LETTERS = bytes(byte if chr(byte) in ascii_lowercase else ord(" ") for byte in range(256))
_LETTERS_AND_SPACE = f"{ascii_lowercase} ".encode()
_LONGEST_CLUE = 16
_NEEDS_KEPT = 4
_COMMON_WORDS = frozenset(
    """about account address after again all am an and any anything are as at back be been before billing but by can
    card change charge could credit customer do does don every for from give go has have he if in is it just
    know last make me money month my need never no not now of off on one only or order other our out pay plan
    please re refund say second see send should sign so take team tell that the there this to up us want was we
    were what when which who will with without work would you your""".split()
)


class Prefilter:
    """For folded text, which has no capitals."""

    def __init__(self, patterns: Sequence[str]) -> None:
        # The needs are a table of bits in one integer, with a column for each pattern and a row for each of its
        # rarest needs. A few operations on integers then check all the patterns at once.
        self._columns = len(patterns)
        self._always_met = 0
        self._met_by_clue: dict[Clue, int] = {}
        for column, pattern in enumerate(patterns):
            for row, need in zip_longest(range(_NEEDS_KEPT), needs_of(pattern)):
                bit = 1 << (row * self._columns + column)
                if need is None:
                    self._always_met |= bit
                for clue in need or ():
                    self._met_by_clue[clue] = self._met_by_clue.get(clue, 0) | bit
        self._pairs = {clue for clue in self._met_by_clue if isinstance(clue, tuple)}
        self._met_by_word = lru_cache(maxsize=16384)(self._look_up)

    def candidates(self, text: str) -> Iterator[int]:
        """The positions of the patterns that may match."""
        met = self._needs_met(text.encode()) if self._met_by_clue else self._always_met
        remaining = reduce(and_, (met >> (row * self._columns) for row in range(_NEEDS_KEPT)))
        while remaining:
            column = remaining.bit_length() - 1
            yield column
            remaining ^= 1 << column

    def _needs_met(self, text: bytes) -> int:
        words = text.translate(_ONLY_LETTERS).split()
        characters = set(text.translate(None, _LETTERS_AND_SPACE).decode())
        by_words = map(self._met_by_word, {word[:_LONGEST_CLUE] for word in set(words)})
        other_clues: list[Clue] = [*characters, *self._pairs.intersection(pairwise(words))]
        by_others = map(self._met_by_clue.get, other_clues)
        return reduce(or_, filter(None, chain(by_words, by_others)), self._always_met)

    def _look_up(self, word: bytes) -> int:
        starts = accumulate(word.decode() + " ")
        return reduce(or_, filter(None, map(self._met_by_clue.get, starts)), 0)


@lru_cache(maxsize=2048)
def needs_of(pattern: str) -> tuple[Need, ...]:
    """The rarest of what a text must hold to match this pattern, which must be valid RE2."""
    if _QUOTING_OR_FLAGS.search(pattern):
        return ()
    needs, _ = _needs_of_choice(_parse(_SYNTAX.finditer(pattern)), _Position(), word_ends_after=False)
    return tuple(_rarest_first(needs)[:_NEEDS_KEPT])


@dataclass(frozen=True)
class _Atom:
    character: str = ""
    """Empty unless it is one known character."""
    parts_words: bool = False


@dataclass(frozen=True)
class _Choice:
    alternatives: "list[list[_Atom | _Choice]]"
    repeats: bool = False


class _Position(NamedTuple):
    """What is known of the text just before a point in a pattern."""

    last_word: str = ""
    letters: str | None = None
    """Those of the current word so far, or None if its start is unknown."""


def _parse(tokens: Iterator[re.Match[str]]) -> _Choice:
    alternatives: list[list[_Atom | _Choice]] = [[]]
    for token in tokens:
        if token[0] == ")":
            break
        if token[0] == "|":
            alternatives.append([])
        elif count := token["count"]:
            once = [alternatives[-1].pop()]
            is_optional = count.startswith(("?", "*", "{0"))
            alternatives[-1].append(_Choice([once, []] if is_optional else [once], repeats=count != "?"))
        else:
            alternatives[-1].append(_parse(tokens) if token["open"] else _atom(token[0]))
    return _Choice(alternatives)


@lru_cache(maxsize=2048)
def _atom(token: str) -> _Atom:
    if token in (r"\b", "^", "$"):
        return _Atom(parts_words=True)
    is_literal = token != "." if len(token) == 1 else token[0] == "\\" and len(token) == 2 and not token[1].isalnum()
    if not is_literal:
        return _Atom(parts_words=not re2.search(f"(?i){token}", ascii_lowercase))
    character = token[-1].lower()
    return _Atom(character, character not in ascii_lowercase) if fold(token[-1]) == character else _Atom()


def _needs_of_choice(choice: _Choice, before: _Position, word_ends_after: bool) -> tuple[list[Need], _Position]:
    ends = word_ends_after and not choice.repeats
    results = [_needs_of_sequence(alternative, before, ends) for alternative in choice.alternatives]
    after = _Position(letters="" if all(end.letters == "" for _, end in results) else None)
    if len(results) == 1:
        return results[0][0], after
    if not all(needs for needs, _ in results):
        return [], after
    # One need from each alternative makes a need of the whole. The rarest rule out the most texts.
    ranked = [_rarest_first(needs) for needs, _ in results]
    ranks = range(_NEEDS_KEPT)
    return [Need().union(*(needs[rank % len(needs)] for needs in ranked)) for rank in ranks], after


def _needs_of_sequence(
    parts: Sequence[_Atom | _Choice], position: _Position, word_ends_after: bool
) -> tuple[list[Need], _Position]:
    needs: list[Need] = []
    for index, part in enumerate(parts):
        last_word, letters = position
        if isinstance(part, _Choice):
            inner, position = _needs_of_choice(part, position, _ends_word(parts[index + 1 :], word_ends_after))
            needs += inner
        elif part.character and not part.parts_words:
            position = _Position(last_word, None if letters is None else letters + part.character)
        else:
            needs += _needs_of_word(position, is_whole=part.parts_words)
            if part.character.strip():
                needs.append(Need([part.character]))
            position = _Position(letters or last_word, "") if part.parts_words else _Position()
    return needs + _needs_of_word(position, is_whole=word_ends_after), position


def _ends_word(parts: Sequence[_Atom | _Choice], word_ends_after: bool) -> bool:
    """Whether a word that comes before these parts is sure to end there."""
    if not parts:
        return word_ends_after
    first = parts[0]
    if isinstance(first, _Atom):
        return first.parts_words
    ends_later = _ends_word(parts[1:], word_ends_after)
    return all(_ends_word(alternative, ends_later) for alternative in first.alternatives)


def _needs_of_word(position: _Position, is_whole: bool) -> list[Need]:
    last_word, letters = position
    if not letters:
        return []
    word = Need([(letters + " " if is_whole else letters)[:_LONGEST_CLUE]])
    return [word, Need([(last_word.encode(), letters.encode())])] if is_whole and last_word else [word]


def _rarest_first(needs: Sequence[Need]) -> list[Need]:
    return sorted(dict.fromkeys(needs), key=lambda need: math.fsum(map(_chance_of, need)))


@lru_cache(maxsize=8192)
def _chance_of(clue: Clue) -> float:
    """A rough guess at how many tickets hold the clue. Short words are common, and the marks of markup are rare."""
    if isinstance(clue, tuple):
        return math.prod(_chance_of(word.decode()) for word in clue) / 4
    if clue[0] not in ascii_lowercase:
        return 1 if clue in ".,'-?!0123456789" else 0.05
    word = clue.strip()
    return 1 if len(word) == 1 or word in _COMMON_WORDS else 0.5 / len(word) ** 2
