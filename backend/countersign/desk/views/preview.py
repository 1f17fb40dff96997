"""What a decision would sign, and what else could be proposed."""

from datetime import UTC, datetime
from uuid import UUID

from pydantic import Field

from countersign.company.accounts import over_the_ledger
from countersign.company.handbook import Handbook, in_force
from countersign.desk import approvals, proposals, staff_proposals, tickets
from countersign.desk.replies import recipient
from countersign.desk.signing import Signature, signature_for
from countersign.desk.tickets import Ticket
from countersign.desk.views.base import Permission, View
from countersign.desk.views.customers import ROWS_OF_A_TICKET, ledger_page
from countersign.desk.views.tickets import ActionTerms, terms_of
from countersign.domain.authority import Actor
from countersign.domain.ledger import AccountStatus, Standing
from countersign.domain.owed import OVERRIDABLE, Facts, Obstacle
from countersign.domain.replies import Recipient, outcome
from countersign.postgres.pools import Connection


class StandingView(View):
    plan: str
    status: AccountStatus
    monthly_amount: str | None = Field(description="Null if it is unknown.")
    currency: str


class Preview(ActionTerms):
    """What approving now would sign."""

    proposal_id: UUID
    terms: str = Field(description="Send it with the decision, so that you sign only what you were shown.")
    draft: str = Field(description="The part of the reply that can be edited.")
    outcome: str = Field(description="The sentence that code adds once the action is done.")
    to: Recipient
    denial_reply: str | None = Field(description="What a denial sends if the person writes nothing. Null: nothing.")
    warnings: list[str]
    approve: Permission
    approvers_needed: int
    approvers_so_far: int
    before: StandingView | None
    after: StandingView | None


class Choice(ActionTerms):
    obstacle: Obstacle | None
    overridable: bool
    reasons: list[str]


async def facts_of(conn: Connection, ticket: Ticket, handbook: Handbook) -> Facts | None:
    if ticket.customer_id is None:
        return None
    return await staff_proposals.facts_of(conn, ticket.id, ticket.customer_id, handbook.policy)


async def read_preview(
    conn: Connection, ticket_id: UUID, proposal_id: UUID, actor: Actor, *, amount: str | None, reply: str | None
) -> Preview:
    ticket, stored = await tickets.read(conn, ticket_id), await proposals.read(conn, proposal_id)
    if stored.ticket_id != ticket_id:
        raise proposals.not_this_tickets()
    stored.require_open()
    handbook = (await in_force(conn)).handbook
    facts = await facts_of(conn, ticket, handbook)
    signature = await signature_for(conn, ticket, stored, actor, handbook, facts, amount=amount, reply=reply)
    return preview_of(ticket, stored, signature, facts)


async def read_choices(conn: Connection, ticket_id: UUID, charge_id: str | None = None) -> list[Choice]:
    ticket = await tickets.read(conn, ticket_id)
    facts = await facts_of(conn, ticket, (await in_force(conn)).handbook)
    if facts is None:
        return []
    proposed = (await proposals.read(conn, ticket.proposal_id)).action.charge_id if ticket.proposal_id else None
    return await over_the_ledger(facts, _choices, facts, (proposed, charge_id))


def _choices(facts: Facts, about: tuple[str | None, ...]) -> list[Choice]:
    charges = [entry for entry in ledger_page(facts, ROWS_OF_A_TICKET, about=about).entries if entry.kind == "charge"]
    return [
        Choice.model_validate(
            terms_of(found.action)
            | {"obstacle": found.obstacle, "overridable": found.obstacle in OVERRIDABLE, "reasons": found.reasons}
        )
        for found in staff_proposals.choices(facts, charges)
    ]


def preview_of(ticket: Ticket, stored: proposals.Stored, signature: Signature, facts: Facts | None) -> Preview:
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
            "denial_reply": approvals.denial_reply(stored),
            "warnings": signature.warnings,
            "approve": Permission.unless(signature.why_not),
            "approvers_needed": signature.needs.approvers,
            "approvers_so_far": len(signature.signed_by),
        }
    )


def _standing(standing: Standing, facts: Facts) -> StandingView:
    price = facts.monthly_amount_of(standing)
    is_known = facts.knows_the_price or standing.plan != facts.account.customer.standing.plan
    amount = price.decimal if is_known else None
    return StandingView(plan=standing.plan, status=standing.status, monthly_amount=amount, currency=price.currency)
