"""Reads the cells that hold an id, an address or one of a few words."""

import re
from collections.abc import Mapping
from typing import Generic, TypeVar

T = TypeVar("T")

# Ids, names and addresses go into indexes, whose entries Postgres limits to about 2,700 bytes.
MAX_ID_LENGTH = 128
MAX_NAME_LENGTH = 200
_MAX_EMAIL_LENGTH = 254
_MAX_URL_LENGTH = 2_000

_NO_VALUE = frozenset(["", "-", "–", "—", "null", "(null)", "none", "n/a", "#n/a", "na", "nan", "nat", "\\n"])
ROUNDED_BY_A_SPREADSHEET = re.compile(r"\d([.,]\d+)?E\+\d+|#[A-Z/0]+[!?]")
_WHOLE_NUMBER_AS_FLOAT = re.compile(r"[0-9]+\.0")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_URL = re.compile(r"https?://[^\s/?#<>\"]+[^\s<>\"]*", re.IGNORECASE)
_EMAIL = re.compile(r"(?:[^<>@]*<|mailto:)?([^\s<>,;@]+@[^\s<>,;@]+)>?")


class BadCell(ValueError):
    """A cell that cannot be read. The message gives the cause and the fix; the caller adds the place."""


def quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else f"{text[:40]}...")


def is_blank(text: str) -> bool:
    """Whether the cell is empty, or holds a database's or a spreadsheet's word for that."""
    return text.lower() in _NO_VALUE


def tidied(text: str) -> str:
    """With single spaces, and ASCII for the full-width characters that East Asian keyboards type."""
    return " ".join((text if text.isascii() else text.translate(_FULL_WIDTH)).split())


def folded(text: str) -> str:
    """Letters and digits only, so that "Customer ID", "customer_id" and "customerId" are the same."""
    return "".join(filter(str.isalnum, tidied(text).casefold()))


def parse_id(text: str) -> str:
    text = text.removeprefix("'")  # The spreadsheet's way to keep leading zeros.
    if not text:
        raise BadCell("the id is blank. Fill it in, or remove the row.")
    if ROUNDED_BY_A_SPREADSHEET.fullmatch(text):
        raise BadCell(f"a spreadsheet has turned this id into {text}. Export again with the column formatted as text.")
    if len(text) > MAX_ID_LENGTH or not text.isprintable():
        raise BadCell(f"{quoted(text)} is not an id. Use one line of at most {MAX_ID_LENGTH} characters.")
    # Data frames write 8 as 8.0 in a column that has blanks.
    return text.removesuffix(".0") if _WHOLE_NUMBER_AS_FLOAT.fullmatch(text) else text


def parse_name(text: str) -> str:
    name = " ".join(text.split())
    if len(name) > MAX_NAME_LENGTH:
        raise BadCell(f"{quoted(name)} is longer than {MAX_NAME_LENGTH} characters. Shorten it.")
    return name


def parse_email(text: str) -> str:
    if text.count("@") > 1:
        raise BadCell(f"{quoted(text)} is more than one address. Keep one, and list the others in contacts.csv.")
    if len(text) > _MAX_EMAIL_LENGTH or not (match := _EMAIL.fullmatch(text)):
        raise BadCell(f"{quoted(text)} is not an e-mail address. Write one such as ana@example.com.")
    return match[1]


def parse_url(text: str) -> str:
    if len(text) > _MAX_URL_LENGTH or not (text.isprintable() and _URL.fullmatch(text)):
        raise BadCell(f"{quoted(text)} is not a link. Write a whole one, starting with https://.")
    return text


def parse_only_for(text: str) -> str:
    """A fact's label and value, as "Region=EU"."""
    label, _, value = (part.strip() for part in text.partition("=" if "=" in text else ":"))
    if not (label and value) or "=" in value:
        raise BadCell(f"{quoted(text)} is not one fact. Write its label and its value, as in Region=EU.")
    return f"{label}={value}"


class Choice(Generic[T]):
    """Reads one of a few values, each of which has other spellings, separated by commas."""

    def __init__(self, noun: str, spellings: Mapping[T, str]) -> None:
        self._noun = noun
        self._names = ", ".join(map(str, spellings))
        self._values = {
            folded(word): value
            for value, others in spellings.items()
            for word in filter(None, (str(value), *others.split(",")))
        }

    def __call__(self, text: str) -> T:
        value = self._values.get(text) or self._values.get(folded(text))
        if value is None:
            raise BadCell(f"{quoted(text)} is not {self._noun}. Write one of {self._names}.")
        return value
