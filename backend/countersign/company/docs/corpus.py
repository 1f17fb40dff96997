"""A set of docs made ready for searching, as far as that needs no model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from countersign.company.docs.articles import Doc
from countersign.company.docs.cutting import USUAL_PASSAGE_LENGTH, passages_of, with_headings
from countersign.company.docs.keywords import KeywordIndex, stems_of
from countersign.company.docs.passages import Passage
from countersign.company.docs.translations import Translations
from countersign.integrations.embedder import digest_of_text


@dataclass(frozen=True)
class _Entry:
    passage: Passage
    stems: list[str]
    texts: dict[bytes, str]


# An edit leaves most docs as they were, and their entries with them.
_entries: WeakKeyDictionary[Doc, list[_Entry]] = WeakKeyDictionary()


class Corpus:
    def __init__(self, docs: Sequence[Doc]) -> None:
        self.translations = Translations(docs)
        entries = [entry for doc in self.translations.searched for entry in _entries_of(doc)]
        self.passages = [entry.passage for entry in entries]
        self.keywords = KeywordIndex([entry.stems for entry in entries])
        # For each passage, the texts that stand for it in a search by meaning, by their digests.
        self.texts = [entry.texts for entry in entries]


def _entries_of(doc: Doc) -> list[_Entry]:
    entries = _entries.get(doc)
    if entries is None:
        entries = _entries[doc] = [_entry(passage) for passage in passages_of(doc)]
    return entries


def _entry(passage: Passage) -> _Entry:
    whole, subject = with_headings(passage), passage.heading or passage.title
    # A list, a table or a long section holds many facts, and one vector for them all is close to none.
    parts = re.findall(r"^- (.+)", passage.text, re.MULTILINE)
    if len(passage.text) > USUAL_PASSAGE_LENGTH and "\n\n" in passage.text:
        parts += passage.text.split("\n\n")
    texts = (whole, *(f"{subject}: {part}" for part in parts))
    return _Entry(passage, stems_of(whole), {digest_of_text(text): text for text in texts})
