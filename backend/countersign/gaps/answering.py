"""Tries articles on a gap's questions, with the built-in engine, which costs nothing and always answers alike."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from countersign.company.docs.passages import Passage
from countersign.company.docs.retrieval import DocIndex
from countersign.engines.interface import LocalEngine
from countersign.language.catalogue import DEFAULT_LANGUAGE
from countersign.records.unanswered import Unanswered

_LEAST_FIT_TO_BE_ON_THE_SUBJECT = 0.4


@dataclass(frozen=True)
class Tried:
    """Each question is known by its id."""

    answers: dict[int, Passage]  # What would be quoted.
    left_open: list[int]
    answers_the_gap: bool  # Then those that were not tried count as answered too.


async def try_articles(
    sources: Collection[str], questions: Mapping[int, Unanswered], index: DocIndex, engine: LocalEngine
) -> Tried:
    """The engine hands some wordings over however good an article is. So one that answers half of a gap's
    questions is taken to answer the rest, except those on another subject."""
    answers, on_the_subject = {}, set()
    for key, question in questions.items():
        if question.language_of_text != DEFAULT_LANGUAGE:
            continue
        passages = await asyncio.to_thread(index.search, question.text, question.kind)
        fits = [passage.score for passage in passages if passage.public and passage.source in sources]
        if not fits:
            continue
        if max(fits) >= _LEAST_FIT_TO_BE_ON_THE_SUBJECT:
            on_the_subject.add(key)
        quotes = await asyncio.to_thread(engine.quotes_for, question.text, question.kind, passages)
        if quote := next((each for each in quotes if each.source in sources), None):
            answers[key] = quote
    answers_the_gap = bool(answers) and 2 * len(answers) >= len(questions)
    closed = {*answers, *(on_the_subject if answers_the_gap else ())}
    return Tried(answers, [key for key in questions if key not in closed], answers_the_gap)
