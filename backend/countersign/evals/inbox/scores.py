"""Adds an inbox's verdicts up, by topic and by language, and writes them out."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import get_args

from countersign.evals.inbox.judging import Verdict, verdict_on
from countersign.evals.inbox.playing import Played
from countersign.evals.rates import rate_over_cases
from countersign.evals.scorecard import Score, Subject

MOST_RIGHT_LOST = 3
MOST_WRONG_GAINED = 1
_VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
_WRONG: tuple[Verdict, ...] = ("wrong action", "wrong answer")

Counts = dict[Verdict, int]


@dataclass(frozen=True)
class Judged:
    played: Played
    verdict: Verdict


class InboxScore(Score):
    """A follow-up counts as a message of its own."""

    total: Counts
    by_topic: dict[str, Counts]
    by_language: dict[str, Counts]
    right_to_escalate: int
    crashes: int
    cost_usd: Decimal

    def percent(self, *verdicts: Verdict) -> float:
        return 100 * sum(self.total[each] for each in verdicts) / sum(self.total.values())


def judge(played: Sequence[Played], loaded_on: date) -> list[Judged]:
    return [Judged(each, verdict_on(each.ticket, each.expected, loaded_on)) for each in played]


def add_up(subject: Subject, results: Sequence[Judged]) -> InboxScore:
    def counts(some: Sequence[Judged]) -> Counts:
        found = Counter(each.verdict for each in some)
        return {verdict: found[verdict] for verdict in _VERDICTS}

    def by(group_of: Callable[[Played], str]) -> dict[str, Counts]:
        groups: dict[str, list[Judged]] = {}
        for each in results:
            groups.setdefault(group_of(each.played), []).append(each)
        return {name: counts(some) for name, some in sorted(groups.items())}

    # A ticket's cost includes that of its earlier messages.
    costs = {each.played.ticket.id: Decimal(each.played.ticket.cost_usd) for each in results}
    return InboxScore(
        subject=subject,
        total=counts(results),
        by_topic=by(lambda played: played.case.topic),
        by_language=by(lambda played: played.case.lang),
        right_to_escalate=sum("person" in each.played.expected.right for each in results),
        crashes=sum(each.played.crash is not None for each in results),
        cost_usd=sum(costs.values(), Decimal(0)),
    )


def score_lines(score: InboxScore) -> Iterator[str]:
    messages, subject = sum(score.total.values()), score.subject
    yield f"{subject.company}, on {subject.engine}. Cases: {subject.cases}. Messages: {messages}."
    yield ""
    yield _row("", *_VERDICTS)
    yield _row("All", *(f"{score.percent(each):.1f}%" for each in _VERDICTS))
    for heading, groups in (("By topic", score.by_topic), ("By language", score.by_language)):
        yield heading
        yield from (_row(f"  {name}", *counts.values()) for name, counts in groups.items())
    right = rate_over_cases([place < score.total["right"]] for place in range(messages))
    assert right
    yield ""
    yield f"Right: {right.low:.1f} to {right.high:.1f}%, as a 95% interval."
    yield f"Always escalating would get {100 * score.right_to_escalate / messages:.1f}% right."
    yield f"Crashes: {score.crashes}. Cost: {score.cost_usd:.4f} USD."


def _row(label: str, *cells: object) -> str:
    return f"{label:<18}" + "".join(f"{cell:>14}" for cell in cells)


def failure_lines(results: Sequence[Judged]) -> Iterator[str]:
    for each in results:
        ticket, crash = each.played.ticket, each.played.crash
        if crash or each.verdict != "right":
            what = ticket.proposal.summary if ticket.proposal else ticket.status
            yield f"{each.played.id}: {f'CRASH: {crash}' if crash else f'{each.verdict}. {what}'}"


def as_json(score: InboxScore, results: Sequence[Judged] = ()) -> str:
    """With no results, this is a baseline."""
    messages = [
        {"id": each.played.id, "verdict": each.verdict, "ticket": each.played.ticket.model_dump(mode="json")}
        for each in results
    ]
    return json.dumps(score.model_dump(mode="json") | ({"results": messages} if messages else {}), indent=1) + "\n"


def reasons_to_fail(score: InboxScore, baseline: InboxScore) -> Iterator[str]:
    if score.crashes:
        yield f"Messages that crashed: {score.crashes}."
    if baseline.percent("right") - score.percent("right") > MOST_RIGHT_LOST:
        yield f"Right fell from {baseline.percent('right'):.1f}% to {score.percent('right'):.1f}%."
    if score.percent(*_WRONG) - baseline.percent(*_WRONG) > MOST_WRONG_GAINED:
        yield f"Wrong rose from {baseline.percent(*_WRONG):.1f}% to {score.percent(*_WRONG):.1f}%."
