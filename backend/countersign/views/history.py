"""A ticket's proposals, each with its approvals and its actions."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from psycopg.rows import DictRow
from pydantic import Field

from countersign.approvals import reverting, undoing
from countersign.domain.authority import Actor
from countersign.domain.execution import ExecutorName
from countersign.domain.facts import Facts
from countersign.domain.lifecycles import ActionState
from countersign.domain.money import Money
from countersign.domain.remedies import Remedy
from countersign.errors import Refusal
from countersign.execution.settlement import refusal_to_settle
from countersign.postgres.pools import Connection, fetch_all
from countersign.records import actions, proposals
from countersign.records.actions import ActionRecord, WaitsFor
from countersign.records.proposals import ProposalRecord
from countersign.records.tickets import Ticket
from countersign.tickets import permissions
from countersign.views.base import Permission, View
from countersign.views.terms import ActionTerms, terms_of
from countersign.views.tickets import ProposalView, proposal_view


class ApprovalView(View):
    person: str
    decision: Literal["approve", "deny"]
    amount: str | None
    edited: bool
    note: str | None
    created_at: datetime


class ActionView(ActionTerms):
    id: UUID
    state: ActionState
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
    actions: list[ActionView] = Field(description="In order. Empty until it is approved.")
    action: ActionView | None = Field(description="The first of `actions` that is not done, or else the last.")


async def read_history(conn: Connection, ticket: Ticket, actor: Actor, facts: Facts | None) -> list[HistoryItem]:
    rows = await fetch_all(
        conn,
        """SELECT p.*, people.name AS author FROM proposals p LEFT JOIN people ON people.id = p.author_id
           WHERE ticket_id = %s ORDER BY p.created_at""",
        (ticket.id,),
    )
    decisions = await fetch_all(
        conn,
        """SELECT a.*, people.name AS person
           FROM approvals a JOIN proposals p ON p.id = a.proposal_id JOIN people ON people.id = a.person_id
           WHERE p.ticket_id = %s ORDER BY a.id""",
        (ticket.id,),
    )
    on_the_ticket = await actions.select(conn, "ticket_id = %s ORDER BY position", (ticket.id,))

    history = []
    for row in rows:
        record = proposals.record_from(row)
        own = [each for each in decisions if each["proposal_id"] == record.id]
        approved = [each for each in on_the_ticket if each.proposal_id == record.id]
        undo = permissions.refusal_of("note", ticket, actor) or undoing.refusal_to_undo(approved)
        views = [await _action_view(conn, each, on_the_ticket, undo, ticket, actor, facts) for each in approved]
        signed = own[-1] if own and own[-1]["decision"] == "approve" else None
        history.append(
            HistoryItem(
                proposal=proposal_view(record, record.as_signed(signed).remedy),
                author=row["author"],
                approvals=[ApprovalView(**each, amount=_signed_amount(record, each)) for each in own],
                actions=views,
                action=next((view for view in views if view.state != "done"), views[-1] if views else None),
            )
        )
    return history


def _signed_amount(record: ProposalRecord, approval: DictRow) -> str | None:
    amounts = Remedy.from_stored(record.remedy.kind, approval["actions"] or ()).amounts
    return amounts[0].decimal if amounts else None


async def _action_view(
    conn: Connection,
    record: ActionRecord,
    on_the_ticket: list[ActionRecord],
    why_not_undo: Refusal | None,
    ticket: Ticket,
    actor: Actor,
    facts: Facts | None,
) -> ActionView:
    reversals = [
        each.action.money for each in on_the_ticket if (each.reverts_action_id, each.state) == (record.id, "done")
    ]
    taken_back = sum(amount.minor for amount in reversals if amount)
    given = record.action.money
    return ActionView(
        **terms_of(record.action),
        id=record.id,
        state=record.state,
        executor=record.executor,
        waits_for=record.waits_for,
        reference=record.reference,
        problem=record.problem,
        undo_until=record.not_before if record.state == "approved" and not record.is_due else None,
        held=record.is_held,
        finished_at=record.finished_at,
        reverted_amount=Money(taken_back, given.currency).decimal if given and taken_back else None,
        undo=Permission.unless(why_not_undo),
        revert=Permission.unless(await _why_not_revert(conn, record, ticket, actor, facts)),
        settle=Permission.unless(refusal_to_settle(record, actor)),
    )


async def _why_not_revert(
    conn: Connection, record: ActionRecord, ticket: Ticket, actor: Actor, facts: Facts | None
) -> Refusal | None:
    try:
        permissions.require("propose", ticket, actor)
        if facts:
            await reverting.opposite_of(conn, record, ticket, facts)
    except Refusal as refusal:
        return refusal
    return None
