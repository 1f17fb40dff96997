"""Writes a version of the handbook to a company folder."""

from collections.abc import Mapping
from pathlib import Path
from uuid import uuid4

from countersign.company.files.folder import find, handbook_paths, read_file
from countersign.company.files.paths import is_from_help_centre, is_lesson
from countersign.company.files.problems import Problems
from countersign.errors import SetupError

_MOST_NAMED = 20


def export_files(files: Mapping[str, str], folder: Path, *, force: bool) -> list[str]:
    """Says what it did. Unless forced, it writes nothing if a file there would be replaced or removed."""
    wanted = {name: text for name, text in files.items() if not (is_lesson(name) or is_from_help_centre(name))}
    if outside := [name for name in wanted if name.startswith("/") or ".." in name.split("/")]:
        raise SetupError(f"{outside[0]!r} would be written outside {folder}.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        present = dict(handbook_paths(folder, Problems()))
        targets = {name: present.get(name) or _place_of(name, folder) for name in wanted}
        to_write = [name for name in sorted(wanted) if _text_in(targets[name], name) != wanted[name]]
        in_the_way = [
            *(f"{name} differs" for name in to_write if targets[name].exists()),
            *(f"{name} is not in force" for name in present if name not in wanted),
        ]
        if in_the_way and not force:
            more = [f"... and {len(in_the_way) - _MOST_NAMED} more."] if len(in_the_way) > _MOST_NAMED else []
            advice = "Name a new folder, or add --force to replace and remove these."
            raise SetupError("\n".join([f"Nothing was written to {folder}.", *in_the_way[:_MOST_NAMED], *more, advice]))
        for name in to_write:
            _write(targets[name], wanted[name])
        for name in (removed := sorted(present.keys() - wanted.keys())):
            present[name].unlink()
    except OSError as error:
        raise SetupError(f"Cannot write {error.filename or folder}: {error.strerror}. Name another folder.") from None
    return [*(f"Wrote {name}" for name in to_write), *(f"Removed {name}" for name in removed)]


def _place_of(name: str, folder: Path) -> Path:
    first, _, rest = name.partition("/")
    return (find(folder, first) or folder / first) / rest


def _text_in(path: Path, name: str) -> str | None:
    try:
        return read_file(path, name)
    except SetupError:
        return None


def _write(path: Path, text: str) -> None:
    """Whole or not at all, since a running service may be reading the folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    hidden = path.with_name(f".{uuid4().hex}")
    try:
        hidden.write_bytes(text.encode())
        if path.exists():
            hidden.chmod(path.stat().st_mode)
        hidden.replace(path)
    finally:
        hidden.unlink(missing_ok=True)
