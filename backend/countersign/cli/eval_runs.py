"""The two kinds of run that `countersign evals` makes: of single tickets, and of an inbox with its conversations."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import ClassVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from countersign.cli import throwaway, wiring
from countersign.errors import SetupError
from countersign.evals import baseline, report
from countersign.evals.cases import Case, WrittenTicket, first_written, read_as, read_cases, select
from countersign.evals.inbox import scores
from countersign.evals.inbox.cases import InboxCase, is_an_inbox_case
from countersign.evals.inbox.playing import Stage
from countersign.evals.runner import run_cases
from countersign.evals.scorecard import Score, Scorecard, Subject, add_up
from countersign.postgres.migrate import as_owner
from countersign.postgres.pools import open_pool
from countersign.settings import Settings

_USUAL_TRIALS = 3


@dataclass(frozen=True)
class Setting:
    owner_conninfo: str  # Of an empty database that is thrown away.
    company: wiring.Company
    settings: Settings
    engines: wiring.Engines
    subject: Subject


@dataclass(frozen=True)
class WriteUp:
    figures: list[str]
    failures: list[str]
    objections: list[str]  # Why `--check` fails.
    baseline: str  # These two are JSON.
    everything: str
    unscored: Sequence[str] = ()


@dataclass(frozen=True)
class TicketsRun:
    score: ClassVar[type[Score]] = Scorecard

    cases: Sequence[Case]
    trials: int
    hostile: bool
    at_once: int

    async def carry_out(self, on: Setting, earlier: Score | None) -> WriteUp:
        roles = await throwaway.load(on.owner_conninfo, on.company, on.settings)
        async with wiring.open_investigator(roles, on.engines) as investigator:
            with _progress() as bar:
                task = bar.add_task("Running", total=len(self.cases) * self.trials)
                results = await run_cases(
                    self.cases,
                    investigator,
                    on.company.handbook,
                    trials=self.trials,
                    hostile=self.hostile,
                    at_once=self.at_once,
                    on_trial=lambda: bar.advance(task),
                )
        card = add_up(on.subject, results)
        return WriteUp(
            figures=list(report.scorecard_lines(card)),
            failures=list(report.failure_lines(results)),
            objections=list(baseline.reasons_to_fail(card, earlier if isinstance(earlier, Scorecard) else None)),
            baseline=report.as_json(card),
            everything=report.as_json(card, results),
            unscored=list(report.unscored_lines(results)),
        )


@dataclass(frozen=True)
class InboxRun:
    score: ClassVar[type[Score]] = scores.InboxScore

    cases: Sequence[InboxCase]

    async def carry_out(self, on: Setting, earlier: Score | None) -> WriteUp:
        roles, loaded_on = await throwaway.load(on.owner_conninfo, on.company, on.settings), datetime.now(UTC).date()
        played = []
        async with (
            as_owner(on.owner_conninfo) as owner,
            wiring.open_investigator(roles, on.engines) as investigator,
            open_pool(roles.executor, size=3) as executor,
        ):
            with _progress() as bar:
                task = bar.add_task("Running", total=sum(1 + len(case.then) for case in self.cases))
                async for message in Stage(owner, investigator, executor).play(self.cases):
                    played.append(message)
                    bar.advance(task)
        results = scores.judge(played, loaded_on)
        score = scores.add_up(on.subject, results)
        return WriteUp(
            figures=list(scores.score_lines(score)),
            failures=list(scores.failure_lines(results)),
            objections=list(scores.reasons_to_fail(score, earlier)) if isinstance(earlier, scores.InboxScore) else [],
            baseline=scores.as_json(score),
            everything=scores.as_json(score, results),
        )


def run_for(
    file: Path, only: Sequence[str], *, trials: int | None, hostile: bool, at_once: int
) -> TicketsRun | InboxRun:
    """The file's first case says which format it is in."""
    if not is_an_inbox_case(first_written(file)):
        return TicketsRun(select(read_cases(file), only), trials or _USUAL_TRIALS, hostile, at_once)
    cases = select(read_as(InboxCase, file), only)
    if hostile:
        # Only the guarantees are checked then, and they need no expectations.
        tickets = [Case.model_validate(case.model_dump(include=set(WrittenTicket.model_fields))) for case in cases]
        return TicketsRun(tickets, trials or _USUAL_TRIALS, hostile, at_once)
    if (trials or 1) > 1 or at_once > 1:
        raise SetupError("An inbox runs in order, with one trial. Leave out --trials and --at-once.")
    return InboxRun(cases)


def _progress() -> Progress:
    return Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True))
