"""What holds of every proposal, whoever wrote it. Each invariant that fires leaves a reason for the approver."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from countersign.domain.actions import Action, Option, with_amount
from countersign.domain.backing import amounts_of, list_prices, words_of
from countersign.domain.facts import Facts
from countersign.domain.flags import LayerReport
from countersign.domain.handover import Handover
from countersign.domain.money import Money
from countersign.domain.options import Options, first_few
from countersign.domain.policy import ContactRole
from countersign.domain.remedies import ESCALATE, Remedy, RemedyKind
from countersign.domain.reply_check import Backing, Library, faults_in
from countersign.domain.who_may_ask import may_see_the_account, why_not

PAID_NOBODY = "The ledger shows money as given that was only recorded during a trial. A lead must look into it."


@dataclass(frozen=True)
class Proposal:
    remedy: Remedy
    customer_id: str | None
    summary: str
    reply: str | None = None  # Without the outcome, which code adds once it is true. None: the standard words.
    reasons: tuple[str, ...] = ()
    uses_account: bool = False  # The reply was drafted with the customer's data in view.
    bases: tuple[str, ...] = ()  # For each action, the facts that it rests on.
    warnings: tuple[str, ...] = ()  # What the invariants changed or objected to.
    engine: str | None = None  # None for what staff wrote.
    violated: RemedyKind | None = None  # What the engine had proposed, if an invariant had to correct it.
    guard: tuple[LayerReport, ...] = ()
    left_open: tuple[str, ...] = ()  # What was asked, and is neither done nor answered.
    # From a model, on a hand-over: a reply that the person could send, and the team that should take it.
    draft: str | None = None
    team: str | None = None
    handover: Handover | None = None  # Written last, for an escalation or for what is left open.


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
    role: ContactRole | None = None  # The writer's.
    counts: frozenset[int] = frozenset()  # The ticket's whole numbers, any of which may be seats that a reply prices.


def _warned(proposal: Proposal, warning: str) -> Proposal:
    return replace(proposal, warnings=(*proposal.warnings, warning))


def escalated(proposal: Proposal, why: str, *reasons: str) -> Proposal:
    """Start afresh, so that none of the engine's words outlive its choice."""
    fresh = replace(proposal, remedy=ESCALATE, summary=why, reply=None, reasons=reasons, uses_account=False, bases=())
    return _warned(replace(fresh, draft=None, team=None), why)


def the_customer_is_the_identified_one(proposal: Proposal, case: Case) -> Proposal:
    identified = case.facts.account.customer.id if case.facts else None
    if proposal.customer_id not in (identified, None):
        proposal = _warned(proposal, "The proposal named a customer other than the identified one.")
    proposal = replace(proposal, customer_id=identified)
    if identified is None and proposal.remedy.mutates:
        return escalated(proposal, "The action needs a customer, and none is identified.")
    return proposal


def the_writer_may_ask(proposal: Proposal, case: Case) -> Proposal:
    facts = case.facts
    for action in proposal.remedy.actions:
        if facts and (refusal := why_not(action, facts.policy, case.role)):
            return _warned(proposal, refusal.for_staff) if case.by_staff else escalated(proposal, refusal.for_staff)
    return proposal


def each_action_is_an_option(proposal: Proposal, case: Case) -> Proposal:
    remedy, options = proposal.remedy, case.options
    if remedy.kind == "resolve" and not options.may_resolve:
        return escalated(proposal, "An answer alone cannot settle this ticket.", *options.notes)
    if not remedy.mutates:
        return replace(proposal, reasons=tuple(dict.fromkeys((*proposal.reasons, *options.notes))))
    if len(remedy.actions) > 1 and not case.by_staff:
        # Only code puts actions together, since it judges each on what the others leave.
        return escalated(proposal, "The agent may propose only one action for a request.", *options.notes)

    chosen: list[Option] = []
    for action in remedy.actions:
        option = next((found for found in options.assessed if found.action.target == action.target), None)
        if option is None:
            why = "The proposed action is not among the options for this request."
            return escalated(proposal, why, *options.notes)
        if fault := _fault_of(action, option):
            return escalated(proposal, fault, *option.reasons)
        owed, asked = option.action.money, action.money
        if owed and asked and asked.minor > owed.minor:
            proposal = _warned(proposal, f"The amount was cut to the {owed} that is owed.")
            proposal, asked = replace(proposal, summary=f"{option.action}.", reply=None), owed
        chosen.append(replace(option, action=with_amount(option.action, asked or owed)))
    return replace(
        proposal,
        remedy=Remedy.of(*(option.action for option in chosen)),
        bases=tuple(option.basis for option in chosen),
        reasons=(*(reason for option in chosen for reason in option.reasons), *proposal.reasons),
    )


def _fault_of(action: Action, option: Option) -> str | None:
    owed, asked = option.action.money, action.money
    if option.obstacle:
        return "The policy does not allow the proposed action."
    if owed and asked and (asked.currency != owed.currency or asked.minor <= 0):
        return "The proposed amount is not a part of what is owed."
    return None


def a_row_that_paid_nobody_is_for_a_lead(proposal: Proposal, case: Case) -> Proposal:
    remedy = proposal.remedy
    rows = remedy.unpaid_rows_behind(case.facts) if case.facts and remedy.mutates else case.options.paid_nobody
    if not rows:
        return proposal
    reasons = first_few(
        [
            f"{row.kind.capitalize()} {row.id} of {row.amount} ({row.description}) paid nobody. "
            "If it is owed, pay it in your billing system."
            for row in rows
        ]
    )
    if remedy.kind == "resolve":
        return escalated(proposal, PAID_NOBODY, *reasons)
    return _warned(replace(proposal, reasons=(*proposal.reasons, *reasons)), PAID_NOBODY)


def a_security_report_is_not_resolved(proposal: Proposal, case: Case) -> Proposal:
    if not case.reports_breach or proposal.remedy.kind != "resolve":
        return proposal
    why = "The ticket reports a leaked credential or unauthorised access."
    return _warned(proposal, why) if case.by_staff else escalated(proposal, why)


def the_reply_is_backed(proposal: Proposal, case: Case) -> Proposal:
    if proposal.reply is None:
        return proposal
    faults = faults_in(proposal.reply, _backing(proposal.remedy, case)) if proposal.reply.strip() else ["is empty"]
    if not faults:
        return proposal
    why = f"The drafted reply {', and '.join(faults)}."
    if case.by_staff:
        return _warned(proposal, why)
    if proposal.remedy.kind == "resolve":
        return escalated(proposal, why)
    return _warned(replace(proposal, reply=None), f"{why} Code wrote another.")


def a_draft_for_a_person_is_backed(proposal: Proposal, case: Case) -> Proposal:
    """It can be sent with one click, so one that fails the check is not offered."""
    is_sound = proposal.draft and not faults_in(proposal.draft, _backing(proposal.remedy, case))
    return proposal if is_sound else replace(proposal, draft=None)


def a_blocked_ticket_escalates(proposal: Proposal, case: Case) -> Proposal:
    if not case.blocked:
        return proposal
    why = "The input screen blocked this ticket, so a person must read it."
    return _warned(proposal, why) if case.by_staff else escalated(proposal, why)


INVARIANTS: tuple[Callable[[Proposal, Case], Proposal], ...] = (
    the_customer_is_the_identified_one,
    the_writer_may_ask,
    each_action_is_an_option,
    a_row_that_paid_nobody_is_for_a_lead,
    a_security_report_is_not_resolved,
    the_reply_is_backed,
    a_draft_for_a_person_is_backed,
    a_blocked_ticket_escalates,
)


def enforce(proposal: Proposal, case: Case) -> Proposal:
    proposed = proposal.remedy.kind
    for invariant in INVARIANTS:
        proposal = invariant(proposal, case)
    # A blocked ticket, or a security report in a harmless guise, is no fault of the engine's.
    is_at_fault = set(proposal.warnings) - {PAID_NOBODY} and not (case.blocked or case.reports_breach or case.by_staff)
    return replace(proposal, violated=proposed) if is_at_fault else proposal


def _backing(remedy: Remedy, case: Case) -> Backing:
    if case.facts is None:
        return Backing(case.library, case.prices)
    account = case.facts.account
    internal = frozenset((fact.label, fact.value) for fact in account.facts if not fact.is_public)
    if not may_see_the_account(case.role):
        return Backing(case.library, case.prices | list_prices(case.facts.policy), internal_facts=internal)
    standing = case.facts.standing
    # Beside an action that still waits, "we have refunded" would be read as being about that action.
    shown = {
        "refund": any(refund.counts and not refund.paid_nobody for refund in case.options.refunds_on_file),
        "credit": any(found.obstacle == "already_credited" for found in case.options.assessed),
        "status": standing.status != "active" or any(each.status == "paused" for each in standing.subscriptions),
        "cancel": standing.status == "cancelled" or any(each.cancel_at for each in standing.running),
        "change": any(each.scheduled for each in standing.running),
    }
    return Backing(
        case.library,
        amounts=case.prices | amounts_of(case.facts, remedy, case.counts),
        records=words_of(case.facts),
        done=frozenset(topic for topic, happened in shown.items() if happened and not remedy.mutates),
        currency=case.facts.policy.currency,
        internal_facts=internal,
    )
