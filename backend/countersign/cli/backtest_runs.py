"""Runs a backtest in the terminal."""

import asyncio
import contextlib
import hashlib
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import islice
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from countersign.backtests.estimates import Estimate
from countersign.backtests.files import Contents, tickets_in
from countersign.backtests.journal import Journal, journal_at
from countersign.backtests.judging import judge_each
from countersign.backtests.report import OUTCOMES, Report, Tally
from countersign.cli import live, throwaway, wiring
from countersign.cli.output import print_table, printable
from countersign.company.files.folder import entries
from countersign.company.handbook import Handbook, in_force
from countersign.downloads import cache_folder
from countersign.errors import SetupError
from countersign.resources import DEMO_COMPANY
from countersign.settings import PREFIX, Settings, load_settings

_SECONDS_BETWEEN_LINES = 10  # Of progress, where there is no terminal to draw a bar on.
# Up to this cost nobody is asked, nor up to this many tickets with a model that has no price.
_SMALL_COST_USD, _FEW_TICKETS = 1, 100


@dataclass(frozen=True)
class _Run:
    file: Path
    company: wiring.Company | None  # None for the live database.
    handbook: Handbook
    settings: Settings
    journal: Journal
    tally: Tally
    total: int
    keeps_words: bool


def run(file: Path, folder: Path | None, json_file: Path | None, *, accepts_the_cost: bool) -> None:
    settings = load_settings()
    if json_file and (json_file.is_dir() or json_file.resolve() == file.resolve()):
        raise SetupError(f"--json would write over {json_file}. Name a new file.")
    if file.exists() and not file.is_file():
        raise SetupError(f"{file} is not a plain file. Save the export, and name that.")
    company = wiring.Company.read(folder or DEMO_COMPANY) if folder or not live.exists(settings) else None
    handbook = company.handbook if company else live.as_api(in_force).handbook
    contents, tally = Contents(), Tally()
    for _ in tickets_in(file, handbook.policy, settings, datetime.now(UTC), contents):
        pass
    _tell(*(f"Note: {each}" for each in contents.notes), *(f"Skipped: {each}" for each in contents.skipped))
    _tell(f"{_tickets(contents.tickets)} for {handbook.policy.company}, and {contents.skipped_count:,} skipped.")

    digest = _digest(file, company, handbook, settings)
    with journal_at(_journal_path(json_file, digest), digest) as journal:
        for result in journal.results():
            tally.add(result)
        if tally.tickets:
            _tell(f"Resuming after {tally.tickets:,} of them.")
        elif journal.was_for_another:
            _tell("Starting again, since the file, the company or the model has changed.")
        left = contents.tickets - tally.tickets
        if pricing := wiring.pricing(settings):
            estimate = pricing.estimate(handbook.policy, left, contents.characters * left // contents.tickets)
            _confirm(estimate, left, is_accepted=accepts_the_cost)
        work = _Run(file, company, handbook, settings, journal, tally, contents.tickets, json_file is not None)
        try:
            with throwaway.throwaway_database() if company else live.database(settings) as owner:
                asyncio.run(_judge(work, owner))
        except KeyboardInterrupt:
            _tell(f"Stopped after {_tickets(tally.tickets)}. Run the same command to resume.")
            raise
        report = tally.report()
        if json_file:
            read = {"skipped": contents.skipped, "skipped_count": contents.skipped_count, "notes": contents.notes}
            journal.write_json(json_file, {"report": report.model_dump(mode="json"), **read})
    _print(report)


async def _judge(work: _Run, owner: str) -> None:
    settings, tally = work.settings, work.tally
    roles = await (throwaway.load(owner, work.company, settings) if work.company else live.current_logins(owner))
    async with wiring.open_investigator(roles, wiring.Engines.load(settings)) as investigator:
        # Read after the company, so that "3 days ago" here is no earlier than "3 days ago" in its ledger.
        tickets = tickets_in(work.file, work.handbook.policy, settings, datetime.now(UTC), Contents())
        results = judge_each(investigator, work.handbook, islice(tickets, tally.tickets, None))
        with _progress(work.total, tally.tickets) as show, contextlib.closing(tickets):
            async with contextlib.aclosing(results):
                async for result in results:
                    work.journal.add(result if work.keeps_words else result.without_words())
                    tally.add(result)
                    show(tally.tickets)


def _digest(file: Path, company: wiring.Company | None, handbook: Handbook, settings: Settings) -> str:
    """Of all that the results depend on, so that a run never resumes from another's."""
    digest = hashlib.sha256(f"{version('countersign-agent')} {handbook.digest} {settings.model}".encode())
    for path in (file, *(filter(Path.is_file, entries(company.folder)) if company else ())):
        if path == file or path.suffix.lower() == ".csv":
            with path.open("rb") as opened:
                digest.update(hashlib.file_digest(opened, "sha256").digest())
    return digest.hexdigest()


def _journal_path(json_file: Path | None, digest: str) -> Path:
    if json_file:
        return json_file.with_name(f"{json_file.name}.partial")
    folder = cache_folder() / "backtests"
    with contextlib.suppress(OSError):  # Opening the journal then names the cause.
        folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{digest}.partial"


def _confirm(estimate: Estimate, tickets: int, *, is_accepted: bool) -> None:
    if estimate.cost_usd is None:
        _tell(f"The cost cannot be estimated: {estimate.model} has no known price. Set {PREFIX}MODEL_PRICES.")
    else:
        _tell(f"Estimated cost: about {estimate.cost_usd:,} USD for {_tickets(tickets)} with {estimate.model}.")
    is_small = tickets <= _FEW_TICKETS if estimate.cost_usd is None else estimate.cost_usd <= _SMALL_COST_USD
    if is_accepted or is_small:
        return
    if not sys.stdin.isatty():
        raise SetupError(f"No model was called. Add --yes to accept the cost, or unset {PREFIX}MODEL.")
    typer.confirm("Go on?", abort=True, err=True)


@contextlib.contextmanager
def _progress(total: int, done: int) -> Iterator[Callable[[int], None]]:
    console = Console(stderr=True)
    if console.is_terminal:
        with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console) as bar:
            task = bar.add_task("Judging", total=total, completed=done)
            yield lambda count: bar.update(task, completed=count)
        return
    due = time.monotonic()

    def show(count: int) -> None:
        nonlocal due
        if count == total or time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_LINES
            _tell(f"Judged {count:,} of {total:,}.")

    yield show


def _tickets(count: int) -> str:
    return f"{count:,} ticket{'' if count == 1 else 's'}"


def _tell(*lines: str) -> None:
    for line in lines:
        typer.echo(printable(line), err=True)


def _print(report: Report) -> None:
    typer.echo(f"\n{_tickets(report.tickets)}, from {report.first_at:%Y-%m-%d} to {report.last_at:%Y-%m-%d}.\n")
    labels = [label for label in OUTCOMES.values() if any(each.label == label for each in report.outcomes)]
    rows = [(each.topic.replace("_", " "), each.tickets, each.outcomes) for each in report.topics]
    print_table(
        ("Topic", "Tickets", *labels),
        (
            (topic, count, *(sum(each.tickets for each in outcomes if each.label == label) for label in labels))
            for topic, count, outcomes in (*rows, ("All", report.tickets, report.outcomes))
        ),
    )
    if report.money:
        typer.echo()
        print_table(
            ("Money", "The agent would propose", "The team paid"),
            ((f"{each.currency} {each.kind}s", each.would_pay.amount, each.team_paid.amount) for each in report.money),
        )
    for heading, figures in (("Beside the ledger", report.comparisons), ("Not known as of then", report.unknown)):
        if figures:
            typer.echo()
            print_table(("Tickets", heading), ((each.tickets, each.label) for each in figures))
    cost = [f"The model cost {report.cost_usd} USD."] if report.cost_usd != "0" else []
    typer.echo("\n".join(["", *report.assumed, *cost, "", "Nothing was changed."]))
