"""`countersign audit`: verify, read and export the audit log, and print receipts."""

import contextlib
import re
import sys
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Literal
from uuid import UUID

import typer

from countersign.cli.live import as_api
from countersign.cli.output import print_table
from countersign.errors import SetupError
from countersign.postgres.pools import Connection

if TYPE_CHECKING:
    from countersign.views.audit import AuditEntry, AuditScope

audit = typer.Typer(help="Verify, read and export the audit log.", no_args_is_help=True)

_SHOWN_ONLY_IF_TRUE = ("edited", "in_batch", "overridden", "saved_as_contact")
_FILES_SHOWN = 5


def _moment(written: str) -> datetime:
    try:
        moment = datetime.fromisoformat(written)
    except ValueError:
        raise typer.BadParameter("Write it as 2026-03-31 or 2026-03-31T09:30+02:00.") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


Event = Annotated[str | None, typer.Option(help="An event, or a family such as `proposal`.")]
ActorId = Annotated[str | None, typer.Option("--actor", metavar="ID", help="A person's or a key's id.")]
TicketId = Annotated[UUID | None, typer.Option("--ticket", metavar="ID", help="A ticket's id.")]
CustomerId = Annotated[str | None, typer.Option("--customer", metavar="ID", help="A customer's id.")]
Since = Annotated[datetime | None, typer.Option(parser=_moment, metavar="TIME", help="From then on. UTC by default.")]
Until = Annotated[datetime | None, typer.Option(parser=_moment, metavar="TIME", help="Before then. UTC by default.")]


@audit.command()
def verify(
    head: Annotated[str | None, typer.Option(metavar="HASH", help="A head hash that was saved earlier.")] = None,
) -> None:
    """Recompute the hash chain, and name the first entry that was altered, removed or reordered."""
    from countersign.oversight import audit_chain

    # An empty one too: a script that lost its saved hash must not pass the weaker check unawares.
    saved = None if head is None else head.strip()
    if saved is not None and not re.match(audit_chain.HASH_PATTERN, saved):
        raise SetupError("--head takes the 64 hexadecimal digits that an earlier `audit verify` printed.")
    found = as_api(lambda conn: audit_chain.verify(conn, saved))
    if found.fault:
        typer.echo(f"The audit log fails the check. {found.fault.message}")
        raise typer.Exit(1)
    typer.echo(f"The chain is intact. Entries: {found.entries:,}.")
    if found.saved_head_position:
        typer.echo(f"The saved head is entry {found.saved_head_position}.")
    if found.head:
        typer.echo(f"Save this head hash away from the database, and give it to --head next time:\n{found.head}")


@audit.command("list")
def list_entries(
    *,
    event: Event = None,
    actor: ActorId = None,
    ticket: TicketId = None,
    customer: CustomerId = None,
    since: Since = None,
    until: Until = None,
    cursor: Annotated[int | None, typer.Option(min=1, max=10**17, help="Only entries before this position.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=200)] = 50,
) -> None:
    """List entries, newest first."""
    from countersign.views.audit import AuditFilter, list_audit

    scope = _scope(event=event, actor_id=actor, ticket_id=ticket, customer_id=customer, since=since, until=until)
    wanted = AuditFilter(**scope.model_dump(), cursor=str(cursor or ""), limit=limit)
    page = as_api(lambda conn: list_audit(conn, wanted))
    print_table(
        ("Position", "Time (UTC)", "Event", "Actor", "Ticket", "Details"),
        (
            (each.position, _utc(each.at), each.event, _one_line(each.actor), each.ticket_number, _details(each))
            for each in page.items
        ),
    )
    if page.next_cursor:
        typer.echo(f"For older entries, add --cursor {page.next_cursor}.", err=True)


@audit.command()
def stats(since: Since = None, until: Until = None) -> None:
    """Count the entries, by event and by actor."""
    from countersign.views.audit import read_stats

    found = as_api(lambda conn: read_stats(conn, _scope(since=since, until=until)))
    if not (found.first_at and found.last_at):
        return typer.echo("There are no entries.")
    typer.echo(f"Entries: {found.entries:,}, from {_utc(found.first_at)} to {_utc(found.last_at)} UTC.")
    for heading, counts in (("Event", found.by_event), ("Actor", found.by_actor)):
        typer.echo()
        print_table((heading, "Entries"), counts)


@audit.command()
def export(
    *,
    file_format: Annotated[Literal["csv", "jsonl"], typer.Option("--format")] = "csv",
    event: Event = None,
    actor: ActorId = None,
    ticket: TicketId = None,
    customer: CustomerId = None,
    since: Since = None,
    until: Until = None,
) -> None:
    """Write entries to standard output, oldest first."""
    from countersign.views.audit_export import export_audit

    scope = _scope(event=event, actor_id=actor, ticket_id=ticket, customer_id=customer, since=since, until=until)

    async def write(conn: Connection) -> None:
        async for chunk in export_audit(lambda: contextlib.nullcontext(conn), scope, file_format):
            sys.stdout.buffer.write(chunk.encode())
        sys.stdout.buffer.flush()

    as_api(write)


@audit.command()
def receipt(action_id: Annotated[UUID, typer.Argument(help="The `action_id` of an `action.done` entry.")]) -> None:
    """Print an executed action's receipt, as JSON."""
    from countersign.views.receipts import read_receipt

    typer.echo(as_api(lambda conn: read_receipt(conn, action_id)).model_dump_json(indent=2))


def _scope(**filters: object) -> "AuditScope":
    from pydantic import ValidationError

    from countersign.views.audit import AuditScope

    try:
        return AuditScope.model_validate(filters)
    except ValidationError as error:
        first = error.errors()[0]
        raise SetupError(f"--{str(first['loc'][0]).removesuffix('_id')}: {first['msg']}.") from None


def _utc(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S}"


def _details(entry: "AuditEntry") -> str:
    data = {
        key: value
        for key, value in (entry.data | entry.terms).items()
        if not key.endswith("digest") and (value or key not in _SHOWN_ONLY_IF_TRUE)
    }
    joined = {"withdrawn": entry.withdrawn, "shadow": entry.shadow, "files": _some_of(entry.files or [])}
    texts = {"about": entry.about, "note": entry.note, "override": entry.override_reason, "reason": entry.reason}
    shown = data | {key: value for key, value in joined.items() if value}
    shown |= {key: repr(text) for key, text in texts.items() if text}
    return _one_line(" ".join(f"{key}={value}" for key, value in shown.items()))


def _some_of(files: list[str]) -> str:
    more = len(files) - _FILES_SHOWN
    return ",".join(files[:_FILES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def _one_line(text: str) -> str:
    """So that nobody's text can pass for another entry."""
    return " ".join(text.split())
