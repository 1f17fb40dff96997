"""A past ticket, whichever kind of export it came from."""

from collections.abc import Generator
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from countersign.domain.identity import Requester
from countersign.domain.plain_data import from_plain
from countersign.records import messages

MOST_TICKETS = 100_000
MOST_SKIPPED_NAMED = 1000


@dataclass(frozen=True)
class ExportedTicket:
    """Its first message, without secrets."""

    id: str
    created_at: datetime
    subject: str | None
    text: str
    requester: Requester
    redacted: tuple[str, ...] = ()
    held_credential: bool = False
    has_unread_text: bool = False
    why_for_a_person: str | None = None  # Its channel would not have given it to the agent.
    has_no_time_of_day: bool = False


def exported(
    ticket_id: str, created_at: datetime, subject: str | None, text: str, requester: Requester
) -> ExportedTicket:
    """Cleaned as intake cleans a ticket."""
    kept = from_plain(_Kept, messages.to_keep(text, requester, subject))
    return ExportedTicket(
        ticket_id, created_at, kept.subject, kept.body, requester, kept.redacted, kept.held_credential
    )


@dataclass(frozen=True)
class _Kept:
    subject: str | None
    body: str
    redacted: tuple[str, ...]
    held_credential: bool


@dataclass(frozen=True)
class Skipped:
    why: str  # With its place in the export.


class Export(Protocol):
    def read(self) -> Generator[ExportedTicket | Skipped]:
        """Raises `SetupError` if the file as a whole cannot be read."""

    @property
    def notes(self) -> list[str]:
        """What was assumed or left out, once it has been read."""
