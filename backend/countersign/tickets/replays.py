"""What the replay of a pending change or edit reads, and the one row that it writes."""

import asyncio
import contextlib
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal
from uuid import UUID

from psycopg.types.json import Jsonb

from countersign.company.handbook import Handbook, in_force, is_tampered
from countersign.errors import Conflict, SetupError
from countersign.oversight import policy_edits, policy_versions
from countersign.oversight.replay_results import Replay
from countersign.postgres.pools import Connection, fetch_all, fetch_optional
from countersign.tickets import runs
from countersign.tickets.runs import Inbound

_TICKETS = 50
_TITLE_LENGTH = 80
# After this long its worker is taken to have died, and another starts again.
_CLAIM_LASTS = timedelta(minutes=2)
_CLAIMED = "replay = NULL, replay_version = %(version)s, replay_started_at = now()"
_UNCLAIMED = (
    "(replay_version IS DISTINCT FROM %(version)s OR (replay IS NULL AND replay_started_at < now() - %(lasts)s))"
)


@dataclass(frozen=True)
class Claim:
    table: Literal["policy_changes", "policy_edits"]
    key: str | int
    version: int
    before: Handbook
    after: Handbook


@dataclass(frozen=True)
class PastTicket:
    id: UUID
    number: int
    inbound: Inbound
    before_action: int | None  # The first action approved since it was worked, which may be its own refund.

    @property
    def title(self) -> str:
        return self.inbound.text.strip().partition("\n")[0][:_TITLE_LENGTH]


async def claim(conn: Connection) -> Claim | None:
    """A pending edit or change that needs a replay, which no other worker is making."""
    return await _claim_edit(conn) or await _claim_change(conn)


async def _claim_edit(conn: Connection) -> Claim | None:
    waiting = await fetch_optional(conn, "SELECT 1 FROM policy_edits WHERE state = 'pending' LIMIT 1")
    if waiting is None or await is_tampered(conn):
        return None
    current = await in_force(conn)
    # The newest first, since its author is looking at it.
    while row := await fetch_optional(
        conn,
        f"""UPDATE policy_edits SET {_CLAIMED} WHERE id = (
                SELECT id FROM policy_edits WHERE state = 'pending' AND {_UNCLAIMED}
                ORDER BY id DESC LIMIT 1 FOR UPDATE SKIP LOCKED
            ) RETURNING id, before, after""",
        {"version": current.version, "lasts": _CLAIM_LASTS},
    ):
        with contextlib.suppress(Conflict):  # Nor can it be accepted, and its page says why.
            outcome = await policy_edits.outcome_of(conn, row["before"], row["after"])
            return Claim("policy_edits", row["id"], current.version, current.handbook, await outcome.handbook(conn))
    return None


async def _claim_change(conn: Connection) -> Claim | None:
    digest = await policy_versions.pending_digest(conn)
    if digest is None or await is_tampered(conn):
        return None
    current = await in_force(conn)
    row = await fetch_optional(
        conn,
        f"""UPDATE policy_changes SET {_CLAIMED}
            WHERE digest = %(digest)s AND problem IS NULL AND {_UNCLAIMED} RETURNING digest""",
        {"digest": digest, "version": current.version, "lasts": _CLAIM_LASTS},
    )
    change = await policy_versions.read(conn, digest) if row else None
    if change is None:
        return None
    try:
        after = await asyncio.to_thread(Handbook.of, change.files_with(change.offered))
    except SetupError:  # An edit was accepted just now, and the two do not fit together.
        return None
    return Claim("policy_changes", digest, current.version, current.handbook, after)


async def store(conn: Connection, claimed: Claim, replay: Replay) -> None:
    key = "id" if claimed.table == "policy_edits" else "digest"
    await conn.execute(
        f"UPDATE {claimed.table} SET replay = %s WHERE {key} = %s AND replay_version = %s",
        (Jsonb(replay.model_dump(mode="json")), claimed.key, claimed.version),
    )


async def recent_tickets(conn: Connection, lesson_ids: Collection[int] = ()) -> list[PastTicket]:
    """With the tickets that these lessons were made from, however old."""
    newest = await fetch_all(
        conn,
        """SELECT id, number, picked_customer_id, (
                      SELECT min(position) FROM actions
                      WHERE customer_id = t.customer_id
                        AND approved_at >= (SELECT max(published_at) FROM runs WHERE ticket_id = t.id)
                  ) AS before_action
           FROM tickets t WHERE erased_at IS NULL AND id = ANY(ARRAY(
               (SELECT id FROM tickets t WHERE erased_at IS NULL AND EXISTS (SELECT FROM runs WHERE ticket_id = t.id)
                ORDER BY number DESC LIMIT %(most)s)
               UNION (SELECT ticket_id FROM lessons WHERE id = ANY(%(lessons)s) ORDER BY id DESC LIMIT %(most)s)
           )) ORDER BY number DESC""",
        {"most": _TICKETS, "lessons": list(lesson_ids)},
    )
    tickets = []
    for row in newest:
        messages = await fetch_all(
            conn, "SELECT * FROM messages WHERE ticket_id = %s AND kind = 'inbound' ORDER BY id", (row["id"],)
        )
        inbound = runs.inbound_of([row | message for message in messages])
        tickets.append(PastTicket(row["id"], row["number"], inbound, row["before_action"]))
    return tickets
