"""Takes back an approval that has had no effect."""

from collections.abc import Sequence
from uuid import UUID

from countersign.approvals.decisions import lock_proposal
from countersign.company.handbook import in_force
from countersign.domain.authority import Actor
from countersign.errors import Conflict, Refusal
from countersign.oversight import audit, trust
from countersign.postgres.pools import Connection
from countersign.records import actions, proposals, tickets
from countersign.records.actions import ActionRecord
from countersign.records.steps import by


def refusal_to_undo(approved: Sequence[ActionRecord]) -> Refusal | None:
    """The first of a proposal's actions must be in the undo window, be held, or have met only harmless attempts."""
    if approved and all(each.has_had_no_effect for each in approved):
        first = approved[0]
        if not first.is_due or first.held_for or first.attempts:
            return None
    return Conflict("too_late_to_undo", "No approval of this proposal can be undone: it may have had its effect.")


async def undo(conn: Connection, ticket_id: UUID, proposal_id: UUID, actor: Actor) -> None:
    """The proposal waits again, as a new row."""
    async with conn.transaction():
        ticket, record = await lock_proposal(conn, ticket_id, proposal_id)
        approved = await actions.of_proposal(conn, record.id)
        if refusal := refusal_to_undo(approved):
            raise refusal
        for each in approved:
            await actions.move(conn, each, "undo")
        await proposals.move(conn, record.id, "undo")
        again = await proposals.reopen(conn, record, await in_force(conn), ticket.words)
        step = by(actor, "undo", "Took the approval back. Nothing was carried out.")
        await tickets.move(conn, ticket.id, "take_back_approval", step, proposal_id=again)
        await trust.note(conn, ticket.id, record.proposal, "undone")
        for each in approved:
            await audit.record_action(conn, actor.id, "action.undone", each, cause="undone", was_approved=True)
