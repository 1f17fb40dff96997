"""Finds the header among a file's first lines, and with it the delimiter and the place of each column."""

import csv
import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from zoneinfo import available_timezones

from countersign.company.files.tables.cells import folded, tidied
from countersign.company.files.tables.currencies import is_currency
from countersign.company.files.tables.layouts import NAME_PARTS, Layout

LINES_SEARCHED = 50

_DELIMITERS = ",;\t|"
_STATED_DELIMITER = re.compile(r'"?sep=(.)', re.IGNORECASE)
_UNIT = re.compile(r"(?P<name>.+)[(\[](?P<unit>[A-Za-z]{3}|[$€£¥])[)\]]")
_ZONE = re.compile(r"(?P<name>.+)[(\[](?P<zone>[A-Za-z]+(?:/[\w+-]+){1,2})[)\]]")
_LONGEST_LINE = 100_000
_zones = cache(available_timezones)


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    headings: Sequence[str]
    layout: Layout
    places: dict[str, list[int]]  # For each column that was found, every heading that could be it.

    @property
    def missing(self) -> list[str]:
        found = {"name" if column in NAME_PARTS else column for column in self.places}
        return [column for column in self.layout.required if column not in found]

    @property
    def unread(self) -> list[str]:
        read = {place for places in self.places.values() for place in places}
        return [heading for place, heading in enumerate(self.headings) if heading and place not in read]

    def heading(self, column: str) -> str:
        return self.headings[self.places[column][0]] if column in self.places else column

    def unit(self, column: str) -> str | None:
        """The "UTC" of "Created (UTC)", the zone of "Created (Europe/Rome)", or the "EUR" of "Amount (EUR)"."""
        return _name_and_unit(self.heading(column))[1]

    def mistakes(self) -> Iterator[str]:
        for column in self.missing:
            near = self._nearly(column, cutoff=0.7)
            yield f"there is no column {column}. {f'Rename {near!r} to that' if near else 'Add it'}."
        for column in self.layout.costly_to_miss:
            absent = column in self.layout.optional and column not in self.places
            if absent and (near := self._nearly(column, cutoff=0.8)):
                yield f"{near!r} looks like {column}. Rename it to that, or to something else if it is not."
        for column, places in self.places.items():
            if len(places) > 1:
                rivals = " and ".join(repr(self.headings[place]) for place in places)
                yield f"{rivals} could each be {column}. Give that name to the right one only."

    def _nearly(self, column: str, cutoff: float) -> str | None:
        unread = {folded(heading): heading for heading in self.unread}
        return next((unread[near] for near in difflib.get_close_matches(folded(column), unread, 1, cutoff)), None)


def find_header(lines: Sequence[str], layouts: Sequence[Layout]) -> Header | None:
    """The first line that has every required column of a layout, or else the one that comes closest."""
    partial = []
    for header in _candidates(lines, layouts):
        if not header.missing:
            return header
        if len(header.places) > 1:
            partial.append(header)
    return min(partial, key=lambda header: (len(header.missing), not header.layout.only_with), default=None)


def _candidates(lines: Sequence[str], layouts: Sequence[Layout]) -> Iterator[Header]:
    stated = _STATED_DELIMITER.match(lines[0]) if lines else None
    for number, line in enumerate(lines, start=1):
        for delimiter in (stated[1] if stated and stated[1] not in '" ' else "") + _DELIMITERS:
            cells = next(csv.reader([line[:_LONGEST_LINE]], delimiter=delimiter, skipinitialspace=True), [])
            headings = [cell.strip() for cell in cells]
            for layout in layouts:
                if not layout.only_with or set(map(folded, layout.only_with)) & set(map(folded, headings)):
                    yield Header(number, delimiter, headings, layout, _places(headings, layout))


def _places(headings: Sequence[str], layout: Layout) -> dict[str, list[int]]:
    names = [folded(_name_and_unit(heading)[0]) for heading in headings]
    found = {}
    for column, others in layout.columns.items():
        for rank in (column, *others.split(";")):
            spellings = set(map(folded, rank.split(",")))
            if places := [place for place, name in enumerate(names) if name and name in spellings]:
                found[column] = places
                break
    if "name" in found:  # Then nothing depends on a part of it, and one that is in doubt is left unread.
        return {column: places for column, places in found.items() if column not in NAME_PARTS or len(places) == 1}
    return found


def _name_and_unit(heading: str) -> tuple[str, str | None]:
    if parts := _UNIT.fullmatch(tidied(heading)):
        unit = parts["unit"].upper()
        if unit == "UTC" or len(unit) == 1 or is_currency(unit):
            return parts["name"], unit
    if (parts := _ZONE.fullmatch(tidied(heading))) and parts["zone"] in _zones():
        return parts["name"], parts["zone"]
    return heading, None
