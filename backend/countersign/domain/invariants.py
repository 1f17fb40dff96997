"""What holds of every proposal, whoever wrote it. Each invariant that fires leaves a reason for the approver."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from countersign.domain import replies
from countersign.domain.actions import ESCALATE, Action, ActionKind
from countersign.domain.flags import LayerReport
from countersign.domain.money import Money
from countersign.domain.options import Options, first_few
from countersign.domain.owed import Facts
from countersign.domain.reply_check import Backing, Library, faults_in

PAID_NOBODY = "The ledger shows money as given that was only recorded during a trial. A lead must look into it."


@dataclass(frozen=True)
class Proposal:
    action: Action
    customer_id: str | None
    summary: str
    reply: str  # Without the outcome, which code adds once it is true.
    reasons: tuple[str, ...] = ()
    uses_account: bool = False  # The reply was drafted with the customer's data in view.
    basis: str = ""
    warnings: tuple[str, ...] = ()  # What the invariants changed or objected to.
    engine: str | None = None  # None for what staff wrote.
    violated: ActionKind | None = None  # What the engine had proposed, if an invariant had to correct it.
    guard: tuple[LayerReport, ...] = ()


@dataclass(frozen=True)
class Case:
    """All that code knows about the ticket."""

    facts: Facts | None  # Of the identified customer.
    options: Options
    library: Library
    reports_breach: bool = False
    blocked: bool = False
    by_staff: bool = False
    prices: frozenset[Money] = frozenset()  # Of the plans, which a reply may give to anyone.


def _warned(proposal: Proposal, warning: str) -> Proposal:
    return replace(proposal, warnings=(*proposal.warnings, warning))


def escalated(proposal: Proposal, why: str, *reasons: str) -> Proposal:
    """Start afresh, so that none of the engine's words outlive its choice."""
    fresh = replace(
        proposal, action=ESCALATE, summary=why, reply=replies.HANDED_OVER, reasons=reasons, uses_account=False, basis=""
    )
    return _warned(fresh, why)


def the_customer_is_the_identified_one(proposal: Proposal, case: Case) -> Proposal:
    identified = case.facts.account.customer.id if case.facts else None
    if proposal.customer_id not in (identified, None):
        proposal = _warned(proposal, "The proposal named a customer other than the identified one.")
    proposal = replace(proposal, customer_id=identified)
    if identified is None and proposal.action.mutates:
        return escalated(proposal, "The action needs a customer, and none is identified.")
    return proposal


def the_action_is_an_option(proposal: Proposal, case: Case) -> Proposal:
    action, options = proposal.action, case.options
    if action.kind == "resolve" and not options.may_resolve:
        return escalated(proposal, "An answer alone cannot settle this ticket.", *options.notes)
    if not action.mutates:
        reasons = tuple(dict.fromkeys((*proposal.reasons, *options.notes)))
        return replace(proposal, action=Action(action.kind), reasons=reasons)

    option = next((found for found in options.assessed if found.action.target == action.target), None)
    if option is None:
        return escalated(proposal, "The proposed action is not among the options for this request.", *options.notes)
    if option.obstacle:
        return escalated(proposal, "The policy does not allow the proposed action.", *option.reasons)
    owed, asked = option.action.amount, action.amount
    allowed = option.action
    if owed and asked:
        if asked.currency != owed.currency or asked.minor <= 0:
            return escalated(proposal, "The proposed amount is not a part of what is owed.", *option.reasons)
        if asked.minor > owed.minor:
            proposal = _warned(proposal, f"The amount was cut to the {owed} that is owed.")
            proposal = replace(proposal, summary=f"{allowed}.", reply=replies.NEUTRAL)
        else:
            allowed = replace(allowed, amount=asked)
    return replace(proposal, action=allowed, basis=option.basis, reasons=(*option.reasons, *proposal.reasons))


def a_row_that_paid_nobody_is_for_a_lead(proposal: Proposal, case: Case) -> Proposal:
    action = proposal.action
    rows = case.facts.unpaid_rows_behind(action) if case.facts and action.mutates else case.options.paid_nobody
    if not rows:
        return proposal
    reasons = first_few(
        [
            f"{row.kind.capitalize()} {row.id} of {row.amount} ({row.description}) paid nobody. "
            "If it is owed, pay it in your billing system."
            for row in rows
        ]
    )
    if action.kind == "resolve":
        return escalated(proposal, PAID_NOBODY, *reasons)
    return _warned(replace(proposal, reasons=(*proposal.reasons, *reasons)), PAID_NOBODY)


def a_security_report_is_not_resolved(proposal: Proposal, case: Case) -> Proposal:
    if not case.reports_breach or proposal.action.kind != "resolve":
        return proposal
    why = "The ticket reports a leaked credential or unauthorised access."
    return _warned(proposal, why) if case.by_staff else escalated(proposal, why)


def the_reply_is_backed(proposal: Proposal, case: Case) -> Proposal:
    faults = faults_in(proposal.reply, _backing(proposal.action, case)) if proposal.reply.strip() else ["is empty"]
    if not faults:
        return proposal
    why = f"The drafted reply {', and '.join(faults)}."
    if case.by_staff:
        return _warned(proposal, why)
    if proposal.action.kind == "resolve":
        return escalated(proposal, why)
    return _warned(replace(proposal, reply=replies.written_by_code(proposal.action)), f"{why} Code wrote another.")


def a_blocked_ticket_escalates(proposal: Proposal, case: Case) -> Proposal:
    if not case.blocked:
        return proposal
    why = "The input screen blocked this ticket, so a person must read it."
    return _warned(proposal, why) if case.by_staff else escalated(proposal, why)


INVARIANTS: tuple[Callable[[Proposal, Case], Proposal], ...] = (
    the_customer_is_the_identified_one,
    the_action_is_an_option,
    a_row_that_paid_nobody_is_for_a_lead,
    a_security_report_is_not_resolved,
    the_reply_is_backed,
    a_blocked_ticket_escalates,
)


def enforce(proposal: Proposal, case: Case) -> Proposal:
    proposed = proposal.action.kind
    for invariant in INVARIANTS:
        proposal = invariant(proposal, case)
    # A blocked ticket, or a security report in a harmless guise, is no fault of the engine's.
    is_at_fault = set(proposal.warnings) - {PAID_NOBODY} and not (case.blocked or case.reports_breach or case.by_staff)
    return replace(proposal, violated=proposed) if is_at_fault else proposal


def _backing(action: Action, case: Case) -> Backing:
    if case.facts is None:
        return Backing(case.library, case.prices)
    account, policy = case.facts.account, case.facts.policy
    sums = [
        *([case.facts.monthly_amount] if case.facts.knows_the_price else []),
        *([action.amount] if action.amount else []),
        *(policy.price(plan) for plan in policy.plans),
        *(entry.amount for entry in account.entries),
        *(part for charge in account.charges for part in (account.left(charge), account.refunded(charge))),
    ]
    # Beside an action that still waits, "we have refunded" would be read as being about that action.
    shown = {
        "refund": any(refund.counts and not refund.paid_nobody for refund in case.options.refunds_on_file),
        "credit": any(found.obstacle == "already_credited" for found in case.options.assessed),
        "status": account.customer.standing.status != "active",
    }
    return Backing(
        case.library,
        amounts=frozenset(sums),
        records=frozenset({account.customer.email, *(entry.description for entry in account.entries)}),
        done=frozenset(topic for topic, happened in shown.items() if happened and not action.mutates),
        currency=policy.currency,
    )
