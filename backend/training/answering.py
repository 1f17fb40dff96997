"""Fit and measure how the built-in engine answers from help articles: `python -m training.answering`.

It needs no service. A company is always measured with weights that were fitted without it.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from tokenizers import CompiledTokenizer

from countersign.company.docs.articles import parse_doc
from countersign.company.docs.corpus import Corpus
from countersign.company.docs.cutting import with_headings
from countersign.company.docs.passages import Passage
from countersign.company.docs.retrieval import DocIndex, texts_to_embed
from countersign.engines.builtin.answers import LEAST_CHANCE, Answerer, Signals, inquiry_in
from countersign.engines.builtin.passage_fit import PassageFitter
from countersign.integrations.embedder import Embedder, Vector

_QUESTIONS = Path(__file__).parent / "questions"
_EVALS = Path(__file__).parents[2] / "evals"
_OLDER_SETS = {"golden-company": "golden.jsonl"} | {f"blind-{n}": f"blind-{n}/cases.jsonl" for n in (1, 2, 3)}
_LEAST_CHANCES = sorted({0.6, 0.7, LEAST_CHANCE, 0.8, 0.85})
_PENALTY = 0.02
_STEPS = 20
_FITTED_ON = "questions/"


@dataclass(frozen=True)
class Question:
    group: str
    company: str
    text: str
    must_state: tuple[tuple[str, ...], ...]  # One phrase of each. Empty if no article answers it.

    def is_answered_by(self, passages: Sequence[Passage]) -> bool:
        text = " ".join(map(with_headings, passages)).lower()
        return bool(self.must_state) and all(any(one.lower() in text for one in each) for each in self.must_state)


def written_questions() -> Iterator[Question]:
    for file in sorted(_QUESTIONS.glob("*.tsv")):
        for line in file.read_text().splitlines():
            text, _, phrase = line.partition("\t")
            yield Question(_FITTED_ON, file.stem, text.replace("\\n", "\n"), ((phrase,),) if phrase else ())


def eval_questions() -> Iterator[Question]:
    """These are only measured."""
    for company, file in _OLDER_SETS.items():
        for case in map(json.loads, (_EVALS / file).read_text().splitlines()):
            phrases = tuple(case["expect"].get("must_mention_any", ()))
            is_clear = phrases or case["expect"].get("action") == ["escalate"]
            if is_clear and ("doc" in case["category"] or "fault" in case["category"]):
                yield Question("older eval sets", company, case["ticket"], (phrases,) if phrases else ())
    for case in map(json.loads, (_EVALS / "inbox/cases.jsonl").read_text().splitlines()):
        if (case["topic"], case["lang"]) == ("howto", "en"):
            facts = case["expect"].get("must_state", ())
            text = f"{case.get('subject', '')}\n\n{case['ticket']}".strip()
            yield Question("evals/inbox", "inbox", text, tuple((f,) if isinstance(f, str) else tuple(f) for f in facts))


@cache
def corpus_of(company: str) -> Corpus:
    folders = (_QUESTIONS / company, _EVALS / company / "docs", _EVALS / company / "company/docs")
    paths = [path for folder in folders for path in sorted(folder.glob("*.md"))]
    return Corpus([parse_doc(f"docs/{path.name}", path.read_text()) for path in paths])


def index_of(corpus: Corpus, embedder: Embedder) -> DocIndex:
    texts = texts_to_embed(corpus)
    return DocIndex(corpus, embedder, dict(zip(texts, embedder.embed(list(texts.values())), strict=True)))


def fitted(examples: Sequence[tuple[Signals, bool]]) -> Signals:
    """A logistic regression, by Newton's method."""
    signals, right = np.array([each for each, _ in examples], float), np.array([each for _, each in examples], float)
    weights = np.zeros(signals.shape[1])
    for _ in range(_STEPS):
        chances = 1 / (1 + np.exp(-signals @ weights))
        curvature = (signals.T * chances * (1 - chances)) @ signals + _PENALTY * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, signals.T @ (chances - right) + _PENALTY * weights)
    return Signals(*weights.round(2).tolist())


class _Remembering(Embedder):
    """Each question is answered once for each least chance."""

    def __init__(self, tokenizer: CompiledTokenizer, weights: Path) -> None:
        super().__init__(tokenizer, weights)
        self._remembered = cache(super().embed_words)

    def embed_words(self, text: str) -> tuple[Vector, list[tuple[str, Vector]]]:
        return self._remembered(text)


def main() -> None:
    embedder = _Remembering.load()
    answerer, questions = Answerer(PassageFitter(embedder)), [*written_questions(), *eval_questions()]
    questions.sort(key=lambda question: question.company)
    indexes = {name: index_of(corpus_of(name), embedder) for name in {question.company for question in questions}}
    found = {question: indexes[question.company].search(question.text, "question") for question in questions}
    examples = {}
    for question in questions:
        inquiry = inquiry_in(question.text, found[question])
        is_fitted_on = question.group == _FITTED_ON and not inquiry.asks_for_own_figures
        if is_fitted_on and (candidate := answerer.candidate(inquiry, found[question])):
            examples[question] = (candidate.signals, question.is_answered_by(candidate.sections))
    without = {name: fitted([each for of, each in examples.items() if of.company != name]) for name in indexes}

    counts: dict[str, Counter[object]] = {}
    for question in questions:
        count, public = counts.setdefault(question.group, Counter()), [each for each in found[question] if each.public]
        three = list(dict.fromkeys(each.source for each in public))[:3]
        count.update(all=1, answerable=int(bool(question.must_state)))
        listed = [each for each in corpus_of(question.company).passages if each.source in three]
        count["found"] += question.is_answered_by(listed)
        for least in _LEAST_CHANCES:
            held_out = replace(answerer, weights=without[question.company], least_chance=least)
            if answer := held_out.answer(question.text, "question", found[question]):
                count[least, question.is_answered_by(answer.articles)] += 1

    print(f"WEIGHTS = {fitted(list(examples.values()))}\n\nAnswers sent, right/wrong, at each least chance:")
    print(f"{'':16} all answerable found", *(f"{least:>7}" for least in _LEAST_CHANCES))
    for group, count in counts.items():
        sent = (f"{count[least, True]}/{count[least, False]}".rjust(7) for least in _LEAST_CHANCES)
        print(f"{group:16} {count['all']:3} {count['answerable']:10} {count['found']:5}", *sent)


if __name__ == "__main__":
    main()
