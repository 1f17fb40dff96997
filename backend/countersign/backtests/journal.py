"""The command's results so far, in a file, so that it can resume and need not hold them in memory."""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from pydantic import ValidationError

from countersign.backtests.results import Result
from countersign.errors import SetupError
from countersign.postgres.file_locks import is_locked, locked


class Journal:
    """Its first line says what was being judged. Each further line is a result."""

    def __init__(self, file: BinaryIO, heading: str) -> None:
        self._file, self._heading = file, f"{heading}\n".encode()
        file.seek(0)
        first = file.readline()
        self.was_for_another = first not in (b"", self._heading)
        if first != self._heading:
            file.truncate(0)
            file.write(self._heading)

    def results(self) -> Iterator[Result]:
        """A line that a crash cut short is dropped."""
        end = self._file.seek(len(self._heading))
        with contextlib.suppress(ValidationError):
            while (line := self._file.readline()).endswith(b"\n"):
                yield Result.model_validate_json(line)
                end += len(line)
        self._file.truncate(end)

    def add(self, result: Result) -> None:
        self._file.write(f"{result.model_dump_json()}\n".encode())
        self._file.flush()

    def write_json(self, path: Path, rest: dict[str, object]) -> None:
        """The file appears whole or not at all."""
        draft = path.with_name(f"{path.name}.new")
        self._file.seek(len(self._heading))
        with open(draft, "wb", opener=_for_the_owner_only) as out:
            out.write(b'{"tickets": [')
            for place, line in enumerate(self._file):
                out.write((b",\n" if place else b"\n") + line.rstrip())
            out.write(b"\n],\n" + json.dumps(rest, indent=1).removeprefix("{\n").encode() + b"\n")
        draft.replace(path)


@contextlib.contextmanager
def journal_at(path: Path, heading: str) -> Iterator[Journal]:
    """It is removed if the block ends well."""
    try:
        with open(path, "a+b", opener=_for_the_owner_only) as file:
            if is_locked(path):
                raise SetupError(f"Another backtest is writing {path}. Wait for it, or give --json another file.")
            with locked(path):
                yield Journal(file, heading)
                path.unlink()
    except OSError as error:
        raise SetupError(f"Cannot write {error.filename or path}: {error.strerror}.") from None


def _for_the_owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
