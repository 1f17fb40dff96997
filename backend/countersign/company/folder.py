"""Reads the policy, docs and rules of a company folder as text."""

from pathlib import Path

from countersign.company.policy_file import POLICY_FILE
from countersign.errors import SetupError
from countersign.guard.text import storable


def read_handbook_files(folder: Path) -> dict[str, str]:
    if not (folder / POLICY_FILE).is_file():
        raise SetupError(f"{folder} has no {POLICY_FILE}. Run `countersign init {folder}` to write one.")
    paths = [folder / POLICY_FILE, *sorted(folder.glob("docs/*.md")), *sorted(folder.glob("rules/*.yaml"))]
    return {path.relative_to(folder).as_posix(): storable(path.read_text("utf-8-sig")) for path in paths}
