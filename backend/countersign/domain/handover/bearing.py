"""The few facts about an account that bear on a request, in words for staff."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from countersign.domain.actions import Credit, assess
from countersign.domain.facts import Facts
from countersign.domain.handover.situation import ABOUT_A_CHARGE, ABOUT_A_CREDIT, Situation
from countersign.domain.invoices import Invoice
from countersign.domain.ledger import Entry, Incident
from countersign.domain.subscriptions import Subscription
from countersign.domain.who_may_ask import may_see_the_account

_MOST_FACTS, _MOST_OF_A_KIND, _MOST_LINES = 8, 3, 6
_A_RECENT_INCIDENT = timedelta(days=3)
_WORD = re.compile(r"[^\W\d_]{4,}|\b[A-Z]{3}\b")
_IN_MANY_LABELS = {"this", "month", "last", "used", "account", "with", "from"}


def facts_that_bear(situation: Situation) -> tuple[str, ...]:
    facts = situation.facts
    if facts is None:
        return (f"No account is identified. {situation.identity.how}",)
    # The reasons of a proposal that does something are the arithmetic of that, and not of what is left.
    proposal = situation.proposal
    whys = " ".join((proposal.summary, *proposal.left_open))
    notes = [each for each in proposal.reasons if each not in whys and proposal.remedy.hands_over]
    of_the_account = list(dict.fromkeys((*_writer(situation), *notes[:_MOST_OF_A_KIND], *_records(situation, facts))))
    others = list(_other_facts(situation, facts))[:_MOST_OF_A_KIND]
    return (*of_the_account[: _MOST_FACTS - len(others)], *others)


def _writer(situation: Situation) -> Iterator[str]:
    role = situation.identity.role
    if situation.identity.proof == "claimed":
        yield "Nothing proves that the writer is on this account, so its figures are for its holder alone."
    elif not may_see_the_account(role) and not situation.possible_kinds <= {"question", "fault"}:
        yield "The writer is a member, who may not ask about money or subscriptions, or be told the figures."
    elif role and situation.possible_kinds & {"ownership", "erasure", "security", "own_action", "manual"}:
        yield f"The writer is the account's {'owner' if role == 'owner' else 'billing contact'}."


def _records(situation: Situation, facts: Facts) -> Iterator[str]:
    kinds, account = situation.possible_kinds, facts.account
    is_unknown = kinds <= {"unclear", "several"}
    for incident in _incidents(situation, facts):
        yield _incident(incident, situation, facts)
    if kinds & ABOUT_A_CHARGE or situation.named_charges or is_unknown or situation.has_a_disputed_charge:
        yield from (_charge(charge, facts) for charge in situation.charges)
    yield from _subscriptions(facts)
    yield from map(_unpaid, account.unpaid_invoices[-_MOST_OF_A_KIND:])
    if kinds & {"refund", "charge_query"} or situation.named_charges:
        invoices = (account.invoice_of(charge) for charge in situation.charges[:1])
        yield from (_lines(invoice) for invoice in invoices if invoice and len(invoice.lines) > 1)
    if kinds & {"refund_status", *ABOUT_A_CREDIT}:
        yield from [_payout(each) for each in account.payouts[-2:]] or ["No refund or credit is on file."]
    if "goodwill_credit" in kinds:
        yield f"The policy allows goodwill of up to {facts.policy.money(facts.policy.credits.goodwill_max)}."
    if "trial_extension" in kinds:
        yield f"The policy allows {facts.policy.subscriptions.max_trial_extension_days} more days of trial in all."


def _day(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d}"


def _subscriptions(facts: Facts) -> Iterator[str]:
    standing = facts.standing
    if not standing.subscriptions:
        plan = facts.policy.title_of(standing.plan)
        yield f"The account is {standing.status}, on {plan} at {facts.price_in_words} a month."
    elif standing.status == "suspended":
        yield "The account is suspended."
    yield from map(_subscription, standing.running[:_MOST_OF_A_KIND] or standing.subscriptions[-1:])


def _subscription(each: Subscription) -> str:
    discount = f" after {each.discount_percent.normalize():f}% off" if each.discount_percent else ""
    end = _day(each.period.end)
    if each.has_ended or each.cancel_at:
        state = f"{'Ended' if each.has_ended else 'Due to end'} on {_day(each.cancel_at or each.period.end)}"
    else:
        states = {"trialing": f"On trial until {end}", "paused": "Paused", "past_due": f"Past due, renews on {end}"}
        state = states.get(each.status, f"Renews on {end}")
    becomes = f", and then becomes {each.scheduled}" if each.scheduled else ""
    return f"{'Add-on' if each.parent_id else 'Plan'}: {each.in_words()}{discount}. {state}{becomes}."


def _charge(charge: Entry, facts: Facts) -> str:
    described = f" ({charge.description})" if charge.description else ""
    told = f"Charge {charge.id} of {charge.amount} on {_day(charge.occurred_at)}{described}"
    if charge.status != "completed":
        return f"{told}: {charge.status}."
    side = "inside" if facts.within_window(charge) else "outside"
    states = [f"{side} the {facts.window_days(charge)}-day refund window"]
    if charge.id in facts.duplicates:
        states.append("a duplicate")
    if (refunded := facts.account.refunded(charge)).minor:
        states.append(f"{refunded} refunded")
    return f"{told}: {', '.join(states)}."


def _payout(entry: Entry) -> str:
    state = "it paid nobody" if entry.paid_nobody else entry.status
    return f"{entry.kind.capitalize()} {entry.id} of {entry.amount} on {_day(entry.occurred_at)}: {state}."


def _unpaid(invoice: Invoice) -> str:
    failed = f" The payment failed: {invoice.failure_reason.rstrip('.')}." if invoice.failure_reason else ""
    again = f" Next attempt: {_day(invoice.next_attempt_at)}." if invoice.next_attempt_at else ""
    return f"Invoice {invoice.name} of {_day(invoice.issued_at)}, for {invoice.total}, is unpaid.{failed}{again}"


def _lines(invoice: Invoice) -> str:
    lines = [f"{line.description} {line.amount}" for line in invoice.lines[:_MOST_LINES]]
    more = len(invoice.lines) - len(lines)
    return f"Invoice {invoice.name}: {'; '.join(lines)}{f'; and {more} more' if more else ''}."


def _incidents(situation: Situation, facts: Facts) -> list[Incident]:
    kinds = situation.possible_kinds
    if "outage_credit" in kinds:
        return situation.incidents[:_MOST_OF_A_KIND]
    since = facts.as_of - (_A_RECENT_INCIDENT if "fault" in kinds else timedelta(0))
    current = [each for each in situation.incidents if each.ended_at is None or each.ended_at > since]
    return list(filter(situation.was_hit_by, current))[:_MOST_OF_A_KIND] if kinds & {"fault", "unclear"} else []


def _incident(incident: Incident, situation: Situation, facts: Facts) -> str:
    told = f"Incident {incident.id} ({incident.title}) began on {_day(incident.started_at)}"
    if incident.hours is None:
        return f"{told}, and is not over."
    told = f"{told}, and lasted {incident.hours:.1f} h."
    if "outage_credit" not in situation.possible_kinds:
        return told
    found = assess(Credit(incident.id), facts)
    return f"{told} {found.reasons[-1] if found.obstacle else f'It earns {found.action.money}.'}"


def _other_facts(situation: Situation, facts: Facts) -> Iterator[str]:
    """Those that the customer speaks of. Where money or the customer may be lost, the internal ones too."""
    said = _telling_words(situation.words)
    named = [fact for fact in facts.account.facts if said & _telling_words(fact.label)]
    is_at_stake = situation.possible_kinds & {"cancel", "refund", "goodwill_credit", "suspend", "legal", "manual"}
    internal = [fact for fact in facts.account.facts if is_at_stake and not fact.is_public]
    for fact in dict.fromkeys((*named, *internal)):
        yield f"{'' if fact.is_public else 'Internal, not for the customer. '}{fact.label}: {fact.value}"


def _telling_words(text: str) -> set[str]:
    return {word.casefold().removesuffix("s") for word in _WORD.findall(text) if word.lower() not in _IN_MANY_LABELS}
