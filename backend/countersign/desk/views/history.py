"""A ticket's proposals, each with its approvals and its action."""

from datetime import UTC, datetime
from typing import Literal
from uuid import UUID

from psycopg.rows import DictRow
from pydantic import Field

from countersign.desk import approvals, permissions, proposals, staff_proposals
from countersign.desk.settling import refusal_to_settle
from countersign.desk.tickets import Ticket
from countersign.desk.views.base import Permission, View
from countersign.desk.views.open_actions import WaitsFor, waits_for
from countersign.desk.views.tickets import ProposalView, proposal_view
from countersign.domain.authority import Actor
from countersign.domain.execution import ExecutorName
from countersign.domain.money import Money
from countersign.domain.owed import Facts
from countersign.errors import Refusal
from countersign.postgres.pools import Connection, fetch_all

_ACTIONS = f"""
    SELECT *, id IN (SELECT action_id FROM settlements) AS is_settled, {approvals.CAN_BE_UNDONE} AS can_be_undone,
           (SELECT sum(amount_minor)::bigint FROM actions r
            WHERE (r.customer_id, r.reverts_action_id, r.state) = (a.customer_id, a.id, 'done')) AS reverted_minor
    FROM actions a WHERE ticket_id = %s
"""


class ApprovalView(View):
    person: str
    decision: Literal["approve", "deny"]
    amount: str | None
    edited: bool
    note: str | None
    created_at: datetime


class ActionView(View):
    id: UUID
    state: Literal["approved", "sent", "done", "failed", "unknown", "void", "undone"]
    executor: ExecutorName | None
    waits_for: WaitsFor | None
    reference: str | None
    problem: str | None
    undo_until: datetime | None
    held: bool = Field(description="Execution is halted. Until it goes on, the approval can be undone.")
    finished_at: datetime | None
    reverted_amount: str | None = Field(description="How much of a credit has been taken back, if any.")
    undo: Permission
    revert: Permission
    settle: Permission


class HistoryItem(View):
    proposal: ProposalView
    author: str | None
    approvals: list[ApprovalView]
    action: ActionView | None


async def read_history(conn: Connection, ticket: Ticket, actor: Actor, facts: Facts | None) -> list[HistoryItem]:
    rows = await fetch_all(
        conn,
        """SELECT p.*, people.name AS author FROM proposals p LEFT JOIN people ON people.id = p.author_id
           WHERE ticket_id = %s ORDER BY p.created_at""",
        (ticket.id,),
    )
    decisions = await fetch_all(
        conn,
        """SELECT a.*, people.name AS person, p.currency
           FROM approvals a JOIN proposals p ON p.id = a.proposal_id JOIN people ON people.id = a.person_id
           WHERE p.ticket_id = %s ORDER BY a.id""",
        (ticket.id,),
    )
    actions = {}
    for row in await fetch_all(conn, _ACTIONS, (ticket.id,)):
        can_undo = row["state"] == "approved" and row["not_before"] > datetime.now(UTC)
        row["held"] = row["state"] == "approved" and row["held_for"] is not None
        revert = Permission.unless(await _why_not_revert(conn, row["id"], ticket, actor, facts))
        actions[row["proposal_id"]] = ActionView(
            **row,
            undo_until=row["not_before"] if can_undo else None,
            reverted_amount=row["reverted_minor"] and Money(row["reverted_minor"], row["currency"]).decimal,
            undo=Permission.unless(_why_not_undo(row, ticket, actor)),
            revert=revert,
            waits_for=waits_for(row),
            settle=Permission.unless(refusal_to_settle(row, actor)),
        )

    history = []
    for row in rows:
        own = [approval for approval in decisions if approval["proposal_id"] == row["id"]]
        history.append(
            HistoryItem(
                proposal=proposal_view(proposals.stored_from(row), own[-1]["amount_minor"] if own else None),
                author=row["author"],
                approvals=[
                    ApprovalView(
                        **each, amount=each["amount_minor"] and Money(each["amount_minor"], each["currency"]).decimal
                    )
                    for each in own
                ],
                action=actions.get(row["id"]),
            )
        )
    return history


def _why_not_undo(action: DictRow, ticket: Ticket, actor: Actor) -> Refusal | None:
    return permissions.refusal_of("note", ticket, actor) or (
        None if action["can_be_undone"] else approvals.too_late_to_undo()
    )


async def _why_not_revert(
    conn: Connection, action_id: UUID, ticket: Ticket, actor: Actor, facts: Facts | None
) -> Refusal | None:
    try:
        permissions.require("propose", ticket, actor)
        if facts:
            await staff_proposals.compensation_for(conn, action_id, ticket, facts)
    except Refusal as refusal:
        return refusal
    return None
