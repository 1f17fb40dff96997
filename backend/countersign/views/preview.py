"""What a decision would sign."""

from datetime import UTC, datetime
from uuid import UUID

from pydantic import Field

from countersign.approvals import decisions, staff_proposals
from countersign.approvals.signatures import Signature, signature_for
from countersign.company.handbook import Handbook, in_force
from countersign.domain.authority import Actor
from countersign.domain.facts import Facts
from countersign.domain.identity import Recipient
from countersign.domain.ledger import AccountStatus, Standing
from countersign.language.replies import outcome, paragraphs
from countersign.postgres.pools import Connection
from countersign.records import proposals, tickets
from countersign.records.tickets import Ticket
from countersign.tickets.replies import as_a_letter, recipient
from countersign.views.base import Permission, View
from countersign.views.steps import StepView, read_steps, with_quotes
from countersign.views.terms import ActionTerms, each_action, remedy_terms


class StandingView(View):
    plan: str
    status: AccountStatus
    monthly_amount: str | None = Field(description="Null if it is unknown.")
    currency: str


class Preview(ActionTerms):
    """What approving now would sign."""

    proposal_id: UUID
    actions: list[ActionTerms]
    steps: list[StepView]
    terms: str = Field(description="Send it with the decision, so that you sign only what you were shown.")
    draft: str = Field(description="The part of the reply that can be edited.")
    outcome: str = Field(description="The sentence that code adds once the action is done.")
    letter: str = Field(description="The whole reply, with the greeting and the signature.")
    to: Recipient
    denial_reply: str | None = Field(description="What a denial sends if the person writes nothing. Null: nothing.")
    warnings: list[str]
    approve: Permission
    approvers_needed: int
    approvers_so_far: int
    before: StandingView | None
    after: StandingView | None


async def facts_of(conn: Connection, ticket: Ticket, handbook: Handbook) -> Facts | None:
    if ticket.customer_id is None:
        return None
    return await staff_proposals.facts_of(conn, ticket.id, ticket.customer_id, handbook.policy)


async def read_preview(
    conn: Connection, ticket_id: UUID, proposal_id: UUID, actor: Actor, *, amount: str | None, reply: str | None
) -> Preview:
    ticket, record = await tickets.read(conn, ticket_id), await proposals.read_open(conn, ticket_id, proposal_id)
    handbook = (await in_force(conn)).handbook
    facts = await facts_of(conn, ticket, handbook)
    signature = await signature_for(conn, ticket, record, actor, handbook, facts, amount=amount, reply=reply)
    return await preview_of(conn, ticket, record, signature, facts)


async def preview_of(
    conn: Connection, ticket: Ticket, record: proposals.ProposalRecord, signature: Signature, facts: Facts | None
) -> Preview:
    remedy, change = signature.remedy, dict[str, StandingView | None](before=None, after=None)
    if facts and any(action.money is None for action in remedy.actions):
        before = facts.account.customer.standing
        change = {"before": _standing(before, facts), "after": _standing(remedy.applied_to(before, facts.now), facts)}
    steps = await read_steps(conn, remedy, facts, override=record.overridden) if facts else []
    if record.reverts_action_id:
        steps = [step.model_copy(update={"form": []}) for step in steps]
    done = outcome(remedy, datetime.now(UTC), ticket.words)
    to = recipient(uses_account=signature.uses_account, proof=ticket.proof)
    return Preview.model_validate(
        remedy_terms(remedy)
        | change
        | {
            "proposal_id": record.id,
            "actions": each_action(remedy),
            "steps": with_quotes(steps, signature.quotes) if steps else [],
            "terms": signature.terms,
            "draft": signature.draft,
            "outcome": done,
            "letter": await as_a_letter(conn, ticket.id, paragraphs(signature.draft, done), to),
            "to": to,
            "denial_reply": decisions.denial_reply(ticket, record),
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
