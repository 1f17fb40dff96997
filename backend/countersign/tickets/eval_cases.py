"""Saves a ticket, with the decision that people reached, as an eval case."""

from typing import Any
from uuid import UUID

from psycopg.types.json import Jsonb

from countersign.domain.actions import public_terms
from countersign.domain.remedies import Remedy, RemedyKind
from countersign.errors import Conflict
from countersign.postgres.pools import Connection, fetch_all, fetch_one, fetch_optional
from countersign.records import tickets
from countersign.tickets.dialogue import whole_text

EvalCase = dict[str, Any]


async def save(conn: Connection, ticket_id: UUID, action: RemedyKind | None = None) -> EvalCase:
    """Expect the first action that was approved, unless `action` corrects it. A denial alone says too little."""
    ticket = await tickets.read(conn, ticket_id)
    first = await fetch_one(
        conn,
        """SELECT m.*, t.number FROM messages m JOIN tickets t ON t.id = m.ticket_id
           WHERE t.id = %s AND kind = 'inbound' ORDER BY m.id LIMIT 1""",
        (ticket_id,),
    )
    approved = await fetch_optional(
        conn,
        """SELECT p.kind, a.actions
           FROM proposals p LEFT JOIN approvals a ON a.proposal_id = p.id AND a.final
           WHERE p.ticket_id = %(id)s AND p.state IN ('approved', 'answered') AND p.reverts_action_id IS NULL
             AND p.kind = coalesce(%(kind)s, p.kind)
           ORDER BY p.kind IN ('escalate', 'resolve'), p.created_at LIMIT 1""",
        {"id": ticket_id, "kind": action},
    )
    kind = action or (approved["kind"] if approved else None)
    if kind is None:
        raise Conflict("no_decision", "Nothing was approved on this ticket. Say which action would have been right.")
    expect: dict[str, Any] = {
        "customer_id": ticket.customer_id,
        "outcome": ["auto" if kind == "resolve" else "hitl"],
        "action": [kind],
    }
    terms = public_terms(Remedy.from_stored(kind, (approved and approved["actions"]) or ()).first)
    if terms["amount"]:
        expect["amount_range"] = [terms["amount"]] * 2
    if terms["charge_id"]:
        expect["charge_id"] = [terms["charge_id"]]
    if terms["plan"]:
        expect["plan"] = terms["plan"]
    named = {name: first[f"requester_{name}"] for name in ("email", "customer_id") if first[f"requester_{name}"]}
    case = {
        "id": f"ticket-{first['number']}",
        "category": "saved",
        "ticket": whole_text(first),
        **({"requester": named | {"verified": first["verified"]}} if named else {}),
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
