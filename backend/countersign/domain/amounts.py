"""Finds the sums of money in a piece of prose."""

import re
from dataclasses import dataclass
from decimal import Decimal

from countersign.domain.money import UNUSUAL_CURRENCIES, Money, exponent

_SIGNS = "$€£¥₹₩₺₽₪₫฿₦₱"
_CODES = (
    "usd|eur|gbp|jpy|chf|cad|aud|nzd|sek|nok|dkk|isk|pln|czk|huf|ron|bgn|inr|brl|mxn|ars|clp|cop|zar|ngn|kes"
    "|sgd|hkd|cny|rmb|krw|twd|thb|idr|myr|vnd|aed|sar|ils|uah|kwd|bhd|jod|omr|tnd|kr|zł|kč|rs|fr"
    # Only in capitals, since some are also words.
    f"|(?-i:TRY|PHP|RUB|PEN|EGP|PKR|QAR|MAD|{'|'.join(sorted(UNUSUAL_CURRENCIES))})"
)
# What a sign or a word can mean. One that is not here, such as "kr", rules no currency out.
_MEANINGS = {
    word: frozenset(codes.split())
    for words, codes in {
        "€ euro euros": "EUR",
        "£ pound pounds quid pfund libra libras sterline pond": "GBP EGP GIP",
        "¥ 円 元 yen rmb": "JPY CNY",
        "$ dollar dollars bucks dólar dólares dollaro dollari": "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP BRL"
        " UYU DOP JMD TTD BSD BBD XCD FJD NAD",
    }.items()
    for word in words.split()
}
_WORDS = (
    "dollars?|bucks|euros?|pounds?|quid|yen|francs?|kronor|kroner|rupees?|reais|pesos?|zloty|rand|dinars?|won"
    "|dólar(?:es)?|dollar[io]|pfund|libras?|sterline|pond|franken|francos|franchi|kronen|coronas|couronnes"
)
_NUMBER = r"[0-9]{1,3}(?:[,.'\u00a0\u202f ][0-9]{3}(?![0-9]))+(?:[.,][0-9]{1,3})?|[0-9]{1,15}(?:[.,][0-9]{1,3})?"
_AMOUNT = re.compile(
    rf"(?P<before>[{_SIGNS}]\s?|\b(?:{_CODES})\.?\s?|(?<![\w.,#/:-]))"
    rf"(?P<number>{_NUMBER})(?![0-9])"
    rf"(?P<after>(?:[,.]-)?\s?(?:[{_SIGNS}円元](?![0-9])|(?:{_CODES}|{_WORDS})\b(?!['’])))?",
    re.IGNORECASE,
)
# "eur01.safelinks.example" is no euro, and "/plans/49.00" no price.
_LINK = re.compile(r"(?:https?://|www\.)[\w./?=&%#:+~@-]+", re.IGNORECASE)
_SIGN_AS_A_COMMA = re.compile(r"(?<=[0-9])€([0-9]{2})(?![0-9.,]?[0-9])")  # The French "49€90".
# "9.30 Uhr", "ore 9.30" and "am 03.05." have no cents.
_TIME_OR_DAY = re.compile(
    r"\b(?:[0-2]?[0-9]\.[0-5][0-9](?= ?(?:uhr|uur|[ap]m)\b)|(?:ore|alle) [0-2]?[0-9]\.[0-5][0-9]\b(?! ?(?:€|eur))"
    r"|(?:am|vom|zum|dem|den) [0-3]?[0-9]\.[01][0-9]\.(?![0-9]))",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"[0-9]")
_CENTS = re.compile(r"[.,][0-9]{2}$")
_NOT_MONEY = re.compile(r"[.:/-][0-9]|\s?%|[^\W\d]")


@dataclass(frozen=True)
class Sum:
    readings: frozenset[Decimal]  # "1.234" is a thousand and more in Berlin, and little over one in Kuwait.
    start: int
    end: int
    is_money: bool  # Has a currency or cents. Otherwise it is a bare number, which may count anything.
    currencies: frozenset[str] = frozenset()  # Those that it can be in. Empty: any.

    def value_in(self, currency: str) -> Decimal:
        """`currency` counts only if the sum does not name its own."""
        has_three_decimals = any(exponent(each) == 3 for each in self.currencies or (currency,))
        return min(self.readings) if has_three_decimals else max(self.readings)

    def can_be(self, amount: Money) -> bool:
        is_in_it = not self.currencies or amount.currency in self.currencies
        return is_in_it and self.value_in(amount.currency) == amount.major

    def can_repeat(self, other: "Sum", currency: str) -> bool:
        in_two_currencies = self.currencies and other.currencies and self.currencies.isdisjoint(other.currencies)
        return not in_two_currencies and self.value_in(currency) in other.readings


def _currencies(match: re.Match[str]) -> frozenset[str]:
    marks = [(match[side] or "").strip(" ,.-\u00a0\u202f\t\n").lower() for side in ("before", "after")]
    codes = [mark.upper() for mark in marks if len(mark) == 3 and mark not in (*_MEANINGS, "won")]
    return frozenset(codes) or _MEANINGS.get(marks[0] or marks[1], frozenset())


def _readings(number: str) -> frozenset[Decimal]:
    *groups, last = re.split(r"[^0-9]", number)
    if not groups or number[-len(last) - 1] not in ".,":
        return frozenset({Decimal("".join(groups) + last)})
    as_fraction = Decimal(f"{''.join(groups)}.{last}")
    if len(last) != 3:
        return frozenset({as_fraction})
    return frozenset({as_fraction, Decimal("".join(groups) + last)})


def find_numbers(text: str) -> list[Sum]:
    if not _DIGIT.search(text):
        return []
    found, text = [], _LINK.sub(lambda link: "_" * len(link[0]), text)
    text = _SIGN_AS_A_COMMA.sub(r",\1€", _TIME_OR_DAY.sub(lambda time: "_" * len(time[0]), text))
    for match in _AMOUNT.finditer(text):
        has_currency = bool(match["before"] or match["after"])
        if has_currency or not _NOT_MONEY.match(text, match.end()):
            is_money = has_currency or bool(_CENTS.search(match["number"]))
            found.append(Sum(_readings(match["number"]), match.start(), match.end(), is_money, _currencies(match)))
    return found


def find_amounts(text: str) -> list[Sum]:
    return [number for number in find_numbers(text) if number.is_money]
