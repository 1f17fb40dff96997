"""Reads points in time. A refund window is counted to the instant, so nothing is guessed."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cached_property

from dateutil.relativedelta import relativedelta

from countersign.company.files.tables.cells import BadCell, quoted, tidied
from countersign.company.files.tables.dates import possible_days

_RELATIVE = re.compile(
    r"(?P<ahead>in )?(?P<count>[0-9]{1,9}(?:\.[0-9]+)?) (?P<unit>second|minute|hour|day|week|month|year)s?"
    r"(?(ahead)| ago)",
    re.IGNORECASE,
)
_CLOCK = re.compile(
    r"""(?:,?[ ]|T)(?P<hour>[0-9]{1,2})
    (?: :(?P<minute>[0-9]{2}) (?: :(?P<second>[0-9]{2}) (?:[.,](?P<fraction>[0-9]+))? )? | (?=[ ]?[ap]\.?m) )
    (?:[ ]?(?P<half>[ap])\.?m\.?)?
    (?:[ ]?(?P<utc>Z|UTC|GMT))?
    (?:[ ]?(?P<sign>[-+])(?P<hours>[0-9]{1,2}) (?::?(?P<minutes>[0-5][0-9]))? (?:[ ]UTC)? )?$""",
    re.IGNORECASE | re.VERBOSE,
)
# What most exports write, and what `fromisoformat` reads several times faster than `_CLOCK` and `possible_days`.
_ISO = re.compile(
    r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ](?:[01][0-9]|2[0-3]):[0-9]{2}:[0-9]{2}(?:Z|[-+][0-9]{2}:[0-5][0-9])?)?"
)
_COMPACT_ISO = re.compile(r"(?:19|20)[0-9]{6}(?:T[0-9]{4,6}(?:Z|[-+][0-9]{4})?)?")
_UNIX_TIME = re.compile(r"(?P<seconds>1[0-9]{9})(?P<milliseconds>[0-9]{3})?")
_SPREADSHEET_DAYS = re.compile(r"[3-6][0-9]{4}(?:[.,][0-9]+)?")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_YEARS = range(1971, 2200)  # 1 January 1970 is what programs write when they have no time.
_MAX_TIME_LENGTH = 80


class TimeReader:
    """Reads the times of one file. `others` gives them all, and is called only if one is ambiguous."""

    def __init__(
        self,
        now: datetime,
        date_order: str | None = None,
        others: Callable[[], Iterable[str]] = tuple,
        *,
        looks_ahead: bool = False,
    ) -> None:
        self._now = now
        # 25/03/29 must not pass for a day of 2025 in a file that tells of years to come.
        self._last_years = dict.fromkeys(("", "dmy", "mdy"), now.year + (20 if looks_ahead else 1))
        self._last_years["ymd"] = self._last_years[""] if date_order == "ymd" else now.year + 1
        self._stated_order = date_order
        self._others = others

    def parse(self, text: str, zone: tzinfo = UTC) -> datetime:
        """`zone` is that of a time that gives none."""
        text = _tidy(text)
        try:
            moment = self._as_written(text) if len(text) <= _MAX_TIME_LENGTH else None
        except BadCell:
            raise
        except (ValueError, OverflowError):
            moment = None
        if moment is None or moment.year not in _YEARS:
            raise BadCell(
                f"{quoted(text)} is not a time. Write one such as 2026-03-04 15:30, 2026-03-04T15:30+01:00, "
                "3 days ago or in 12 days."
            )
        return (moment if moment.tzinfo else _in_zone(moment, zone, text)).astimezone(UTC)

    def _as_written(self, text: str) -> datetime | None:
        if _ISO.fullmatch(text) or _COMPACT_ISO.fullmatch(text):
            return datetime.fromisoformat(text)
        if relative := _RELATIVE.fullmatch(text):
            span = _span(float(relative["count"]), relative["unit"].lower())
            return self._now + span if relative["ahead"] else self._now - span
        if unix := _UNIX_TIME.fullmatch(text):
            seconds = datetime.fromtimestamp(int(unix["seconds"]), UTC)
            return seconds + timedelta(milliseconds=int(unix["milliseconds"] or 0))
        if _SPREADSHEET_DAYS.fullmatch(text):
            since_epoch = timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
            return datetime.combine(_SPREADSHEET_EPOCH, time()) + since_epoch
        days, clock = self._split(text)
        return datetime.combine(self._choose_day(days, text), _time_of_day(clock)) if days else None

    def _split(self, text: str) -> tuple[dict[str, date], re.Match[str] | None]:
        clock = _CLOCK.search(text)
        return possible_days(text[: clock.start()] if clock else text, self._last_years), clock

    def _choose_day(self, days: dict[str, date], text: str) -> date:
        if "" in days:
            return days[""]
        if self._stated_order:
            if self._stated_order not in days:
                raise BadCell(
                    f'{quoted(text)} does not fit date_order = "{self._stated_order}" in policy.toml. '
                    "Correct the date or the setting."
                )
            return days[self._stated_order]
        meanings = set(days.values())
        if len(meanings) > 1:
            meanings = {day for order, day in days.items() if order in self._orders_that_fit_every_row} or meanings
        if len(meanings) > 1:
            spelled_out = " or ".join(f"{day.day} {day:%B %Y}" for day in dict.fromkeys(days.values()))
            settings = " or ".join(f'"{order}"' for order in days)
            raise BadCell(
                f"{quoted(text)} may be {spelled_out}, and the other rows do not settle it. "
                f"Set date_order = {settings} under [csv] in policy.toml."
            )
        return meanings.pop()

    @cached_property
    def _orders_that_fit_every_row(self) -> set[str]:
        orders = {"dmy", "mdy", "ymd"}
        for text in self._others():
            days, _ = self._split(_tidy(text)[:_MAX_TIME_LENGTH])
            if days and "" not in days:
                orders.intersection_update(days)
        return orders


def _tidy(text: str) -> str:
    return tidied(text.removeprefix("'"))


def _span(count: float, unit: str) -> timedelta | relativedelta:
    if unit not in ("month", "year"):
        return timedelta(**{f"{unit}s": count})
    if not count.is_integer():
        raise ValueError("months differ in length")
    return relativedelta(months=int(count) * (12 if unit == "year" else 1))


def _time_of_day(clock: re.Match[str] | None) -> time:
    if clock is None:
        return time()
    hour = int(clock["hour"])
    if clock["half"]:
        if hour > 12:
            raise ValueError("not an hour of a 12-hour clock")
        hour = hour % 12 + (12 if clock["half"].lower() == "p" else 0)
    zone = UTC if clock["utc"] else None
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        zone = timezone(-offset if clock["sign"] == "-" else offset)
    microsecond = int((clock["fraction"] or "").ljust(6, "0")[:6])
    return time(hour, int(clock["minute"] or 0), int(clock["second"] or 0), microsecond, zone)


def _in_zone(moment: datetime, zone: tzinfo, text: str) -> datetime:
    local = moment.replace(tzinfo=zone)
    # A date alone means the start of that day, even where the clocks change at midnight.
    if local.utcoffset() != local.replace(fold=1).utcoffset() and moment.time() != time():
        raise BadCell(
            f"{quoted(text)} came twice or never in {zone}, as the clocks changed. Add its offset, as in {local:%z}."
        )
    return local
