"""Reads when something happened, as people say it, into a span of days before now."""

import calendar
import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal

_COUNTS = {
    word: number
    for number, word in enumerate(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty""".split()
    )
} | {"a": 1, "an": 1, "a couple": 2, "a couple of": 2, "couple of": 2, "thirty": 30, "forty": 40, "twenty-four": 24}
_COUNT = rf"(?P<count>[0-9]{{1,4}}(?:[.,][0-9]{{1,2}})?|{'|'.join(sorted(_COUNTS, key=len, reverse=True))})"
_DAYS_IN = {"h": 1 / 24, "d": 1, "w": 7, "f": 14, "m": 30, "y": 365}
_AGO = re.compile(
    rf"\b{_COUNT}(?P<half> and a half)?(?: or so)? ?(?P<unit>h(?:ou)?rs?|days?|w(?:ee)?ks?|fortnight|months?|years?)"
    r"(?: or so)? (?:ago|back)\b"
)
# The youngest and the oldest that each phrase can mean, in days.
_PHRASES = {
    r"today|this (?:morning|afternoon|evening)|just now|tonight": (0, 1.2),
    r"(?<!before )yesterday|last night": (0.3, 2.2),
    r"day before yesterday": (1.3, 3.2),
    r"(?:few|several) days (?:ago|back)|the other day": (1, 8),
    r"this (?:past )?week|(?:the|last|this) weekend": (0, 7.5),
    r"last week": (2, 14.5),
    r"week before last": (9, 21.5),
    r"(?:few|several) weeks (?:ago|back)": (12, 45),
    r"this month": (0, 31),
    r"(?:last|previous) month": (15, 62),
    r"(?:few|several) months (?:ago|back)": (50, 200),
    r"last year": (60, 730),
}
_PHRASE_PATTERNS = {re.compile(rf"\b(?:{phrase})\b"): span for phrase, span in _PHRASES.items()}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = "january february march april may june july august september october november december".split()
_MONTH = "(?P<month>" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS) + "|sept)"
_DAY = r"(?P<day>[0-3]?[0-9])(?:st|nd|rd|th|\.)?"
_DATES = (
    re.compile(rf"\b{_DAY} (?:of )?{_MONTH}\b"),
    re.compile(rf"\b{_MONTH}\.? (?:the )?{_DAY}\b(?![.,][0-9])"),
    re.compile(r"\b20[0-9]{2}-(?P<month>[01][0-9])-(?P<day>[0-3][0-9])\b"),
    # 03/04 can be either way round, so it is read as both.
    re.compile(r"(?<![\w/.])(?!24/7)(?P<day>[0-3]?[0-9])(?:/|\.(?=[0-9]+\.))(?P<month>[01]?[0-9])\b"),
    re.compile(r"(?<![\w/.])(?P<month>[01]?[0-9])/(?P<day>[0-3]?[0-9])\b"),
)
_WHOLE_MONTH = re.compile(
    rf"\b(?:(?:in|for|from) {_MONTH}\b(?! [0-9])"
    rf"|(?!may)(?P<before>{'|'.join(_MONTHS)})(?:'s)? (?:charge|payment|invoice|bill|renewal))"
)
_DAY_OF_MONTH = re.compile(r"\b(?:on|from) the (?P<day>[0-3]?[0-9])(?:st|nd|rd|th)\b(?! of)")

_LENGTH = re.compile(
    rf"\b{_COUNT}(?P<half> and a half)?\+?[ -]?(?:(?:full|whole|solid|straight) )?"
    r"(?P<unit>h(?:(?:ou)?rs?)?|min(?:ute)?s?|days?)\b(?P<half_after> and a half)?"
    r"(?: (?:and )?(?P<minutes>[0-9]{1,2}) ?min(?:ute)?s?\b)?(?!(?: or so)? (?:ago|back|later))"
)
_CLOCK = r"([01]?[0-9]|2[0-3])(?:[:.]([0-5][0-9]))? ?(am|pm)?"
_CLOCK_SPAN = re.compile(
    rf"\b(?:from|between) (?:about |around )?{_CLOCK} ?(?:to|until|till|and|-|–) ?(?:about |around )?{_CLOCK}\b"
)


@dataclass(frozen=True)
class Span:
    youngest: float
    oldest: float

    def distance(self, age_days: float) -> float | None:
        """How far an age lies from the middle, or None if it lies outside."""
        return abs(age_days - (self.youngest + self.oldest) / 2) if self.youngest <= age_days <= self.oldest else None


def _number(match: re.Match[str]) -> Decimal:
    count = match["count"]
    whole = Decimal(_COUNTS[count]) if count in _COUNTS else Decimal(count.replace(",", "."))
    return whole + (Decimal("0.5") if match["half"] or match.groupdict().get("half_after") else 0)


def find_spans(text: str, now: datetime) -> list[Span]:
    text = text.lower()
    spans = [Span(*span) for pattern, span in _PHRASE_PATTERNS.items() if pattern.search(text)]
    for match in _AGO.finditer(text):
        unit = _DAYS_IN[match["unit"][0]]
        days = float(_number(match)) * unit
        # People round to the unit that they name, and remember less well the longer ago it was.
        slack = max(1.5, unit * 0.6, days * 0.15)
        spans.append(Span(days - slack, days + slack))
    for first, last in _calendar_days(text, now.date()):
        # A day either side, for time zones.
        spans.append(Span((now.date() - last).days - 1, (now.date() - first).days + 2))
    return spans


def _calendar_days(text: str, today: date) -> Iterator[tuple[date, date]]:
    for number, name in enumerate(_WEEKDAYS):
        if re.search(rf"\b{name}\b", text):
            day = today - timedelta(days=(today.weekday() - number) % 7)
            yield day, day
            if day == today or f"last {name}" in text:
                yield day - timedelta(days=7), day - timedelta(days=7)
    for match in (match for pattern in _DATES for match in pattern.finditer(text)):
        month = int(match["month"]) if match["month"].isdigit() else _month_number(match["month"])
        yield from _latest(today, [(today.year, month), (today.year - 1, month)], int(match["day"]))
    for match in _DAY_OF_MONTH.finditer(text):
        before = today.replace(day=1) - timedelta(days=1)
        yield from _latest(today, [(today.year, today.month), (before.year, before.month)], int(match["day"]))
    for match in _WHOLE_MONTH.finditer(text):
        month = _month_number(match["month"] or match["before"])
        year = today.year - (month > today.month)
        yield date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1])


def _month_number(name: str) -> int:
    return next(number for number, month in enumerate(_MONTHS, 1) if month.startswith(name[:3]))


def _latest(today: date, months: list[tuple[int, int]], day: int) -> Iterator[tuple[date, date]]:
    for year, month in months:
        with contextlib.suppress(ValueError):
            if (found := date(year, month, day)) <= today:
                yield found, found
                return


def find_hours(text: str) -> set[Decimal]:
    """Each length of time in the text, in hours."""
    text = re.sub(r"\bhalf an hour\b", "30 minutes", text.lower())
    lengths = set()
    for match in _LENGTH.finditer(text):
        if match["count"] not in ("a", "an") or match["unit"].startswith("hour"):
            minutes = _number(match) * {"h": 60, "m": 1, "d": 1440}[match["unit"][0]] + int(match["minutes"] or 0)
            lengths.add(minutes)
    for match in _CLOCK_SPAN.finditer(text) if not lengths else ():
        # Bare numbers, as in "from 3 to 5", may count anything.
        if (match[2] and match[5]) or (match[3] and match[6]):
            lengths.add(Decimal((_minute_of_day(*match.group(4, 5, 6)) - _minute_of_day(*match.group(1, 2, 3))) % 1440))
    return {Decimal(int(minutes * 100 / 60)) / 100 for minutes in lengths if minutes}


def _minute_of_day(hour: str, minute: str | None, half: str | None) -> int:
    hours = int(hour) % 12 + (12 if half == "pm" else 0) if half else int(hour)
    return hours * 60 + int(minute or 0)


def age_in_days(moment: datetime, now: datetime) -> float:
    return (now - moment).total_seconds() / 86_400
