"""Works out exactly what an approval would sign, so that the preview and the decision cannot differ."""

from dataclasses import dataclass, replace

from psycopg.rows import DictRow

from countersign.approvals import activity, concerns
from countersign.approvals.concerns import Concerns
from countersign.company.accounts import run_on_ledger
from countersign.company.handbook import Handbook
from countersign.domain.actions import with_amount
from countersign.domain.amounts import find_amounts
from countersign.domain.authority import RESTS_ON_A_TRIAL, Actor, Needs, needs_of, why_not_approve
from countersign.domain.facts import Facts
from countersign.domain.invariants import PAID_NOBODY, Case, the_reply_is_backed
from countersign.domain.money import Money
from countersign.domain.options import Options
from countersign.domain.policy import Policy
from countersign.domain.remedies import Remedy, arranged
from countersign.domain.risk import lead_needed_for, money_anomalies
from countersign.errors import Invalid
from countersign.oversight import trust
from countersign.postgres.pools import Connection, fetch_all
from countersign.records import quotes
from countersign.records.proposals import Edits, ProposalRecord
from countersign.records.quotes import Quote
from countersign.records.tickets import Ticket, digest

_EARLIER_APPROVALS = """
    SELECT a.*, p.name, p.role FROM approvals a JOIN people p ON p.id = a.person_id AND p.disabled_at IS NULL
    WHERE a.proposal_id = %s AND a.decision = 'approve' ORDER BY a.id
"""


@dataclass(frozen=True)
class Signature:
    remedy: Remedy
    draft: str
    edited: bool
    uses_account: bool
    warnings: tuple[str, ...]
    needs: Needs
    signed_by: frozenset[str]  # Those who have already approved these very actions.
    why_not: str | None
    concerns: Concerns
    quotes: list[Quote]
    # Stands for the actions, the draft, the later messages and Stripe's refusals as this person was shown them.
    terms: str

    @property
    def is_last(self) -> bool:
        return len(self.signed_by) + 1 >= self.needs.approvers


async def signature_for(
    conn: Connection,
    ticket: Ticket,
    record: ProposalRecord,
    actor: Actor,
    handbook: Handbook,
    facts: Facts | None,
    *,
    amount: str | None = None,
    reply: str | None = None,
) -> Signature:
    earlier = await fetch_all(conn, _EARLIER_APPROVALS, (record.id,))
    # A second approver is shown, and signs, the proposal as the first one left it.
    shown = record.as_signed(earlier[-1] if earlier else None)
    remedy = shown.remedy if amount is None else _lowered(record.remedy, amount)
    if amount is not None and facts and arranged(remedy.actions, facts) != remedy:
        raise Invalid(
            "changes_the_others", "A lower amount changes another action too. Change this one's terms instead."
        )
    draft, warnings = (shown.reply if reply is None else reply.strip()), tuple[str, ...]()
    if draft != shown.reply:
        warnings = await run_on_ledger(facts, _faults_of_edited_reply, draft, record, handbook, facts)
    if outdated := _outdated_amount_in(draft, shown, remedy):
        if draft == shown.reply:
            draft = ticket.words.say("reply.neutral")
        else:
            warnings += (f"The reply mentions {outdated}, and the amount is now {remedy.amounts[0]}.",)

    around = await concerns.read(conn, record.id)
    needs, late_warnings = await _needs(conn, ticket, record, remedy, around, handbook.policy, facts)
    signed_by = _still_signed_by(earlier, record, remedy, needs)
    edited = (remedy, draft) != (record.remedy, record.reply)
    quoted = await quotes.of_proposal(conn, record.id)
    warnings += tuple(filter(None, (each.warning(remedy) for each in quoted)))
    refusals = "".join(each.problem or "" for each in quoted)
    return Signature(
        remedy=remedy,
        draft=draft,
        edited=edited,
        # Whoever edits a reply has the account in front of them.
        uses_account=record.proposal.uses_account or remedy.mutates or (edited and facts is not None),
        warnings=warnings + late_warnings,
        needs=needs,
        signed_by=signed_by,
        why_not=_lacking_rate(record, remedy, facts) or why_not_approve(actor, needs, signed_by),
        concerns=around,
        quotes=quoted,
        terms=str(digest(ticket.salt, f"{shown.remedy.to_stored()}\n{shown.reply}\n{around.message_ids}{refusals}")),
    )


async def _needs(
    conn: Connection,
    ticket: Ticket,
    record: ProposalRecord,
    remedy: Remedy,
    around: Concerns,
    policy: Policy,
    facts: Facts | None,
) -> tuple[Needs, tuple[str, ...]]:
    """Who must sign, and the anomalies that have arisen since it was proposed."""
    raised = {flag.rule for flag in ticket.flags}
    today = await activity.money_today(conn, remedy, policy)
    late = [flag for flag in money_anomalies(remedy, facts, today, policy) if flag.rule not in raised]
    flags = (*ticket.flags, *late)
    # Trust is read now and not when the proposal was made, since it may have fallen.
    score = await trust.score_of(conn, record.proposal.engine, remedy.kind) if flags else 0
    flagged = "It was denied before" if around.denials else lead_needed_for(flags, score, policy)
    needs = needs_of(remedy, policy, facts, overridden=record.overridden, flagged=flagged)
    if PAID_NOBODY in record.proposal.warnings:
        needs = replace(needs, lead_because=RESTS_ON_A_TRIAL)
    return needs, tuple(flag.message for flag in late)


def _still_signed_by(earlier: list[DictRow], record: ProposalRecord, remedy: Remedy, needs: Needs) -> frozenset[str]:
    """A person's last word counts, and only while they still have the authority for it."""
    return frozenset(
        person_id
        for person_id, row in {row["person_id"]: row for row in earlier}.items()
        if record.as_signed(row).remedy == remedy
        and why_not_approve(Actor(person_id, row["name"], row["role"]), needs, frozenset()) is None
    )


def _lacking_rate(record: ProposalRecord, remedy: Remedy, facts: Facts | None) -> str | None:
    assessed = remedy.assess(facts, override=record.overridden) if facts else ()
    return next((found.reasons[-1] for found in assessed if found.obstacle == "no_rate"), None)


def _outdated_amount_in(draft: str, shown: Edits, remedy: Remedy) -> Money | None:
    changed = [amount for amount in shown.remedy.amounts if amount not in remedy.amounts]
    return next((each for each in changed if any(each.major in said.readings for said in find_amounts(draft))), None)


def _faults_of_edited_reply(
    draft: str, record: ProposalRecord, handbook: Handbook, facts: Facts | None
) -> tuple[str, ...]:
    case = Case(facts, Options(), handbook.library, by_staff=True)
    return the_reply_is_backed(replace(record.proposal, reply=draft, warnings=()), case).warnings


def _lowered(remedy: Remedy, amount: str) -> Remedy:
    if not remedy.amounts:
        raise Invalid("no_amount", f"A {remedy.kind} has no amount. Leave it out.")
    if len(remedy.amounts) > 1:
        raise Invalid("several_amounts", "This proposal has several amounts. Change the terms of one action instead.")
    (proposed,) = remedy.amounts
    lower = Money.parse(amount, proposed.currency)
    if lower.minor == 0:
        raise Invalid("amount_not_positive", "The amount must be above zero. To give nothing, deny the proposal.")
    if lower.minor > proposed.minor:
        raise Invalid("amount_too_high", f"Cannot approve {lower}: the proposal is for {proposed}. Lower it.")
    return Remedy.of(*(with_amount(action, lower) for action in remedy.actions))
