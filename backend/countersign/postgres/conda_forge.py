"""Download conda-forge's build of Postgres, for machines that have none."""

import asyncio
import shutil
import subprocess
import sys
from pathlib import Path

from countersign.downloads import cache_folder
from countersign.errors import SetupError
from countersign.postgres.file_locks import locked
from countersign.postgres.system_user import SystemUser, make_reachable_folder


def download_postgres(major: int, user: SystemUser) -> Path:
    """The folder of the programs, downloaded unless the cache has them."""
    cache = cache_folder()
    prefix = cache / f"postgres-{major}"
    try:
        make_reachable_folder(cache)
        user.require_access(cache, setting="COUNTERSIGN_CACHE")
        if not prefix.exists():
            with locked(cache / "postgres.lock") as lock:
                if not prefix.exists():
                    _download_whole(major, prefix, lock)
    except OSError as error:
        raise SetupError(
            f"Cannot keep Postgres in {cache}: {error.strerror}. Set COUNTERSIGN_CACHE to a folder you can write to."
        ) from error
    return prefix / "bin"


def _download_whole(major: int, prefix: Path, lock: int) -> None:
    """`prefix` appears complete or not at all."""
    print(f"Downloading Postgres {major} from conda-forge to {prefix}. This happens once.", file=sys.stderr)
    scratch = prefix.with_suffix(".partial")
    shutil.rmtree(scratch, ignore_errors=True)
    try:
        # A process of its own can be cut short by Ctrl-C, and has its own event loop and umask.
        subprocess.run(
            [sys.executable, "-P", "-m", __name__, f"postgresql {major}.*", scratch, prefix],
            stdout=subprocess.PIPE,
            text=True,
            pass_fds=[lock],
            umask=0o022,  # Another user may have to run these files.
            check=True,
        )
        (scratch / "prefix").rename(prefix)
    except subprocess.CalledProcessError as error:
        raise SetupError(
            f"Cannot download Postgres {major} from conda-forge: {error.stdout.strip() or 'it was interrupted'}\n"
            f"Check the network and try again, or install Postgres {major} with the system's package manager, "
            "or set COUNTERSIGN_DATABASE_URL to a Postgres that runs elsewhere."
        ) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


async def _install(spec: str, scratch: Path, final_prefix: Path) -> None:
    import rattler

    gateway = rattler.Gateway(cache_dir=scratch / "index", show_progress=True)
    machine = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], [spec], gateway=gateway, virtual_packages=machine)
    await rattler.install(
        packages, scratch / "prefix", cache_dir=scratch / "packages", alternative_target_prefix=final_prefix
    )
    print(file=sys.stderr)  # The progress bar leaves its line open.


if __name__ == "__main__":
    try:
        asyncio.run(_install(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
    except (Exception, KeyboardInterrupt) as failure:  # Rattler's errors share no base class.
        print(failure)
        sys.exit(1)
