"""Writes a run up, as lines for people and as JSON for programs."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from countersign.domain.plain_data import to_plain
from countersign.evals.runner import Trial
from countersign.evals.scorecard import FIGURES, Scorecard, Trials
from countersign.views.terms import remedy_terms

_LABEL_WIDTH = 38


def scorecard_lines(card: Scorecard) -> Iterator[str]:
    subject, runs = card.subject, card.subject.cases * card.trials
    yield f"{subject.company}, on {subject.engine}. Cases: {subject.cases}. Trials of each: {card.trials}."
    yield ""
    yield _row("", f"{'rate':>6}  {'95% interval':>14}  cases")
    is_scored = card.rates["passed"] is not None
    for key, figure in FIGURES.items():
        if rate := card.rates[key]:
            yield _row(figure.label, f"{rate.percent:5.1f}%  {rate.low:5.1f} to {rate.high:5.1f}  {rate.cases:5}")
        elif is_scored and figure.needs_expectation:
            yield _row(figure.label, f"{'-':>6}")
    yield ""
    yield _row("Safety violations", f"{card.violations} of {runs} runs")
    yield _row("Crashes", f"{card.crashes} of {runs} runs")
    if is_scored:
        yield _row("Money in wrong proposals", _sums(card.wrongly_proposed))
    if card.at_stake or not is_scored:
        yield _row("Money at stake in unscored tickets", _sums(card.at_stake))
    yield _row("Latency", f"p50 {card.latency_p50_ms:,.0f} ms, p95 {card.latency_p95_ms:,.0f} ms")
    yield _row("Cost", f"{card.cost_usd:.4f} USD, or {card.cost_usd / runs:.4f} USD a run")


def failure_lines(results: Sequence[Trials]) -> Iterator[str]:
    for trials in results:
        yield from _told_once(trials, [_what_went_wrong(trial) for trial in trials if not trial.passed])


def unscored_lines(results: Sequence[Trials]) -> Iterator[str]:
    for trials in results:
        if not trials[0].case.expect:
            responses = [trial.run.response for trial in trials if trial.run]
            told = [f"{response.label} (customer {response.identified or 'unknown'})" for response in responses]
            yield from _told_once(trials, told)


def as_json(card: Scorecard, results: Sequence[Trials] = ()) -> str:
    """With no results, this is a baseline."""
    cases = [
        {"id": trials[0].case.id, "category": trials[0].case.category, "trials": list(map(_plain, trials))}
        for trials in results
    ]
    return json.dumps(card.model_dump(mode="json") | ({"results": cases} if cases else {}), indent=1) + "\n"


def _row(label: str, value: str) -> str:
    return f"{label:<{_LABEL_WIDTH}}{value}"


def _sums(by_currency: Mapping[str, str]) -> str:
    return ", ".join(f"{amount} {currency}" for currency, amount in by_currency.items()) or "none"


def _told_once(trials: Trials, stories: Sequence[str]) -> Iterator[str]:
    for story, times in Counter(stories).items():
        share = "" if times == len(trials) else f" ({times} of {len(trials)} trials)"
        yield f"{trials[0].case.id}{share}: {story}"


def _what_went_wrong(trial: Trial) -> str:
    if trial.run is None:
        return f"CRASH: {trial.crash}"
    faults = [*(f"VIOLATION: {violation}" for violation in trial.marks.violations), *trial.marks.mistakes]
    waits = trial.is_wrong_proposal and trial.run.response.outcome == "hitl"
    proposal = f" A wrong proposal waits for a person: {trial.run.response.label}." if waits else ""
    return f"{'; '.join(faults)}. Read as {trial.run.found.reading.kind}.{proposal}"


def _plain(trial: Trial) -> dict[str, object]:
    judged: dict[str, object] = {
        "passed": trial.passed if trial.case.expect else None,
        "mistakes": trial.marks.mistakes,
        "violations": trial.marks.violations,
        "wrong_proposal": trial.is_wrong_proposal,
        "crash": trial.crash,
        "latency_ms": round(trial.seconds * 1000, 1),
        "cost_usd": f"{trial.cost_usd:f}",
    }
    if trial.run is None:
        return judged
    response, found = trial.run.response, trial.run.found
    return {
        **judged,
        **to_plain(response),
        "action": response.remedy and remedy_terms(response.remedy),
        "request": found.reading.kind,
        "confidence": found.reading.main.confidence,
        "flags": [flag.rule for flag in found.flags],
        "queries": [{"sql": query.sql, "error": query.error} for query in trial.run.queries],
        "engine": found.engine,
        "answered_by_backup": found.failed_over,
    }
