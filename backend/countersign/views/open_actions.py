"""Actions that are not over: tasks, unknown outcomes and pending refunds."""

from datetime import datetime
from uuid import UUID

from pydantic import Field

from countersign.domain.authority import Actor
from countersign.domain.execution import ExecutorName
from countersign.execution.settlement import refusal_to_settle
from countersign.postgres.pools import Connection, fetch_all
from countersign.records import actions
from countersign.records.actions import WaitsFor
from countersign.views.base import Permission
from countersign.views.terms import ActionTerms, terms_of
from countersign.views.tickets import Named

MOST = 500

_OPEN = (
    "(state IN ('sent', 'unknown') OR pending) AND executor <> 'ledger' ORDER BY with_a_person DESC, position LIMIT %s"
)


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


async def list_open_actions(conn: Connection, actor: Actor) -> list[OpenAction]:
    records = await actions.select(conn, _OPEN, (MOST,))
    rows = await fetch_all(
        conn,
        """SELECT a.id, t.number, c.name FROM actions a JOIN tickets t ON t.id = a.ticket_id
           JOIN customers c ON c.id = a.customer_id WHERE a.id = ANY(%s)""",
        ([record.id for record in records],),
    )
    about = {row["id"]: row for row in rows}
    return [
        OpenAction.model_validate(
            terms_of(record.action)
            | {
                "id": record.id,
                "ticket_id": record.ticket_id,
                "ticket_number": about[record.id]["number"],
                "customer": Named(id=record.customer_id, name=about[record.id]["name"]),
                "executor": record.executor,
                "waits_for": record.waits_for,
                "reference": record.reference,
                "problem": record.problem,
                "sent_at": record.sent_at,
                "settle": Permission.unless(refusal_to_settle(record, actor)),
            }
        )
        for record in records
    ]
