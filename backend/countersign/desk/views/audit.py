"""The audit log as people read it: names and reasons are joined in, since the log itself holds no text."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from psycopg.rows import DictRow
from pydantic import AwareDatetime, BaseModel, Field, JsonValue

from countersign.desk.audit_chain import HASHED_TIME
from countersign.desk.views.base import Page, View
from countersign.desk.views.queue import Words
from countersign.postgres.pools import Connection, fetch_all, fetch_one


class AuditScope(BaseModel):
    event: Words | None = Field(None, description="An event, or a family such as `proposal`.")
    actor_id: Words | None = None
    ticket_id: UUID | None = None
    customer_id: Words | None = None
    since: AwareDatetime | None = None
    until: AwareDatetime | None = None


class AuditFilter(AuditScope):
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


class AuditStats(View):
    entries: int
    first_at: datetime | None
    last_at: datetime | None
    by_event: list[tuple[str, int]]
    by_actor: list[tuple[str, int]]


async def list_audit(conn: Connection, wanted: AuditFilter) -> Page[AuditEntry]:
    past = int(wanted.cursor) if wanted.cursor else None
    rows = await read_entries(conn, wanted, newest_first=True, past=past, limit=wanted.limit + 1)
    items = [AuditEntry.model_validate(row) for row in rows[: wanted.limit]]
    return Page(items=items, next_cursor=str(items[-1].position) if len(rows) > wanted.limit else None)


async def read_entries(
    conn: Connection, scope: AuditScope, *, newest_first: bool, past: int | None, limit: int
) -> list[DictRow]:
    """The entries that come after the position `past`, in the order asked for."""
    order, beyond = ("DESC", "<") if newest_first else ("ASC", ">")
    where = _where(scope) + ("" if past is None else f" AND position {beyond} %(past)s")
    return await fetch_all(
        conn,
        f"""SELECT e.position, e.at, e.event, e.actor_id, e.ticket_id, e.data, encode(e.hash, 'hex') AS hash,
                   coalesce(actor.name, e.actor_id) AS actor, about.name AS about,
                   t.number AS ticket_number, approvals.note, proposals.override_reason,
                   e.at_text, e.data::text AS data_text, coalesce(encode(previous.hash, 'hex'), '') AS previous_hash
            FROM (
                SELECT *, {HASHED_TIME} AS at_text FROM audit WHERE {where} ORDER BY position {order} LIMIT %(limit)s
            ) e
            LEFT JOIN audit previous ON previous.position = e.position - 1
            LEFT JOIN actors actor ON actor.id = e.actor_id
            LEFT JOIN actors about ON about.id = coalesce(e.data ->> 'person_id', e.data ->> 'key_id')
            LEFT JOIN tickets t ON t.id = e.ticket_id
            LEFT JOIN approvals ON approvals.id = (e.data ->> 'approval_id')::bigint
            LEFT JOIN proposals ON proposals.id = (e.data ->> 'proposal_id')::uuid
            ORDER BY e.position {order}""",
        scope.model_dump() | {"past": past, "limit": limit},
    )


async def read_stats(conn: Connection, scope: AuditScope) -> AuditStats:
    # One statement, so that the counts agree with each other while the log grows.
    row = await fetch_one(
        conn,
        f"""WITH e AS (SELECT at, event, actor_id FROM audit WHERE {_where(scope)})
            SELECT count(*) AS entries, min(at) AS first_at, max(at) AS last_at,
                   ARRAY(
                       SELECT jsonb_build_array(event, count(*)) FROM e GROUP BY event ORDER BY count(*) DESC, event
                   ) AS by_event,
                   ARRAY(
                       SELECT jsonb_build_array(coalesce(name, actor_id), count(*))
                       FROM e LEFT JOIN actors ON id = actor_id GROUP BY actor_id, name ORDER BY count(*) DESC, name
                   ) AS by_actor
            FROM e""",
        scope.model_dump(),
    )
    return AuditStats(**row)


def _where(scope: AuditScope) -> str:
    conditions = {
        "(event = %(event)s OR starts_with(event, %(event)s || '.'))": scope.event,
        "actor_id = %(actor_id)s": scope.actor_id,
        "ticket_id = %(ticket_id)s": scope.ticket_id,
        "data ->> 'customer_id' = %(customer_id)s": scope.customer_id,
        "at >= %(since)s": scope.since,
        "at < %(until)s": scope.until,
    }
    return " AND ".join(condition for condition, applies in conditions.items() if applies) or "true"
