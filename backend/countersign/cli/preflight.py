"""`countersign preflight`: checks the live set-up, and changes nothing."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from countersign.cli.output import printable
from countersign.errors import SetupError

if TYPE_CHECKING:
    from countersign.evals.preflight.check import Check
    from countersign.settings import Settings


def preflight() -> None:
    """Check the models, the database, the query role, each integration and the secret files. Nothing is changed."""
    from countersign.settings import load_settings

    async def failures() -> int:
        failed = 0
        async for check in _checks(load_settings(), Path.cwd()):
            typer.echo(printable(f"{check.status:<6}{check.name:<24}{' '.join(check.detail.splitlines())}"))
            failed += check.status == "FAIL"
        return failed

    if asyncio.run(failures()):
        raise typer.Exit(1)


async def _checks(settings: "Settings", working_folder: Path) -> AsyncIterator["Check"]:
    from countersign.cli import live
    from countersign.evals.preflight.channels import check_channels
    from countersign.evals.preflight.database import check_database, without_database
    from countersign.evals.preflight.executors import check_executors
    from countersign.evals.preflight.help_centres import check_help_centres
    from countersign.evals.preflight.notifications import check_notifications
    from countersign.evals.preflight.secret_files import check_secret_files
    from countersign.evals.preflight.services import check_models, check_redis
    from countersign.evals.preflight.sign_in import check_sign_in
    from countersign.evals.preflight.sources import check_sources

    async for check in check_models(settings):
        yield check
    with contextlib.ExitStack() as stack:
        owner = None
        try:
            owner = stack.enter_context(live.database(settings))
        except SetupError as error:
            for check in without_database(str(error)):
                yield check
        else:
            async for check in check_database(owner):
                yield check
        for integration in (check_sources, check_executors, check_channels, check_notifications):
            for check in await integration(settings, owner):
                yield check
        for check in await check_sign_in(settings, owner, live.code_key(settings)):
            yield check
    for check in await check_help_centres(settings):
        yield check
    yield await check_redis(settings.redis_url)
    for check in check_secret_files(live.home_of(settings), working_folder):
        yield check
