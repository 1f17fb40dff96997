"""`countersign erase`: removes a person's text and details."""

import asyncio
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from countersign.cli import live
from countersign.cli.output import printable
from countersign.errors import Invalid
from countersign.postgres.migrate import as_owner
from countersign.settings import load_settings

if TYPE_CHECKING:
    from countersign.erasure.finding import Findings

_MAX_ITEMS_LISTED = 20


def erase(
    customer: Annotated[str | None, typer.Argument(help="The customer's id.", show_default=False)] = None,
    email: Annotated[str | None, typer.Option(help="In place of an id: someone who wrote and is no customer.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Remove a person's text and details for good. Ids, amounts and dates stay."""
    from countersign.erasure import erasing, finding, subjects

    if (customer is None) == (email is None):
        raise Invalid("whom", "Give either a customer's id or --email ADDRESS.")
    settings = load_settings()

    async def work(owner_conninfo: str, *, for_good: bool) -> "Findings":
        async with as_owner(owner_conninfo) as owner:
            await live.require_this_release(owner)
            subject = await (
                subjects.writer(owner, email or "") if customer is None else subjects.customer(owner, customer)
            )
            if for_good:
                return await erasing.erase(owner, subject, settings)
            found = await finding.find(owner, subject)
            await finding.require_no_open_action(owner, found)
            return found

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
    subject = found.subject
    typer.echo(heading)
    if by_name and (known_as := [*subject.names, *subject.addresses]):
        typer.echo(printable(f"  {_listed(known_as)}"))
    for line in _lines(found):
        typer.echo(printable(f"  {line}"))
    if sharers := sorted({each for accounts in subject.shared.values() for each in accounts}):
        typer.echo(printable(f"These accounts share an address with them, and keep it: {_listed(sharers)}."))
    if numbers := [f"#{number}" for number in found.as_a_candidate]:
        typer.echo(f"These tickets stay, without their name, since they were only a candidate: {_listed(numbers)}.")
        if by_name:
            typer.echo("If one is theirs, pick them as its customer first.")
    if by_name and found.other_writers:
        typer.echo(printable(f"These addresses also wrote on the tickets: {_listed(found.other_writers)}."))
        typer.echo("If one of them is theirs, erase it too, with --email.")


def _lines(found: "Findings") -> Iterator[str]:
    from countersign.domain.lifecycles import DONE

    customer_id = found.subject.customer_id
    if found.has_details:
        details = (
            f"The details, contacts and facts of customer {customer_id}, and the text of their ledger and invoices"
        )
        yield details if customer_id else "A contact"
    tickets = {
        "Tickets": found.tickets,
        "Of these, unfinished and so closed, with nothing more paid or sent": [
            ticket for ticket in found.tickets if ticket["status"] not in DONE
        ],
        "Of these, about another customer": [
            ticket for ticket in found.tickets if ticket["customer_id"] not in (None, customer_id)
        ],
    }
    for label, rows in tickets.items():
        if rows:
            numbers = [f"#{row['number']}" for row in rows]
            yield f"{label}: {len(rows):,} ({_listed(numbers)})"
    counts = {
        "Past tickets": len(found.past_tickets),
        "Their messages on other people's tickets": len(found.stray_messages),
        "Set-aside mail": len(found.set_aside),
        "Their name or address, on other people's tickets and mail": len(found.mentioning)
        + len(found.set_aside_mentioning),
    }
    yield from (f"{label}: {count:,}" for label, count in counts.items() if count)


def _listed(items: Sequence[str]) -> str:
    more = len(items) - _MAX_ITEMS_LISTED
    return ", ".join(items[:_MAX_ITEMS_LISTED]) + (f" and {more:,} more" if more > 0 else "")
