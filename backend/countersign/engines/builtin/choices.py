"""Chooses among the computed options for a request about an account. Whenever two readings fit, it escalates."""

import re
from dataclasses import replace
from decimal import Decimal

from countersign.domain.actions import Option, Refund, with_amount
from countersign.domain.facts import Facts
from countersign.domain.invariants import Proposal
from countersign.domain.ledger import Entry
from countersign.domain.money import Money
from countersign.domain.options import first_few
from countersign.domain.remedies import ESCALATE, RESOLVE, Remedy
from countersign.domain.requests import RequestKind
from countersign.engines.builtin.ledger_matching import SEVERAL_CHARGES, entries_meant, incident_meant
from countersign.engines.builtin.plans_and_amounts import in_another_currency, plan_asked_for, plan_by_rank
from countersign.engines.builtin.wording import wording_for
from countersign.engines.interface import Brief
from countersign.language.withdrawing import speaks_of_money

_RECENT_ENTRY_DAYS = 60
_MAX_CHANCE_OF_ORDINARY_REFUND = 0.15
_MAX_CHANCE_OF_THEIR_OWN_CUSTOMER = 0.05  # A refund to one of those reads as other work.
_MIN_CHANCE_TO_REFUSE = 0.85
_HALF = re.compile(
    r"\b(?:half|50 ?%) (?:of|back|refund|the (?:charge|payment|money|amount|price))|\brefund (?:\w+ )?half\b",
    re.IGNORECASE,
)
_UNREAD_PART = re.compile(
    r"pro-? ?rat|partial|\bdifference\b|unused (?:part|portion|days|time|months)"
    r"|\b(?:part|some|a quarter|a third|(?:one|two|three)[ -](?:quarter|third)s?) of (?:it|the|my|our|this|that)\b"
    r"|(?<!100)(?:(?<=[0-9]) ?%|\bper ?cent) (?:of|back|refund)"
    r"|\b(?:five|ten|twelve|\w+teen|\w+ty|hundred) (?:dollars|bucks|euros?|pounds|quid) (?:of|back)\b",
    re.IGNORECASE,
)
_THE_REST = re.compile(r"\b(?:rest|remain\w*|left|balance)\b", re.IGNORECASE)
_YEARLY = re.compile(r"\b(?:annual(?:ly)?|yearly)\b", re.IGNORECASE)

_HOW_LONG = re.compile(r"\bhow (?:long|soon|many (?:\w+ )?days)\b", re.IGNORECASE)


def escalation(why: str, *reasons: str) -> Proposal:
    return Proposal(ESCALATE, None, why, reasons=reasons)


def _explanation(brief: Brief, summary: str, *paragraphs: str, reasons: tuple[str, ...] = ()) -> Proposal:
    return Proposal(RESOLVE, None, summary, wording_for(brief).answer(*paragraphs), reasons, uses_account=True)


def _carrying_out(brief: Brief, found: Option, draft: str = "", amount: Money | None = None) -> Proposal:
    action = with_amount(found.action, amount or found.action.money)
    return Proposal(Remedy.of(action), None, f"{action}.", wording_for(brief).letter(draft), uses_account=True)


def _refusal(brief: Brief, found: Option, explanation: str | None) -> Proposal:
    if explanation is None:
        return escalation("The policy does not settle this request.", *found.reasons)
    return _explanation(
        brief, "The policy refuses this request, and the reply says why.", explanation, reasons=found.reasons
    )


def _outcome(brief: Brief, found: Option, facts: Facts, draft: str = "") -> Proposal:
    return (
        _refusal(brief, found, wording_for(brief).why_not(found, facts))
        if found.obstacle
        else _carrying_out(brief, found, draft)
    )


def _newest_charges(facts: Facts) -> list[Entry]:
    return list(reversed(facts.account.charges))


def _chance_of(kind: RequestKind, brief: Brief) -> float:
    return dict(brief.request.chances).get(kind, 0)


def _assessed(brief: Brief) -> dict[str, Option]:
    """A refund by its charge, whatever part of that it returns."""
    return {
        found.action.charge_id if isinstance(found.action, Refund) else found.action.subject: found
        for found in brief.options.assessed
    }


def duplicate(text: str, brief: Brief, facts: Facts) -> Proposal:
    assessed, on_file = _assessed(brief), brief.options.refunds_on_file
    if on_file:
        repeated = [charge for charge in _newest_charges(facts) if charge.id in facts.duplicates]
        since = [charge.amount for charge in facts.account.charges if charge.occurred_at > repeated[0].occurred_at]
        is_current = any(_is_recent(refund, facts) for refund in on_file) and len(set(since)) == len(since)
        if not (is_current and entries_meant(text, repeated, facts, any_time=True)):
            return escalation("A duplicate's refund is on file, but the ticket may be about other charges.")
        return _explanation(
            brief,
            "The duplicate's refund is on file.",
            wording_for(brief).words.say("answer.duplicate_refunded"),
            wording_for(brief).state_of_refunds(on_file),
        )
    if not assessed:
        recent = _newest_charges(facts)[:3]
        completed = [charge.amount for charge in recent if charge.status == "completed" and facts.within_window(charge)]
        if (
            not recent
            or not speaks_of_money(text)  # A booking or a message can be doubled too.
            or _chance_of("refund", brief) > _MAX_CHANCE_OF_ORDINARY_REFUND
            or _chance_of("manual", brief) > _MAX_CHANCE_OF_THEIR_OWN_CUSTOMER
            or len(set(completed)) < len(completed)
        ):
            return escalation("The customer says that they were charged twice.")
        found_none = wording_for(brief).words.say("answer.no_duplicate")
        return _explanation(
            brief,
            "There is no duplicate, and the reply lists the charges.",
            found_none,
            wording_for(brief).state_of_charges(recent),
        )

    duplicates = [charge for charge in _newest_charges(facts) if charge.id in assessed]
    meant = entries_meant(text, duplicates, facts) or entries_meant(text, duplicates, facts, any_time=True)
    if len({(charge.amount, charge.description) for charge in meant}) != 1:
        return escalation("It is not clear which duplicate the ticket means.", *_duplicates_in_words(duplicates))
    found = assessed[meant[0].id]
    if found.obstacle:
        return _refusal(brief, found, None)
    proposal = _carrying_out(brief, found, wording_for(brief).about_refunding(meant[0], facts))
    return replace(proposal, reasons=_duplicates_in_words([charge for charge in duplicates if charge != meant[0]]))


def _duplicates_in_words(duplicates: list[Entry]) -> tuple[str, ...]:
    return first_few(
        [f"Charge {charge.id} of {charge.amount} is a duplicate that has not been refunded." for charge in duplicates]
    )


def refund(text: str, brief: Brief, facts: Facts) -> Proposal:
    assessed, asked = _assessed(brief), brief.request.amount
    if SEVERAL_CHARGES.search(text) and len(facts.account.charges) > 1:
        return escalation("The ticket may be about more than one charge.")
    charges = [charge for charge in _newest_charges(facts) if assessed[charge.id].obstacle != "no_such_part"]
    is_leaving = brief.request.meant_to_leave or any(each.kind == "cancel" for each in brief.beside)
    renewals = [charge for charge in charges if is_leaving and facts.renewed_by(charge)]
    # The dates in such a ticket say when they stopped using it, more often than which charge is meant.
    meant = entries_meant(text, renewals or charges, facts, part=asked, any_time=bool(renewals))
    # Of a pair, the later is the one that goes back.
    meant = list(dict.fromkeys(_later_of_pair(charge, facts) for charge in meant))
    current = [charge for charge in meant if facts.within_window(charge)] or meant
    if len({charge.description for charge in current}) != 1 and len(current) != 1:
        return escalation("It is not clear which charge the ticket means.")
    charge = meant[0] if meant[0].description == current[0].description else current[0]
    found = assessed[charge.id]
    if found.obstacle:
        if any(assessed[other.id].obstacle is None for other in meant):
            return escalation("It is not clear which charge the ticket means.", *found.reasons)
        # A refusal goes out unread, so it takes more certainty than a proposal. A dispute needs a person.
        is_sure = charge.status != "disputed" and (brief.request.confidence or 1) >= _MIN_CHANCE_TO_REFUSE
        return _refusal(brief, found, wording_for(brief).why_no_refund(found, charge, facts) if is_sure else None)

    already = facts.account.refunded(charge)
    if _HALF.search(text) and asked is None and brief.request.part is None:
        part: Money | None = charge.amount.percent(Decimal(50))
    elif already.minor and (asked == already.major or _THE_REST.search(text)):
        part = None
    elif asked is None and brief.request.part is None and _UNREAD_PART.search(text):
        return escalation("The ticket asks for part of a charge, and it is not clear how much.", *found.reasons)
    elif (
        asked is not None
        and asked != charge.amount.major
        and (not asked or in_another_currency(text, charge.amount.currency))
    ):
        return escalation("The sum in the ticket is not a part of the charge.", *found.reasons)
    elif asked is not None and asked > charge.amount.major:
        return escalation("The ticket asks for more than the charge.", *found.reasons)
    else:
        part = Money.exactly(asked, charge.amount.currency) if asked else None
    owed = found.action.money
    return _carrying_out(
        brief,
        found,
        wording_for(brief).about_refunding(charge, facts),
        part if part and owed and part.minor < owed.minor else None,
    )


def _later_of_pair(charge: Entry, facts: Facts) -> Entry:
    return next(reversed(facts.repeats_of(charge)), charge)


def _is_recent(entry: Entry, facts: Facts) -> bool:
    return (facts.now - entry.occurred_at).days <= _RECENT_ENTRY_DAYS


def refund_status(text: str, brief: Brief, facts: Facts, how_long: str) -> Proposal:
    """`how_long` quotes an article on the time that a refund takes, or is empty."""
    recent = [refund for refund in brief.options.refunds_on_file if _is_recent(refund, facts)]
    meant = entries_meant(text, recent, facts, any_time=True)
    if not meant or not all(refund.counts for refund in meant):
        return escalation("The customer is waiting for a refund, and the ledger shows none under way that fits.")
    unrefunded = [
        charge for charge in facts.account.charges if charge.id in facts.duplicates and facts.account.left(charge).minor
    ]
    if unrefunded:
        return escalation("The customer is waiting for a refund.", *_duplicates_in_words(unrefunded))
    if _HOW_LONG.search(text) and not how_long:
        return escalation("The customer asks how long a refund takes to arrive, and no article surely says.")
    state = wording_for(brief).state_of_refunds(meant[:3])
    return _explanation(brief, "The reply gives the refund's status.", state, how_long)


def charge_query(text: str, brief: Brief, facts: Facts, help_article: str) -> Proposal:
    meant = entries_meant(text, _newest_charges(facts), facts)[:3]
    if not meant:
        return escalation("The customer asks about a charge that the ledger does not show.")
    if unrefunded := [each for each in meant if each.id in facts.duplicates and facts.account.left(each).minor]:
        return escalation("The customer asks about their charges.", *_duplicates_in_words(unrefunded))
    refunds = [refund for charge in meant for refund in facts.account.refunds_of(charge)]
    return _explanation(
        brief,
        "The reply says what the ledger shows.",
        wording_for(brief).state_of_charges(meant),
        wording_for(brief).state_of_refunds(refunds),
        help_article,
    )


def account_query(brief: Brief, facts: Facts, help_article: str) -> Proposal:
    unpaid = [charge for charge in _newest_charges(facts)[:1] if charge.status != "completed"]
    state = wording_for(brief).state_of_account(facts)
    return _explanation(
        brief, "The reply gives the account's state.", state, wording_for(brief).state_of_charges(unpaid), help_article
    )


def outage_credit(text: str, brief: Brief, facts: Facts) -> Proposal:
    newest_first = sorted(facts.incidents or (), key=lambda incident: incident.started_at, reverse=True)
    incident = incident_meant(text, newest_first, facts.now)
    found = _assessed(brief).get(incident.id if incident else "")
    if found is None:
        return escalation("The outage in the ticket is not clearly one of those listed.")
    return _outcome(brief, found, facts, wording_for(brief).words.say("answer.sorry_for_outage"))


def goodwill_credit(text: str, brief: Brief, facts: Facts) -> Proposal:
    asked = brief.request.amount
    if (
        not asked
        or Money.exactly(asked, facts.policy.currency) is None
        or in_another_currency(text, facts.policy.currency)
    ):
        return escalation(
            "The customer asks for a credit, and names no amount in our currency.", *brief.options.assessed[0].reasons
        )
    return _outcome(brief, brief.options.assessed[0], facts)


def tier_change(text: str, brief: Brief, facts: Facts) -> Proposal:
    plans = [brief.request.plan] if brief.request.plan else plan_asked_for(text, facts.policy)
    current = facts.account.customer.standing.plan
    plans = [plan for plan in plans if plan != current] or plan_by_rank(text, facts.policy, current) or plans
    found = [each for each in brief.options.assessed if each.action.subject in plans]
    if len(found) != 1:
        return escalation("It is not clear which plan the customer wants.")
    if _YEARLY.search(text):
        return escalation("The ticket speaks of yearly billing, and a plan change is at the monthly list price.")
    return _outcome(brief, found[0], facts)


def status_change(text: str, brief: Brief, facts: Facts) -> Proposal:
    return _outcome(brief, brief.options.assessed[0], facts)
