"""`countersign policy`: see and decide a change to the policy, docs or rules, and export the version in force."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from countersign.cli import live
from countersign.cli.output import print_table, printable
from countersign.errors import SetupError
from countersign.postgres.pools import Connection
from countersign.settings import load_settings

if TYPE_CHECKING:
    from countersign.company.files.candidate import Candidate
    from countersign.oversight.policy_versions import Change, Side, Verdict
    from countersign.oversight.replay_results import Replay, ReplayOutcome
    from countersign.views.policy_change import FileChange, PolicyChange

policy = typer.Typer(help="See and decide a change to the policy, docs or rules.", no_args_is_help=True)

Folder = Annotated[
    Path | None, typer.Option("--company", help="A company folder. By default, the change that the service noticed.")
]
Digest = Annotated[str | None, typer.Option(help="Refuse unless the files are still those that `diff` showed.")]
Paths = Annotated[
    list[str] | None, typer.Option("--file", help="Only this file, as `diff` names it. Repeat it for several.")
]
Keep = Annotated[
    Literal["disk", "console"] | None, typer.Option(help="Which to keep, where both changed the same thing.")
]

_NO_CHANGE = "There is no change to decide."


@policy.command()
def diff(folder: Folder = None) -> None:
    """Show the difference, and which recent tickets would have come out differently."""
    from countersign.views.policy_change import change_view

    found = _read(folder)

    async def read(conn: Connection) -> "tuple[Change, PolicyChange] | None":
        change = await _change(conn, found)
        return (change, await change_view(conn, change, live.OPERATOR)) if change else None

    if (shown := live.as_api(read)) is None:
        typer.echo(_NO_CHANGE)
        return
    change, view = shown
    typer.echo(f"Digest: {view.digest}")
    if view.tampered:
        typer.echo("The stored policy was altered. The agent and execution are paused until files are accepted.")
    for file in view.files:
        typer.echo(printable(f"\n{_mark(file)}{file.diff}"), nl=False)
    for conflict in view.conflicts:
        values = (
            f": {conflict.console or 'nothing'} there, {conflict.other or 'nothing'} on disk" if conflict.key else ""
        )
        name = conflict.key or conflict.path
        typer.echo(printable(f"\nCONFLICT: {name} was also changed in the console{values}. Accept it with --keep."))
    for warning in view.warnings:
        typer.echo(
            printable(f"\nWARNING: {warning.source} says {warning.stated}, but {warning.key} is {warning.expected}.")
        )
    if view.problem:
        raise SetupError(printable(f"These files cannot be accepted.\n{view.problem}"))
    if view.replay.state != "unavailable":
        _print_replay(view.replay if view.replay.state == "ready" else _replay_here(change))


@policy.command()
def accept(folder: Folder = None, digest: Digest = None, paths: Paths = None, keep: Keep = None) -> None:
    """Put files in force, on every replica and worker. A rejected edit is left out if there are others."""
    _decide("accept", folder, digest, paths, keep)


@policy.command()
def reject(folder: Folder = None, digest: Digest = None, paths: Paths = None) -> None:
    """Keep files as they are in force. Their edits are marked as rejected in later changes."""
    _decide("reject", folder, digest, paths)


@policy.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder, or a company folder.")],
    force: Annotated[bool, typer.Option("--force", help="Replace or remove the files there that differ.")] = False,
) -> None:
    """Write the policy, source, docs and rules that are in force, with the edits made in the console."""
    from countersign.company.files.exporting import export_files
    from countersign.company.handbook import in_force

    current = live.as_api(in_force)
    done = export_files(current.handbook.files, folder, force=force)
    typer.echo(printable("\n".join([f"{folder} holds version {current.version}.", *(f"  {line}" for line in done)])))


def _mark(file: "FileChange") -> str:
    if file.rejected is None:
        return ""
    who = f"{' '.join(file.rejected.by.split())} on {file.rejected.at:%Y-%m-%d}"
    left_out = "" if file.offered else " It is left out unless you name it with --file."
    if file.rejected.lines is None:
        return f"REJECTED by {who}: {file.path}.{left_out}\n"
    lines = "".join(f"    {line}\n" for line in file.rejected.lines)
    return f"REJECTED by {who}: these lines of {file.path}.{left_out}\n{lines}"


def _read(folder: Path | None) -> "Candidate | None":
    from countersign.company.files.candidate import Candidate

    return Candidate.read(folder) if folder else None


async def _change(conn: Connection, found: "Candidate | None") -> "Change | None":
    from countersign.company.handbook import Tampered, is_tampered
    from countersign.oversight import policy_versions

    change = await (policy_versions.change_to(conn, found) if found else policy_versions.pending(conn))
    if change is None and await is_tampered(conn):
        raise SetupError(f"{Tampered()} Name their folder with --company.")
    return change


def _decide(
    verdict: "Verdict", folder: Path | None, digest: str | None, paths: list[str] | None, keep: "Side | None" = None
) -> None:
    from countersign.oversight import policy_versions

    found = _read(folder)

    async def decide(conn: Connection) -> str:
        change = await _change(conn, found)
        if change is None and digest is None:
            return _NO_CHANGE
        if change and change.problem and verdict == "accept" and not paths:
            raise SetupError(printable(f"These files cannot be accepted.\n{change.problem}"))
        if change and verdict == "accept" and keep is None:
            _refuse_conflicts(change, paths or change.offered)
        seen = digest or (change.digest if change else "")
        decided = await policy_versions.decide(
            conn, seen, verdict, live.OPERATOR, paths=paths or None, despite_rejection=True, keep=keep, found=found
        )
        told = [f"{verdict.capitalize()}ed {seen}.", *(f"  {path}" for path in decided)]
        if change and verdict == "accept" and (left_out := sorted(change.rejections.keys() - decided)):
            told += ["Left out, as rejected earlier:", *(f"  {path}" for path in left_out)]
        return "\n".join(told)

    typer.echo(printable(live.as_api(decide)))


def _refuse_conflicts(change: "Change", paths: list[str]) -> None:
    if names := ", ".join(clash.name for clash in change.clashes if clash.path in paths):
        raise SetupError(printable(f"Also changed in the console: {names}. Add --keep disk or --keep console."))


def _replay_here(change: "Change") -> "Replay":
    """No worker has made it, and perhaps none is running."""
    from countersign.agent.replay import compare
    from countersign.cli import wiring
    from countersign.company.handbook import Handbook

    async def replay(owner: str, engines: wiring.Engines) -> "Replay":
        async with wiring.open_investigator(await live.current_logins(owner), engines) as investigator:
            after = Handbook.of(change.files_with(change.offered))
            return await compare(investigator, Handbook.of(change.before), after)

    settings = load_settings().model_copy(update={"model": None})
    with live.database(settings) as owner:
        return asyncio.run(replay(owner, wiring.Engines.load(settings)))


def _print_replay(replay: "Replay") -> None:
    typer.echo(f"\n{len(replay.differences)} of the {replay.replayed} newest tickets would have come out differently.")
    if replay.differences:
        print_table(
            ("Ticket", "Now", "With the change"),
            (
                (
                    f"#{each.number} {each.title}",
                    _describe_outcome(each.before),
                    _describe_new_outcome(each.before, each.after),
                )
                for each in replay.differences
            ),
        )


def _describe_outcome(outcome: "ReplayOutcome") -> str:
    people = {0: "", 1: "one approver"}.get(outcome.approvers, f"{outcome.approvers} approvers")
    notes = ", ".join(filter(None, [people, "needs a lead" if outcome.needs_lead else "", *outcome.flags]))
    return f"{outcome.label} ({notes})" if notes else outcome.label


def _describe_new_outcome(before: "ReplayOutcome", after: "ReplayOutcome") -> str:
    return (
        "The same, with another reply"
        if _describe_outcome(after) == _describe_outcome(before)
        else _describe_outcome(after)
    )
