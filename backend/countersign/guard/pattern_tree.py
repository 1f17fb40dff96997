"""An RE2 pattern as a tree, with just enough detail to tell which texts it cannot match."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_lowercase

import re2

from countersign.guard.normalise import fold

_TOKEN = re.compile(
    r"""(?P<open>\((?:\?[a-zA-Z]*:|\?P?<\w+>)?)
      | (?P<count>(?:[?*+]|\{(?P<least>0|[1-9][0-9]*)(?:,(?P<most>0|[1-9][0-9]*|))?\})\??)
      | [a-z]+(?![?*+{])
      | \[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]
      | \\(?:[xpP]\{[^}]*\}|x..|[pP].|[0-7]{1,3}|.)
      | .""",
    re.VERBOSE | re.DOTALL,
)
_QUOTING_OR_FLAGS = re.compile(r"\\Q|\(\?[a-zA-Z]*[-)]")
_COUNTS = {"?": (0, 1), "*": (0, math.inf), "+": (1, math.inf)}
_FEW_LETTERS = 3


@dataclass(frozen=True, eq=False)
class Atom:
    """A run of letters, one other character, a class of characters or an anchor."""

    source: str
    reach: float
    """The most spaces that a match can hold."""
    outlines: frozenset[str] = frozenset()
    """What it can match, with a space for anything but the letters a to z. Empty if that is too much to list."""
    mark: str = ""
    """The character that it matches, if there is only one and it is not a letter from a to z or a space."""


@dataclass(frozen=True, eq=False)
class Group:
    source: str
    reach: float
    branches: "tuple[Branch, ...]"
    repeats: bool = False


Branch = tuple[Atom | Group, ...]


def parse(pattern: str) -> tuple[Branch, ...]:
    """The alternatives of a pattern, which must be valid RE2. What is not understood may match anything."""
    if _QUOTING_OR_FLAGS.search(pattern):
        return ((Atom(pattern, math.inf),),)
    return _branches(_TOKEN.finditer(pattern))


def source_of(parts: Iterable[Atom | Group]) -> str:
    return "".join([part.source for part in parts])


def reach_of(parts: Iterable[Atom | Group]) -> float:
    return sum([part.reach for part in parts])


def _branches(tokens: Iterator[re.Match[str]]) -> tuple[Branch, ...]:
    branches: list[list[Atom | Group]] = [[]]
    for token in tokens:
        text = token[0]
        if text == ")":
            break
        if text == "|":
            branches.append([])
        elif token.lastgroup == "count":
            branches[-1].append(_counted(branches[-1].pop(), text, *_bounds(token)))
        else:
            branches[-1].append(_group(text, _branches(tokens)) if token.lastgroup == "open" else _atom(text))
    return tuple(map(tuple, branches))


def _bounds(count: re.Match[str]) -> tuple[int, float]:
    if count["least"] is None:
        return _COUNTS[count[0][0]]
    return int(count["least"]), math.inf if count["most"] == "" else int(count["most"] or count["least"])


# Rules share terms. With these caches a term is one object wherever it is used, and so is analysed once.
@lru_cache(maxsize=8192)
def _group(opening: str, branches: tuple[Branch, ...]) -> Group:
    return Group(f"{opening}{'|'.join(map(source_of, branches))})", max(map(reach_of, branches)), branches)


@lru_cache(maxsize=8192)
def _counted(part: Atom | Group, count: str, least: int, most: float) -> Group:
    reach = part.reach * most if part.reach and most else 0
    return Group(part.source + count, reach, ((part,),) if least else ((part,), ()), repeats=most > 1)


@lru_cache(maxsize=8192)
def _atom(token: str) -> Atom:
    if token in (r"\b", "^", "$", r"\A", r"\z"):
        return Atom(token, 0, frozenset(" "))
    if token.isascii() and token.isalpha():
        return Atom(token, 0, frozenset([token.lower()]))
    is_literal = token != "." if len(token) == 1 else token[0] == "\\" and len(token) == 2 and not token[1].isalnum()
    if is_literal:
        character = token[-1].lower()
        is_folded = (fold(token[-1]) == character and not character.isascii()) or token.isascii()
        return Atom(token, character == " ", frozenset(" "), character.strip()) if is_folded else Atom(token, 0)
    probe = re2.compile(f"(?i){token}".encode())
    letters = {letter.decode() for letter in probe.findall(ascii_lowercase.encode())}
    is_listed = len(letters) <= _FEW_LETTERS and "" not in letters
    others = set() if re.fullmatch(r"\[[a-z]+\]", token) else {" "}
    return Atom(token, bool(probe.search(b" ")), frozenset(letters | others if is_listed else ()))
