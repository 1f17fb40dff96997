"""Money as whole minor units of one currency."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Self

from countersign.errors import Invalid

# ISO 4217. Kept here and not taken from a library, since an update that changed one would change stored amounts.
_EXPONENTS = {
    **dict.fromkeys(("BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG"), 0),
    **dict.fromkeys(("RWF", "UGX", "UYI", "VND", "VUV", "XAF", "XOF", "XPF"), 0),
    **dict.fromkeys(("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"), 3),
}
UNUSUAL_CURRENCIES = frozenset(_EXPONENTS)
_PLAIN_DECIMAL = re.compile(r"[0-9]{1,14}(\.[0-9]{1,12})?")


def exponent(currency: str) -> int:
    return _EXPONENTS.get(currency, 2)


@dataclass(frozen=True, slots=True)
class Money:
    minor: int
    currency: str

    @classmethod
    def parse(cls, text: str, currency: str) -> Self:
        """Read a plain decimal in major units, such as "49.00". Nothing is ever rounded."""
        if not _PLAIN_DECIMAL.fullmatch(text):
            raise Invalid("bad_amount", f"{text[:40]!r} is not an amount. Write digits with a point, as in 49.00.")
        minor = Decimal(text).scaleb(exponent(currency))
        if minor != int(minor):
            places = exponent(currency)
            raise Invalid("amount_too_fine", f"{text} is finer than {currency}, which has {places} decimal places.")
        return cls(int(minor), currency)

    @classmethod
    def exactly(cls, major: Decimal, currency: str) -> Self | None:
        """The amount, or None if the currency cannot hold it."""
        minor = major.scaleb(exponent(currency))
        return cls(int(minor), currency) if minor == int(minor) else None

    @classmethod
    def nearest(cls, minor: Fraction, currency: str) -> Self:
        """Half a minor unit is rounded up, and so away from zero."""
        size = math.floor(abs(minor) + Fraction(1, 2))
        return cls(size if minor >= 0 else -size, currency)

    @property
    def major(self) -> Decimal:
        return Decimal(self.minor).scaleb(-exponent(self.currency))

    @property
    def decimal(self) -> str:
        return f"{self.major:f}"

    def percent(self, share: Decimal) -> "Money":
        """A share of the amount. Half a minor unit goes to the customer."""
        return Money.nearest(self.minor * Fraction(share) / 100, self.currency)

    def __str__(self) -> str:
        return f"{self.decimal} {self.currency}"
