"""Cut a pattern at its wide gaps, and a long text into passages, so that a search is small and near its clues.

`A[^.]*B` can match only where `A` does and `B` does. Each alone has a far smaller automaton than the two together,
and spans so few words that one passage holds the whole of its match.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from countersign.guard.needs import Need, chance_of_all, needs_of
from countersign.guard.pattern_tree import Atom, Branch, Group, parse, reach_of, source_of

_PASSAGE_BYTES = 1200
_LONGEST_REACH = 40
# One space more than the reach, since an anchor looks at the character after a match.
_OVERLAP = re.compile(rb".(?:[^ ]*+ ){%d}" % (_LONGEST_REACH + 1), re.DOTALL)


@dataclass(frozen=True)
class Piece:
    pattern: str
    needs: tuple[Need, ...]
    fits_a_passage: bool


Route = tuple[Piece, ...]
"""One way for a pattern to match: pieces that must all be in the text, the rarest first."""


@lru_cache(maxsize=2048)
def routes_of(pattern: str) -> tuple[Route, ...]:
    """For folded text. If the pattern matches, so does every piece of one of its routes."""
    branches = parse(pattern)
    if not _fits_a_passage(branches) and all(routes := tuple(map(_route, branches))):
        return routes
    return ((_piece(branches),),)


def passages_of(text: bytes) -> Iterator[bytes]:
    """Each runs on into the next by more than the reach of any piece that fits one. No byte is in more than two."""
    start = end = 0
    while (cut := _next_break(text, end + _PASSAGE_BYTES)) > 0 and (overlap := _OVERLAP.match(text, cut)):
        end = overlap.end()
        yield text[start:end]
        start = cut
    yield text[start:]


def _next_break(text: bytes, earliest: int) -> int:
    # At the end of a line if one is near, so that two spellings of a text have most of their passages in common.
    line_end = text.find(b"\n", earliest, earliest + _PASSAGE_BYTES)
    return line_end if line_end > 0 else text.find(b" ", earliest)


def _route(branch: Branch) -> Route:
    pieces = [_piece((tuple(parts),)) for is_gap, parts in groupby(branch, _is_gap) if not is_gap]
    return tuple(sorted((piece for piece in pieces if piece.needs), key=lambda piece: chance_of_all(piece.needs)))


def _is_gap(part: Atom | Group) -> bool:
    return part.reach > _LONGEST_REACH and not needs_of(((part,),))


def _piece(branches: tuple[Branch, ...]) -> Piece:
    return Piece("|".join(map(source_of, branches)), needs_of(branches), _fits_a_passage(branches))


def _fits_a_passage(branches: tuple[Branch, ...]) -> bool:
    return max(map(reach_of, branches)) <= _LONGEST_REACH
