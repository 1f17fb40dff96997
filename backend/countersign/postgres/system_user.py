"""The operating-system user that Postgres runs as: ourselves, unless we are root, which Postgres refuses."""

import os
import pwd
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from countersign.errors import SetupError

_UNPRIVILEGED_NAMES = ("countersign", "postgres", "nobody")
# Postgres has no use for the model keys in our environment, and a stray PGPORT would change its port.
_INHERITED_VARIABLES = ("PATH", "LD_LIBRARY_PATH", "LOCALE_ARCHIVE")


@dataclass(frozen=True)
class SystemUser:
    uid: int
    gid: int

    @classmethod
    def for_new_cluster(cls) -> Self:
        if os.geteuid() != 0:
            return cls(os.geteuid(), os.getegid())
        for name in _UNPRIVILEGED_NAMES:
            with suppress(KeyError):
                entry = pwd.getpwnam(name)
                return cls(entry.pw_uid, entry.pw_gid)
        raise SetupError(
            "Postgres does not run as root, and this machine has no unprivileged user for it. "
            "Add one with `useradd --system countersign`."
        )

    @classmethod
    def owning(cls, data: Path) -> Self:
        status = data.stat()
        owner = cls(status.st_uid, status.st_gid)
        if owner.uid == 0:
            raise SetupError(
                f"{data} belongs to root, and Postgres does not run as root. "
                f"Run `chown -R {cls.for_new_cluster().name} '{data}'`."
            )
        if os.geteuid() not in (0, owner.uid):
            raise SetupError(
                f"{data} belongs to the user {owner.name}. "
                "Run Countersign as the user who made it, or set COUNTERSIGN_HOME to another folder."
            )
        return owner

    @property
    def name(self) -> str:
        try:
            return pwd.getpwuid(self.uid).pw_name
        except KeyError:
            return str(self.uid)

    def process_options(self) -> dict[str, Any]:
        """Arguments for `subprocess` that start a program as this user."""
        inherited = {name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ}
        options: dict[str, Any] = {"cwd": "/", "env": inherited | {"LC_ALL": "C"}}
        if self.uid != os.geteuid():
            options |= {"user": self.uid, "group": self.gid, "extra_groups": []}
        return options

    def run(self, *command: str | Path, stdin: str = "", pass_fds: Sequence[int] = ()) -> str:
        """Return what the program printed, or raise `CalledProcessError`."""
        finished: subprocess.CompletedProcess[str] = subprocess.run(
            command,
            input=stdin,
            pass_fds=pass_fds,
            capture_output=True,
            text=True,
            errors="replace",
            check=True,
            **self.process_options(),
        )
        return finished.stdout

    def make_private_folder(self, folder: Path) -> None:
        folder.mkdir(mode=0o700)
        if self.uid != os.geteuid():
            os.chown(folder, self.uid, self.gid)

    def require_access(self, folder: Path, *, setting: str) -> None:
        """Name the first folder on the way to `folder` that this user cannot enter, if there is one."""
        if self._can_enter(folder):
            return
        closed = next(step for step in [*reversed(folder.parents), folder] if not self._can_enter(step))
        raise SetupError(
            f"Postgres runs as the user {self.name}, who cannot enter {closed} on the way to {folder}. "
            f"Set {setting} to a folder that this user can reach, or run `chmod o+x '{closed}'`."
        )

    def _can_enter(self, folder: Path) -> bool:
        # Asking as the user takes groups and access lists into account, which reading the mode would not.
        try:
            self.run("/bin/sh", "-c", 'cd "$0"', folder)
        except subprocess.CalledProcessError:
            return False
        return True


def make_reachable_folder(folder: Path) -> None:
    """Make `folder` and its missing parents so that the user of Postgres can pass through, whatever the umask."""
    for step in [*reversed(folder.parents), folder]:
        if not step.is_dir():
            step.mkdir(exist_ok=True)
            step.chmod(0o711 if os.geteuid() == 0 else 0o700)
