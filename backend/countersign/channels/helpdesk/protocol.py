"""What a helpdesk's client must do. It talks to its own service, and knows nothing of our tables."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol

from countersign.channels.protocol import Probe

# `waiting` is for the customer. A `solved` ticket opens again when they write, and a `closed` one takes nothing more.
Status = Literal["open", "waiting", "solved", "closed"]
Priority = Literal["low", "normal", "high", "urgent"]


class Trouble(Exception):
    """A later try may work, and a write may have had its effect.

    The text is shown to staff, so it holds no credential and none of the helpdesk's own words.
    """

    def __init__(self, message: str, *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Refused(Trouble):
    """The helpdesk understood the request and did nothing. It would refuse it again."""


class Changed(Exception):
    """The ticket has changed since its stamp was taken, so nothing was posted."""


@dataclass(frozen=True)
class Change:
    ticket_id: str
    version: str  # The ticket is read again only if this differs from the last one given.
    in_scope: bool  # In the groups, inboxes or tags that the settings name. True if they name none.


@dataclass(frozen=True)
class Changes:
    changed: Sequence[Change]  # One may be given again.
    cursor: str
    has_more: bool


@dataclass(frozen=True)
class Comment:
    """A public comment by a person or by us, or the mark of a merge. Notes and what bots write are left out."""

    id: int  # It rises within a ticket.
    by: Literal["customer", "agent", "us", "merge"]  # `us` only if it carries an id that was given to `post`.
    text: str  # Plain, without quoted history or hidden text.
    written_at: datetime
    address: str | None = None  # A customer's.
    verified: bool = False  # The helpdesk proves that the requester wrote it, from that address.
    automatic: bool = False  # Such as an out-of-office reply.
    has_files: bool = False
    has_history: bool = False  # It quotes or forwards other mail.
    our_id: str | None = None


@dataclass(frozen=True)
class TheirTicket:
    id: str
    subject: str | None
    status: Status  # A merged one is `closed`.
    requester_id: str
    requester_address: str | None
    comments: Sequence[Comment]  # All of them, oldest first.
    in_scope: bool
    can_reply: bool = True  # False if a public comment would not reach the customer.
    is_private: bool = False  # Outside the company, only whoever holds the requester's address sees a public comment.
    copied: Sequence[str] = ()  # The others outside the company who get a public comment. "" if one has no address.
    follows: str | None = None  # The closed ticket that this is a follow-up to.


class Helpdesk(Protocol):
    """Any call may raise `Trouble`. Making a client calls nothing, and needs no settings to be set."""

    @property
    def name(self) -> str:
        """Of its channel and its connection, and the last part of its webhook's path."""

    @property
    def title(self) -> str:
        """What staff call it."""

    @property
    def account(self) -> str | None:
        """The address within which tickets' ids are unique. None if this process is not to work its tickets."""

    @property
    def poll_seconds(self) -> float: ...

    def url_of(self, ticket_id: str) -> str:
        """Where an agent opens the ticket."""

    def cursor_at(self, moment: datetime) -> str:
        """A cursor that misses no change after that moment."""

    async def changes(self, cursor: str) -> Changes:
        """One page."""

    def opened_between(self, start: datetime, end: datetime) -> AsyncGenerator[str]:
        """The ids of the tickets in scope that were opened at `start` or later and before `end`, each once."""

    async def read(self, ticket_id: str) -> TheirTicket | None:
        """None if it was deleted."""

    async def stamp(self, ticket_id: str) -> str | None:
        """For `unchanged_since`. None if the ticket was deleted, or the helpdesk cannot post on a condition."""

    async def post(
        self,
        ticket_id: str,
        our_id: str,
        text: str,
        *,
        public: bool,
        link: str | None = None,
        unchanged_since: str | None = None,
    ) -> None:
        """Add a comment, in one request. No part of `text` may become markup or a placeholder.

        `link` is our own address. It goes on a last line, where it can be clicked.
        With `unchanged_since`, it raises `Changed` if the ticket has a later stamp.
        """

    async def has_comment(self, ticket_id: str, our_id: str) -> bool:
        """Whether a comment, public or private, was posted with this id."""

    async def route(self, ticket_id: str, *, team: str | None, priority: Priority, tag: str) -> None:
        """Other tags and a higher priority stay, and so does the team if none has that name. It may be done twice."""

    async def set_status(self, ticket_id: str, status: Literal["open", "waiting", "solved"]) -> None: ...

    def ticket_in_webhook(self, headers: Mapping[str, str], body: bytes) -> str | None:
        """The id of the ticket that a signed webhook is about, or "" if it names none. None if it is not signed.

        `headers` have their names in lower case. This needs the webhook's secret alone.
        """

    async def probe(self) -> list[Probe]:
        """Check the settings against the service, and write nothing. It does not raise."""

    async def aclose(self) -> None: ...
