"""Reads a rule file from anywhere, and adds one to a company folder."""

from pathlib import Path

from countersign.company.files.decoding import encoding_of, read_lines
from countersign.company.files.folder import MAX_FILE_BYTES, find, read_handbook_files
from countersign.errors import SetupError

SUFFIXES = (".yaml", ".yml")


def rule_files_in(folder: Path | None) -> dict[str, str]:
    """The text of a company's rule files, by relative path."""
    files = read_handbook_files(folder) if folder else {}
    return {name: text for name, text in files.items() if name.startswith("rules/")}


def read_rule_file(path: Path) -> str:
    if not path.is_file():
        raise SetupError(f"There is no file {path}. Correct the path.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise SetupError(f"{path} is larger than {MAX_FILE_BYTES:,} bytes. Split or shorten it.")
    return "".join(read_lines(path, str(path), encoding_of(path, str(path))))


def place_for(name: str, folder: Path) -> Path:
    """Where a new rule file of this name goes. Refuses a name that is taken, or that the folder would not read."""
    if not (name[0].isalnum() and name.isprintable() and name.lower().endswith(SUFFIXES)):
        raise SetupError(f"Rename {name!a}, so that it starts with a letter or a digit and ends in .yaml.")
    rules = find(folder, "rules")
    if rules and (taken := find(rules, name.lower())):
        raise SetupError(f"{taken} exists already. Edit that file, or give the new one another name.")
    return (rules or folder / "rules") / name


def write_rule_file(place: Path, source: str) -> None:
    try:
        place.parent.mkdir(exist_ok=True)
        with place.open("x", encoding="utf-8") as file:
            file.write(source)
    except OSError as error:
        raise SetupError(f"Cannot write {place}: {error.strerror}.") from None
