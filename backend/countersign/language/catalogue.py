"""The sentences that code writes to a customer, from one file for each language."""

import functools
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from babel import Locale
from babel.dates import format_date
from babel.numbers import get_decimal_symbol

from countersign.domain.money import Money
from countersign.domain.sentences import Sentence

DEFAULT_LANGUAGE = "en"
FILES = {file.stem: file for file in sorted(Path(__file__).with_name("catalogues").glob("*.toml"))}


@dataclass(frozen=True)
class Catalogue:
    language: str
    sentences: Mapping[str, str]  # By keys such as "done.refund".

    def say(self, key: str, /, **values: object) -> str:
        return self.sentences[key].format_map({name: self._spelled(value) for name, value in values.items()})

    @functools.cached_property
    def _locale(self) -> Locale:
        return Locale.parse(self.language)

    def _spelled(self, value: object) -> object:
        if isinstance(value, Sentence):
            return self.say(value.key, **value.values)
        if isinstance(value, datetime):
            return format_date(value.astimezone(UTC).date(), self.sentences["formats.date"], locale=self._locale)
        if isinstance(value, Money):
            # Babel's own currency format would round to its table of decimal places, which differs from ours.
            number = value.decimal.replace(".", get_decimal_symbol(self._locale))
            return self.say("formats.money", number=number, currency=value.currency)
        if isinstance(value, Decimal | float):
            return str(value).replace(".", get_decimal_symbol(self._locale))
        return value


@functools.cache
def catalogue_for(language: str = DEFAULT_LANGUAGE) -> Catalogue:
    """The default language's, where this one has none."""
    if language not in FILES:
        return catalogue_for(DEFAULT_LANGUAGE)
    tables = tomllib.loads(FILES[language].read_text(encoding="utf-8"))
    return Catalogue(
        language, {f"{table}.{key}": text for table, texts in tables.items() for key, text in texts.items()}
    )
