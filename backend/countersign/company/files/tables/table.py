"""One CSV file, streamed row by row. A cell that cannot be read becomes a problem that names its place."""

import contextlib
import csv
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, tzinfo
from itertools import islice
from pathlib import Path
from typing import TypeVar
from zoneinfo import ZoneInfo

from countersign.company.files.decoding import encoding_of, read_lines
from countersign.company.files.problems import Problems
from countersign.company.files.tables.amounts import AmountReader, check_sign, currency_named_in, is_negative
from countersign.company.files.tables.cells import BadCell, folded, is_blank, quoted
from countersign.company.files.tables.currencies import is_currency, parse_currency
from countersign.company.files.tables.header import LINES_SEARCHED, Header, find_header
from countersign.company.files.tables.layouts import NAME_PARTS, Layout
from countersign.company.files.tables.splitting import split_records
from countersign.company.files.tables.times import TimeReader
from countersign.domain.money import Money
from countersign.domain.policy import CsvSettings
from countersign.errors import SetupError

T = TypeVar("T")

MAX_CELL_LENGTH = 1_000_000
csv.field_size_limit(MAX_CELL_LENGTH)
_BAD_QUOTE = (
    f"a quote is out of place or never closed, or a cell has over {MAX_CELL_LENGTH:,} characters. "
    'Put the whole value in quotes, and write "" for a quote inside it.'
)

_TOTAL = re.compile(r"((grand |sub-?)?totals?|sum|summe|gesamt|ergebnis|totaal|totale|somme|summa):?", re.IGNORECASE)
_SUM = re.compile(r"\W{0,4}[0-9][0-9.,'’\s]*\W{0,3}")
_FORMULA_FOR_TEXT = re.compile(r'="(.*)"')
_INVISIBLE_AT_AN_EDGE = "\u200b\u200e\u200f\u2060"


class Table:
    def __init__(
        self, path: Path, layouts: Sequence[Layout], settings: CsvSettings, now: datetime, problems: Problems
    ) -> None:
        """Raises `SetupError` if the file has no header that can be used."""
        self.name = path.name
        self.problems = problems
        self.read_in_full = True
        self._path = path
        self._encoding = encoding_of(path, self.name, settings.encoding)
        self.header = self._read_header(layouts)
        self.places = {column: place for column, (place,) in self.header.places.items()}
        self.units = {column: self.header.unit(column) for column in self.header.layout.columns}
        self.zone = settings.time_zone
        self.amounts = AmountReader(settings.decimal_mark, lambda: self._cells(_is_an_amount))
        self.times = TimeReader(
            now, settings.date_order, lambda: self._cells(_is_a_time), looks_ahead=self.header.layout.looks_ahead
        )
        if self._encoding == "windows-1252" and not settings.encoding:
            problems.note(f"{self.name} is read as Windows-1252. If names look wrong, set encoding under [csv].")
        if self.header.unread and not self.header.layout.only_with:
            problems.note(f"{self.name}: these columns are not read: {', '.join(map(quoted, self.header.unread))}.")

    def _read_header(self, layouts: Sequence[Layout]) -> Header:
        with contextlib.closing(read_lines(self._path, self.name, self._encoding)) as lines:
            header = find_header(list(islice(lines, LINES_SEARCHED)), layouts)
        if header is None:
            plain = next(layout for layout in layouts if not layout.only_with)
            columns = ",".join(column for column in plain.columns if column not in NAME_PARTS)
            raise SetupError(f"{self.name}, line 1: there is no header. Start the file with {columns}")
        if mistakes := [f"{self.name}, line {header.line}: {mistake}" for mistake in header.mistakes()]:
            raise SetupError("\n".join(mistakes))
        return header

    def zone_of(self, column: str) -> tzinfo:
        unit = self.units[column] or ""
        return UTC if unit == "UTC" else ZoneInfo(unit) if "/" in unit else self.zone

    def __iter__(self) -> Iterator["Row"]:
        return self._rows(self.problems)

    def _cells(self, wanted: Callable[[str], bool]) -> Iterator[str]:
        """A further pass over the file, which leaves it to the main one to report problems."""
        columns = list(filter(wanted, self.places))
        return (row[column] for row in self._rows(Problems()) for column in columns)

    def _rows(self, problems: Problems) -> Iterator["Row"]:
        headings = list(self.header.headings)
        width = max(place for place, heading in enumerate(headings) if heading) + 1
        for line, cells in self._records(problems):
            filled = list(filter(None, cells))
            if not filled or cells == headings:
                continue
            if _is_remark(filled):
                problems.note(f"{self.name}, line {line}: {quoted(filled[0])} is taken for a remark and left out.")
            elif any(cells[width:]):
                self.read_in_full = False
                cause = (
                    f"this row has more cells than the header. Quote any value with {self.header.delimiter!r} in it."
                )
                problems.add_at(self.name, line, None, cause)
            else:
                # Spreadsheets drop the empty cells at the end of a row.
                yield Row(self, line, cells + [""] * (width - len(cells)))

    def _records(self, problems: Problems) -> Iterator[tuple[int, list[str]]]:
        """The cells of each record below the header, with the line on which it starts."""
        goes_on = self.header.layout.skips_bad_rows
        with contextlib.closing(read_lines(self._path, self.name, self._encoding)) as lines:
            below = islice(lines, self.header.line, None)
            try:
                for line, cells in split_records(below, self.header.delimiter, self.header.line + 1):
                    if cells is not None:
                        yield line, _cleaned(cells)
                        continue
                    self.read_in_full = False
                    problems.add_at(self.name, line, None, _BAD_QUOTE)
                    if not goes_on:
                        return
            except SetupError as error:
                if goes_on:
                    raise  # All the rows below would be lost.
                self.read_in_full = False
                problems.add_error(error)


class Row:
    """Its readers return None for a cell that they have reported, so that one pass finds every problem."""

    __slots__ = ("_cells", "line", "table")

    def __init__(self, table: Table, line: int, cells: list[str]) -> None:
        self.table = table
        self.line = line
        self._cells = cells

    def __getitem__(self, column: str) -> str:
        place = self.table.places.get(column)
        return "" if place is None else self._cells[place]

    def has(self, column: str) -> bool:
        return not is_blank(self[column])

    def report(self, column: str, cause: str) -> None:
        self.table.problems.add_at(self.table.name, self.line, self.table.header.heading(column), cause)

    def note(self, message: str) -> None:
        self.table.problems.note(f"{self.table.name}: {message}")

    def read(self, column: str, parse: Callable[[str], T]) -> T | None:
        try:
            return parse(self[column])
        except BadCell as error:
            self.report(column, str(error))
            return None

    def optional(self, column: str, parse: Callable[[str], T], if_blank: T) -> T | None:
        return self.read(column, parse) if self.has(column) else if_blank

    def optional_time(self, column: str) -> datetime | None:
        return self.time(column) if self.has(column) else None

    def time(self, column: str) -> datetime | None:
        zone = self.table.zone_of(column)
        return self.read(column, lambda text: self.table.times.parse(text, zone))

    def currency(self, column: str, default: str | None) -> str | None:
        """The row's; failing that, the one that this amount or its heading names, or the default."""
        if self["currency"]:
            return self.read("currency", parse_currency)
        unit = self.table.units[column]
        return currency_named_in(self[column]) or (unit if unit and is_currency(unit) else default)

    def signed_money(self, column: str, default_currency: str | None) -> Money | None:
        money = self.money(column, default_currency, may_be_negative=True)
        return Money(-money.minor, money.currency) if money and is_negative(self[column]) else money

    def money(self, column: str, default_currency: str | None, *, may_be_negative: bool = False) -> Money | None:
        """Without its sign."""
        unit, currency = self.table.units[column], self.currency(column, default_currency)
        if currency is None:
            return None

        def parse(text: str) -> Money:
            if unit:
                check_sign(unit, currency)
            return self.table.amounts.parse(text, currency, may_be_negative=may_be_negative)

        return self.read(column, parse)


def _is_an_amount(column: str) -> bool:
    return "amount" in column or column == "total"


def _is_a_time(column: str) -> bool:
    return column.endswith(("_at", "_start", "_end"))


def _cleaned(cells: list[str]) -> list[str]:
    whole_row = "".join(cells)
    return list(map(str.strip if whole_row.isascii() and "=" not in whole_row else _clean, cells))


def _clean(cell: str) -> str:
    if not cell.isascii():
        # macOS writes an accent as a character of its own.
        cell = unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip().strip(_INVISIBLE_AT_AN_EDGE)
    if cell.startswith('="') and (formula := _FORMULA_FOR_TEXT.fullmatch(cell)):
        cell = formula[1]
    return cell.strip()


def _is_remark(filled: list[str]) -> bool:
    """A total, a comment, a footer or a rule. A whole record with the wrong delimiter is none of these."""
    first = filled[0]
    if _TOTAL.fullmatch(first):
        return len(filled) <= 2 or all(map(_SUM.fullmatch, filled[1:]))
    if len(filled) > 1:
        return len(filled) == 2 and first.startswith("# ")
    is_prose = " " in first and "@" not in first and len(re.findall(r"[,;\t|]", first)) < 3
    return is_prose or first.startswith("# ") or not folded(first)
