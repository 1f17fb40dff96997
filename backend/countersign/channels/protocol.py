"""What a channel must do. Queueing, attempts, retries and review mode are the same for all, and are done for it."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol
from uuid import UUID

from countersign.language.catalogue import Catalogue
from countersign.postgres.pools import Connection, Pool


@dataclass(frozen=True)
class Reply:
    """A reply as one attempt is to deliver it."""

    id: UUID  # Of the addressee's delivery. It is the same on every attempt.
    ticket_id: UUID
    ticket_number: int
    text: str
    words: Catalogue  # For what the channel itself writes, such as a subject.
    written_at: datetime
    by_a_person: bool
    address: str
    copies: tuple[str, ...]
    due: tuple[str, ...]  # Those of them that this attempt is for. The others have it, or are given up on.
    parent_id: int | None  # The addressee's own message that it answers.
    reference: str | None  # What an earlier attempt passed to `hand_over`.


@dataclass(frozen=True)
class Outcome:
    """How an attempt ended for one recipient. `problem` is shown to staff, so it holds no credential."""

    kind: Literal["sent", "try_later", "failed", "held", "dismissed"]
    problem: str | None = None


class Unavailable(Exception):
    """The channel cannot be used, or gave no answer. The text is shown to staff."""


# Takes what the channel calls the reply, and commits that it may arrive from now on.
HandOver = Callable[[str], Awaitable[None]]


@dataclass(frozen=True)
class Erasure:
    ticket_ids: list[UUID]  # Erased whole.
    message_ids: list[int]  # All that are erased: those on these tickets, and the person's own on others.
    mentioning: list[UUID]  # Other people's tickets, from which only the person is struck.
    addresses: list[str]
    pattern: str  # A regular expression for their addresses and names.
    erased: str  # What takes the place of erased text.


@dataclass(frozen=True)
class Probe:
    name: str
    status: Literal["ok", "FAIL", "skip"]
    detail: str  # After a failure: the cause, then the fix.


@dataclass(frozen=True)
class Outlet:
    connection: str  # The one that replies leave by.
    writes_first: bool  # It can reach an account holder who has not written.
    finds_its_replies: bool = False  # It looks whether a reply has arrived, so an unknown end is tried again.


class Channel(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def outlet(self) -> Outlet | None:
        """None if this process has nothing to deliver with."""

    async def connect(self, pool: Pool) -> None:
        """Before the service is ready: record each connection that takes messages in."""

    async def take_in(self, pool: Pool) -> None:
        """Take in messages, each with its return address. This is called again whenever it ends."""

    async def why_held(self, conn: Connection, reply: Reply) -> str | None:
        """Why a reply that no person wrote or released must wait for one. It runs in a transaction: call nothing."""

    async def deliver(self, pool: Pool, reply: Reply, hand_over: HandOver) -> Mapping[str, Outcome]:
        """An outcome for each address in `reply.due`. Await `hand_over` just before the step that cannot be undone.

        `Unavailable` before that is tried again. After it the reply may have arrived, so a person decides, unless the
        outlet finds its replies.
        """

    async def erase(self, conn: Connection, erasure: Erasure) -> None:
        """Blank what the channel keeps in its own tables, in the caller's transaction."""

    async def probe(self) -> list[Probe]:
        """Check the settings against the service. Nothing is read or sent."""
