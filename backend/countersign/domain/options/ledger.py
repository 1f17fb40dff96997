"""Requests about money. An engine chooses which charge or outage is meant, among these options."""

from dataclasses import replace

from countersign.domain.actions import Credit, Option, Refund, assess
from countersign.domain.facts import Facts
from countersign.domain.ledger import Entry, EntryKind
from countersign.domain.money import Money
from countersign.domain.options import parts
from countersign.domain.options.base import Options, first_few, for_a_person
from countersign.domain.options.subscriptions import alike
from countersign.domain.requests import Request, RequestKind

_PAYOUTS_ASKED_ABOUT: dict[RequestKind, tuple[EntryKind, ...]] = {
    "duplicate": ("refund",),
    "refund": ("refund",),
    "refund_status": ("refund", "credit"),
    "charge_query": ("refund", "credit"),
    "outage_credit": ("credit",),
    "goodwill_credit": ("credit",),
}


def options_on(request: Request, facts: Facts) -> Options:
    about = _PAYOUTS_ASKED_ABOUT.get(request.kind, ())
    unpaid = tuple(entry for entry in facts.account.payouts if entry.paid_nobody and entry.kind in about)
    return replace(_options_on(request, facts), paid_nobody=unpaid)


def _options_on(request: Request, facts: Facts) -> Options:
    match request.kind:
        case "duplicate":
            return _duplicate_refunds(request, facts)
        case "refund" if parts.is_asked_for(request, facts):
            return replace(parts.options_on(request, facts), refunds_on_file=_refunds(facts))
        case "refund":
            charges = reversed(facts.account.charges)
            assessed = tuple(_refund(charge, request, facts) for charge in charges)
            return Options(assessed, alike(facts), refunds_on_file=_refunds(facts))
        case "refund_status" | "charge_query":
            return Options(refunds_on_file=_refunds(facts))
        case "outage_credit":
            return _outage_credits(request, facts)
        case "goodwill_credit":
            asked = Money.exactly(request.amount, facts.policy.currency) if request.amount else None
            return Options((assess(Credit(amount=asked), facts),))
        case _:
            return Options()


def _refunds(facts: Facts) -> tuple[Entry, ...]:
    return tuple(entry for entry in reversed(facts.account.entries) if entry.kind == "refund")


def _refund(charge: Entry, request: Request, facts: Facts) -> Option:
    found = assess(Refund(charge.id), facts)
    if found.obstacle == "above_max_amount" and request.amount:
        part = assess(Refund(charge.id, amount=Money.exactly(request.amount, charge.amount.currency)), facts)
        found = found if part.obstacle else part
    if found.obstacle:
        return found
    if facts.repeats_of(charge):
        return found.refused("other_of_pair", "It is the first of a pair, and only the later one is refunded.")
    return found


def _duplicate_refunds(request: Request, facts: Facts) -> Options:
    account = facts.account
    duplicates = [charge for charge in reversed(account.charges) if charge.id in facts.duplicates]
    if not duplicates and (twins := alike(facts)):
        return for_a_person(*twins)
    if not duplicates:
        return Options(notes=("The ledger shows no duplicate charge.",))

    # Of each pair, the charge that has refunds, if either does.
    refunded = dict.fromkeys(
        charge if account.refunds_of(charge) else facts.original_of(charge) or charge for charge in duplicates
    )
    on_file = tuple(dict.fromkeys(refund for charge in refunded for refund in account.refunds_of(charge)))
    if not on_file:
        return Options(tuple(_refund(charge, request, facts) for charge in duplicates))

    notes = first_few(
        [
            f"Refund {refund.id} of {refund.amount} for a duplicate is on file: "
            f"{'it paid nobody' if refund.paid_nobody else refund.status}, {refund.occurred_at:%Y-%m-%d}."
            for refund in on_file
        ]
    )
    # Each charge that went back whole, the duplicate or the charge that it repeats, settles one duplicate.
    in_pairs = {*duplicates, *(original for original in facts.duplicates.values() if original)}
    if sum(not account.left(charge).minor for charge in in_pairs) >= len(duplicates) and all(
        account.refunds_of(charge) for charge in refunded
    ):
        return Options(notes=notes, refunds_on_file=on_file)
    further = [
        f"Charge {charge.id} is a duplicate too, with {left} left."
        for charge in duplicates
        if (left := account.left(charge)).minor
    ]
    return for_a_person(*notes, *first_few(further))


def _outage_credits(request: Request, facts: Facts) -> Options:
    if facts.incidents is not None:
        newest_first = sorted(facts.incidents, key=lambda incident: incident.started_at, reverse=True)
        if not newest_first:
            return for_a_person("No outage is listed.")
        return Options(tuple(assess(Credit(incident.id), facts) for incident in newest_first))
    if request.outage_hours is None:
        return for_a_person("The ticket does not say how long the outage lasted, and the company lists no incidents.")
    found = assess(Credit(outage_hours=request.outage_hours), facts)
    return Options((found,), may_resolve=found.obstacle != "recently_credited")
