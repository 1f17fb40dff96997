"""What staff say that a ticket meant. It changes nothing until a lead has made a lesson of it."""

from dataclasses import asdict
from uuid import UUID

from psycopg.types.json import Jsonb

from countersign.company.handbook import in_force
from countersign.company.lessons import meanings
from countersign.company.lessons.meanings import Meaning
from countersign.domain.authority import Actor
from countersign.errors import NotFound
from countersign.oversight import audit
from countersign.postgres.pools import Connection
from countersign.records import tickets
from countersign.tickets import permissions


async def require_known(conn: Connection, meaning: Meaning) -> None:
    handbook = (await in_force(conn)).handbook
    meanings.require_known(meaning, handbook.policy, handbook.docs)


async def record(conn: Connection, ticket_id: UUID, meaning: Meaning, actor: Actor) -> None:
    """The latest word on a ticket replaces any before it."""
    await require_known(conn, meaning)
    async with conn.transaction():
        permissions.require("note", await tickets.read(conn, ticket_id), actor)
        await conn.execute(
            """INSERT INTO corrections (ticket_id, meaning, said_by) VALUES (%s, %s, %s) ON CONFLICT (ticket_id)
               DO UPDATE SET meaning = excluded.meaning, said_by = excluded.said_by, said_at = now(),
                             dismissed = false""",
            (ticket_id, Jsonb(asdict(meaning)), actor.id),
        )
        await audit.record(conn, actor.id, "ticket.corrected", ticket_id, kind=meaning.kind)


async def dismiss(conn: Connection, ticket_id: UUID, actor: Actor) -> None:
    async with conn.transaction():
        if not (
            await conn.execute("UPDATE corrections SET dismissed = true WHERE ticket_id = %s", (ticket_id,))
        ).rowcount:
            raise NotFound("correction_not_found", "Nobody has said what this ticket meant.")
        await audit.record(conn, actor.id, "ticket.correction_dismissed", ticket_id)
