"""Dumps a private cluster's database to a file, and loads one, with the cluster's own programs."""

import contextlib
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import IO

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from countersign.errors import SetupError
from countersign.postgres.binaries import find_binaries
from countersign.postgres.layout import DATABASE
from countersign.postgres.locks import is_locked, locked
from countersign.postgres.roles import ROLES, role_name
from countersign.postgres.system_user import SystemUser

# The roles get new passwords after a restore, so a backup opens no running database.
_DUMP_OPTIONS = ("--format=custom", "--exclude-table-data=countersign.role_passwords", "--no-unlogged-table-data")
_RESTORE_OPTIONS = ("--single-transaction", "--no-owner", "--no-comments")
_DRAFT_FOLDER, _DRAFT = ".countersign-", "partial"
_MAGIC = b"PGDMP"
_OUR_TABLE = re.compile(r"^\d+; \d+ \d+ TABLE DATA countersign migrations ", re.MULTILINE)


def dump(binaries: Path, conninfo: str, file: Path) -> None:
    """One snapshot, which holds nobody up. The file appears complete or not at all, and only its owner can read it."""
    try:
        _remove_abandoned_drafts(file.parent)
        if file.exists():
            raise SetupError(f"{file} already exists. Name a new file.")
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=_DRAFT_FOLDER) as folder:
            draft = Path(folder) / _DRAFT
            with locked(draft), draft.open("wb") as archive:
                _run(binaries / "pg_dump", *_DUMP_OPTIONS, conninfo=conninfo, stdout=archive)
                os.fsync(archive.fileno())
                draft.rename(file)
    except OSError as error:
        raise SetupError(f"Cannot write {file}: {error.strerror}.") from None
    except subprocess.CalledProcessError as error:
        raise SetupError(f"No backup was written. {_complaint(error)}") from None


def _remove_abandoned_drafts(place: Path) -> None:
    """A backup that was killed leaves its draft, with customers' details in it. One that is running holds a lock."""
    for draft in place.glob(f"{_DRAFT_FOLDER}*/{_DRAFT}"):
        with contextlib.suppress(OSError):  # It is another user's, or another backup has just removed it.
            if not is_locked(draft):
                draft.unlink()
                draft.parent.rmdir()


def check(file: Path) -> None:
    """Read it to its end, and run nothing that is in it."""
    foreign = SetupError(f"{file} is not a Countersign backup. Name a file that `countersign backup` wrote.")
    try:
        with file.open("rb") as archive:
            if archive.read(len(_MAGIC)) != _MAGIC:
                raise foreign
    except OSError as error:
        raise SetupError(f"Cannot read {file}: {error.strerror}.") from None
    program = find_binaries(SystemUser.for_new_cluster(), major=None) / "pg_restore"
    try:
        if not _OUR_TABLE.search(_run(program, "--list", str(file.absolute()))):
            raise foreign
        _run(program, f"--file={os.devnull}", str(file.absolute()))
    except subprocess.CalledProcessError as error:
        raise SetupError(f"{file} is cut short or damaged, or a newer Postgres wrote it. {_complaint(error)}") from None


def load(binaries: Path, conninfo: str, file: Path) -> None:
    """Into the empty database of a new cluster."""
    # The backup's grants name them.
    with psycopg.connect(conninfo) as owner:
        for role in ROLES:
            owner.execute(sql.SQL("CREATE ROLE {}").format(sql.Identifier(role_name(DATABASE, role))))
    try:
        _run(binaries / "pg_restore", *_RESTORE_OPTIONS, str(file.absolute()), conninfo=conninfo)
    except subprocess.CalledProcessError as error:
        raise SetupError(f"Nothing was restored. {_complaint(error)}") from None


def _run(program: Path, *arguments: str, conninfo: str | None = None, stdout: IO[bytes] | None = None) -> str:
    if not os.access(program, os.X_OK):
        raise SetupError(f"{program} is missing. Install the client programs of that Postgres.")
    # A stray PGHOSTADDR or PGOPTIONS would steer it.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    if conninfo:
        # Anyone can read a command line.
        address = {name: str(value) for name, value in conninfo_to_dict(conninfo).items()}
        environment["PGPASSWORD"] = address.pop("password")
        arguments = (f"--dbname={make_conninfo(**address)}", "--no-password", *arguments)
    finished = subprocess.run(
        [program, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=stdout or subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=environment,
        text=True,
        errors="replace",
        check=True,
    )
    return finished.stdout or ""


def _complaint(error: subprocess.CalledProcessError) -> str:
    """Only the first line: the rest can quote rows."""
    return str(error.stderr).strip().partition("\n")[0]
