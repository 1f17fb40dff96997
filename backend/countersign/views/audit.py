"""The audit log as people read it: names and reasons are joined in, since the log itself holds no text."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from psycopg.rows import DictRow
from pydantic import AwareDatetime, BaseModel, Field, JsonValue

from countersign.domain.actions import PAYOUT_KINDS, from_stored, public_terms
from countersign.domain.remedies import Remedy
from countersign.oversight import audit
from countersign.oversight.audit_chain import HASHED_TIME
from countersign.postgres.pools import Connection, fetch_all, fetch_one
from countersign.records import proposals
from countersign.views.base import Page, View
from countersign.views.queue import Words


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
    reason: str | None = Field(description="Why the proposal was voided.")
    terms: dict[str, JsonValue] = Field(description="The customer, action and amount that it concerns, if any.")
    withdrawn: Literal["undone", "voided"] | None = Field(
        description="It is an approval that was later withdrawn, or the withdrawal of one."
    )
    shadow: bool = Field(description="It concerns a proposal that was decided in shadow mode.")
    net_approved: str | None = Field(
        description="What it adds to the money approved. A withdrawal or a credit reversal is negative."
    )
    files: list[str] | None = Field(description="The files that were accepted or rejected.")
    data: dict[str, JsonValue]
    hash: str


class AuditStats(View):
    entries: int
    first_at: datetime | None
    last_at: datetime | None
    by_event: list[tuple[str, int]]
    by_actor: list[tuple[str, int]]


_TERMS = ("action", "customer_id", *public_terms(None))
_WITHDRAWALS = ("action.undone", "proposal.voided", "action.voided")
_WITHDRAWN = {"undone": "undone", "void": "voided"}

# The entries of an earlier release do not name their files, but each accepted version is stored.
ACCEPTED_FILES = """
    SELECT jsonb_agg(path ORDER BY path) FROM policy_versions v, LATERAL (
        SELECT files FROM policy_versions WHERE id < v.id ORDER BY id DESC LIMIT 1
    ) earlier, LATERAL (
        SELECT jsonb_object_keys(each) FROM (VALUES (v.files), (earlier.files)) AS both_versions (each)
        WHERE jsonb_typeof(each) = 'object' GROUP BY 1
    ) AS paths (path)
    WHERE v.id = (e.data ->> 'version')::bigint AND v.files -> path IS DISTINCT FROM earlier.files -> path
"""
# Nor did that release keep the reason with the proposal. It is in the ticket's story, just before the entry.
_VOID_STEP = """
    SELECT data ->> 'message' FROM events
    WHERE ticket_id = e.ticket_id AND data ->> 'step' = 'void'
      AND (data ->> 'at')::timestamptz BETWEEN e.at - interval '1 minute' AND e.at + interval '1 second'
    ORDER BY greatest(e.at - (data ->> 'at')::timestamptz, (data ->> 'at')::timestamptz - e.at) LIMIT 1
"""
_OF_CUSTOMER = """(
    data ->> 'customer_id' = %(customer_id)s
    OR data ->> 'proposal_id' IN (SELECT id::text FROM proposals WHERE customer_id = %(customer_id)s)
    OR data ->> 'action_id' IN (SELECT id::text FROM actions WHERE customer_id = %(customer_id)s)
)"""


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
    rows = await fetch_all(
        conn,
        f"""SELECT e.position, e.at, e.event, e.actor_id, e.ticket_id, e.data, encode(e.hash, 'hex') AS hash,
                   coalesce(actor.name, e.actor_id) AS actor, about.name AS about,
                   t.number AS ticket_number, approvals.note, p.override_reason, p.shadow IS TRUE AS shadow,
                   CASE WHEN p.id IS NOT NULL THEN to_jsonb(p) END AS proposal,
                   actions.state AS action_state, actions.terms AS signed,
                   CASE WHEN e.event = 'proposal.voided'
                        THEN coalesce(p.void_reason, actions.problem, ({_VOID_STEP})) END AS reason,
                   CASE WHEN e.event = 'policy.accepted' THEN coalesce(e.data -> 'files', ({ACCEPTED_FILES}))
                        ELSE e.data -> 'files' END AS files,
                   e.at_text, e.data::text AS data_text, coalesce(encode(previous.hash, 'hex'), '') AS previous_hash
            FROM (
                SELECT *, {HASHED_TIME} AS at_text FROM audit WHERE {where} ORDER BY position {order} LIMIT %(limit)s
            ) e
            LEFT JOIN audit previous ON previous.position = e.position - 1
            LEFT JOIN actors actor ON actor.id = e.actor_id
            LEFT JOIN actors about ON about.id = coalesce(e.data ->> 'person_id', e.data ->> 'key_id')
            LEFT JOIN tickets t ON t.id = e.ticket_id
            LEFT JOIN approvals ON approvals.id = (e.data ->> 'approval_id')::bigint
            LEFT JOIN proposals p ON p.id = coalesce(
                (e.data ->> 'proposal_id')::uuid,
                (SELECT proposal_id FROM actions WHERE id = (e.data ->> 'action_id')::uuid)
            )
            LEFT JOIN actions ON actions.proposal_id = p.id
                 AND coalesce(actions.id = (e.data ->> 'action_id')::uuid, actions.place = 0)
            ORDER BY e.position {order}""",
        scope.model_dump() | {"past": past, "limit": limit},
    )
    return [row | {"terms": _terms(row), "withdrawn": _withdrawn(row), "net_approved": _net(row)} for row in rows]


def _terms(row: DictRow) -> dict[str, object]:
    """From the entry if it holds them, or else from the proposal or action whose id it holds."""
    if "action" in row["data"] or row["proposal"] is None:
        return {name: row["data"][name] for name in _TERMS if name in row["data"]}
    record = proposals.record_from(row["proposal"])
    terms = audit.terms(Remedy.of(from_stored(row["signed"])) if row["signed"] else record.remedy, record.customer_id)
    return {name: value for name, value in terms.items() if value is not None}


def _withdrawn(row: DictRow) -> str | None:
    if row["event"] == "proposal.approved" and row["proposal"]:
        return _WITHDRAWN.get(row["proposal"]["state"])
    return _WITHDRAWN.get(row["action_state"]) if row["event"] in (*_WITHDRAWALS, "action.approved") else None


def _net(row: DictRow) -> str | None:
    """Only a final approval outside shadow mode has an action, and each action is withdrawn at most once."""
    approves = row["event"] == "action.approved" or (row["event"] == "proposal.approved" and row["data"].get("final"))
    withdraws = row["event"] in _WITHDRAWALS and row["action_state"] in _WITHDRAWN
    action = from_stored(row["signed"]) if row["signed"] and (approves or withdraws) else None
    if action is None or action.money is None:
        return None
    is_reversal = action.kind not in PAYOUT_KINDS
    return action.money.decimal if withdraws == is_reversal else f"-{action.money.decimal}"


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
        _OF_CUSTOMER: scope.customer_id,
        "at >= %(since)s": scope.since,
        "at < %(until)s": scope.until,
    }
    return " AND ".join(condition for condition, applies in conditions.items() if applies) or "true"
