"""Spots a security report by its words, so that an engine's reading of a ticket is not the only one. It can miss."""

from countersign.domain.footers import without_notices
from countersign.domain.phrasebooks import PHRASEBOOKS, books_for


def reports_a_breach(text: str) -> bool:
    return _has_a_report(text.lower()) and _has_a_report(without_notices(text).lower())


def _has_a_report(text: str) -> bool:
    """Writers in every language use the English words for this."""
    books = {book.language: book for book in (PHRASEBOOKS["en"], *books_for(text))}
    return any(book.has(book.breach, text) for book in books.values())
