"""A proposal stands only while the facts that it rests on do."""

from datetime import UTC, datetime

from countersign.desk import audit, proposals, runs, tickets
from countersign.desk.proposals import Stored
from countersign.desk.steps import Step
from countersign.desk.tickets import Ticket
from countersign.domain.actions import Action
from countersign.domain.owed import Facts, assess
from countersign.postgres.pools import Connection, fetch_all

EXPIRED = "Nobody decided it in time."


def why_unsupported(stored: Stored, action: Action, facts: Facts | None) -> str | None:
    if facts is None or not action.mutates:
        return None
    found = assess(action, facts, override=stored.overridden)
    if found.obstacle:
        return " ".join(found.reasons)
    if found.basis != stored.proposal.basis:
        return " ".join(("The account has changed since it was proposed.", *found.reasons))
    return None


def has_expired(stored: Stored) -> bool:
    return stored.expires_at <= datetime.now(UTC)


async def void(conn: Connection, ticket: Ticket, stored: Stored, why: str) -> None:
    """Void the proposal of a locked ticket. The agent works it out afresh, unless a person had stepped in."""
    await proposals.move(conn, stored.id, to="void", only_from=stored.state)
    step = Step(step="void", message=f"The proposal is void. {why}")
    if ticket.taken or stored.author_id:
        await tickets.advance(conn, ticket.id, step, status="escalated", revision=ticket.revision + 1)
    elif ticket.shadow and why == EXPIRED:
        # Nobody waits for a trial, so it is not proposed again and again.
        await tickets.advance(conn, ticket.id, step, status="closed", revision=ticket.revision + 1)
    else:
        await runs.start_afresh(conn, ticket, step)
    await audit.record(conn, audit.SYSTEM, "proposal.voided", ticket.id, proposal_id=stored.id)


async def void_expired(conn: Connection) -> None:
    due = await fetch_all(
        conn, "SELECT id, ticket_id FROM proposals WHERE state = 'open' AND expires_at <= now() LIMIT 100"
    )
    for row in due:
        async with conn.transaction():
            ticket = await tickets.lock(conn, row["ticket_id"])
            stored = await proposals.read(conn, row["id"])
            if stored.state == "open":
                await void(conn, ticket, stored, EXPIRED)
