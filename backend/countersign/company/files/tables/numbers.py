"""Reads counts and percentages, with the decimal mark that the file's amounts use."""

import re
from decimal import Decimal

from countersign.company.files.tables.amounts import AmountReader
from countersign.company.files.tables.cells import BadCell, quoted, tidied

MAX_QUANTITY = 2**31 - 1

_DIGITS = r"[0-9](?:[0-9.,'’ ]{0,30}[0-9])?"
_QUANTITY = re.compile(
    rf"'?(?P<minus>[-−–])?(?:[x×] ?)?(?P<number>{_DIGITS})(?: ?(?:[x×]|(?:seat|user|unit|licen[cs]e)s?))?",
    re.IGNORECASE,
)
# A discount may be written as what it takes off.
_PERCENT = re.compile(
    r"'?[-−–]?(?P<before>% ?)?(?P<number>[0-9]{1,3}(?:[.,][0-9]{1,20})?)(?P<after> ?(?:%|percent))?(?: off)?",
    re.IGNORECASE,
)


def parse_quantity(text: str, amounts: AmountReader) -> int:
    quantity = parse_units(text, amounts)
    if quantity is None:
        raise _not_a_quantity(text)
    return quantity


def parse_units(text: str, amounts: AmountReader) -> int | None:
    """None for a number that does not count whole things, as that of 2.5 gigabytes or of -1 seat."""
    if not (parts := _QUANTITY.fullmatch(tidied(text))):
        raise _not_a_quantity(text)
    number = amounts.number(parts["number"])
    if number is None:
        raise _not_a_quantity(text)
    return None if parts["minus"] or number > MAX_QUANTITY or number % 1 else int(number)


def parse_percent(text: str) -> Decimal:
    parts = _PERCENT.fullmatch(tidied(text))
    if not parts or (percent := Decimal(parts["number"].replace(",", "."))) > 100:
        raise BadCell(f"{quoted(text)} is not a percentage. Write one from 0 to 100, such as 20 or 12.5%.")
    if 0 < percent < 1 and not (parts["before"] or parts["after"]):
        # A spreadsheet holds 20% as 0.2, and saves that if the cell has lost its format.
        raise BadCell(f"{quoted(text)} may be {(percent * 100).normalize():f}% or {percent}%. Write it with the sign.")
    return percent


def _not_a_quantity(text: str) -> BadCell:
    return BadCell(f"{quoted(text)} is not a quantity. Write a whole number, such as 3.")
