"""Opens an export, and counts what it holds."""

import contextlib
from collections.abc import Generator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from countersign.backtests.csv_export import CsvExport
from countersign.backtests.exported import MOST_SKIPPED_NAMED, MOST_TICKETS, Export, ExportedTicket, Skipped
from countersign.backtests.mbox_export import MboxExport, is_an_mbox
from countersign.channels.mail.client.account import trust_of
from countersign.domain.policy import Policy
from countersign.errors import SetupError
from countersign.settings import Settings

_CAUSES_OF_A_REFUSAL = 5


@dataclass
class Contents:
    tickets: int = 0
    characters: int = 0
    skipped_count: int = 0
    skipped: list[str] = field(default_factory=list)  # The first of them.
    notes: list[str] = field(default_factory=list)

    def skip(self, why: str) -> None:
        self.skipped_count += 1
        if len(self.skipped) < MOST_SKIPPED_NAMED:
            self.skipped.append(why)


def tickets_in(
    path: Path, policy: Policy, settings: Settings, now: datetime, contents: Contents
) -> Generator[ExportedTicket]:
    """Fills `contents` as it goes. Raises `SetupError` if the file cannot be read, or has no tickets or too many."""
    export: Export = MboxExport(path, trust_of(settings)) if is_an_mbox(path) else CsvExport(path, policy.csv, now)
    with contextlib.closing(export.read()) as found:
        for each in found:
            if isinstance(each, Skipped):
                contents.skip(each.why)
                continue
            contents.tickets += 1
            contents.characters += len(each.text)
            if contents.tickets > MOST_TICKETS:
                raise SetupError(f"{path.name} has over {MOST_TICKETS:,} tickets. Export a shorter time.")
            yield each
    contents.notes = export.notes
    if not contents.tickets:
        causes = contents.skipped[:_CAUSES_OF_A_REFUSAL] or contents.notes
        raise SetupError("\n".join([f"{path.name} has no ticket that can be read.", *causes]))
