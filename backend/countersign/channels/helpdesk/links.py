"""The row that ties one of their tickets to ours, and says when it needs a visit."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypedDict, Unpack
from uuid import UUID

from countersign.channels.helpdesk.protocol import Change, Status
from countersign.domain.plain_data import from_plain
from countersign.postgres.pools import Connection, fetch_optional
from countersign.records.columns import assignments


@dataclass(frozen=True)
class Link:
    helpdesk: str
    external_id: str
    ticket_id: UUID | None  # None until a customer writes, and once ours is erased or has moved to a follow-up.
    started_at: datetime
    to_read: int
    to_write: int
    failures: int
    read_at: datetime | None
    status: Status
    seen_comments: tuple[int, ...]
    requester_id: str | None
    requester_changed: bool
    stepped_in_at: datetime | None
    stepped_in_why: str | None
    overtaken_proposal_id: UUID | None
    note_tried: UUID | None
    notes_posted: tuple[UUID, ...]
    status_set_after: int | None


class Columns(TypedDict, total=False):
    ticket_id: UUID | None
    read_at: datetime
    status: Status
    seen_comments: list[int]
    requester_id: str | None
    requester_changed: bool
    stepped_in_at: datetime
    stepped_in_why: str
    overtaken_proposal_id: UUID | None
    note_tried: UUID
    notes_posted: list[UUID]
    status_set_after: int


_SELECT = "SELECT l.*, h.started_at FROM helpdesk_tickets l JOIN helpdesks h ON h.name = l.helpdesk WHERE"
# One that already waits keeps its place, and its pause after a failure.
_READ_AGAIN = """
    to_read = l.to_read + 1, due_at = CASE WHEN l.to_read + l.to_write = 0 THEN clock_timestamp() ELSE l.due_at END
"""


async def _select(conn: Connection, where: str, *values: object) -> Link | None:
    row = await fetch_optional(conn, f"{_SELECT} {where}", values)
    return from_plain(Link, row) if row else None


async def of_theirs(conn: Connection, helpdesk: str, external_id: str) -> Link | None:
    return await _select(conn, "(helpdesk, external_id) = (%s, %s)", helpdesk, external_id)


async def of_ours(conn: Connection, ticket_id: UUID) -> Link | None:
    return await _select(conn, "ticket_id = %s", ticket_id)


async def helpdesk_of(conn: Connection, ticket_id: UUID) -> str | None:
    row = await fetch_optional(conn, "SELECT helpdesk FROM helpdesk_tickets WHERE ticket_id = %s", (ticket_id,))
    return row["helpdesk"] if row else None


async def next_due(conn: Connection, helpdesk: str) -> Link | None:
    """Writing comes first, so that the first notes of a backlog do not wait for all of it to be read."""
    due = "helpdesk = %s AND to_read + to_write > 0 AND due_at <= now() ORDER BY to_write = 0, due_at LIMIT 1"
    return await _select(conn, due, helpdesk)


async def update(conn: Connection, link: Link, **columns: Unpack[Columns]) -> None:
    await conn.execute(
        f"""UPDATE helpdesk_tickets SET {", ".join(assignments(columns))}
            WHERE (helpdesk, external_id) = (%(helpdesk)s, %(external_id)s)""",
        {**columns, "helpdesk": link.helpdesk, "external_id": link.external_id},
    )


async def note_changes(conn: Connection, helpdesk: str, changed: Sequence[Change]) -> None:
    """A ticket that we already work is followed out of the scope, since a hand-over moves it."""
    latest = {change.ticket_id: change for change in changed}.values()
    await conn.execute(
        f"""INSERT INTO helpdesk_tickets AS l (helpdesk, external_id, version)
            SELECT %(helpdesk)s, id, version
            FROM unnest(%(ids)s::text[], %(versions)s::text[], %(wanted)s::boolean[]) AS change (id, version, wanted)
            WHERE wanted OR EXISTS (
                SELECT FROM helpdesk_tickets WHERE helpdesk = %(helpdesk)s AND external_id = id
                  AND ticket_id IS NOT NULL
            )
            ON CONFLICT (helpdesk, external_id) DO UPDATE SET version = excluded.version, {_READ_AGAIN}
            WHERE l.version IS DISTINCT FROM excluded.version""",
        {
            "helpdesk": helpdesk,
            "ids": [change.ticket_id for change in latest],
            "versions": [change.version for change in latest],
            "wanted": [change.in_scope for change in latest],
        },
    )


async def ask_to_read(conn: Connection, helpdesk: str, external_id: str) -> None:
    """It does nothing unless a worker has connected the helpdesk."""
    await conn.execute(
        f"""INSERT INTO helpdesk_tickets AS l (helpdesk, external_id) SELECT name, %s FROM helpdesks WHERE name = %s
            ON CONFLICT (helpdesk, external_id) DO UPDATE SET {_READ_AGAIN}""",
        (external_id, helpdesk),
    )


async def end_visit(conn: Connection, link: Link) -> None:
    await conn.execute(
        """UPDATE helpdesk_tickets SET to_read = to_read - %s, to_write = to_write - %s, due_at = clock_timestamp(),
                  failures = 0, problem = NULL
           WHERE (helpdesk, external_id) = (%s, %s)""",
        (link.to_read, link.to_write, link.helpdesk, link.external_id),
    )


async def put_off(conn: Connection, link: Link, seconds: float, problem: str | None = None) -> None:
    await conn.execute(
        """UPDATE helpdesk_tickets
           SET due_at = now() + make_interval(secs => %s), failures = failures + %s, problem = %s
           WHERE (helpdesk, external_id) = (%s, %s)""",
        (seconds, int(problem is not None), problem, link.helpdesk, link.external_id),
    )


async def why_overtaken(conn: Connection, ticket_id: UUID, proposal_id: UUID) -> str | None:
    """Set if one of their agents stepped in while this proposal was being carried out."""
    link = await of_ours(conn, ticket_id)
    return link.stepped_in_why if link and link.overtaken_proposal_id == proposal_id else None


async def ask_to_write(conn: Connection, ticket_id: UUID) -> None:
    await conn.execute("UPDATE helpdesk_tickets SET to_write = to_write + 1 WHERE ticket_id = %s", (ticket_id,))
