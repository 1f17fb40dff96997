"""Cut a doc into passages of plain text: one for each section, or more where a section is long."""

import re
from collections.abc import Iterable, Iterator

from countersign.company.docs.articles import Doc
from countersign.company.docs.markdown import Section
from countersign.company.docs.passages import Passage

# In a long section, paragraphs share a passage up to this many characters. The models blur more than that.
USUAL_PASSAGE_LENGTH = 600
# A section, paragraph, list or table stays whole up to this many, which is as much as a reply should quote.
MAX_PASSAGE_LENGTH = 1100

# Where to break what is too long, best first: between items, lines, sentences, words, and then anywhere.
_BREAKS = [re.compile(place) for place in (r"(?<=\n)(?=\S)", r"(?<=\n)", r"(?<=\D[.!?] )", r"(?<= )", r"(?=.)")]


def passages_of(doc: Doc) -> list[Passage]:
    return [
        Passage(doc.source, doc.title, _heading(section, doc), text, doc.public, url=doc.url)
        for section in doc.sections
        for text in _cut(section.blocks)
    ]


def with_headings(passage: Passage) -> str:
    """The text to match against. A section seldom repeats the subject that its headings give."""
    return ". ".join(filter(None, (passage.title, passage.heading, passage.text)))


def _heading(section: Section, doc: Doc) -> str:
    return " > ".join(heading for heading in section.headings if heading != doc.title)


def _cut(blocks: list[str]) -> list[str]:
    pieces = (piece.strip() for block in _with_lead_ins(blocks) for piece in _split(block, _BREAKS))
    packed = _pack(filter(None, pieces), joiner="\n\n")
    whole = "\n\n".join(packed)
    return [whole] if 0 < len(whole) <= MAX_PASSAGE_LENGTH else packed


def _with_lead_ins(blocks: list[str]) -> list[str]:
    """A paragraph that ends in a colon stays with what it introduces."""
    joined: list[str] = []
    for block in blocks:
        if joined and joined[-1].endswith(":"):
            joined[-1] += f"\n{block}"
        else:
            joined.append(block)
    return joined


def _split(text: str, breaks: list[re.Pattern[str]]) -> Iterator[str]:
    if len(text) <= MAX_PASSAGE_LENGTH:
        yield text
        return
    for piece in _pack(breaks[0].split(text), joiner=""):
        yield from _split(piece, breaks[1:])


def _pack(pieces: Iterable[str], *, joiner: str) -> list[str]:
    packed: list[str] = []
    for piece in pieces:
        if packed and len(packed[-1]) + len(joiner) + len(piece) <= USUAL_PASSAGE_LENGTH:
            packed[-1] += joiner + piece
        else:
            packed.append(piece)
    return packed
