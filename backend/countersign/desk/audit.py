"""Writes the audit log. Entries hold ids, amounts and salted digests, and never a person's text."""

from uuid import UUID

from psycopg.types.json import Jsonb

from countersign.domain.actions import Action
from countersign.postgres.pools import Connection

SYSTEM = "system"
TERMINAL = "terminal"


async def record(conn: Connection, actor_id: str, event: str, ticket_id: UUID | None = None, **data: object) -> None:
    """Call this last in a transaction: it holds the log's lock until the commit."""
    given = {key: str(value) if isinstance(value, UUID) else value for key, value in data.items() if value is not None}
    await conn.execute(
        "INSERT INTO audit (actor_id, event, ticket_id, data) VALUES (%s, %s, %s, %s)",
        (actor_id, event, ticket_id, Jsonb(given)),
    )


def terms(action: Action, customer_id: str | None) -> dict[str, object]:
    return {
        "action": action.kind,
        "customer_id": customer_id,
        "amount": action.amount and action.amount.decimal,
        "currency": action.amount and action.amount.currency,
        "charge_id": action.charge_id,
        "plan": action.plan,
        "incident_id": action.incident_id,
    }
