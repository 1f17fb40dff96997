"""Works out exactly what an approval would sign, so that the preview and the decision cannot differ."""

from dataclasses import dataclass, replace

from countersign.company.accounts import over_the_ledger
from countersign.company.handbook import Handbook
from countersign.desk import activity, concerns, trust
from countersign.desk.concerns import Concerns
from countersign.desk.proposals import Stored
from countersign.desk.tickets import Ticket, digest
from countersign.domain import replies
from countersign.domain.actions import Action
from countersign.domain.amounts import find_amounts
from countersign.domain.authority import RESTS_ON_A_TRIAL, Actor, Needs, needs_of, why_not_approve
from countersign.domain.invariants import PAID_NOBODY, Case, the_reply_is_backed
from countersign.domain.money import Money
from countersign.domain.options import Options
from countersign.domain.owed import Facts, assess
from countersign.domain.policy import lacks_rate
from countersign.domain.risk import lead_needed_for, money_anomalies
from countersign.errors import Invalid
from countersign.postgres.pools import Connection, fetch_all


@dataclass(frozen=True)
class Signature:
    action: Action
    draft: str
    edited: bool
    uses_account: bool
    warnings: tuple[str, ...]
    needs: Needs
    signed_by: frozenset[str]  # Those who have already approved this very amount.
    why_not: str | None
    concerns: Concerns
    terms: str  # Stands for the amount, the draft and the later messages as this person was shown them.

    @property
    def is_last(self) -> bool:
        return len(self.signed_by) + 1 >= self.needs.approvers


async def signature_for(
    conn: Connection,
    ticket: Ticket,
    stored: Stored,
    actor: Actor,
    handbook: Handbook,
    facts: Facts | None,
    *,
    amount: str | None = None,
    reply: str | None = None,
) -> Signature:
    earlier = await fetch_all(
        conn,
        """SELECT a.*, p.name, p.role FROM approvals a JOIN people p ON p.id = a.person_id AND p.disabled_at IS NULL
           WHERE a.proposal_id = %s AND a.decision = 'approve' ORDER BY a.id""",
        (stored.id,),
    )
    # A second approver is shown, and signs, the proposal as the first one left it.
    shown = stored.action.for_amount(earlier[-1]["amount_minor"] if earlier else stored.kept_minor)
    shown_draft = earlier[-1]["reply"] if earlier else stored.kept_reply or stored.proposal.reply

    action = shown if amount is None else _lowered(stored.action, amount)
    draft, warnings = (shown_draft if reply is None else reply.strip()), tuple[str, ...]()
    if draft != shown_draft:
        warnings = await over_the_ledger(facts, warnings_about, draft, stored, handbook, facts)
    if action != shown and shown.amount and any(shown.amount.major in found.readings for found in find_amounts(draft)):
        if draft == shown_draft:
            draft = replies.NEUTRAL
        else:
            warnings += (f"The reply mentions {shown.amount}, and the amount is now {action.amount}.",)

    raised = {flag.rule for flag in ticket.flags}
    today = await activity.day_of(conn, action)
    late = [flag for flag in money_anomalies(action, facts, today, handbook.policy) if flag.rule not in raised]
    warnings += tuple(flag.message for flag in late)
    flags = (*ticket.flags, *late)
    # Trust is read now and not when the proposal was made, since it may have fallen.
    score = await trust.score_of(conn, stored.proposal.engine, action.kind) if flags else 0
    around = await concerns.read(conn, stored.id)
    flagged = "It was denied before" if around.denials else lead_needed_for(flags, score, handbook.policy)
    needs = needs_of(action, handbook.policy, facts, overridden=stored.overridden, flagged=flagged)
    if PAID_NOBODY in stored.proposal.warnings:
        needs = replace(needs, lead_because=RESTS_ON_A_TRIAL)
    # A person's last word counts, and only while they still have the authority for it.
    signed_by = frozenset(
        person_id
        for person_id, row in {row["person_id"]: row for row in earlier}.items()
        if row["amount_minor"] == (action.amount and action.amount.minor)
        and why_not_approve(Actor(person_id, row["name"], row["role"]), needs, frozenset()) is None
    )
    edited = (action, draft) != (stored.action, stored.proposal.reply)
    # Whoever edits a reply has the account in front of them.
    uses_account = stored.proposal.uses_account or action.mutates or (edited and facts is not None)
    terms = str(digest(ticket.salt, f"{shown}\n{shown_draft}\n{around.message_ids}"))
    why_not = why_not_approve(actor, needs, signed_by)
    if action.amount and facts and assess(action, facts, override=stored.overridden).obstacle == "no_rate":
        why_not = lacks_rate(action.amount.currency)
    return Signature(action, draft, edited, uses_account, warnings, needs, signed_by, why_not, around, terms)


def warnings_about(draft: str, stored: Stored, handbook: Handbook, facts: Facts | None) -> tuple[str, ...]:
    case = Case(facts, Options(), handbook.library, by_staff=True)
    return the_reply_is_backed(replace(stored.proposal, reply=draft, warnings=()), case).warnings


def _lowered(action: Action, amount: str) -> Action:
    if action.amount is None:
        raise Invalid("no_amount", f"A {action.kind} has no amount. Leave it out.")
    lower = Money.parse(amount, action.amount.currency)
    if lower.minor == 0:
        raise Invalid("amount_not_positive", "The amount must be above zero. To give nothing, deny the proposal.")
    if lower.minor > action.amount.minor:
        raise Invalid("amount_too_high", f"Cannot approve {lower}: the proposal is for {action.amount}. Lower it.")
    return replace(action, amount=lower)
