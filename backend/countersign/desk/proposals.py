"""Stored proposals. Once written, only a proposal's state changes."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from psycopg import sql
from psycopg.rows import DictRow
from psycopg.types.json import Jsonb

from countersign.company.handbook import InForce
from countersign.desk.plain import from_plain, to_plain
from countersign.domain.actions import Action
from countersign.domain.invariants import Proposal
from countersign.domain.ledger import Standing
from countersign.domain.money import Money
from countersign.errors import Conflict, NotFound
from countersign.postgres.pools import Connection, fetch_one, fetch_optional

# `answered` is a `resolve` that needed no decision.
State = Literal["open", "answered", "approved", "denied", "void", "replaced", "undone"]

_WHY_CLOSED: dict[State, str] = {
    "answered": "This ticket was answered, and there is nothing to decide.",
    "approved": "This proposal has already been approved.",
    "denied": "This proposal has already been denied.",
    "void": "This proposal is void, because the facts changed or it expired. Reload the ticket.",
    "replaced": "This proposal has been replaced. Reload the ticket.",
    "undone": "This approval was undone. Reload the ticket and decide again.",
}


@dataclass(frozen=True)
class Stored:
    id: UUID
    ticket_id: UUID
    state: State
    proposal: Proposal
    run_id: UUID | None
    author_id: str | None  # None for the agent.
    override_reason: str | None
    reverts_action_id: UUID | None
    policy_version: int
    created_at: datetime
    expires_at: datetime
    asked_at: datetime  # When the customer made the request.
    last_message_id: int
    kept_minor: int | None  # The amount and reply of an approval that was taken back.
    kept_reply: str | None

    @property
    def action(self) -> Action:
        return self.proposal.action

    @property
    def overridden(self) -> bool:
        return self.override_reason is not None

    def require_open(self) -> None:
        if self.state != "open":
            raise Conflict("proposal_closed", _WHY_CLOSED[self.state])


def stored_from(row: DictRow) -> Stored:
    action = Action(
        row["kind"],
        Money(row["amount_minor"], row["currency"]) if row["amount_minor"] else None,
        row["charge_id"],
        row["plan"],
        row["incident_id"],
        row["outage_hours"],
        from_plain(Standing, row["restores"]) if row["restores"] else None,
    )
    return from_plain(Stored, row | {"proposal": from_plain(Proposal, row | {"action": action})})


async def read(conn: Connection, proposal_id: UUID) -> Stored:
    row = await fetch_optional(conn, "SELECT * FROM proposals WHERE id = %s", (proposal_id,))
    if row is None:
        raise not_this_tickets()
    return stored_from(row)


async def behind_action(conn: Connection, action_id: UUID) -> Stored:
    query = "SELECT p.* FROM proposals p JOIN actions a ON a.proposal_id = p.id WHERE a.id = %s"
    row = await fetch_optional(conn, query, (action_id,))
    if row is None:
        raise NotFound("no_such_action", "There is no such action.")
    return stored_from(row)


def not_this_tickets() -> Conflict:
    return Conflict("wrong_proposal", "That proposal is not this ticket's. Reload the ticket.")


async def insert(
    conn: Connection, ticket_id: UUID, proposal: Proposal, in_force: InForce, state: State = "open", **origin: object
) -> UUID:
    """`origin` holds `run_id`, the columns that only staff may set, or those of a proposal that this repeats."""
    action = proposal.action
    columns = {
        "ticket_id": ticket_id,
        "state": state,
        "kind": action.kind,
        "customer_id": proposal.customer_id,
        "amount_minor": action.amount and action.amount.minor,
        "currency": action.amount and action.amount.currency,
        "charge_id": action.charge_id,
        "plan": action.plan,
        "incident_id": action.incident_id,
        "outage_hours": action.outage_hours,
        "summary": proposal.summary,
        "reasons": list(proposal.reasons),
        "warnings": list(proposal.warnings),
        "reply": proposal.reply,
        "uses_account": proposal.uses_account,
        "basis": proposal.basis,
        "engine": proposal.engine,
        "guard": Jsonb([to_plain(report) for report in proposal.guard]),
        "policy_version": in_force.version,
        **({"restores": Jsonb(to_plain(action.restores))} if action.restores else {}),
        **(origin if "asked_at" in origin else await open_request(conn, ticket_id) | origin),
    }
    query = sql.SQL("INSERT INTO proposals ({}, expires_at) VALUES ({}, now() + %(life)s) RETURNING id").format(
        sql.SQL(", ").join(map(sql.Identifier, columns)), sql.SQL(", ").join(map(sql.Placeholder, columns))
    )
    life = timedelta(hours=in_force.policy.approval.expire_hours)
    proposal_id: UUID = (await fetch_one(conn, query.as_string(), columns | {"life": life}))["id"]
    return proposal_id


async def open_request(conn: Connection, ticket_id: UUID) -> DictRow:
    """`asked_at` and `last_message_id` of what the customer has written since the ticket was last finished."""
    return await fetch_one(
        conn,
        """SELECT coalesce(max(created_at) FILTER (WHERE reopens), min(created_at)) AS asked_at,
                  max(id) AS last_message_id
           FROM messages WHERE ticket_id = %s AND kind = 'inbound'""",
        (ticket_id,),
    )


async def last_edits(conn: Connection, stored: Stored) -> dict[str, object]:
    """The amount and reply as the last approver left them, for a proposal that takes this one's place."""
    signed = await fetch_optional(
        conn,
        """SELECT amount_minor AS kept_minor, reply AS kept_reply FROM approvals
           WHERE proposal_id = %s AND decision = 'approve' ORDER BY id DESC LIMIT 1""",
        (stored.id,),
    )
    return dict(signed) if signed else {"kept_minor": stored.kept_minor, "kept_reply": stored.kept_reply}


async def reopen(conn: Connection, stored: Stored, in_force: InForce) -> UUID:
    """A copy of a proposal whose approval was taken back, open again and with its approver's edits."""
    return await insert(
        conn,
        stored.ticket_id,
        stored.proposal,
        in_force,
        "open",
        run_id=stored.run_id,
        author_id=stored.author_id,
        override_reason=stored.override_reason,
        reverts_action_id=stored.reverts_action_id,
        asked_at=stored.asked_at,
        last_message_id=stored.last_message_id,
        **await last_edits(conn, stored),
    )


# The proposal of the ticket `t` that would have changed something, if it was voided and nothing was decided since.
LAST_VOIDED = """
    SELECT * FROM (
        SELECT * FROM proposals
        WHERE ticket_id = t.id
          AND (state IN ('approved', 'denied') OR (state = 'void' AND kind NOT IN ('escalate', 'resolve')))
        ORDER BY created_at DESC LIMIT 1
    ) latest
    WHERE state = 'void'
      AND NOT EXISTS (SELECT FROM messages WHERE ticket_id = t.id AND id > latest.last_message_id AND reopens)
"""


async def last_voided(conn: Connection, ticket_id: UUID) -> Stored | None:
    row = await fetch_optional(
        conn, f"SELECT p.* FROM tickets t, LATERAL ({LAST_VOIDED}) p WHERE t.id = %s", (ticket_id,)
    )
    return stored_from(row) if row else None


async def move(
    conn: Connection, proposal_id: UUID | None, *, to: State, only_from: State = "open", why: str | None = None
) -> bool:
    """`why` is the reason for voiding it."""
    cursor = await conn.execute(
        "UPDATE proposals SET state = %s, void_reason = %s WHERE id = %s AND state = %s",
        (to, why, proposal_id, only_from),
    )
    return cursor.rowcount == 1
