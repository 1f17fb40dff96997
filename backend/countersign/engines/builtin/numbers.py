"""Finds the whole numbers in a sentence, and what the tagger sees of each. Training and reading share both."""

import re
from dataclasses import dataclass
from itertools import pairwise

_ONES = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_VALUES = {word: value for value, word in enumerate(_ONES, 1)} | {word: 10 * at for at, word in enumerate(_TENS, 2)}
# As in "a fifth seat", which is one more.
_ORDINALS = "second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()
_ARTICLES = ("a", "an", "another")
# After one of these, the word before it is not the whole number.
_VAGUE_OR_LARGE = ("couple", "few", "dozen", "hundred", "thousand", "half", "bit", "little", "lot", "%")
_TOKEN = re.compile(
    rf"(?:{'|'.join(_TENS)})[ -](?:{'|'.join(_ONES[:9])})\b|[$#]?\d+(?:[.,/:]\d+)*(?:st|nd|rd|th)?|[a-z']+|[,;:?%+]"
)
_MAX_DIGITS = 5
_WINDOW = 3
_DAYS_IN = {"day": 1, "week": 7, "wk": 7, "fortnight": 14, "month": 30}


@dataclass(frozen=True)
class Number:
    value: int
    start: int
    is_article: bool  # As in "a seat" and "another week".
    days_in_unit: int | None  # Where a unit of time follows it.
    features: frozenset[str]


def numbers_in(passage: str) -> list[Number]:
    """The passage is masked, so no sum of money or id is among them."""
    found = list(_TOKEN.finditer(passage.lower()))
    tokens = [match[0] for match in found]
    shapes = list(map(_shape, tokens))
    numbers = []
    for at, token in enumerate(tokens):
        following = shapes[at + 1 : at + 1 + _WINDOW]
        is_part_of_another = bool(following) and (
            following[0] in _VAGUE_OR_LARGE or (token in _ARTICLES and following[0] in ("0", "0th"))
        )
        if (value := _value(token)) is not None and not is_part_of_another:
            days = next((_DAYS_IN[unit] for word in following if (unit := word.removesuffix("s")) in _DAYS_IN), None)
            numbers.append(Number(value, found[at].start(), token in _ARTICLES, days, _features(shapes, at)))
    return numbers


def _shape(token: str) -> str:
    if token in _ORDINALS:
        return "0th"
    return token if token in _ARTICLES or _value(token) is None else "0"


def _value(token: str) -> int | None:
    if token.isdecimal():
        return int(token) if len(token) <= _MAX_DIGITS else None
    if token in _ARTICLES or token in _ORDINALS:
        return 1
    parts = re.split("[ -]", token)
    return sum(_VALUES[part] for part in parts) if all(part in _VALUES for part in parts) else None


def _features(shapes: list[str], at: int) -> frozenset[str]:
    """The words beside it by their places, and the rest by their side, alone and with its neighbours."""
    stems = [shape[:6].removesuffix("s") or shape for shape in shapes]
    padded = [*"^" * _WINDOW, *stems, *"$" * _WINDOW]
    window = list(enumerate(padded[at : at + 2 * _WINDOW + 1], -_WINDOW))
    before, after = padded[at + _WINDOW - 1], padded[at + _WINDOW + 1]
    sides = [*(f"<{stem}" for stem in stems[:at]), *(f">{stem}" for stem in stems[at + 1 :])]
    return frozenset(
        (
            *(f"{place}={stem}" for place, stem in window),
            *(f"{place}={first} {second}" for (place, first), (_, second) in pairwise(window)),
            *(f"near<{stem}" for stem in stems[max(0, at - _WINDOW) : at]),
            *(f"near>{stem}" for stem in stems[at + 1 : at + 1 + _WINDOW]),
            f"{before} _ {after}",
            *sides,
            *(f"{side} {before} _" for side in sides),
        )
    )
