"""Everything that an approver needs on one screen, with what this person may do."""

from datetime import UTC, datetime
from typing import Literal, get_args
from uuid import UUID

from pydantic import Field

from countersign.company.accounts import read_customers, read_facts
from countersign.company.handbook import Handbook, in_force
from countersign.company.passages import Passage
from countersign.desk import permissions, proposals, staff_proposals, tickets
from countersign.desk.replies import recipient
from countersign.desk.signing import Signature, signature_for
from countersign.desk.steps import Step, read_story
from countersign.desk.tickets import Ticket
from countersign.desk.views.base import Permission, View
from countersign.desk.views.customers import CustomerSummary, CustomerView, customer_view
from countersign.desk.views.tickets import ActionTerms, ProposalView, TicketView, proposal_view, read_ticket, terms_of
from countersign.domain.authority import Actor
from countersign.domain.ledger import AccountStatus, Standing
from countersign.domain.money import Money
from countersign.domain.owed import OVERRIDABLE, Facts, Obstacle
from countersign.domain.replies import Recipient, outcome
from countersign.errors import Refusal
from countersign.postgres.pools import Connection, fetch_all, fetch_optional


class MessageView(View):
    kind: Literal["inbound", "reply", "note"]
    body: str
    author: str | None
    recipient: Recipient | None
    redacted: list[str] = Field(description="The kinds of secret that were removed from it.")
    created_at: datetime


class StandingView(View):
    plan: str
    status: AccountStatus
    monthly_amount: str
    currency: str


class Preview(ActionTerms):
    """What approving now would sign."""

    proposal_id: UUID
    terms: str = Field(description="Send it with the decision, so that you sign only what you were shown.")
    draft: str = Field(description="The part of the reply that can be edited.")
    outcome: str = Field(description="The sentence that code adds once the action is done.")
    to: Recipient
    warnings: list[str]
    approve: Permission
    approvers_needed: int
    approvers_so_far: int
    before: StandingView | None
    after: StandingView | None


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
    reference: str | None
    problem: str | None
    undo_until: datetime | None
    held: bool = Field(description="Execution is halted. Until it goes on, the approval can be undone.")
    finished_at: datetime | None
    revert: Permission


class HistoryItem(View):
    proposal: ProposalView
    author: str | None
    approvals: list[ApprovalView]
    action: ActionView | None


class Evidence(View):
    ticket: TicketView
    messages: list[MessageView]
    customer: CustomerView | None
    candidates: list[CustomerSummary]
    passages: list[Passage]
    steps: list[Step]
    history: list[HistoryItem] = Field(description="Every proposal, oldest first.")
    preview: Preview | None = Field(description="Set while a proposal waits.")
    permissions: dict[permissions.Verb, Permission]
    now: datetime = Field(description="The server's clock, for countdowns.")


class Choice(ActionTerms):
    obstacle: Obstacle | None
    overridable: bool
    reasons: list[str]


async def _facts_of(conn: Connection, ticket: Ticket, handbook: Handbook) -> Facts | None:
    return await read_facts(conn, ticket.customer_id, handbook.policy) if ticket.customer_id else None


async def read_evidence(conn: Connection, ticket_id: UUID, actor: Actor) -> Evidence:
    async with conn.transaction():
        # One snapshot, so that the parts of the screen agree with each other.
        await conn.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        ticket, handbook = await tickets.read(conn, ticket_id), (await in_force(conn)).handbook
        facts = await _facts_of(conn, ticket, handbook)
        messages = await fetch_all(
            conn,
            """SELECT m.*, a.name AS author FROM messages m LEFT JOIN actors a ON a.id = m.author_id
               WHERE ticket_id = %s ORDER BY m.id""",
            (ticket_id,),
        )
        run = await fetch_optional(
            conn,
            """SELECT passages FROM runs WHERE ticket_id = %s AND published_at IS NOT NULL
               ORDER BY revision DESC LIMIT 1""",
            (ticket_id,),
        )
        preview = None
        if ticket.status == "awaiting_approval" and ticket.proposal_id:
            stored = await proposals.read(conn, ticket.proposal_id)
            preview = _preview(ticket, stored, await signature_for(conn, ticket, stored, actor, handbook, facts), facts)
        candidates = await read_customers(conn, ticket.identity.candidates[:20] if ticket.identity else ())
        return Evidence(
            ticket=await read_ticket(conn, ticket_id),
            messages=[MessageView(**row) for row in messages],
            customer=await customer_view(conn, facts) if facts else None,
            candidates=[CustomerSummary.of(customer) for customer in candidates],
            passages=run["passages"] if run else [],
            steps=list((await read_story(conn, ticket_id)).steps.values()),
            history=await _history(conn, ticket, actor, facts),
            preview=preview,
            permissions={
                verb: Permission.unless(permissions.refusal_of(verb, ticket, actor))
                for verb in get_args(permissions.Verb)
            },
            now=datetime.now(UTC),
        )


async def read_preview(
    conn: Connection, ticket_id: UUID, proposal_id: UUID, actor: Actor, *, amount: str | None, reply: str | None
) -> Preview:
    ticket, stored = await tickets.read(conn, ticket_id), await proposals.read(conn, proposal_id)
    if stored.ticket_id != ticket_id:
        raise proposals.not_this_tickets()
    stored.require_open()
    handbook = (await in_force(conn)).handbook
    facts = await _facts_of(conn, ticket, handbook)
    signature = await signature_for(conn, ticket, stored, actor, handbook, facts, amount=amount, reply=reply)
    return _preview(ticket, stored, signature, facts)


async def read_choices(conn: Connection, ticket_id: UUID) -> list[Choice]:
    facts = await _facts_of(conn, await tickets.read(conn, ticket_id), (await in_force(conn)).handbook)
    return [
        Choice.model_validate(
            terms_of(found.action)
            | {"obstacle": found.obstacle, "overridable": found.obstacle in OVERRIDABLE, "reasons": found.reasons}
        )
        for found in (staff_proposals.choices(facts) if facts else ())
    ]


def _preview(ticket: Ticket, stored: proposals.Stored, signature: Signature, facts: Facts | None) -> Preview:
    action, change = signature.action, dict[str, StandingView | None](before=None, after=None)
    if facts and action.mutates and action.amount is None:
        before = facts.account.customer.standing
        change = {"before": _standing(before, facts), "after": _standing(action.applied_to(before), facts)}
    return Preview.model_validate(
        terms_of(action)
        | change
        | {
            "proposal_id": stored.id,
            "terms": signature.terms,
            "draft": signature.draft,
            "outcome": outcome(action, datetime.now(UTC)),
            "to": recipient(uses_account=signature.uses_account, proof=ticket.proof),
            "warnings": signature.warnings,
            "approve": Permission.unless(signature.why_not),
            "approvers_needed": signature.needs.approvers,
            "approvers_so_far": len(signature.signed_by),
        }
    )


def _standing(standing: Standing, facts: Facts) -> StandingView:
    price = facts.monthly_amount_of(standing)
    return StandingView(
        plan=standing.plan, status=standing.status, monthly_amount=price.decimal, currency=price.currency
    )


async def _history(conn: Connection, ticket: Ticket, actor: Actor, facts: Facts | None) -> list[HistoryItem]:
    rows = await fetch_all(
        conn,
        """SELECT p.*, people.name AS author FROM proposals p LEFT JOIN people ON people.id = p.author_id
           WHERE ticket_id = %s ORDER BY p.created_at""",
        (ticket.id,),
    )
    approvals = await fetch_all(
        conn,
        """SELECT a.*, people.name AS person, p.currency
           FROM approvals a JOIN proposals p ON p.id = a.proposal_id JOIN people ON people.id = a.person_id
           WHERE p.ticket_id = %s ORDER BY a.id""",
        (ticket.id,),
    )
    actions = {}
    for row in await fetch_all(conn, "SELECT * FROM actions WHERE ticket_id = %s", (ticket.id,)):
        can_undo = row["state"] == "approved" and row["not_before"] > datetime.now(UTC)
        row["held"] = row["state"] == "approved" and row["held_for"] is not None
        revert = Permission.unless(await _why_not_revert(conn, row["id"], ticket, actor, facts))
        actions[row["proposal_id"]] = ActionView(
            **row, undo_until=row["not_before"] if can_undo else None, revert=revert
        )

    history = []
    for row in rows:
        own = [approval for approval in approvals if approval["proposal_id"] == row["id"]]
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
