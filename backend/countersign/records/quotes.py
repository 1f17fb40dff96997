"""What Stripe says that each change to a subscription would do, kept for the approver to read before signing."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from countersign.domain.money import Money
from countersign.domain.plain_data import from_plain
from countersign.domain.policy import Policy
from countersign.domain.remedies import Remedy
from countersign.postgres.pools import Connection, fetch_all
from countersign.records import jobs

# Of the proposal `p`.
GIVE_NO_WARNING = """NOT EXISTS (
    SELECT FROM quotes WHERE proposal_id = p.id AND (answered_at IS NULL OR problem IS NOT NULL)
)"""


@dataclass(frozen=True)
class Quote:
    place: int
    answered_at: datetime | None
    proration: Money | None
    problem: str | None

    def warning(self, remedy: Remedy) -> str | None:
        label = remedy.actions[self.place].label
        if self.answered_at is None:
            return f"Stripe has not yet previewed this, and may refuse it: {label}. Any proration shown is our own."
        return self.problem and f"This would fail, with no effect: {label}. {self.problem}"


async def ask_for(conn: Connection, proposal_id: UUID, remedy: Remedy, policy: Policy) -> None:
    """In the transaction that stores the proposal."""
    places = [
        place
        for place, action in enumerate(remedy.actions)
        if action.money is None and action.chosen_executor(policy) == "stripe"
    ]
    if places:
        await conn.execute(
            "INSERT INTO quotes (proposal_id, place) SELECT %s, unnest(%s::int[])", (proposal_id, places)
        )
        await jobs.quote(conn, proposal_id)


async def of_proposal(conn: Connection, proposal_id: UUID) -> list[Quote]:
    rows = await fetch_all(conn, "SELECT * FROM quotes WHERE proposal_id = %s ORDER BY place", (proposal_id,))
    return [from_plain(Quote, row) for row in rows]
