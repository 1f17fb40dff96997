"""The policy, source, docs and rules as they lie on disk, which may be unreadable or wrong."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from countersign.company.files.folder import readable_handbook_files
from countersign.company.files.policy_file import POLICY_FILE, parse_policy
from countersign.company.files.problems import Problems
from countersign.company.handbook import Handbook, digest_of
from countersign.domain.policy import Policy
from countersign.errors import SetupError


@dataclass(frozen=True)
class Candidate:
    files: dict[str, str]
    unreadable: str | None = None  # Why `files` is not all that the folder holds.

    @classmethod
    def read(cls, folder: Path) -> Self:
        files, problems = dict[str, str](), Problems()
        try:
            files = readable_handbook_files(folder, problems)
            problems.raise_if_any(f"Cannot read {folder}.")
        except SetupError as error:
            return cls(files, str(error))
        except OSError as error:
            return cls(files, f"Cannot read {folder}: {error.strerror}.")
        return cls(files)

    @cached_property
    def digest(self) -> str:
        # An unreadable file beside the accepted ones is a change too.
        return digest_of([self.files, self.unreadable] if self.unreadable else self.files)

    @property
    def policy(self) -> Policy | None:
        """None if it does not parse, whatever the other files are like."""
        try:
            return parse_policy(self.files.get(POLICY_FILE, ""))
        except SetupError:
            return None

    def parse(self) -> Handbook:
        if self.unreadable:
            raise SetupError(self.unreadable)
        return Handbook.of(self.files)
