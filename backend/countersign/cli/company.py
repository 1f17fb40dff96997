"""The commands that write and check a company folder."""

from pathlib import Path
from typing import Annotated

import typer

Folder = Annotated[Path, typer.Argument(help="The company folder.")]


def init(folder: Folder) -> None:
    """Write a commented company folder to start from. Nothing is overwritten."""
    from countersign.company.new_folder import write_starter

    written = write_starter(folder)
    typer.echo(f"Wrote {', '.join(written)} in {folder}.")
    typer.echo(f"Put in your own policy and data, then run `countersign check {folder}`.")


def check(folder: Folder) -> None:
    """Report every problem in a company folder, with its file and line. No database is needed."""
    from countersign.company.checking import check_folder
    from countersign.company.tables import records

    found = check_folder(folder)
    handbook = found.handbook
    counts = {
        "plans": len(handbook.policy.plans),
        "public docs": sum(doc.public for doc in handbook.docs),
        "internal docs": sum(not doc.public for doc in handbook.docs),
        "rule files": sum(name.startswith("rules/") for name in handbook.files),
        "customers": found.records[records.CustomerRecord],
        "contacts": found.records[records.ContactRecord],
        "billing rows": found.records[records.BillingRecord],
        "past tickets": found.records[records.TicketRecord],
        "incidents": found.records[records.IncidentRecord],
    }
    typer.echo(f"{handbook.policy.company}: no problems in {folder}.")
    origins = handbook.source.origins if handbook.source else {}
    for label, count in counts.items():
        if label.removesuffix(" rows") not in origins:
            typer.echo(f"{count:>11,} {label}")
    for table, origin in origins.items():
        typer.echo(f"{origin:>11} {table}")
    if origins:
        typer.echo("The source itself was not asked. `countersign preflight` does that.")
    for note in found.notes:
        typer.echo(f"Note: {note}")
