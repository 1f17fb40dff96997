"""The audit log as people read it: names and reasons are joined in, since the log itself holds no text."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from pydantic import AwareDatetime, BaseModel, Field, JsonValue

from countersign.desk.views.base import Page, View
from countersign.desk.views.queue import Words
from countersign.postgres.pools import Connection, fetch_all


class AuditFilter(BaseModel):
    event: Words | None = Field(None, description="An event, or a family such as `proposal`.")
    actor_id: Words | None = None
    ticket_id: UUID | None = None
    customer_id: Words | None = None
    since: AwareDatetime | None = None
    until: AwareDatetime | None = None
    cursor: Annotated[str, Field(pattern="^[0-9]{0,18}$")] = ""
    limit: Annotated[int, Field(ge=1, le=200)] = 50


class AuditEntry(View):
    position: int
    at: datetime
    event: str
    actor_id: str
    actor: str
    ticket_id: UUID | None
    ticket_number: int | None
    about: str | None = Field(description="The name of the person or key that was changed.")
    note: str | None = Field(description="What the person wrote with their decision.")
    override_reason: str | None
    data: dict[str, JsonValue]
    hash: str


async def list_audit(conn: Connection, wanted: AuditFilter) -> Page[AuditEntry]:
    conditions = {
        "(event = %(event)s OR starts_with(event, %(event)s || '.'))": wanted.event,
        "actor_id = %(actor_id)s": wanted.actor_id,
        "ticket_id = %(ticket_id)s": wanted.ticket_id,
        "data ->> 'customer_id' = %(customer_id)s": wanted.customer_id,
        "at >= %(since)s": wanted.since,
        "at < %(until)s": wanted.until,
        "position < %(cursor)s::bigint": wanted.cursor,
    }
    where = " AND ".join(condition for condition, applies in conditions.items() if applies) or "true"
    rows = await fetch_all(
        conn,
        f"""SELECT e.*, encode(e.hash, 'hex') AS hex, coalesce(actor.name, e.actor_id) AS actor, about.name AS about,
                   t.number AS ticket_number, approvals.note, proposals.override_reason
            FROM (SELECT * FROM audit WHERE {where} ORDER BY position DESC LIMIT %(limit)s + 1) e
            LEFT JOIN actors actor ON actor.id = e.actor_id
            LEFT JOIN actors about ON about.id = coalesce(e.data ->> 'person_id', e.data ->> 'key_id')
            LEFT JOIN tickets t ON t.id = e.ticket_id
            LEFT JOIN approvals ON approvals.id = (e.data ->> 'approval_id')::bigint
            LEFT JOIN proposals ON proposals.id = (e.data ->> 'proposal_id')::uuid
            ORDER BY e.position DESC""",
        wanted.model_dump(),
    )
    items = [AuditEntry.model_validate(row | {"hash": row["hex"]}) for row in rows[: wanted.limit]]
    return Page(items=items, next_cursor=str(items[-1].position) if len(rows) > wanted.limit else None)
