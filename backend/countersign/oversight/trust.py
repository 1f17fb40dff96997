"""Trust in each engine for each kind of action. It is earned one unchanged approval at a time, and lost faster."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel

from countersign.domain.invariants import Proposal
from countersign.oversight import audit
from countersign.postgres.pools import Connection, fetch_all, fetch_optional

Reason = Literal["approved", "undone", "denied", "reverted", "violation"]

_CHANGES: dict[Reason, int] = {"approved": 1, "undone": -1, "denied": -10, "reverted": -25, "violation": -25}


class Trust(BaseModel):
    engine: str
    action: str
    score: int
    reason: str
    ticket_id: UUID | None
    at: datetime


SCORE = "SELECT score FROM trust WHERE engine = %(engine)s AND action = %(action)s ORDER BY id DESC LIMIT 1"


async def score_of(conn: Connection, engine: str | None, action: str) -> int:
    row = await fetch_optional(conn, SCORE, {"engine": engine, "action": action})
    return row["score"] if row else 0


async def note(conn: Connection, ticket_id: UUID, proposal: Proposal, reason: Reason) -> None:
    """What staff propose has no engine, and moves no trust. Nor does a shadow ticket, where nothing is at stake."""
    if proposal.engine:
        change = _CHANGES[reason]
        await conn.execute(
            f"""SELECT {"move_trust" if change > 0 else "lower_trust"}(%s, %s, %s, %s::integer, id)
                FROM tickets WHERE id = %s AND NOT shadow""",
            (
                proposal.engine,
                proposal.violated if reason == "violation" else proposal.remedy.kind,
                reason,
                change,
                ticket_id,
            ),
        )


async def standings(conn: Connection) -> list[Trust]:
    rows = await fetch_all(conn, "SELECT DISTINCT ON (engine, action) * FROM trust ORDER BY engine, action, id DESC")
    return [Trust(**row) for row in rows]


async def history(conn: Connection, engine: str | None, action: str | None, limit: int) -> list[Trust]:
    rows = await fetch_all(
        conn,
        """SELECT * FROM trust WHERE engine = coalesce(%s, engine) AND action = coalesce(%s, action)
           ORDER BY id DESC LIMIT %s""",
        (engine, action, limit),
    )
    return [Trust(**row) for row in rows]


async def reset(conn: Connection, engine: str | None, action: str | None, *, by: str) -> int:
    """Back to zero, as after a change of model. Returns how many scores that was."""
    async with conn.transaction():
        chosen = [
            each for each in await standings(conn) if engine in (None, each.engine) and action in (None, each.action)
        ]
        for each in chosen:
            await conn.execute("SELECT lower_trust(%s, %s, 'reset', 1000000, NULL)", (each.engine, each.action))
        await audit.record(conn, by, "trust.reset", engine=engine, action=action)
    return len(chosen)
