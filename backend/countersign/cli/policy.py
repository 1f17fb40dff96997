"""`countersign policy`: see and decide a change to the policy, docs or rules."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from countersign.cli import live
from countersign.cli.output import print_table, printable
from countersign.errors import SetupError
from countersign.postgres.pools import Connection
from countersign.settings import load_settings

if TYPE_CHECKING:
    from countersign.company.candidate import Candidate
    from countersign.desk.sentinel import Change, Verdict
    from countersign.desk.views.policy_change import Replay, ReplayOutcome

policy = typer.Typer(help="See and decide a change to the policy, docs or rules.", no_args_is_help=True)

Folder = Annotated[
    Path | None, typer.Option("--company", help="A company folder. By default, the change that the service noticed.")
]
Digest = Annotated[str | None, typer.Option(help="Refuse unless the files are still those that `diff` showed.")]

_NO_CHANGE = "There is no change to decide."


@policy.command()
def diff(folder: Folder = None) -> None:
    """Show the difference, and which recent tickets would have come out differently."""
    from countersign.desk.views.policy_change import change_view

    found = _read(folder)
    change = live.as_api(lambda conn: _change(conn, found))
    if change is None:
        typer.echo(_NO_CHANGE)
        return
    view = change_view(change, live.OPERATOR)
    typer.echo(f"Digest: {view.digest}")
    if view.tampered:
        typer.echo("The stored policy was altered. The agent and execution are paused until files are accepted.")
    for file in view.files:
        typer.echo(printable(f"\n{file.diff}"), nl=False)
    if view.problem:
        raise SetupError(printable(f"These files cannot be accepted.\n{view.problem}"))
    if view.replay.state != "unavailable":
        _print_replay(view.replay if view.replay.state == "ready" else _replay_here(change))


@policy.command()
def accept(folder: Folder = None, digest: Digest = None) -> None:
    """Put the files in force, on every replica and worker."""
    _decide("accept", folder, digest)


@policy.command()
def reject(folder: Folder = None, digest: Digest = None) -> None:
    """Keep the version in force. The change is not raised again until the files change."""
    _decide("reject", folder, digest)


def _read(folder: Path | None) -> "Candidate | None":
    from countersign.company.candidate import Candidate

    return Candidate.read(folder) if folder else None


async def _change(conn: Connection, found: "Candidate | None") -> "Change | None":
    from countersign.company.handbook import Tampered, is_tampered
    from countersign.desk import sentinel

    change = await (sentinel.change_to(conn, found) if found else sentinel.pending(conn))
    if change is None and await is_tampered(conn):
        raise SetupError(f"{Tampered()} Name their folder with --company.")
    return change


def _decide(verdict: "Verdict", folder: Path | None, digest: str | None) -> None:
    from countersign.desk import sentinel

    found = _read(folder)

    async def decide(conn: Connection) -> str:
        change = await _change(conn, found)
        if change is None and digest is None:
            return _NO_CHANGE
        if change and change.problem and verdict == "accept":
            raise SetupError(printable(f"These files cannot be accepted.\n{change.problem}"))
        seen = digest or (change.digest if change else "")
        await sentinel.decide(conn, seen, verdict, live.OPERATOR, found=found)
        return f"{verdict.capitalize()}ed {seen}."

    typer.echo(live.as_api(decide))


def _replay_here(change: "Change") -> "Replay":
    """No worker has made it, and perhaps none is running."""
    from countersign.agent.replay import compare
    from countersign.cli import wiring
    from countersign.company.handbook import Handbook

    async def replay(owner: str, engines: wiring.Engines) -> "Replay":
        async with wiring.open_investigator(await live.current_logins(owner), engines) as investigator:
            return await compare(investigator, Handbook.of(change.before), Handbook.of(change.files))

    settings = load_settings().model_copy(update={"model": None})
    with live.database(settings) as owner:
        return asyncio.run(replay(owner, wiring.Engines.load(settings)))


def _print_replay(replay: "Replay") -> None:
    typer.echo(f"\n{len(replay.differences)} of the {replay.replayed} newest tickets would have come out differently.")
    if replay.differences:
        print_table(
            ("Ticket", "Now", "With the change"),
            (
                (f"#{each.number} {each.title}", _told(each.before), _told_after(each.before, each.after))
                for each in replay.differences
            ),
        )


def _told(outcome: "ReplayOutcome") -> str:
    people = {0: "", 1: "one approver"}.get(outcome.approvers, f"{outcome.approvers} approvers")
    notes = ", ".join(filter(None, [people, "needs a lead" if outcome.needs_lead else "", *outcome.flags]))
    return f"{outcome.label} ({notes})" if notes else outcome.label


def _told_after(before: "ReplayOutcome", after: "ReplayOutcome") -> str:
    return "The same, with another reply" if _told(after) == _told(before) else _told(after)
