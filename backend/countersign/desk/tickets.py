"""The ticket's row: reading it, locking it, and changing it together with its story."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from psycopg import sql
from psycopg.types.json import Jsonb

from countersign.desk.plain import from_plain
from countersign.desk.statuses import Status
from countersign.desk.steps import Step
from countersign.domain.flags import Flag, any_blocks
from countersign.domain.identity import Identity, Proof
from countersign.errors import Conflict, NotFound
from countersign.postgres.pools import Connection, fetch_optional

CHANNEL = "countersign_tickets"


@dataclass(frozen=True)
class Ticket:
    id: UUID
    status: Status
    revision: int
    submitted_by: str
    salt: UUID
    request: str | None
    identity: Identity | None
    customer_id: str | None
    flags: tuple[Flag, ...]
    proposal_id: UUID | None
    assignee_id: str | None
    taken: bool
    shadow: bool = False
    new_message: bool = False
    erased_at: datetime | None = None

    @property
    def proof(self) -> Proof:
        return self.identity.proof if self.identity else "claimed"

    @property
    def blocked(self) -> bool:
        return any_blocks(self.flags)


def digest(salt: UUID, text: str | None) -> str | None:
    """Stands for a text where the text itself may not be kept. Without the salt it says nothing."""
    return None if text is None else hashlib.sha256(salt.bytes + text.encode()).hexdigest()


def no_such_ticket() -> NotFound:
    return NotFound("ticket_not_found", "There is no ticket with that id.")


def is_erased() -> Conflict:
    return Conflict("ticket_erased", "This ticket has been erased, so nothing more can be written on it.")


async def read(conn: Connection, ticket_id: UUID) -> Ticket:
    return await _select(conn, "SELECT * FROM tickets WHERE id = %s", ticket_id)


async def lock(conn: Connection, ticket_id: UUID) -> Ticket:
    """Locks are taken in one order everywhere: the customer, the ticket, the audit log."""
    return await _select(conn, "SELECT * FROM tickets WHERE id = %s FOR NO KEY UPDATE", ticket_id)


async def lock_customer(conn: Connection, customer_id: str | None) -> None:
    if customer_id is not None:
        await conn.execute("SELECT lock_customer(%s)", (customer_id,))


async def _select(conn: Connection, query: str, ticket_id: UUID) -> Ticket:
    row = await fetch_optional(conn, query, (ticket_id,))
    if row is None:
        raise no_such_ticket()
    return from_plain(Ticket, row)


async def advance(conn: Connection, ticket_id: UUID, step: Step, *more: Step, **columns: object) -> None:
    """Add steps to the story and set columns, in one statement."""
    steps = [
        each.model_dump(mode="json", exclude_defaults=True) | {"at": each.at.isoformat()} for each in (step, *more)
    ]
    changes = sql.SQL("").join(
        sql.SQL("{} = {}, ").format(sql.Identifier(name), sql.Placeholder(name)) for name in columns
    )
    query = sql.SQL(
        """WITH ticket AS (
               UPDATE tickets SET {} last_event = last_event + %(count)s, updated_at = now()
               WHERE id = %(id)s RETURNING id, last_event
           )
           INSERT INTO events (ticket_id, id, data)
           SELECT id, last_event - %(count)s + place, data
           FROM ticket, jsonb_array_elements(%(steps)s) WITH ORDINALITY AS step (data, place)"""
    ).format(changes)
    await conn.execute(query, {**columns, "id": ticket_id, "count": len(steps), "steps": Jsonb(steps)})
