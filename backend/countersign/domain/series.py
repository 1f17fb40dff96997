"""Tells like charges that come at a steady pace, such as daily passes, from charges that were repeated by mistake."""

from bisect import insort
from collections.abc import Iterator, Sequence
from datetime import timedelta

_FEWEST_GAPS = 3
_SHORTEST_MEDIAN = timedelta(hours=20)
# An uneven stretch is searched for series of up to this many gaps, which keeps the work linear. A longer series
# inside it is found as shorter ones that overlap.
_LONGEST_SOUGHT = 32


def gaps_in_a_series(gaps: Sequence[timedelta]) -> set[int]:
    """The places of the gaps that lie inside a series, given the gaps between like charges in order."""
    found: set[int] = set()
    for stretch in _stretches(gaps):
        if _is_series(sorted(gaps[stretch.start : stretch.stop])):
            found.update(stretch)
    for start in range(len(gaps)):
        reach = range(start, min(start + _LONGEST_SOUGHT, len(gaps)))
        if found.issuperset(reach):
            continue
        ordered: list[timedelta] = []
        for place in reach:
            insort(ordered, gaps[place])
            if not _could_be_steady(ordered[0], ordered[-1]):
                break
            if _is_series(ordered):
                found.update(range(start, place + 1))
    return found


def pauses_before_a_series(gaps: Sequence[timedelta], inside: set[int]) -> set[int]:
    """The gaps after which a series starts at a quicker pace, as daily passes do after a weekend."""
    return {place - 1 for place in inside if place and gaps[place - 1] >= gaps[place]} - inside


def _stretches(gaps: Sequence[timedelta]) -> Iterator[range]:
    """The gaps, cut wherever one cannot be in a series with those before it."""
    start, shortest, longest = 0, timedelta.max, timedelta(0)
    for place, gap in enumerate(gaps):
        shortest, longest = min(shortest, gap), max(longest, gap)
        if not _could_be_steady(shortest, longest):
            yield range(start, place)
            start, shortest, longest = place, gap, gap
    yield range(start, len(gaps))


def _could_be_steady(shortest: timedelta, longest: timedelta) -> bool:
    """Whether any median that is long enough has both within a quarter of it."""
    return 4 * shortest >= 3 * _SHORTEST_MEDIAN and 3 * longest <= 5 * shortest


def _is_series(ordered: Sequence[timedelta]) -> bool:
    if len(ordered) < _FEWEST_GAPS:
        return False
    twice_the_median = ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]
    return (
        twice_the_median >= 2 * _SHORTEST_MEDIAN
        and 8 * ordered[0] >= 3 * twice_the_median
        and 8 * ordered[-1] <= 5 * twice_the_median
    )
