"""Writes the audit log. Entries hold ids, amounts and salted digests, and never a person's text."""

from uuid import UUID

from psycopg.types.json import Jsonb

from countersign.domain.actions import public_terms
from countersign.domain.remedies import Remedy
from countersign.postgres.pools import Connection
from countersign.records.actions import ActionRecord

SYSTEM = "system"
TERMINAL = "terminal"


async def record(conn: Connection, actor_id: str, event: str, ticket_id: UUID | None = None, **data: object) -> None:
    """Take every other lock first: this holds the log's lock until the commit."""
    given = {key: str(value) if isinstance(value, UUID) else value for key, value in data.items() if value is not None}
    await conn.execute(
        "INSERT INTO audit (actor_id, event, ticket_id, data) VALUES (%s, %s, %s, %s)",
        (actor_id, event, ticket_id, Jsonb(given)),
    )


async def record_action(conn: Connection, actor_id: str, event: str, about: ActionRecord, **data: object) -> None:
    if public_terms(about.action)["fields"]:
        data.pop("reference", None)  # A backend may answer with one of them, such as the address that it removed.
    its_terms = terms(Remedy.of(about.action), about.customer_id)
    await record(
        conn, actor_id, event, about.ticket_id, action_id=about.id, proposal_id=about.proposal_id, **its_terms, **data
    )


def terms(remedy: Remedy, customer_id: str | None) -> dict[str, object]:
    """The first action's, but for its `fields`, which are a person's words. Each later one gets entries of its own."""
    return {"action": remedy.kind, "customer_id": customer_id, **public_terms(remedy.first), "fields": None}
