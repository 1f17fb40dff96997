"""A database that lasts for one command, whatever the settings say about the live one."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

import typer

from countersign.cli import wiring
from countersign.cli.output import printable
from countersign.errors import SetupError
from countersign.integrations.source_rows import SourceFailed
from countersign.jobs.mirroring import Mirror
from countersign.postgres.cluster import private_cluster
from countersign.postgres.pools import open_pool
from countersign.postgres.roles import Logins
from countersign.settings import Settings


@contextlib.contextmanager
def throwaway_database() -> Iterator[str]:
    """The owner's conninfo."""
    with tempfile.TemporaryDirectory(prefix="countersign-throwaway-") as home, contextlib.ExitStack() as stack:
        try:
            conninfo = stack.enter_context(private_cluster(Path(home), durable=False))
        except SetupError as error:
            # The advice is written for a home folder, and another variable chooses this one.
            raise SetupError(str(error).replace("COUNTERSIGN_HOME", "TMPDIR")) from None
        yield conninfo


async def load(owner: str, company: wiring.Company, settings: Settings) -> Logins:
    """Fill it with the company's files, and with all that its source holds if it has one."""
    roles = await wiring.prepare(owner, company)
    if company.handbook.source is None:
        return roles
    typer.echo("Reading the source.", err=True)
    async with open_pool(roles.executor, size=1) as pool:
        mirror = Mirror(pool, settings)
        systems = await mirror.systems()
        assert systems
        try:
            outcome = await mirror.pass_now(systems)
        except SourceFailed as failure:
            raise SetupError(f"This command reads the company's source, as an execute worker does. {failure}") from None
    if outcome.problem:
        typer.echo(printable(f"Warning: {outcome.problem}"), err=True)
    return roles
