"""Narrow hundreds of patterns down to the few that may match a text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from operator import or_

from countersign.guard.automata import Test, compile_test, compile_together
from countersign.guard.pieces import passages_of, routes_of
from countersign.guard.prefilter import Prefilter

_FEW = 4


@dataclass(slots=True)
class _Place:
    """A text or a passage of one, and what is known of it."""

    text: bytes
    needs_met: int
    possible: int
    """The pieces whose needs it meets."""
    found: dict[int, bool] = field(default_factory=dict)
    """The answer for each piece that has been sought in it."""


Owned = tuple[str, str]
"""A rule's id and one of its patterns."""
Listed = dict[str, set[Test]]
"""The tests of the patterns that may match, by rule id."""


@dataclass(slots=True)
class Notes:
    """Kept while one text is screened, since its spellings have much in common."""

    places: dict[bytes, _Place] = field(default_factory=dict)
    met_by_outline: dict[bytes, int] = field(default_factory=dict)


class Shortlist:
    """For folded text. It never leaves out a pattern that matches.

    A pattern is listed if the text holds every piece of one of its routes. A piece is sought only in the passages
    that hold the phrases it needs. A set of pieces is an integer, with a bit for each.
    """

    def __init__(self, patterns: Sequence[Owned]) -> None:
        routes = [(owner, pattern, route) for owner, pattern in patterns for route in routes_of(pattern)]
        pieces = list(dict.fromkeys(piece for _, _, route in routes for piece in route))
        bits = {piece: 1 << column for column, piece in enumerate(pieces)}
        self._prefilter = Prefilter([piece.needs for piece in pieces])
        self._tests = {bit: compile_test(piece.pattern) for piece, bit in bits.items()}
        self._wide = sum(bit for piece, bit in bits.items() if not piece.fits_a_passage)
        self._routes_by_rarest: defaultdict[int, list[tuple[str, Test, list[int]]]] = defaultdict(list)
        for owner, pattern, route in routes:
            self._routes_by_rarest[bits[route[0]]].append((owner, compile_test(pattern), [bits[p] for p in route]))
        self._rarest = sum(self._routes_by_rarest)

    def of(self, text: bytes, rule_ids: Set[str], notes: Notes) -> Listed:
        passages = [self._read(passage, notes) for passage in passages_of(text)]
        whole = passages[0] if len(passages) == 1 else self._joined(text, passages)

        def holds(piece: int) -> bool:
            places = [whole] if piece & self._wide else passages
            return any(self._is_in(place, piece) for place in places if place.possible & piece)

        listed: Listed = {}
        for rarest in _bits_of(whole.possible & self._rarest):
            for owner, pattern, route in self._routes_by_rarest[rarest]:
                if owner in rule_ids and all(whole.possible & piece for piece in route) and all(map(holds, route)):
                    listed.setdefault(owner, set()).add(pattern)
        return listed

    def _read(self, passage: bytes, notes: Notes) -> _Place:
        if passage not in notes.places:
            met = self._prefilter.needs_met(passage, notes.met_by_outline)
            notes.places[passage] = _Place(passage, met, self._prefilter.candidates(met))
        return notes.places[passage]

    def _joined(self, text: bytes, passages: Sequence[_Place]) -> _Place:
        met = reduce(or_, (passage.needs_met for passage in passages))
        return _Place(text, met, self._prefilter.candidates(met))

    def _is_in(self, place: _Place, piece: int) -> bool:
        if piece not in place.found:
            place.found[piece] = bool(self._tests[piece](place.text))
        return place.found[piece]


class OnePass:
    """Runs all the patterns at once: where they are few, or the text is not folded and so its words say nothing."""

    def __init__(self, patterns: Sequence[Owned]) -> None:
        self._patterns = [(owner, compile_test(pattern)) for owner, pattern in patterns]
        self._together = compile_together([pattern for _, pattern in patterns])

    def of(self, text: bytes, rule_ids: Set[str], _notes: Notes) -> Listed:
        listed: Listed = {}
        for position in self._together.Match(text) or ():
            owner, pattern = self._patterns[position]
            if owner in rule_ids:
                listed.setdefault(owner, set()).add(pattern)
        return listed


# A new policy with the same rules keeps the automata that earlier tickets have built.
@lru_cache(maxsize=32)
def shortlist_for(patterns: tuple[Owned, ...], *, folded: bool) -> Shortlist | OnePass:
    return Shortlist(patterns) if folded and len(patterns) > _FEW else OnePass(patterns)


def _bits_of(number: int) -> Iterator[int]:
    while number:
        lowest = number & -number
        yield lowest
        number ^= lowest
