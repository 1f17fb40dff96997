"""A ticket's row: reading it, locking it, and changing it together with its story."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Literal, TypedDict, Unpack
from uuid import UUID, uuid4

from psycopg.types.json import Jsonb

from countersign.domain.flags import Flag, any_blocks
from countersign.domain.identity import Identity, Proof
from countersign.domain.lifecycles import ENDS_ANY_RUN, TICKET, IllegalMove, TicketEvent, TicketStatus
from countersign.domain.plain_data import from_plain, to_plain
from countersign.errors import Conflict, NotFound
from countersign.language.catalogue import Catalogue, catalogue_for
from countersign.postgres.pools import Connection, fetch_optional
from countersign.records.columns import assignments
from countersign.records.steps import Step

CHANNEL = "countersign_tickets"


@dataclass(frozen=True)
class Ticket:
    id: UUID
    status: TicketStatus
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
    shadow: bool
    new_message: bool
    erased_at: datetime | None
    reply_language: str

    @property
    def proof(self) -> Proof:
        return self.identity.proof if self.identity else "claimed"

    @property
    def blocked(self) -> bool:
        return any_blocks(self.flags)

    @property
    def words(self) -> Catalogue:
        return catalogue_for(self.reply_language)


class Changes(TypedDict, total=False):
    """The columns that can be set with a step. The status is not among them."""

    proposal_id: UUID | None
    assignee_id: str | None
    taken: bool
    shadow: bool
    new_message: bool
    identity: Identity
    picked_customer_id: str
    picked_at: datetime
    intent: str
    request: str
    flags: tuple[Flag, ...]
    engine: str
    cost_usd: Decimal
    first_published_at: datetime
    reply_language: str
    external_id: str
    external_url: str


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


async def insert_set_aside(conn: Connection, caller_id: str, status: Literal["closed", "escalated"]) -> UUID:
    """A ticket that no run will work. Any other starts as `queued`."""
    ticket_id = uuid4()
    await conn.execute(
        "INSERT INTO tickets (id, submitted_by, status) VALUES (%s, %s, %s)", (ticket_id, caller_id, status)
    )
    return ticket_id


async def note(conn: Connection, ticket_id: UUID, *steps: Step, **changes: Unpack[Changes]) -> None:
    """Add steps to the story, and leave the status as it is."""
    await _write(conn, ticket_id, None, steps, changes)


async def move(conn: Connection, ticket_id: UUID, event: TicketEvent, *steps: Step, **changes: Unpack[Changes]) -> None:
    """Change the status as `TICKET` says, and add the steps that tell why."""
    await _write(conn, ticket_id, event, steps, changes)


async def _write(
    conn: Connection, ticket_id: UUID, event: TicketEvent | None, steps: Sequence[Step], changes: Changes
) -> None:
    values: dict[str, object] = dict(changes)
    if "identity" in changes:
        values["identity"] = Jsonb(to_plain(changes["identity"]))
    if "flags" in changes:
        values["flags"] = Jsonb([to_plain(flag) for flag in changes["flags"]])
    columns = [*assignments(changes), "last_event = last_event + %(count)s", "updated_at = now()"]
    if event:
        columns.append("status = %(moves)s ->> status")
    if event in ENDS_ANY_RUN:
        columns.append("revision = revision + 1")
    story = [step.model_dump(mode="json", exclude_defaults=True) | {"at": step.at.isoformat()} for step in steps]
    moved = await fetch_optional(
        conn,
        f"""WITH ticket AS (
                UPDATE tickets SET {", ".join(columns)}
                WHERE id = %(id)s {"AND %(moves)s ? status" if event else ""} RETURNING id, last_event
            ), story AS (
                INSERT INTO events (ticket_id, id, data)
                SELECT id, last_event - %(count)s + place, data
                FROM ticket, jsonb_array_elements(%(steps)s) WITH ORDINALITY AS step (data, place)
            )
            SELECT id FROM ticket""",
        values
        | {"id": ticket_id, "count": len(story), "steps": Jsonb(story), "moves": event and Jsonb(TICKET.moves(event))},
    )
    if moved is None:
        raise IllegalMove(f"A ticket that is {(await read(conn, ticket_id)).status} cannot {event}.")
