"""When two spellings are one name."""

import functools
from collections.abc import Sequence

from nicknames import NickNamer
from rapidfuzz.distance import OSA

_nicknames = functools.cache(NickNamer)


def variants_of(given_name: str) -> set[str]:
    return {given_name, *_nicknames().canonicals_of(given_name), *_nicknames().nicknames_of(given_name)}


def is_typo_of(written: str, stored: str) -> bool:
    """One slip, or two in a long name. A short name gets none: Dan is not Jan."""
    slips = 0 if len(stored) < 5 else 1 if len(stored) < 14 else 2
    return OSA.distance(written, stored, score_cutoff=slips) <= slips


def is_part_of(word: str, person: Sequence[str]) -> bool:
    """Whether a word is this person's given name, a nickname for it, or another of their names."""
    return bool(person) and (word in variants_of(person[0]) or any(is_typo_of(word, part) for part in person))


def could_be(written: Sequence[str], person: Sequence[str]) -> bool:
    initials = {part[0] for part in person}
    fitting = sum(word in initials or is_part_of(word, person) for word in written)
    return fitting >= min(2, len(written), max(len(person), 1)) or is_typo_of(" ".join(written), " ".join(person))
