"""Tell in one pass over a text which patterns cannot match it, so that only the others are run."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import zip_longest
from operator import or_
from string import ascii_lowercase

from countersign.guard.automata import compile_phrases
from countersign.guard.needs import NEEDS_KEPT, Need, is_phrase, outline_of

_LETTERS_AND_SPACE = f"{ascii_lowercase} ".encode()


class Prefilter:
    """For folded text, which has no capitals."""

    def __init__(self, needs_by_pattern: Sequence[Sequence[Need]]) -> None:
        # The needs are a table of bits in one integer, with a column for each pattern and a row for each of its
        # needs. A few operations on integers then check all the patterns at once.
        self._columns = len(needs_by_pattern)
        self._always_met = 0
        met_by_clue: defaultdict[str, int] = defaultdict(int)
        for column, needs in enumerate(needs_by_pattern):
            for row, need in zip_longest(range(NEEDS_KEPT), needs):
                bit = 1 << (row * self._columns + column)
                if need is None:
                    self._always_met |= bit
                for clue in need or ():
                    met_by_clue[clue] |= bit
        phrases = list(filter(is_phrase, met_by_clue))
        self._phrases = compile_phrases(phrases)
        self._met_by_phrase = [met_by_clue.pop(phrase) for phrase in phrases]
        self._met_by_mark = dict(met_by_clue)

    def needs_met(self, text: bytes, by_outline: dict[bytes, int]) -> int:
        """A bit for each need that the text meets. What two texts meet together is the bitwise or.

        `by_outline` remembers, since two spellings of a text often differ only in their marks.
        """
        if (met := by_outline.get(outline := outline_of(text))) is None:
            phrases = self._phrases.Match(outline) or ()
            met = by_outline[outline] = reduce(or_, map(self._met_by_phrase.__getitem__, phrases), self._always_met)
        marks = set(text.translate(None, _LETTERS_AND_SPACE).decode())
        return reduce(or_, filter(None, map(self._met_by_mark.get, marks)), met)

    def candidates(self, met: int) -> int:
        """A bit for each pattern that has all it needs, at the pattern's position."""
        remaining = met
        for _ in range(NEEDS_KEPT - 1):
            met >>= self._columns
            remaining &= met
        return remaining
