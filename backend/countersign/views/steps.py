"""Each action of a proposal as its approver weighs it: what changes, when, and at what price."""

from collections.abc import Mapping
from datetime import datetime
from uuid import UUID

from pydantic import Field

from countersign.approvals import revising, staff_proposals
from countersign.approvals.staff_proposals import StaffProposal
from countersign.company.accounts import run_on_ledger
from countersign.company.handbook import in_force
from countersign.company.trial import is_a_trial
from countersign.domain.actions import Action, Option
from countersign.domain.actions.forms import FormField
from countersign.domain.execution import ExecutorName, executor_of
from countersign.domain.facts import Facts
from countersign.domain.money import Money
from countersign.domain.remedies import Remedy
from countersign.domain.subscriptions import Interval
from countersign.errors import Conflict
from countersign.postgres.pools import Connection
from countersign.records import proposals, tickets
from countersign.records.quotes import Quote
from countersign.views.base import View
from countersign.views.terms import ActionTerms, terms_of


class Sum(View):
    amount: str
    currency: str

    @classmethod
    def of(cls, money: Money | None) -> "Sum | None":
        return cls(amount=money.decimal, currency=money.currency) if money else None


class EffectView(View):
    before: str
    after: str
    takes_effect_at: datetime | None = Field(description="Null: at once.")
    new_amount: Sum | None = Field(description="For each `interval`, after discount and before tax.")
    interval: Interval | None
    proration: Sum | None = Field(description="What goes on the next invoice if it is done now. Below zero: a credit.")
    previewed_at: datetime | None = Field(description="When Stripe gave that proration. Null: the figure is ours.")


class StepView(ActionTerms):
    effect: EffectView | None
    form: list[FormField] = Field(description="The terms that a revision can change.")
    executor: ExecutorName | None = Field(description="Null for a reversal, which goes where its credit was given.")
    reasons: list[str] = Field(description="The arithmetic, then any obstacle in words.")
    obstacle: str | None
    overridable: bool


class ProposalCheck(View):
    steps: list[StepView] = Field(description="In the order in which they would be done.")


async def read_steps(conn: Connection, remedy: Remedy, facts: Facts, *, override: bool = False) -> list[StepView]:
    trial = await is_a_trial(conn)

    def each_step() -> list[StepView]:
        return [_step(found, then, trial) for found, then in remedy.assess_in_turn(facts, override=override)]

    return await run_on_ledger(facts, each_step) if remedy.mutates else []


async def check_proposal(conn: Connection, ticket_id: UUID, wanted: StaffProposal) -> ProposalCheck:
    ticket = await tickets.read(conn, ticket_id)
    if ticket.customer_id is None:
        raise Conflict("no_customer", "Pick the ticket's customer first.")
    facts = await staff_proposals.facts_of(conn, ticket.id, ticket.customer_id, (await in_force(conn)).policy)
    remedy = staff_proposals.remedy_of(wanted, facts)
    return ProposalCheck(steps=await read_steps(conn, remedy, facts, override=wanted.override_reason is not None))


async def check_revision(
    conn: Connection, ticket_id: UUID, proposal_id: UUID, place: int, terms: Mapping[str, object] | None
) -> ProposalCheck:
    record = await proposals.read_open(conn, ticket_id, proposal_id)
    remedy, facts = await revising.revised(conn, record, place, terms, (await in_force(conn)).policy)
    return ProposalCheck(steps=await read_steps(conn, remedy, facts, override=record.overridden))


def _step(found: Option, facts: Facts, trial: bool) -> StepView:
    action = found.action
    return StepView(
        **terms_of(action),
        effect=None if found.obstacle else _effect(action, facts),
        form=list(action.form(facts)),
        executor=executor_of(action, facts.policy, trial=trial) if action.staff_may_propose else None,
        reasons=list(found.reasons),
        obstacle=found.obstacle,
        overridable=found.lead_may_override,
    )


def _effect(action: Action, facts: Facts) -> EffectView | None:
    effect = action.effect(facts)
    if effect is None:
        return None
    sums = {"new_amount": Sum.of(effect.new_amount), "proration": Sum.of(action.proration(facts.now))}
    return EffectView.model_validate(vars(effect) | sums | {"previewed_at": None})


def with_quotes(steps: list[StepView], quotes: list[Quote]) -> list[StepView]:
    """Stripe's figure takes the place of ours."""
    shown = list(steps)
    for quote in quotes:
        if quote.proration and (effect := steps[quote.place].effect):
            theirs = effect.model_copy(update={"proration": Sum.of(quote.proration), "previewed_at": quote.answered_at})
            shown[quote.place] = steps[quote.place].model_copy(update={"effect": theirs})
    return shown
