"""Text on its way into a prompt, and on its way out of a model."""

import re
from decimal import Decimal

from countersign.domain.amounts import find_numbers
from countersign.guard.text import storable
from countersign.language.excerpts import excerpt_for_model

# Every bracket that could start a tag or a chat template's token. A comparison, as in SQL, is left as it is.
_OPENS_A_TAG = re.compile(r"[<＜﹤](?![=>0-9]| [\w('])")
_PLAIN_DECIMAL = re.compile(r"[0-9]{1,14}(?:\.[0-9]{1,12})?")


def fenced(tag: str, text: str) -> str:
    """A block that its content cannot close."""
    return f"<{tag}>\n{defused(text)}\n</{tag}>"


def defused(text: str) -> str:
    return _OPENS_A_TAG.sub("&lt;", storable(text))


def fenced_ticket(ticket: str) -> str:
    return fenced("ticket", excerpt_for_model(ticket))


def clipped(text: str, limit: int) -> str:
    text = storable(text).strip()
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def one_line(text: str, limit: int) -> str:
    return clipped(" ".join(text.split()), limit)


def is_quoted_from(ticket: str, words: str) -> bool:
    """Whether these whole words are in the ticket, whatever their case and spacing."""
    pattern = r"\s+".join(map(re.escape, words.casefold().split()))
    # Only ASCII can continue a word here, since Chinese and Japanese put no space around a name.
    return bool(pattern) and re.search(rf"(?<![a-z0-9]){pattern}(?![a-z0-9])", ticket.casefold()) is not None


def number_in(text: str) -> Decimal | None:
    """The one number that a model wrote, even with a currency beside it. None if it could mean two things."""
    if _PLAIN_DECIMAL.fullmatch(text):
        return Decimal(text)
    readings = set() if re.search("[-−]", text) else numbers_in(text)
    return readings.pop() if len(readings) == 1 else None


def numbers_in(text: str) -> set[Decimal]:
    return {reading for number in find_numbers(text) for reading in number.readings}
