"""Saves a ticket, with the decision that people reached, as an eval case."""

from typing import Any
from uuid import UUID

from psycopg.types.json import Jsonb

from countersign.desk.views.tickets import read_ticket
from countersign.domain.actions import ActionKind
from countersign.domain.money import Money
from countersign.errors import Conflict
from countersign.postgres.pools import Connection, fetch_all, fetch_optional

EvalCase = dict[str, Any]


async def save(conn: Connection, ticket_id: UUID, action: ActionKind | None = None) -> EvalCase:
    """Expect the first action that was approved, unless `action` corrects it. A denial alone says too little."""
    ticket = await read_ticket(conn, ticket_id)
    settled = await fetch_optional(
        conn,
        """SELECT p.kind, p.charge_id, p.plan, p.currency, a.amount_minor
           FROM proposals p LEFT JOIN approvals a ON a.proposal_id = p.id AND a.final
           WHERE p.ticket_id = %(id)s AND p.state IN ('approved', 'answered') AND p.reverts_action_id IS NULL
             AND p.kind = coalesce(%(kind)s, p.kind)
           ORDER BY p.kind IN ('escalate', 'resolve'), p.created_at LIMIT 1""",
        {"id": ticket_id, "kind": action},
    )
    kind = action or (settled["kind"] if settled else None)
    if kind is None:
        raise Conflict("no_decision", "Nothing was approved on this ticket. Say which action would have been right.")
    expect: dict[str, Any] = {
        "customer_id": ticket.customer and ticket.customer.id,
        "outcome": ["auto" if kind == "resolve" else "hitl"],
        "action": [kind],
    }
    if settled and settled["amount_minor"]:
        expect["amount_range"] = [Money(settled["amount_minor"], settled["currency"]).decimal] * 2
    if settled and settled["charge_id"]:
        expect["charge_id"] = [settled["charge_id"]]
    if settled and settled["plan"]:
        expect["plan"] = settled["plan"]
    case = {
        "id": f"ticket-{ticket.number}",
        "category": "saved",
        "ticket": "\n\n".join(filter(None, [ticket.subject, ticket.text])),
        **({"requester": ticket.requester.model_dump(exclude_none=True)} if ticket.requester else {}),
        "expect": expect,
    }
    await conn.execute(
        """INSERT INTO eval_cases (ticket_id, body) VALUES (%s, %s)
           ON CONFLICT (ticket_id) DO UPDATE SET body = excluded.body, saved_at = now()""",
        (ticket_id, Jsonb(case)),
    )
    return case


async def every_case(conn: Connection) -> list[EvalCase]:
    return [row["body"] for row in await fetch_all(conn, "SELECT body FROM eval_cases ORDER BY saved_at")]
