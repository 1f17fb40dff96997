"""What `withdrawing` tells of English, more coarsely, for the phrasebooks' other languages. It errs towards doubt."""

import re
from collections.abc import Iterator

from countersign.domain.actions.base import Topic
from countersign.domain.phrasebooks import PHRASEBOOKS, books_for, plain
from countersign.domain.phrasebooks.phrasebook import Phrasebook
from countersign.language.detection import language_of

_DEEDS: dict[Topic, set[str]] = {
    "refund": {"refund"},
    "credit": {"credit"},
    "plan": {"change"},
    "status": {"status", "cancel"},
}
_CLAUSE_END = re.compile(r"[,;:!?.()\n]")


def declines(text: str, topic: Topic) -> bool:
    return any(book.declines and book.has(book.declines, around) for book, around in _mentions(text, topic))


def may_take_back(text: str) -> bool:
    """In a language that has no phrasebook, any message may."""
    said = plain(text)
    has_a_phrase = any(book.takes_back and book.has(book.takes_back, said) for book in books_for(said))
    return has_a_phrase or language_of(text) not in PHRASEBOOKS


def may_concern(text: str, topic: Topic) -> bool:
    return any(_mentions(text, topic)) or may_take_back(text)


def _mentions(text: str, topic: Topic) -> Iterator[tuple[Phrasebook, str]]:
    for book in books_for(plain(text)):
        for clause in _CLAUSE_END.split(text) if book.declines else ():
            yield from ((book, around) for deed, around in book.verbs_in(plain(clause)) if deed in _DEEDS[topic])
