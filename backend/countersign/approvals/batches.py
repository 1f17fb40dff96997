"""Approving several proposals at once, for the kinds of action in which an engine has earned trust."""

from uuid import UUID

from countersign.approvals import concerns, decisions
from countersign.company.handbook import in_force
from countersign.domain.authority import Actor, needs_of, why_not_approve
from countersign.errors import Conflict
from countersign.postgres.pools import Connection, fetch_all
from countersign.records import proposals, quotes
from countersign.records.proposals import ProposalRecord

MAX_BATCH = 100

_ELIGIBLE = f"""
    SELECT p.* FROM tickets t JOIN proposals p ON p.id = t.proposal_id
    WHERE t.status = 'awaiting_approval' AND t.flags = '[]' AND p.warnings = '{{}}' AND p.kind <> 'escalate'
      AND p.kept_reply IS NULL AND NOT {concerns.HAS_ANY} AND {quotes.GIVE_NO_WARNING}
      -- A batch shows only the first message.
      AND (SELECT count(*) FROM messages WHERE ticket_id = t.id AND kind = 'inbound') = 1
      AND (%(only)s::uuid IS NULL OR p.id = %(only)s)
      AND (SELECT score FROM trust WHERE (engine, action) = (p.engine, p.kind) ORDER BY id DESC LIMIT 1) >= %(needed)s
    ORDER BY t.number LIMIT %(limit)s
"""


async def eligible(conn: Connection, actor: Actor, *, only: UUID | None = None) -> list[ProposalRecord]:
    """The oldest unflagged proposals of trusted kinds that this person can approve alone."""
    policy = (await in_force(conn)).policy
    rows = await fetch_all(conn, _ELIGIBLE, {"only": only, "needed": policy.guard.batch_after, "limit": MAX_BATCH})
    needs = [(record, needs_of(record.remedy, policy)) for record in map(proposals.record_from, rows)]
    return [record for record, need in needs if need.approvers == 1 and not why_not_approve(actor, need, frozenset())]


async def approve(conn: Connection, proposal_id: UUID, actor: Actor) -> None:
    """One of a batch. It is an ordinary decision, with every check that one has."""
    found = await eligible(conn, actor, only=proposal_id)
    if not found:
        raise Conflict("not_for_a_batch", "This proposal cannot be approved in a batch. Open its ticket.")
    await decisions.decide(conn, found[0].ticket_id, decisions.Decision(proposal_id, "approve", in_batch=True), actor)
