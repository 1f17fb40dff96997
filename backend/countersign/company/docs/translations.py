"""Docs with one `translation_key` are one article. One of them is searched, and the others give their links."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from countersign.company.docs.articles import Doc
from countersign.company.docs.passages import Passage

_SEARCHED_LANGUAGE = "en"  # The only one that the embedding model knows.


class Translations:
    def __init__(self, docs: Sequence[Doc]) -> None:
        articles = defaultdict[str, list[Doc]](list)
        for doc in docs:
            if doc.translation_key and doc.public:
                articles[doc.translation_key].append(doc)
        self._of = {doc.source: group for group in articles.values() if len(group) > 1 for doc in group}
        self.searched = [doc for doc in docs if doc is _searched_of(self._of.get(doc.source, [doc]))]

    def linked_in(self, language: str, passages: Iterable[Passage]) -> tuple[Passage, ...]:
        """Each with the link to its article in that language, where there is one."""
        return tuple(self._linked_in(language, passage) for passage in passages)

    def _linked_in(self, language: str, passage: Passage) -> Passage:
        translation = _in(language, self._of.get(passage.source, ()))
        return replace(passage, url=translation.url) if translation and translation.url else passage


def _searched_of(group: Sequence[Doc]) -> Doc:
    return _in(_SEARCHED_LANGUAGE, group) or group[0]


def _in(language: str, docs: Iterable[Doc]) -> Doc | None:
    """A ticket's language has no region, so "pt" is preferred to "pt-br", and "en-us" to "en-gb"."""
    found = [doc for doc in docs if re.split("[-_]", doc.language)[0] == language]
    return min(found, key=lambda doc: (doc.language not in (language, "en-us"), doc.language), default=None)
