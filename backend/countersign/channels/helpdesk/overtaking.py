"""Stops a reply that one of their agents has overtaken, whichever channel it leaves by."""

from collections.abc import Sequence

from countersign.channels.helpdesk import reading
from countersign.channels.helpdesk.protocol import Helpdesk
from countersign.channels.protocol import Outcome, Reply
from countersign.postgres.pools import Connection, Pool, fetch_optional

# They stepped in after a person here last had their say, or during the action that the reply tells of.
_OVERTAKEN = """
    SELECT l.status, l.stepped_in_why,
           EXISTS (SELECT FROM actions WHERE proposal_id = t.proposal_id AND is_live) AS something_was_done
    FROM deliveries d JOIN messages m ON m.id = d.message_id JOIN tickets t ON t.id = d.ticket_id
    JOIN helpdesk_tickets l ON l.ticket_id = t.id
    WHERE d.id = %s AND (
        l.stepped_in_at > coalesce(d.released_at, m.created_at)
        OR (d.released_at IS NULL AND m.author_id IS NULL AND t.proposal_id = l.overtaken_proposal_id)
    )
"""


async def if_overtaken(conn: Connection, reply: Reply) -> Outcome | None:
    """By their ticket as it was last read."""
    if (row := await fetch_optional(conn, _OVERTAKEN, (reply.id,))) is None:
        return None
    # Their agent has finished with it. Only an action that the customer may not know of needs a person here.
    is_over = row["status"] in reading.ENDED and not row["something_was_done"]
    return Outcome("dismissed" if is_over else "held", row["stepped_in_why"])


async def before_another_channel(pool: Pool, desks: Sequence[Helpdesk], reply: Reply) -> Outcome | None:
    """Reads their ticket, if ours has one. None if the reply may go."""
    if why := await reading.why_not_caught_up(pool, desks, reply.ticket_id):
        return Outcome("try_later", why)
    async with pool.connection() as conn:
        return await if_overtaken(conn, reply)
