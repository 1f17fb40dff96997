"""Tells the customer. A final status and its reply are always written together."""

from uuid import UUID

from countersign.desk.steps import Step
from countersign.domain.identity import Proof
from countersign.domain.replies import Recipient
from countersign.postgres.pools import Connection


def recipient(*, uses_account: bool, proof: Proof) -> Recipient:
    """Anyone can name a customer, so what was written from the account goes only to its holder."""
    return "account_holder" if uses_account and proof == "claimed" else "requester"


async def record(conn: Connection, ticket_id: UUID, text: str, to: Recipient) -> Step:
    await conn.execute(
        "INSERT INTO messages (ticket_id, kind, body, recipient) VALUES (%s, 'reply', %s, %s)", (ticket_id, text, to)
    )
    return Step(step="reply", message=f"Replied to the {to.replace('_', ' ')}.")
