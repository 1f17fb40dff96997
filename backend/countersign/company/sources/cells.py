"""Reads a source's cells. Unlike a spreadsheet's, they have one spelling each, so nothing is guessed."""

import contextlib
import re
from collections.abc import Callable
from datetime import UTC, datetime, tzinfo
from decimal import Decimal
from functools import partial
from typing import TypeVar
from uuid import UUID

from countersign.company.files.tables.cells import MAX_ID_LENGTH, MAX_NAME_LENGTH, BadCell, quoted
from countersign.company.files.tables.currencies import parse_currency
from countersign.domain.money import Money, exponent
from countersign.guard.secrets import redact
from countersign.guard.sql.extra import ColumnType
from countersign.guard.text import storable
from countersign.integrations.source_rows import Row

T = TypeVar("T")

MAX_TEXT_LENGTH = 2_000
_AMOUNT = re.compile(r"[0-9]{1,14}(\.[0-9]+)?")
_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,400})?(e[+-]?[0-9]{1,3})?")
_WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,18})(\.0+)?")
_COUNT = re.compile(r"([0-9]{1,9})(\.0+)?")
_LINK = re.compile(r"https?://[^\s<>]+", re.IGNORECASE)
_STARTS_WITH_A_DATE = re.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}")


def read(row: Row, column: str, parse: Callable[[str], T]) -> T:
    try:
        return parse(row.get(column) or "")
    except BadCell as error:
        raise BadCell(f"column {column}: {error}") from None


def read_optional(row: Row, column: str, parse: Callable[[str], T]) -> T | None:
    return read(row, column, parse) if row.get(column) else None


def read_currency(row: Row, default: str) -> str:
    return read_optional(row, "currency", parse_currency) or default


def read_amount(row: Row, column: str, currency: str, *, signed: bool = False) -> Money:
    """From `column`, or from the one that has its name and `_minor`."""
    minor = f"{column}_minor" in row
    parse = partial(_parse_signed_amount if signed else parse_amount_cell, currency=currency, minor=minor)
    return read(row, f"{column}_minor" if minor else column, parse)


def parse_id_cell(text: str) -> str:
    if not (0 < len(text) <= MAX_ID_LENGTH and text.isprintable()):
        raise BadCell(f"{quoted(text)} is not an id. Use one line of 1 to {MAX_ID_LENGTH} characters.")
    return text


def parse_name_cell(text: str | None) -> str:
    return " ".join(storable(text or "").split())[:MAX_NAME_LENGTH]


def free_text(text: str | None) -> str:
    # Cut after redacting: half a key would no longer look like one.
    return redact(text[: 10 * MAX_TEXT_LENGTH]).text[:MAX_TEXT_LENGTH] if text else ""


def parse_amount_cell(text: str, currency: str, *, minor: bool = False) -> Money:
    if not _AMOUNT.fullmatch(text):
        raise BadCell(f"{quoted(text)} is not an amount. Return a number that is not negative, as abs(x::numeric).")
    whole, _, fraction = text.partition(".")
    if len(fraction.rstrip("0")) > (0 if minor else exponent(currency)):
        raise BadCell(f"{quoted(text)} is finer than {currency}. Round it in the SELECT.")
    return Money(int(whole) if minor else int(Decimal(text).scaleb(exponent(currency))), currency)


def _parse_signed_amount(text: str, currency: str, *, minor: bool) -> Money:
    if not _AMOUNT.fullmatch(digits := text.removeprefix("-")):
        raise BadCell(f"{quoted(text)} is not an amount. Return a number, as x::numeric.")
    amount = parse_amount_cell(digits, currency, minor=minor)
    return amount if digits == text else Money(-amount.minor, currency)


def parse_count_cell(text: str) -> int:
    if not (count := _COUNT.fullmatch(text)):
        raise BadCell(f"{quoted(text)} is not a whole number from 0 to 999,999,999.")
    return int(count[1])


def parse_percent_cell(text: str) -> Decimal:
    if not (_AMOUNT.fullmatch(text) and Decimal(text) <= 100):
        raise BadCell(f"{quoted(text)} is not a percentage from 0 to 100.")
    return Decimal(text)


def parse_link_cell(text: str | None) -> str | None:
    """Staff and customers follow it, so anything but a web address is passed over."""
    link = (text or "").strip()
    return link if len(link) <= MAX_TEXT_LENGTH and link.isprintable() and _LINK.fullmatch(link) else None


def parse_time_cell(text: str, zone: tzinfo) -> datetime:
    with contextlib.suppress(ValueError, OverflowError):
        if _STARTS_WITH_A_DATE.match(text) and 1970 < (time := datetime.fromisoformat(text)).year < 2200:
            return (time if time.tzinfo else time.replace(tzinfo=zone)).astimezone(UTC)
    raise BadCell(f"{quoted(text)} is not a time from 1971 to 2199. Return a timestamptz, as to_timestamp(x) does.")


def parse_action_id_cell(text: str | None) -> UUID | None:
    """Anyone may write anything there, so what is not an action's id is passed over."""
    with contextlib.suppress(ValueError):
        return UUID(text) if text else None
    return None


def typed(text: str, kind: ColumnType, zone: tzinfo) -> str:
    """A spelling that Postgres is sure to cast to `kind`."""
    if kind == "text":
        return free_text(text)
    if kind == "timestamptz":
        return parse_time_cell(text, zone).isoformat()
    if kind == "date":
        parse_time_cell(text, zone)
        return text[:10]
    if kind == "integer" and (whole := _WHOLE_NUMBER.fullmatch(text)):
        return whole[1]
    if (kind == "numeric" and _NUMBER.fullmatch(text)) or (kind == "boolean" and text in ("true", "false", "1", "0")):
        return text
    raise BadCell(f"a value is not {kind}.")
