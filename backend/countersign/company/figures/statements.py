"""A sentence of an article, and the amounts in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from babel.numbers import get_currency_symbol

_NUMBER = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:[.,]\d{1,2})?"
_SIGN = r"[$£€¥₹]"
_AMOUNT = re.compile(
    rf"(?:\b(?P<code>[A-Z]{{3}}) ?{_SIGN}?|(?P<sign>{_SIGN}) ?)(?P<number>{_NUMBER})(?![\d%kKmM]|[.,]\d)"
    rf"(?: (?P<code_after>[A-Z]{{3}})\b)?"
    rf"|(?<![\w.,])(?P<bare>{_NUMBER}) ?(?P<unit>[A-Z]{{3}}\b|{_SIGN}|euros?\b|pounds?\b|dollars?\b)"
)
_SIGN_OF_WORD = {"euro": "€", "pound": "£", "dollar": "$"}


@dataclass(frozen=True)
class Statement:
    text: str  # A sentence, or a table's row as "Plan: Solo; Monthly: £19".
    earlier: str  # The sentence before it in its paragraph.
    heading: str
    title: str

    def is_about(self, topic: re.Pattern[str]) -> bool:
        return any(topic.search(each) for each in (self.text, self.heading, self.title))


class Misfit(NamedTuple):
    stated: str
    key: str
    expected: str


@dataclass(frozen=True)
class Amount:
    text: str
    start: int
    end: int
    value: Decimal
    unit: str  # A currency's code, or a sign that several may share.

    def may_be_in(self, currency: str) -> bool:
        return self.unit == currency or (len(self.unit) == 1 and self.unit in get_currency_symbol(currency, "en"))


def amounts_in(text: str) -> Iterator[Amount]:
    for found in _AMOUNT.finditer(text):
        unit = found["code"] or found["code_after"] or found["sign"] or found["unit"]
        number = re.sub(r",(?=\d{3})", "", found["number"] or found["bare"]).replace(",", ".")
        yield Amount(found[0], *found.span(), Decimal(number), _SIGN_OF_WORD.get(unit.removesuffix("s"), unit))


def words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


def ending_in(pattern: str) -> re.Pattern[str]:
    """For the words just before a figure."""
    return re.compile(rf"\b(?:{pattern}) $", re.IGNORECASE)


def clause_around(text: str, start: int, end: int, breaks: re.Pattern[str]) -> tuple[str, str]:
    """What comes before and after a figure, as far as the nearest breaks."""
    return breaks.split(text[:start])[-1], breaks.split(text[end:])[0]
