"""`countersign execution`: the stop switch."""

import typer

from countersign.cli import live
from countersign.cli.output import printable
from countersign.postgres.pools import Connection

execution = typer.Typer(help="Stop and start the carrying out of approved actions.", no_args_is_help=True)


@execution.command()
def stop() -> None:
    """Hold every approved action, on every replica. Tickets are still taken, worked and decided."""
    _report(stopped=True)


@execution.command()
def start() -> None:
    """Let approved actions go on. Each is checked against the ledger again."""
    _report(stopped=False)


@execution.command()
def status() -> None:
    """Show whether anything holds execution back."""
    _report(stopped=None)


def _report(*, stopped: bool | None) -> None:
    from countersign.company.handbook import Tampered
    from countersign.desk import halting
    from countersign.desk.views.company import ServiceStatus, read_status

    async def switch_and_read(conn: Connection) -> ServiceStatus:
        if stopped is not None:
            await halting.set_stopped(conn, live.OPERATOR, stopped=stopped)
        return await read_status(conn, None)

    now = live.as_api(switch_and_read)
    if now.stopped_at:
        typer.echo(printable(f"Execution is stopped, by {now.stopped_by} at {now.stopped_at:%Y-%m-%d %H:%M} UTC."))
    if now.tampered:
        typer.echo(f"The agent and execution are paused. {Tampered()}")
    if not (now.stopped or now.tampered):
        typer.echo("Execution is running.")
    if daily := now.daily_limit:
        reached = " The limit is reached." if now.daily_limit_reached else ""
        typer.echo(f"Moved today: {daily.moved} of {daily.limit} {daily.currency}.{reached}")
    if now.held_actions:
        typer.echo(f"Approved actions that wait: {now.held_actions}.")
