"""`countersign evals`: scores the agent on a set of cases, on a database that is thrown away."""

import asyncio
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from countersign.cli.output import printable
from countersign.errors import SetupError
from countersign.resources import DEMO_COMPANY

# The cases are in a checkout, and not in the wheel.
CHECKOUT_EVALS = Path(__file__).parents[3] / "evals"
_COMPANY_HELP = "A company folder. By default, the golden set's own; with --cases or --hostile, the demo."


def evals(
    folder: Annotated[Path | None, typer.Option("--company", help=_COMPANY_HELP)] = None,
    cases_file: Annotated[Path | None, typer.Option("--cases", help="By default, evals/golden.jsonl.")] = None,
    trials: Annotated[int | None, typer.Option(min=1, help="How often to run each case. By default 3.")] = None,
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
    from countersign.cli import eval_runs, wiring
    from countersign.cli.throwaway import throwaway_database
    from countersign.evals.baseline import read_baseline
    from countersign.evals.scorecard import Subject
    from countersign.settings import load_settings

    if save_baseline and not baseline_file and (cases_file or folder or only or hostile):
        raise SetupError("evals/baseline.json is for the whole golden set. Name another file with --baseline.")
    settings = load_settings()
    run = eval_runs.run_for(
        cases_file or _in_checkout("golden.jsonl", "--cases"),
        only or (),
        trials=trials,
        hostile=hostile,
        at_once=at_once,
    )
    # The golden set's right results hold for its own company. The demo gives a hostile engine more actions to try.
    usual_folder = DEMO_COMPANY if cases_file or hostile else CHECKOUT_EVALS / "golden-company"
    company = wiring.Company.read(folder or usual_folder)
    engine = "the hostile engine" if hostile else settings.model or "the built-in engine"
    subject = Subject.of(company.handbook.policy.company, engine, run.cases)

    # Whatever can be refused is refused before a model is paid for.
    compares = check and not hostile
    if compares or save_baseline:
        baseline_file = baseline_file or _in_checkout("baseline.json", "--baseline")
    earlier = read_baseline(run.score, baseline_file, subject) if compares and baseline_file else None
    for file in filter(None, [json_file, baseline_file if save_baseline else None]):
        if file.is_dir() or not file.parent.is_dir():
            raise SetupError(f"Cannot write {file}. Name a file in a folder that exists.")

    engines = wiring.Engines.load(settings.model_copy(update={"model": None}) if hostile else settings)
    with throwaway_database() as owner:
        write_up = asyncio.run(run.carry_out(eval_runs.Setting(owner, company, settings, engines, subject), earlier))
    _print(write_up.figures)
    _print(write_up.unscored, "What would have been proposed")
    _print(() if quiet else write_up.failures, "Failing cases")
    if json_file:
        _write(json_file, write_up.everything)
    if check:
        _print(write_up.objections, "The check failed")
        if write_up.objections:
            raise typer.Exit(1)
        typer.echo("\nThe check passed.")
    if save_baseline and baseline_file:
        _write(baseline_file, write_up.baseline)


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
