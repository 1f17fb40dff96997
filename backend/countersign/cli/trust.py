"""`countersign trust`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from countersign.cli.live import as_api
from countersign.cli.output import print_table
from countersign.domain.remedies import RemedyKind
from countersign.domain.requests import EngineName
from countersign.oversight import trust
from countersign.oversight.audit import TERMINAL

app = typer.Typer(help="The trust that each engine has earned for each action.", no_args_is_help=True)


def _print(scores: Sequence[trust.Trust], *, filtered: bool = False) -> None:
    if not scores:
        typer.echo("Nothing has moved that trust." if filtered else "Nothing has moved trust yet, so every score is 0.")
        return
    print_table(
        ("Engine", "Action", "Score", "Moved by", "When", "Ticket"),
        (
            (each.engine, each.action, each.score, each.reason, f"{each.at:%Y-%m-%d %H:%M}", each.ticket_id)
            for each in scores
        ),
    )


@app.command()
def show() -> None:
    """Print each score."""
    _print(as_api(trust.standings))


@app.command()
def history(
    engine: EngineName | None = None,
    action: RemedyKind | None = None,
    limit: Annotated[int, typer.Option(min=1, max=10**6)] = 50,
) -> None:
    """Print what moved the scores, newest first."""
    _print(as_api(lambda conn: trust.history(conn, engine, action, limit)), filtered=bool(engine or action))


@app.command()
def reset(engine: EngineName | None = None, action: RemedyKind | None = None) -> None:
    """Set scores back to zero, as after a change of model. By default, all of them."""
    count = as_api(lambda conn: trust.reset(conn, engine, action, by=TERMINAL))
    typer.echo(f"Scores set back to zero: {count}.")
