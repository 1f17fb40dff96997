"""The commands that write and check a company folder, and mirror its source."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

Folder = Annotated[Path, typer.Argument(help="The company folder.")]

source = typer.Typer(help="The mirror of the company's own systems.", no_args_is_help=True)


def init(folder: Folder) -> None:
    """Write a commented company folder to start from. Nothing is overwritten."""
    from countersign.company.files.new_folder import write_starter

    written = write_starter(folder)
    typer.echo(f"Wrote {', '.join(written)} in {folder}.")
    typer.echo(f"Put in your own policy and data, then run `countersign check {folder}`.")


def check(folder: Folder) -> None:
    """Report every problem in a company folder, with its file and line. No database is needed."""
    from countersign.company.files.checking import check_folder
    from countersign.company.files.tables import records

    found = check_folder(folder)
    handbook = found.handbook
    counts = {
        "plans": len(handbook.policy.plans),
        "public docs": sum(doc.public for doc in handbook.docs),
        "internal docs": sum(not doc.public for doc in handbook.docs),
        "rule files": sum(name.startswith("rules/") for name in handbook.files),
        "customers": found.records[records.CustomerRecord],
        "contacts": found.records[records.ContactRecord],
        "subscriptions": found.records[records.SubscriptionRecord],
        "invoices": found.records[records.InvoiceRecord],
        "invoice lines": found.records[records.LineRecord],
        "facts": found.records[records.FactRecord],
        "billing rows": found.records[records.BillingRecord],
        "past tickets": found.records[records.TicketRecord],
        "incidents": found.records[records.IncidentRecord],
    }
    typer.echo(f"{handbook.policy.company}: no problems in {folder}.")
    origins = handbook.source.origins if handbook.source else {}
    for label, count in counts.items():
        if label.removesuffix(" rows").replace(" ", "_") not in origins:
            typer.echo(f"{count:>11,} {label}")
    for table, origin in origins.items():
        typer.echo(f"{origin:>11} {table}")
    if origins:
        typer.echo("The source itself was not asked. `countersign preflight` does that.")
    for note in found.notes:
        typer.echo(f"Note: {note}")


@source.command()
def sync() -> None:
    """Mirror the source now. This needs the credentials of an execute worker."""
    from countersign.cli import live
    from countersign.cli.output import printable
    from countersign.company.sources.passes import Outcome
    from countersign.errors import SetupError
    from countersign.integrations.source_rows import SourceFailed
    from countersign.jobs.mirroring import Mirror
    from countersign.postgres.pools import open_pool
    from countersign.settings import load_settings

    settings = load_settings()

    async def one_pass(owner_conninfo: str) -> Outcome:
        async with open_pool((await live.current_logins(owner_conninfo)).executor, size=1) as pool:
            mirror = Mirror(pool, settings)
            if not (systems := await mirror.systems()):
                raise SetupError("The policy in force has no source. Write source.toml, and accept the change.")
            try:
                return await mirror.pass_now(systems)
            except SourceFailed as failure:
                raise SetupError(str(failure)) from None

    with live.database(settings) as owner_conninfo:
        outcome = asyncio.run(one_pass(owner_conninfo))
    typer.echo(f"Customers: {outcome.customers:,} read, {outcome.written:,} written, {outcome.gone:,} newly gone.")
    if outcome.problem:
        raise SetupError(printable(outcome.problem))
