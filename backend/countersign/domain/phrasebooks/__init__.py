"""The languages in which replies are checked, and security reports and refusals are spotted."""

import re

from countersign.domain.phrasebooks import de, en, es, fr, it, nl, pt
from countersign.domain.phrasebooks.phrasebook import Phrasebook

PHRASEBOOKS = {each.BOOK.language: each.BOOK for each in (en, de, fr, es, it, nl, pt)}

_COMMON = {language: frozenset(book.common_words.split()) for language, book in PHRASEBOOKS.items()}
_OWN = {
    language: words.difference(*(theirs for other, theirs in _COMMON.items() if other != language))
    for language, words in _COMMON.items()
}


def plain(text: str) -> str:
    """As the phrasebooks' patterns expect it."""
    return " ".join(text.lower().replace("’", "'").replace("*", "").replace("§", " ").split())


def books_for(text: str) -> list[Phrasebook]:
    """The likeliest for a plain text, and any other with two words of its own in it. All, if nothing tells.

    Applying every book would misread neighbours: "no" denies in Spanish, and means "in the" in Portuguese.
    """
    words = set(re.findall(r"\w+", text))
    counts = {language: len(words & common) for language, common in _COMMON.items()}
    most = max(counts.values())
    return [book for each, book in PHRASEBOOKS.items() if counts[each] == most or len(words & _OWN[each]) > 1]
