"""`countersign execution`: the stop switch, and reconciling after a restore."""

import asyncio
from typing import Annotated

import typer

from countersign.cli import live
from countersign.cli.output import printable
from countersign.errors import SetupError
from countersign.postgres.pools import Connection, connect
from countersign.settings import Settings, load_settings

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


@execution.command()
def reconcile(
    checked: Annotated[
        bool, typer.Option("--checked", help="You have compared the tickets that it listed with your own records.")
    ] = False,
) -> None:
    """After a restore, find what was paid since the backup. Until then, execution cannot be started."""
    settings = load_settings()
    with live.database(settings) as owner:
        asyncio.run(_reconcile(settings, owner, checked=checked))


async def _reconcile(settings: Settings, owner: str, *, checked: bool) -> None:
    import stripe

    from countersign.execution import reconciling
    from countersign.execution.executors.registry import open_executors
    from countersign.execution.executors.stripe.calls import in_our_words
    from countersign.execution.executors.stripe.executor import StripeExecutor

    async with await connect((await live.current_logins(owner)).executor) as conn, open_executors(settings) as known:
        if not (await conn.execute("SELECT FROM stop_switch WHERE restored_at IS NOT NULL")).rowcount:
            return typer.echo("No restore is waiting to be reconciled.")
        provider = known.get("stripe")
        try:
            found = await reconciling.recover_payments(conn, provider if isinstance(provider, StripeExecutor) else None)
        except stripe.StripeError as error:
            raise SetupError(f"{in_our_words(error)} Execution stays stopped. Run this again.") from None
        for payment in found:
            whose = f"customer {payment.customer_id}" if payment.customer_id else "a charge that is not in the ledger"
            typer.echo(printable(f"Paid since the backup: {payment.what}, for {whose}."))
        if (unsure := await reconciling.beyond_reach(conn)) and not checked:
            raise SetupError(
                f"These tickets may have been carried out since the backup, by your backend or by hand: "
                f"{', '.join(f'#{number}' for number in unsure)}. "
                "Close those that were, and run this again with --checked."
            )
        await reconciling.declare_reconciled(conn, len(found))
    typer.echo("Reconciled. `countersign execution start` starts execution.")


def _report(*, stopped: bool | None) -> None:
    from countersign.company.handbook import Tampered
    from countersign.oversight import halting
    from countersign.views.company import ServiceStatus, read_status

    async def switch_and_read(conn: Connection) -> ServiceStatus:
        if stopped is not None:
            await halting.set_stopped(conn, live.OPERATOR, stopped=stopped)
        return await read_status(conn, None)

    now = live.as_api(switch_and_read)
    if now.stopped_at:
        typer.echo(printable(f"Execution is stopped, by {now.stopped_by} at {now.stopped_at:%Y-%m-%d %H:%M} UTC."))
    if now.tampered:
        typer.echo(f"The agent and execution are paused. {Tampered()}")
    if now.unreconciled:
        typer.echo("The database was restored. Run `countersign execution reconcile` before starting.")
    if now.shadow:
        typer.echo("Shadow mode is on, so nothing is carried out.")
    if not (now.stopped or now.tampered or now.shadow):
        typer.echo("Execution is running.")
    if daily := now.daily_limit:
        reached = " The limit is reached." if now.daily_limit_reached else ""
        typer.echo(f"Moved today: {daily.moved} of {daily.limit} {daily.currency}.{reached}")
    if now.held_actions:
        typer.echo(f"Approved actions that wait: {now.held_actions}.")
