"""A step in a ticket's story. Steps are rows, so any replica can replay them."""

from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from uuid import UUID

from pydantic import BaseModel, Field

from countersign.company.scoped_query import Attempt
from countersign.desk.statuses import Status
from countersign.domain.authority import Actor
from countersign.postgres.pools import Connection, fetch_all


class Step(BaseModel):
    step: str
    message: str
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    actor: str | None = Field(None, description="The name of the person or key that did it.")
    duration_ms: float | None = None
    engine: str | None = None
    model: str | None = None
    cost_usd: Decimal | None = None
    failovers: tuple[str, ...] = ()
    query: Attempt | None = None
    customer_id: str | None = Field(None, description="The customer whom this step found.")


def by(actor: Actor, step: str, message: str) -> Step:
    return Step(step=step, message=message, actor=actor.name)


@dataclass(frozen=True)
class Story:
    status: Status
    steps: dict[int, Step]


async def read_story(conn: Connection, ticket_id: UUID, *, after: int = 0) -> Story:
    # One statement, so that a finished status never comes without the steps that led to it.
    rows = await fetch_all(
        conn,
        """SELECT t.status, e.id, e.data FROM tickets t LEFT JOIN events e ON e.ticket_id = t.id AND e.id > %s
           WHERE t.id = %s ORDER BY e.id""",
        (after, ticket_id),
    )
    return Story(rows[0]["status"], {row["id"]: Step(**row["data"]) for row in rows if row["id"]})
