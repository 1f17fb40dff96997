"""`countersign backtest`: what the agent would have done with past tickets."""

from pathlib import Path
from typing import Annotated

import typer


def backtest(
    file: Annotated[Path, typer.Argument(help="A helpdesk's CSV export, or an mbox.")],
    folder: Annotated[Path | None, typer.Option("--company", help="A company folder, in place of live data.")] = None,
    json_file: Annotated[Path | None, typer.Option("--json", help="Write every ticket's result here.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Accept a model's estimated cost without being asked.")] = False,
) -> None:
    """Judge past tickets, each as of its own date. Nothing is changed, and a run that was stopped resumes."""
    from countersign.cli import backtest_runs

    backtest_runs.run(file, folder, json_file, accepts_the_cost=yes)
