"""Download conda-forge's build of Postgres, for machines that have none."""

import asyncio
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import rattler

from countersign.downloads import cache_folder
from countersign.errors import SetupError
from countersign.postgres.locks import locked
from countersign.postgres.system_user import SystemUser, make_reachable_folder


def download_postgres(major: int, user: SystemUser) -> Path:
    """The folder of the programs, downloaded unless the cache has them."""
    cache = cache_folder()
    prefix = cache / f"postgres-{major}"
    try:
        make_reachable_folder(cache)
        user.require_access(cache, setting="COUNTERSIGN_CACHE")
        if not prefix.exists():
            with locked(cache / "postgres.lock"):
                if not prefix.exists():
                    _download_whole(major, prefix)
    except OSError as error:
        raise SetupError(
            f"Cannot keep Postgres in {cache}: {error.strerror}. Set COUNTERSIGN_CACHE to a folder you can write to."
        ) from error
    return prefix / "bin"


def _download_whole(major: int, prefix: Path) -> None:
    """`prefix` appears complete or not at all."""
    print(f"Downloading Postgres {major} from conda-forge to {prefix}. This happens once.", file=sys.stderr)
    scratch = prefix.with_suffix(".partial")
    shutil.rmtree(scratch, ignore_errors=True)
    umask = os.umask(0o022)  # Another user may have to run these files.
    try:
        # In a thread of its own, because the caller's may be running an event loop already.
        with ThreadPoolExecutor(max_workers=1) as thread:
            thread.submit(asyncio.run, _install(major, scratch, prefix)).result()
        (scratch / "prefix").rename(prefix)
    finally:
        os.umask(umask)
        shutil.rmtree(scratch, ignore_errors=True)


async def _install(major: int, scratch: Path, final_prefix: Path) -> None:
    try:
        packages = await rattler.solve(
            ["conda-forge"],
            [f"postgresql {major}.*"],
            gateway=rattler.Gateway(cache_dir=scratch / "index", show_progress=True),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            packages, scratch / "prefix", cache_dir=scratch / "packages", alternative_target_prefix=final_prefix
        )
    except Exception as error:  # Rattler's errors share no base class.
        raise SetupError(
            f"Cannot download Postgres {major} from conda-forge: {str(error).strip()}\n"
            f"Check the network and try again, or install Postgres {major} with the system's package manager, "
            "or set COUNTERSIGN_DATABASE_URL to a Postgres that runs elsewhere."
        ) from error
