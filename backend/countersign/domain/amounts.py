"""Finds the sums of money in a piece of prose."""

import re
from dataclasses import dataclass
from decimal import Decimal

from countersign.domain.money import exponent

_SIGNS = "$€£¥₹₩₺₽₪₫฿₦₱"
_CODES = (
    "usd|eur|gbp|jpy|chf|cad|aud|nzd|sek|nok|dkk|isk|pln|czk|huf|ron|bgn|inr|brl|mxn|ars|clp|cop|zar|ngn|kes"
    "|sgd|hkd|cny|rmb|krw|twd|thb|idr|myr|vnd|aed|sar|ils|uah|kwd|bhd|jod|omr|tnd|kr|zł|kč|rs|fr"
)
_WORDS = "dollars?|bucks|euros?|pounds?|quid|yen|francs?|kronor|kroner|rupees?|reais|pesos?|zloty|rand|dinars?|won"
_NUMBER = r"[0-9]{1,3}(?:[,.'\u00a0\u202f ][0-9]{3}(?![0-9]))+(?:[.,][0-9]{1,3})?|[0-9]{1,15}(?:[.,][0-9]{1,3})?"
_AMOUNT = re.compile(
    rf"(?P<before>[{_SIGNS}]\s?|\b(?:{_CODES})\.?\s?|(?<![\w.,#/:-]))"
    rf"(?P<number>{_NUMBER})(?![0-9])"
    rf"(?P<after>(?:[,.]-)?\s?(?:[{_SIGNS}円元](?![0-9])|(?:{_CODES}|{_WORDS})\b(?!['’])))?",
    re.IGNORECASE,
)
# "eur01.safelinks.example" is no euro, and "/plans/49.00" no price.
_LINK = re.compile(r"(?:https?://|www\.)[\w./?=&%#:+~@-]+", re.IGNORECASE)
_CENTS = re.compile(r"[.,][0-9]{2}$")
_NOT_MONEY = re.compile(r"[.:/-][0-9]|\s?%|[^\W\d]")


@dataclass(frozen=True)
class Sum:
    readings: frozenset[Decimal]  # "1.234" is a thousand and more in Berlin, and little over one in Kuwait.
    start: int
    end: int
    is_money: bool  # Has a currency or cents. Otherwise it is a bare number, which may count anything.

    def value_in(self, currency: str) -> Decimal:
        return min(self.readings) if exponent(currency) == 3 else max(self.readings)


def _readings(number: str) -> frozenset[Decimal]:
    *groups, last = re.split(r"[^0-9]", number)
    if not groups or number[-len(last) - 1] not in ".,":
        return frozenset({Decimal("".join(groups) + last)})
    as_fraction = Decimal(f"{''.join(groups)}.{last}")
    if len(last) != 3:
        return frozenset({as_fraction})
    return frozenset({as_fraction, Decimal("".join(groups) + last)})


def find_numbers(text: str) -> list[Sum]:
    found, text = [], _LINK.sub(lambda link: "_" * len(link[0]), text)
    for match in _AMOUNT.finditer(text):
        has_currency = bool(match["before"] or match["after"])
        if has_currency or not _NOT_MONEY.match(text, match.end()):
            is_money = has_currency or bool(_CENTS.search(match["number"]))
            found.append(Sum(_readings(match["number"]), match.start(), match.end(), is_money))
    return found


def find_amounts(text: str) -> list[Sum]:
    return [number for number in find_numbers(text) if number.is_money]
