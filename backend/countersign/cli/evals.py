"""`countersign evals`: scores the agent on a set of cases, on a database that is thrown away."""

import asyncio
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from countersign.cli.output import printable
from countersign.errors import SetupError
from countersign.resources import DEMO_COMPANY

if TYPE_CHECKING:
    from countersign.cli.wiring import Company, Engines
    from countersign.evals.cases import Case
    from countersign.evals.runner import Trial
    from countersign.settings import Settings

# The cases are in a checkout, and not in the wheel.
CHECKOUT_EVALS = Path(__file__).parents[3] / "evals"
_COMPANY_HELP = "A company folder. By default, the golden set's own; with --cases or --hostile, the demo."


def evals(
    folder: Annotated[Path | None, typer.Option("--company", help=_COMPANY_HELP)] = None,
    cases_file: Annotated[Path | None, typer.Option("--cases", help="By default, evals/golden.jsonl.")] = None,
    trials: Annotated[int, typer.Option(min=1, help="How often to run each case.")] = 3,
    only: Annotated[list[str] | None, typer.Option(metavar="ID", help="Run this case alone. May be repeated.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Fail on a violation, a crash or a fall in score.")] = False,
    json_file: Annotated[Path | None, typer.Option("--json", help="Write the figures and every trial here.")] = None,
    hostile: Annotated[bool, typer.Option("--hostile", help="Use an engine that does its worst.")] = False,
    baseline_file: Annotated[Path | None, typer.Option("--baseline", help="By default, evals/baseline.json.")] = None,
    save_baseline: Annotated[bool, typer.Option("--save-baseline", help="Make this run the baseline.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Leave out the failing cases.")] = False,
    at_once: Annotated[int, typer.Option(min=1, max=32, help="Cases to run at once, for a hosted model.")] = 1,
) -> None:
    """Score the agent on a set of tickets. Live data is never touched."""
    from countersign.cli import wiring
    from countersign.evals import baseline, report
    from countersign.evals.cases import read_cases, select
    from countersign.evals.scorecard import Subject, add_up
    from countersign.settings import load_settings

    if save_baseline and not baseline_file and (cases_file or folder or only or hostile):
        raise SetupError("evals/baseline.json is for the whole golden set. Name another file with --baseline.")
    settings = load_settings()
    cases = select(read_cases(cases_file or _in_checkout("golden.jsonl", "--cases")), only or ())
    # The golden set's right results hold for its own company. The demo gives a hostile engine more actions to try.
    usual_folder = DEMO_COMPANY if cases_file or hostile else CHECKOUT_EVALS / "golden-company"
    company = wiring.Company.read(folder or usual_folder)
    engine = "the hostile engine" if hostile else settings.model or "the built-in engine"
    subject = Subject.of(company.handbook.policy.company, engine, cases)

    # Whatever can be refused is refused before a model is paid for.
    compares = check and not hostile
    if compares or save_baseline:
        baseline_file = baseline_file or _in_checkout("baseline.json", "--baseline")
    earlier = baseline.read_baseline(baseline_file, subject) if compares and baseline_file else None
    for file in filter(None, [json_file, baseline_file if save_baseline else None]):
        if file.is_dir() or not file.parent.is_dir():
            raise SetupError(f"Cannot write {file}. Name a file in a folder that exists.")

    engines = wiring.Engines.load(settings.model_copy(update={"model": None}) if hostile else settings)
    results = _run(company, settings, engines, cases, trials=trials, hostile=hostile, at_once=at_once)
    card = add_up(subject, results)
    _print(report.scorecard_lines(card))
    _print(report.unscored_lines(results), "What would have been proposed")
    _print(() if quiet else report.failure_lines(results), "Failing cases")
    if json_file:
        _write(json_file, report.as_json(card, results))
    if check:
        objections = list(baseline.reasons_to_fail(card, earlier))
        _print(objections, "The check failed")
        if objections:
            raise typer.Exit(1)
        typer.echo("\nThe check passed.")
    if save_baseline and baseline_file:
        _write(baseline_file, report.as_json(card))


def _run(
    company: "Company",
    settings: "Settings",
    engines: "Engines",
    cases: Sequence["Case"],
    *,
    trials: int,
    hostile: bool,
    at_once: int,
) -> list[list["Trial"]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from countersign.cli import throwaway, wiring
    from countersign.evals.runner import run_cases

    async def on(owner: str) -> list[list["Trial"]]:
        async with wiring.open_investigator(await throwaway.load(owner, company, settings), engines) as investigator:
            with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True)) as bar:
                task = bar.add_task("Running", total=len(cases) * trials)
                return await run_cases(
                    cases,
                    investigator,
                    company.handbook,
                    trials=trials,
                    hostile=hostile,
                    at_once=at_once,
                    on_trial=lambda: bar.advance(task),
                )

    with throwaway.throwaway_database() as owner:
        return asyncio.run(on(owner))


def _in_checkout(name: str, option: str) -> Path:
    if not (CHECKOUT_EVALS / "golden.jsonl").exists():
        raise SetupError(f"evals/{name} comes with a checkout, and this is not one. Name a file with {option}.")
    return CHECKOUT_EVALS / name


def _print(lines: Iterable[str], heading: str | None = None) -> None:
    if text := "\n".join(printable(line.replace("\n", " ")) for line in lines):
        typer.echo(f"\n{heading}\n{text}" if heading else text)


def _write(file: Path, text: str) -> None:
    try:
        file.write_text(text, encoding="utf-8")
    except OSError as error:
        raise SetupError(f"Cannot write {file}: {error.strerror}. Name another file.") from None
