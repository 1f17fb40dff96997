"""`countersign erase`: removes a person's text and details."""

import asyncio
from typing import TYPE_CHECKING, Annotated

import typer

from countersign.cli import live
from countersign.cli.output import printable
from countersign.errors import Invalid
from countersign.postgres.migrate import as_owner
from countersign.settings import load_settings

if TYPE_CHECKING:
    from countersign.erasure.finding import Findings


def erase(
    customer: Annotated[str | None, typer.Argument(help="The customer's id.", show_default=False)] = None,
    email: Annotated[str | None, typer.Option(help="In place of an id: someone who wrote and is no customer.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Remove a person's text and details for good. Ids, amounts and dates stay."""
    from countersign.erasure import erasing, subjects

    if (customer is None) == (email is None):
        raise Invalid("whom", "Give either a customer's id or --email ADDRESS.")
    settings = load_settings()

    async def work(owner_conninfo: str, *, for_good: bool) -> "Findings":
        async with as_owner(owner_conninfo) as owner:
            await live.require_this_release(owner)
            subject = await (
                subjects.writer(owner, email or "") if customer is None else subjects.customer(owner, customer)
            )
            return await (erasing.erase(owner, subject, settings) if for_good else erasing.preview(owner, subject))

    with live.database(settings) as owner_conninfo:
        if not yes and not (found := asyncio.run(work(owner_conninfo, for_good=False))).is_empty:
            _show("This will erase:", found, by_name=True)
            typer.confirm("It cannot be undone. Erase?", abort=True)
        found = asyncio.run(work(owner_conninfo, for_good=True))
    if found.is_empty:
        typer.echo("There is nothing to erase.")
    else:
        # Without their name, since a script's output ends up in a log.
        _show("Erased:", found, by_name=False)


def _show(heading: str, found: "Findings", *, by_name: bool) -> None:
    from countersign.views.erasure import erasure_view, listed

    view = erasure_view(found)
    typer.echo(heading)
    if by_name and (known_as := [*found.subject.names, *found.subject.addresses]):
        typer.echo(printable(f"  {listed(known_as)}"))
    for line in view.goes:
        typer.echo(printable(f"  {line}"))
    for line in view.stays:
        typer.echo(printable(line))
    if by_name and found.as_a_candidate:
        typer.echo("If one is theirs, pick them as its customer first.")
    if by_name and view.other_writers:
        typer.echo(printable(f"These addresses also wrote on the tickets: {listed(view.other_writers)}."))
        typer.echo("If one of them is theirs, erase it too, with --email.")
