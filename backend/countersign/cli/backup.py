"""`countersign backup` and `countersign restore`."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from countersign.cli import live
from countersign.cli.output import printable
from countersign.errors import SetupError
from countersign.postgres import backup as archives
from countersign.postgres.cluster import binaries_of, draft_cluster, private_cluster
from countersign.postgres.migrate import applied_versions, as_owner, migrated
from countersign.settings import Settings, load_settings

_MAIL_WAITS = (
    "Messages since the backup will be read again, so review mode is on, and replies that were queued are held.\n"
    "Close the tickets that have had their answer before you switch it off."
)
_CODES_NEED_THEIR_KEY = (
    "Sign-in codes need their key, which is in no backup: the same COUNTERSIGN_CODE_KEY, or the file code-key from "
    "the old home. Without it, run `countersign users reset-code` for each person who has one."
)
_NEXT = (
    "Execution is stopped, since the database has forgotten whatever was done after the backup.\n"
    "Run `countersign execution reconcile`, and then `countersign execution start`."
)


def backup(file: Annotated[Path, typer.Argument(help="A file that does not exist yet.")]) -> None:
    """Write the private database to a file, whether or not the service is running."""
    settings = load_settings()
    _require_private(settings, "Back it up with its provider's tools, or with pg_dump.")
    with live.database(settings) as owner:
        archives.dump(binaries_of(live.home_of(settings)), owner, file)
    typer.echo(printable(f"Wrote {file}. It holds customers' details and tickets, and is not encrypted."))


def restore(
    file: Annotated[Path | None, typer.Argument(help="A file that `countersign backup` wrote.")] = None,
    mark: Annotated[bool, typer.Option("--mark", help="The database was restored by other means.")] = False,
) -> None:
    """Make the private database from a backup, with execution stopped until it is reconciled."""
    if mark == (file is not None):
        raise SetupError("Name a backup file, or give --mark for a database that was restored by other means.")
    settings = load_settings()
    if file is None:
        with live.database(settings) as owner:
            news = asyncio.run(_migrate_and_stop_execution(owner))
        typer.echo("Marked the database as restored.")
    else:
        _require_private(settings, "Restore it with its provider's tools, and then run `countersign restore --mark`.")
        archives.check(file)
        with draft_cluster(live.home_of(settings)) as draft, private_cluster(draft) as owner:
            archives.load(binaries_of(draft), owner, file)
            news = asyncio.run(_migrate_and_stop_execution(owner))
        typer.echo(printable(f"Restored {file} into {live.home_of(settings)}."))
    typer.echo("\n".join(news))


def _require_private(settings: Settings, advice: str) -> None:
    if settings.database_url:
        raise SetupError(f"COUNTERSIGN_DATABASE_URL names a Postgres that Countersign does not run. {advice}")


async def _migrate_and_stop_execution(conninfo: str) -> list[str]:
    """Migrate it and hold its work. Returns what the operator must know."""
    from countersign.access import people
    from countersign.execution import restores
    from countersign.oversight import audit_chain

    async with as_owner(conninfo) as owner:
        if not await applied_versions(owner):
            raise SetupError(f"The database {owner.info.dbname} holds nothing of Countersign's. Restore it first.")
    async with migrated(conninfo) as owner:
        has_mail = await restores.mark_restored(owner, live.OPERATOR)
        fault = (await audit_chain.verify(owner)).fault
        has_codes = any(person.has_code for person in await people.list_people(owner))
    # No reason to refuse: this may be the only copy.
    chain = f"Warning: the audit chain does not verify. {fault.message}" if fault else "The audit chain verifies."
    return [chain, *[_MAIL_WAITS] * has_mail, *[_CODES_NEED_THEIR_KEY] * has_codes, _NEXT]
