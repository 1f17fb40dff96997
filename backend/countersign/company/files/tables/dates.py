"""Reads the day of a time. Each spelling gives every day that it could mean, and the caller chooses one."""

import contextlib
import re
from collections.abc import Iterable, Mapping
from datetime import date
from functools import cache

from anyascii import anyascii
from babel import Locale

_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "sv", "da")
_IN_DIGITS = re.compile(r"([0-9]{1,4}) ?([-/. ]) ?([0-9]{1,2}) ?\2 ?([0-9]{1,4})\.?")
_YEAR_MONTH_DAY = re.compile(r"([0-9]{4}) ?[年년] ?([0-9]{1,2}) ?[月월] ?([0-9]{1,2}) ?[日일]")
_FILLERS = frozenset(["st", "nd", "rd", "th", "er", "of", "the", "de", "den", "at", "um", "a"])


def possible_days(text: str, last_years: Mapping[str, int]) -> dict[str, date]:
    """The day that the text means in each order that makes sense of it. One that needs no order is under "".

    `last_years` gives the latest year that two digits may stand for, in each order.
    """
    if parts := _YEAR_MONTH_DAY.fullmatch(text):
        return _valid([("", parts[1], parts[2], parts[3])], last_years)
    if not (parts := _IN_DIGITS.fullmatch(text)):
        return _with_month_name(text, last_years)
    first, separator, second, third = parts.groups()
    if len(first) == 4:
        return _valid([("", first, second, third)], last_years)
    readings = [("dmy", third, second, first), ("mdy", third, first, second)]
    if separator != ".":  # Nobody who writes points puts a short year first.
        readings.append(("ymd", first, second, third))
    return _valid(readings, last_years)


def _with_month_name(text: str, last_years: Mapping[str, int]) -> dict[str, date]:
    tokens = re.findall(r"[a-z]+|[0-9]+|[^-\s.,/']", anyascii(text).lower())
    numbers = [token for token in tokens if token.isdigit()]
    words = [token for token in tokens if not token.isdigit()]
    months = [_months()[word] for word in words if word in _months()]
    known = all(word in _months() or word in _weekdays() or word in _FILLERS for word in words)
    if not (known and months and len(numbers) == 2):
        return {}
    # The last, since "mar" before it is Tuesday in three languages.
    year, day = numbers if len(numbers[0]) == 4 else reversed(numbers)
    return _valid([("", year, str(months[-1]), day)], last_years)


def _valid(readings: Iterable[tuple[str, str, str, str]], last_years: Mapping[str, int]) -> dict[str, date]:
    days = {}
    for order, year, month, day in readings:
        if len(year) == 4 or (len(year) == 2 and 2000 + int(year) <= last_years[order]):
            with contextlib.suppress(ValueError, OverflowError):
                days[order] = date(int(year) + (2000 if len(year) == 2 else 0), int(month), int(day))
    return days


@cache
def _months() -> dict[str, int]:
    return {"sept": 9, "mrz": 3} | {
        _plain(name): number
        for language in _LANGUAGES
        for width in ("wide", "abbreviated")
        for number, name in Locale(language).months["format"][width].items()
    }


@cache
def _weekdays() -> frozenset[str]:
    return frozenset(
        word
        for language in _LANGUAGES
        for width in ("wide", "abbreviated")
        for name in Locale(language).days["format"][width].values()
        for word in _plain(name).split("-")
    )


def _plain(name: str) -> str:
    return anyascii(name).lower().rstrip(".")
