"""Make a new cluster with one database and its owner."""

import locale
import os
import secrets
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from countersign.errors import SetupError
from countersign.postgres.layout import DATABASE, OWNER, Layout
from countersign.postgres.system_user import SystemUser, make_reachable_folder

_ACCESS_RULES = "local all all scram-sha-256\n"

# Single-user mode reads one statement a line. Nothing needs the superuser afterwards, so it cannot log in at all.
_FIRST_STATEMENTS = """\
CREATE ROLE {owner} LOGIN CREATEROLE CREATEDB PASSWORD '{password}'
CREATE DATABASE {database} OWNER {owner}
ALTER ROLE postgres NOLOGIN
"""


def create_cluster(layout: Layout, binaries: Path, user: SystemUser, *, durable: bool, lock: int) -> None:
    """The cluster appears complete or not at all.

    The programs inherit `lock`, so that if we are killed the next start waits for them before it clears up.
    """
    draft = Layout(layout.root.with_suffix(".partial"))
    shutil.rmtree(draft.root, ignore_errors=True)
    try:
        make_reachable_folder(draft.root)
        user.make_private_folder(draft.data)
        user.run(binaries / "initdb", *_initdb_options(draft, durable=durable), pass_fds=[lock])
        _write_private_file(draft.password, password := secrets.token_urlsafe(32))
        (draft.data / "pg_hba.conf").write_text(_ACCESS_RULES)
        user.run(
            binaries / "postgres",
            *_single_user_options(draft, durable=durable),
            stdin=_FIRST_STATEMENTS.format(owner=OWNER, database=DATABASE, password=password),
            pass_fds=[lock],
        )
        draft.root.rename(layout.root)
    except subprocess.CalledProcessError as error:
        raise SetupError(
            f"Postgres could not make a cluster in {layout.root}:\n{error.stderr.strip()}\n"
            "Mend that, or set COUNTERSIGN_HOME to a folder on a local disk with free space."
        ) from error
    finally:
        shutil.rmtree(draft.root, ignore_errors=True)


def _initdb_options(layout: Layout, *, durable: bool) -> list[str]:
    return [
        f"--pgdata={layout.data}",
        "--username=postgres",
        "--auth=reject",
        "--encoding=UTF8",
        # Sorting by bytes keeps indexes valid when the system's C library is upgraded.
        "--locale=C",
        f"--lc-ctype={_unicode_locale()}",
        "--data-checksums",
        *([] if durable else ["--no-sync"]),
    ]


def _single_user_options(layout: Layout, *, durable: bool) -> list[str]:
    return [
        "--single",
        f"-D{layout.data}",
        "--exit_on_error=on",
        "--log_min_error_statement=panic",  # A statement holds the password.
        f"--fsync={durable}",
        "postgres",
    ]


def _unicode_locale() -> str:
    """A locale that knows "ü" and "ж" for letters. Under plain C, pg_trgm drops them from names."""
    current = locale.setlocale(locale.LC_CTYPE)
    try:
        for name in ("C.UTF-8", "en_US.UTF-8"):
            with suppress(locale.Error):
                locale.setlocale(locale.LC_CTYPE, name)
                return name
        return "C"
    finally:
        locale.setlocale(locale.LC_CTYPE, current)


def _write_private_file(path: Path, text: str) -> None:
    path.touch(mode=0o600)
    with path.open("w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
