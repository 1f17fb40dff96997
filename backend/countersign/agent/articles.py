"""Finds the docs for a request, and gives a language model enough of them to answer from."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from countersign.company.docs.articles import Doc
from countersign.company.docs.passages import Passage
from countersign.company.docs.retrieval import MAX_PASSAGES, DocIndex
from countersign.domain.requests import Request

_WHOLE_ARTICLES = 2
_LONGEST_WHOLE_ARTICLE = 1900


def passages_for(request: Request, text: str, index: DocIndex) -> tuple[Passage, ...]:
    """A model's English phrase finds what another language, or a follow-up's "it", would not. Its results lead."""
    found = [index.search(words, request.kind) for words in dict.fromkeys(filter(None, (request.search, text)))]
    taught = index.section(*request.section) if request.section else ()
    in_turn = (passage for passage in chain.from_iterable(zip_longest(*found)) if passage)
    once_each: dict[tuple[str, str], Passage] = {}
    for passage in (*taught, *in_turn):
        once_each.setdefault((passage.source, passage.text), passage)
    return tuple(once_each.values())[: MAX_PASSAGES + 2 * (len(found) - 1)]


def widened(passages: Sequence[Passage], docs: Sequence[Doc]) -> tuple[Passage, ...]:
    """The best public articles whole, if they are short: the answer is often in the section beside the one found."""
    best = list(dict.fromkeys(passage.source for passage in passages if passage.public))[:_WHOLE_ARTICLES]
    whole = {doc.source: doc.body for doc in docs if doc.source in best and len(doc.body) <= _LONGEST_WHOLE_ARTICLE}
    return tuple(
        dict.fromkeys(
            replace(each, heading="", text=whole[each.source], score=0) if each.source in whole else each
            for each in passages
        )
    )
