"""Writes the starter company folder."""

from pathlib import Path

from countersign.company.files.folder import entries, find
from countersign.company.files.policy_file import POLICY_FILE
from countersign.errors import SetupError

STARTER = Path(__file__).parent / "starter"


def write_starter(folder: Path) -> list[str]:
    """Returns the names of the files written. It never overwrites, and never mixes its sample rows with real ones."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if find(folder, POLICY_FILE):
            raise SetupError(f"{folder} is a company folder already. Edit it, or name a new folder.")
        has_own_files = any(find(folder, path.name) for path in entries(STARTER))
        sources = [STARTER / POLICY_FILE] if has_own_files else sorted(STARTER.rglob("*.*"))
        for source in sources:
            target = folder / source.relative_to(STARTER)
            target.parent.mkdir(exist_ok=True)
            with target.open("xb") as file:
                file.write(source.read_bytes())
    except OSError as error:
        raise SetupError(f"Cannot write {error.filename or folder}: {error.strerror}. Name another folder.") from None
    return [source.relative_to(STARTER).as_posix() for source in sources]
