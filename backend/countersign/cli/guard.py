"""`countersign guard`: the screen, the SQL allow-list and the redaction, for scripts. No database is needed."""

import contextlib
import enum
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from countersign.cli.output import printable
from countersign.errors import SetupError

if TYPE_CHECKING:
    from countersign.guard.screen import Hit, Screen

NOTHING_TO_REDACT = 3
FAILED = 4


class Verdict(enum.IntEnum):
    """Each value is the exit status."""

    ALLOW = 0
    DENY = 1
    NEEDS_A_PERSON = 2


Finding = tuple[Verdict, str]


@contextlib.contextmanager
def _failing_with_own_status() -> Iterator[None]:
    """Elsewhere a crash exits 1 and a usage error 2, which here would read as verdicts."""
    try:
        yield
    except typer.Exit:
        raise
    except Exception as error:
        if isinstance(error, SetupError | OSError):
            typer.echo(f"countersign: {error}", err=True)
        elif show_usage := getattr(error, "show", None):
            show_usage()
        else:
            traceback.print_exc()
        raise typer.Exit(FAILED) from None


class _Commands(TyperGroup):
    def make_context(self, *args: Any, **kwargs: Any) -> Any:
        with _failing_with_own_status():
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: Any) -> Any:
        with _failing_with_own_status():
            return super().invoke(ctx)


guard = typer.Typer(cls=_Commands, help="Screen a ticket or a query, or redact a file.", no_args_is_help=True)


@guard.command()
def check(
    ticket: Annotated[str | None, typer.Option(metavar="TEXT", help="A ticket, or - for standard input.")] = None,
    sql: Annotated[str | None, typer.Option(metavar="TEXT", help="A query, or - for standard input.")] = None,
    folder: Annotated[Path | None, typer.Option("--company", help="Use this company folder's rules too.")] = None,
) -> None:
    """Exit 0 to allow, 1 to deny, 2 when it needs a person, and 4 when the check could not be made."""
    from countersign.company.files.rule_files import rule_files_in
    from countersign.guard.rules import load_rules
    from countersign.guard.screen import Screen

    if (ticket is None) == (sql is None):
        raise SetupError("Give either --ticket or --sql.")
    screen, text = Screen(load_rules(rule_files_in(folder))), ticket or sql or ""
    if text == "-":
        text = sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")
    if not text.strip():
        raise SetupError("There is nothing to check: the text is blank.")

    findings = _in_ticket(text, screen) if sql is None else _in_query(text, screen)
    # A finding never allows, so the lowest is the strictest.
    verdict = min((verdict for verdict, _ in findings), default=Verdict.ALLOW)
    typer.echo(verdict.name.lower().replace("_", " "))
    for reason in [reason for _, reason in findings] or ["Nothing suspicious."]:
        typer.echo(f"  {' '.join(printable(reason).split())}")
    raise typer.Exit(verdict.value)


@guard.command()
def sanitize() -> None:
    """Copy standard input to standard output without its secrets. Exit 3 when there were none."""
    from countersign.guard import sanitize as redaction

    cleaned, kinds = redaction.sanitize(sys.stdin.buffer.read())
    sys.stdout.buffer.write(cleaned)
    sys.stdout.buffer.flush()
    if not kinds:
        raise typer.Exit(NOTHING_TO_REDACT)


def _in_ticket(text: str, screen: "Screen") -> list[Finding]:
    from countersign.guard.secrets import redact

    # As in the service, where the screen only ever sees what was stored.
    redaction = redact(text)
    findings = [_finding(hit) for hit in screen.check(redaction.text)]
    if redaction.has_credential:
        findings.append((Verdict.NEEDS_A_PERSON, f"A credential was pasted. Found: {', '.join(redaction.kinds)}."))
    return findings


def _in_query(text: str, screen: "Screen") -> list[Finding]:
    from countersign.guard.sql import SqlRefused, check_select

    try:
        check_select(text)
    except SqlRefused as refusal:
        return [(Verdict.DENY, f"allow-list: {refusal}")]
    return [_finding(hit) for hit in screen.check(text, "sql")]


def _finding(hit: "Hit") -> Finding:
    verdict = Verdict.DENY if hit.severity == "block" else Verdict.NEEDS_A_PERSON
    return verdict, f"{hit.rule} ({hit.severity}): {hit.message}"
