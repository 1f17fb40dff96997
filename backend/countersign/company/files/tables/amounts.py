"""Reads amounts of money as they are written around the world. Nothing is rounded or guessed."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cached_property, lru_cache

from countersign.company.files.tables.cells import BadCell, quoted, tidied
from countersign.company.files.tables.currencies import is_currency, stands_for
from countersign.domain.money import Money, exponent
from countersign.errors import Invalid

_AMOUNT = re.compile(
    r"'?\+?(?P<before>[^0-9.,]*(?:(?<=\w)\. )?)"
    r"(?P<number>(?:(?<!\w)[.,])?[0-9](?:[0-9.,'’ ]*[0-9])?)"  # The point in "kr.49" is no decimal mark.
    r"(?:[.,][-–—]{0,2})?(?P<after>[^0-9]*)"
)
_SCIENTIFIC = re.compile(r"[0-9.,]+E[-+]?[0-9]+", re.IGNORECASE)
# Around the number or its currency: a minus, the brackets of accounts, a statement's CR, or Japan's triangle.
_NEGATIVE = re.compile(r"(?P<minus>[-‐‑‒–—−﹣▲△]|\bCR\b\.?)|(?P<open>[(<])|(?P<close>[)>])", re.IGNORECASE)
_NEGATIVE_FORMS = (["minus"], ["open", "close"])
_DIRECTION_MARKS = dict.fromkeys(map(ord, "\u061c\u200e\u200f"))
# Groups of three, or of two and a last three as in India.
_WHOLE = r"[0-9]*|[1-9][0-9]{0,2}(?P<group>[%s'’ ])(?:[0-9]{3}(?P=group))*[0-9]{3}|[1-9][0-9]?(?:%s[0-9]{2})+%s[0-9]{3}"
_NUMBERS = {
    mark: re.compile(rf"(?P<whole>{_WHOLE % ((re.escape(other),) * 3)})(?:[{mark}](?P<fraction>[0-9]+))?")
    for mark, other in (".,", ",.")
}
_MAX_AMOUNT_LENGTH = 60


class AmountReader:
    """Reads the amounts of one file. `others` gives them all, and is called only if one is ambiguous."""

    def __init__(self, decimal_mark: str | None = None, others: Callable[[], Iterable[str]] = tuple) -> None:
        self._stated_mark = decimal_mark
        self._others = others
        self.parse = lru_cache(maxsize=4096)(self._parse)  # A ledger is mostly the same few prices.

    def _parse(self, text: str, currency: str, *, may_be_negative: bool = False) -> Money:
        """The amount without its sign."""
        parts = _split(text)
        if marks := _negative_marks(parts):
            if marks not in _NEGATIVE_FORMS:
                raise _not_an_amount(text)
            if not may_be_negative:
                raise BadCell(f"{quoted(text)} is negative, which this amount cannot be. Correct the row.")
        for sign in _currency_signs(parts):
            check_sign(sign, currency)
        try:
            return Money.parse(self._plain_decimal(parts["number"], exponent(currency)), currency)
        except Invalid as error:
            if error.code == "amount_too_fine":
                raise BadCell(f"{error.detail} Write the amount that was really paid.") from None
            raise _not_an_amount(text) from None

    def number(self, digits: str) -> Decimal | None:
        """One that is no amount, but is written like the file's amounts. None if it is no number."""
        if digits.isdecimal():
            return Decimal(digits)
        return Decimal(self._plain_decimal(digits, 0)) if _readings(digits) else None

    def _plain_decimal(self, number: str, places: int) -> str:
        readings = _readings(number)
        if not readings:
            raise _not_an_amount(number)
        if self._stated_mark:
            if self._stated_mark not in readings:
                raise BadCell(
                    f'{quoted(number)} does not fit decimal_mark = "{self._stated_mark}" in policy.toml. '
                    "Correct the amount or the setting."
                )
            return readings[self._stated_mark]
        if len(meanings := set(readings.values())) == 1:
            return meanings.pop()
        if len(self._marks_in_use) == 1:
            return readings[min(self._marks_in_use)]
        if not self._marks_in_use and "." in number and places == 3:
            return readings["."]  # The ordinary way to write dinars.
        raise BadCell(
            f"{quoted(number)} may be {readings['.']} or {readings[',']}, and the other rows do not settle it. "
            'Set decimal_mark = "." or "," under [csv] in policy.toml.'
        )

    @cached_property
    def _marks_in_use(self) -> set[str]:
        marks: set[str] = set()
        for text in self._others():
            if (parts := _match(text)) and len(readings := _readings(parts["number"])) == 1:
                marks.update(readings)
        return marks


@lru_cache(maxsize=256)
def currency_named_in(text: str) -> str | None:
    """The code in an amount such as "49.00 EUR"."""
    parts = _match(text)
    signs = _currency_signs(parts) if parts else ()
    return next((sign.upper() for sign in signs if is_currency(sign)), None)


@lru_cache(maxsize=256)
def is_negative(text: str) -> bool:
    return bool((parts := _match(text)) and _negative_marks(parts))


def check_sign(sign: str, currency: str) -> None:
    if not stands_for(sign, currency):
        raise BadCell(f"{quoted(sign)} does not stand for {currency}. Remove it, or correct the row's currency.")


def _match(text: str) -> re.Match[str] | None:
    return _AMOUNT.fullmatch(tidied(text.translate(_DIRECTION_MARKS))) if len(text) <= _MAX_AMOUNT_LENGTH else None


def _split(text: str) -> re.Match[str]:
    """The number, and whatever is written before and after it."""
    if _SCIENTIFIC.fullmatch(text.removeprefix("-")):
        raise BadCell(f"a spreadsheet may have rounded {quoted(text)}. Format the column as a number and export again.")
    if text.startswith("#") or not (parts := _match(text)):
        raise _not_an_amount(text)
    return parts


def _negative_marks(parts: re.Match[str]) -> list[str | None]:
    return [mark.lastgroup for side in parts.group("before", "after") for mark in _NEGATIVE.finditer(side)]


def _currency_signs(parts: re.Match[str]) -> list[str]:
    return [sign for side in parts.group("before", "after") if (sign := _NEGATIVE.sub("", side).strip())]


def _readings(number: str) -> dict[str, str]:
    """The number as a plain decimal, for each decimal mark with which it makes sense."""
    readings = {}
    for mark, pattern in _NUMBERS.items():
        if parts := pattern.fullmatch(number):
            whole = "".join(filter(str.isdigit, parts["whole"])) or "0"
            readings[mark] = f"{whole}.{parts['fraction']}" if parts["fraction"] else whole
    return readings


def _not_an_amount(text: str) -> BadCell:
    return BadCell(f"{quoted(text)} is not an amount. Write one such as 49.00, of at most 14 whole digits.")
