"""A person takes a ticket in hand, and the agent keeps out until it is closed."""

from uuid import UUID

from countersign.approvals import decisions
from countersign.approvals.signatures import signature_for
from countersign.company.handbook import in_force
from countersign.domain.authority import Actor
from countersign.oversight import audit
from countersign.postgres.pools import Connection
from countersign.records import proposals, tickets
from countersign.records.steps import by
from countersign.tickets import permissions


async def take(conn: Connection, ticket_id: UUID, actor: Actor, seen: permissions.Seen | None = None) -> None:
    """Taking an escalation is its approval. Taking anything else sets the agent's work aside."""
    async with conn.transaction():
        ticket = await tickets.lock(conn, ticket_id)
        permissions.require("take", ticket, actor)
        permissions.require_as_seen(ticket, seen)
        record = await proposals.read(conn, ticket.proposal_id) if ticket.proposal_id else None
        await tickets.move(
            conn, ticket_id, "take", by(actor, "take", "Took the ticket."), assignee_id=actor.id, taken=True
        )
        dropped = None
        if record and record.state == "open" and record.remedy.hands_over:
            rules = await in_force(conn)
            signature = await signature_for(conn, ticket, record, actor, rules.handbook, None)
            approval = decisions.Decision(record.id, "approve")
            await decisions.sign(conn, ticket, record, signature, actor, rules, None, approval)
        elif await proposals.move(conn, ticket.proposal_id, "replace"):
            dropped = ticket.proposal_id
        await audit.record(conn, actor.id, "ticket.taken", ticket_id, proposal_id=dropped)
