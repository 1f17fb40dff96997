"""Currency codes, and the signs that stand for them."""

import contextlib
import unicodedata
from functools import cache, lru_cache

from babel import Locale, UnknownLocaleError
from babel.numbers import get_currency_symbol, list_currencies

from countersign.company.files.tables.cells import BadCell, quoted, tidied


@cache
def _codes() -> frozenset[str]:
    return frozenset(list_currencies())


def is_currency(text: str) -> bool:
    return text.upper() in _codes()


@lru_cache(maxsize=1024)
def parse_currency(text: str) -> str:
    if not is_currency(code := tidied(text).upper()):
        raise BadCell(f"{quoted(text)} is not a currency code. Write one of three letters, such as USD.")
    return code


@lru_cache(maxsize=1024)
def stands_for(sign: str, currency: str) -> bool:
    """Whether people write the currency so, at home or abroad: CAD is "$" in Canada and "CA$" elsewhere."""
    locales = [Locale("en"), Locale("en", "CA")]
    with contextlib.suppress(UnknownLocaleError, ValueError):
        locales.append(Locale.parse(f"und_{currency[:2]}"))  # A code starts with its country's.
    return _plain(sign) in {_plain(currency), *(_plain(get_currency_symbol(currency, locale)) for locale in locales)}


def _plain(sign: str) -> str:
    return unicodedata.normalize("NFKC", sign).casefold().rstrip(".")
