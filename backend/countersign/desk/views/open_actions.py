"""Actions that are not over: tasks, unknown outcomes and pending refunds."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from psycopg.rows import DictRow
from pydantic import Field

from countersign.desk import proposals
from countersign.desk.settling import refusal_to_settle
from countersign.desk.views.base import Permission
from countersign.desk.views.tickets import ActionTerms, Named, terms_of
from countersign.domain.authority import Actor
from countersign.domain.execution import ExecutorName
from countersign.postgres.pools import Connection, fetch_all

MOST = 500

WaitsFor = Literal["task", "settlement", "answer", "payment"]


class OpenAction(ActionTerms):
    id: UUID
    ticket_id: UUID
    ticket_number: int
    customer: Named
    executor: ExecutorName
    waits_for: WaitsFor = Field(
        description="A person to do the `task`, a lead's `settlement` of an unknown outcome, "
        "the provider's `answer`, or its `payment` of a pending refund."
    )
    reference: str | None
    problem: str | None
    sent_at: datetime
    settle: Permission


def waits_for(action: DictRow) -> WaitsFor | None:
    if action["with_a_person"]:
        return "task" if action["executor"] == "manual" else "settlement"
    if action["pending"]:
        return "payment"
    return "answer" if action["state"] in ("sent", "unknown") else None


async def list_open_actions(conn: Connection, actor: Actor) -> list[OpenAction]:
    rows = await fetch_all(
        conn,
        """SELECT a.*, t.number AS ticket_number, c.name AS customer_name, to_jsonb(p) AS proposal,
                  a.id IN (SELECT action_id FROM settlements) AS is_settled
           FROM actions a JOIN tickets t ON t.id = a.ticket_id JOIN customers c ON c.id = a.customer_id
           JOIN proposals p ON p.id = a.proposal_id
           WHERE (a.state IN ('sent', 'unknown') OR a.pending) AND a.executor <> 'ledger'
           ORDER BY a.with_a_person DESC, a.position LIMIT %s""",
        (MOST,),
    )
    return [
        OpenAction.model_validate(
            row
            | terms_of(proposals.stored_from(row["proposal"]).action.for_amount(row["amount_minor"]))
            | {
                "customer": Named(id=row["customer_id"], name=row["customer_name"]),
                "waits_for": waits_for(row),
                "settle": Permission.unless(refusal_to_settle(row, actor)),
            }
        )
        for row in rows
    ]
