"""Choose the Postgres programs: the operator's, the machine's, or downloaded ones."""

import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from countersign.errors import SetupError
from countersign.postgres.conda_forge import download_postgres
from countersign.postgres.system_user import SystemUser

OLDEST_MAJOR = 15
DOWNLOADED_MAJOR = 17

# Debian, Red Hat and Homebrew keep the server's programs off PATH.
USUAL_PLACES = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
)


def find_binaries(user: SystemUser, major: int | None) -> Path:
    """The folder that holds `postgres` and `initdb`. `major` is the version of the cluster, if there is one yet."""
    if chosen := os.environ.get("COUNTERSIGN_POSTGRES_BIN"):
        folder = Path(chosen).expanduser().resolve()
        if flaw := _why_unusable(folder, user, major):
            raise SetupError(
                f"COUNTERSIGN_POSTGRES_BIN names {folder}, but {flaw}. "
                "Name another folder, or unset it to let Countersign find or download Postgres."
            )
        return folder

    for folder in _installed_folders():
        if not _why_unusable(folder, user, major):
            return folder

    folder = download_postgres(major or DOWNLOADED_MAJOR, user)
    if flaw := _why_unusable(folder, user, major):
        raise SetupError(
            f"Postgres was downloaded to {folder.parent}, but {flaw}. "
            "Delete that folder to download it again, or install Postgres with the system's package manager."
        )
    return folder


def _installed_folders() -> Iterator[Path]:
    on_path = [Path(folder) for folder in os.get_exec_path()]
    elsewhere = [folder for place in USUAL_PLACES for folder in sorted(Path("/").glob(place), reverse=True)]
    for folder in on_path + elsewhere:
        if os.access(folder / "postgres", os.X_OK):
            yield (folder / "postgres").resolve().parent


def _why_unusable(folder: Path, user: SystemUser, major: int | None) -> str | None:
    """Why these programs cannot run the cluster, or None if they can."""
    for program in ("postgres", "initdb"):
        if not os.access(folder / program, os.X_OK):
            return f"it holds no program named {program}"
    try:
        banner = user.run(folder / "postgres", "--version")
    except (OSError, subprocess.CalledProcessError):
        return f"the user {user.name} cannot run the postgres in it"

    version = re.search(r"\(PostgreSQL\) (\d+)", banner)
    if not version:
        return "the postgres in it does not say which version it is"
    found = int(version[1])
    if major and found != major:
        return f"it is Postgres {found}, and only Postgres {major} can open this home's cluster"
    if found < OLDEST_MAJOR:
        return f"it is Postgres {found}, and Countersign needs {OLDEST_MAJOR} or newer"
    if not any(os.access(share / "extension/pg_trgm.control", os.R_OK) for share in _share_folders(folder, found)):
        return "it lacks the pg_trgm extension, which some systems ship as postgresql-contrib"
    return None


def _share_folders(folder: Path, major: int) -> Iterator[Path]:
    # pg_config knows best, but often comes in a separate package for developers.
    if os.access(folder / "pg_config", os.X_OK):
        answer = subprocess.run([folder / "pg_config", "--sharedir"], capture_output=True, text=True, check=False)
        if answer.returncode == 0:
            yield Path(answer.stdout.strip())
    share = folder.parent / "share"
    yield from (share, share / "postgresql", share / "pgsql")
    if folder == Path(f"/usr/lib/postgresql/{major}/bin"):
        yield Path(f"/usr/share/postgresql/{major}")
