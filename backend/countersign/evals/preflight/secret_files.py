"""Checks that the files which hold secrets are private, and that git does not have them."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from countersign.access import code_key
from countersign.evals.preflight.check import Check
from countersign.postgres.layout import Layout

_TEMPLATES = (".example", ".sample", ".template")
_GROUP_AND_OTHERS = 0o077


def check_secret_files(home: Path, working_folder: Path) -> Iterator[Check]:
    """Countersign reads no `.env` file, but that is where people keep the keys that they export."""
    env_files = [file for file in sorted(working_folder.glob(".env*")) if file.suffix not in _TEMPLATES]
    our_files = (home / "token", home / code_key.FILE_NAME, Layout(home / "postgres").password)
    try:
        files = [file for file in (*our_files, *env_files) if file.is_file()]
    except OSError as error:
        yield Check("Secret files", "FAIL", f"Cannot look at {error.filename}. Run this as the user who runs serve.")
        return
    if not files:
        yield Check("Secret files", "skip", f"There are none in {home} or {working_folder}.")
        return
    yield _have_tight_modes(files)
    yield _are_not_tracked(files)


def _have_tight_modes(files: list[Path]) -> Check:
    name = "Secret files: modes"
    if loose := [str(file) for file in files if file.stat().st_mode & _GROUP_AND_OTHERS]:
        return Check(name, "FAIL", f"Other users have access. Run: chmod 600 {shlex.join(loose)}")
    return Check(name, "ok", f"Only the owner can read {', '.join(file.name for file in files)}.")


def _are_not_tracked(files: list[Path]) -> Check:
    name = "Secret files: git"
    if not shutil.which("git"):
        return Check(name, "skip", "Git is not installed.")
    try:
        tracked = [str(file) for file in files if _is_tracked(file.resolve())]
    except subprocess.CalledProcessError as error:
        cause = error.stderr.strip().partition("\n")[0]
        return Check(name, "FAIL", f"Git cannot tell ({cause}). Run this as the repository's owner.")
    if tracked:
        fix = f"Change those secrets, add the files to .gitignore, and run: git rm --cached {shlex.join(tracked)}"
        return Check(name, "FAIL", f"Git tracks secrets. {fix}")
    return Check(name, "ok", "Git tracks none of them.")


def _is_tracked(file: Path) -> bool:
    listing = subprocess.run(
        ["git", "--literal-pathspecs", "-C", file.parent, "ls-files", "--", file.name],
        capture_output=True,
        text=True,
        errors="replace",
        env=os.environ | {"LC_ALL": "C"},
        check=False,
    )
    if "not a git repository" not in listing.stderr:
        listing.check_returncode()
    return bool(listing.stdout)
