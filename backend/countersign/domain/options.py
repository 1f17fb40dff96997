"""The options that an engine may choose from for a request. Escalating is always one of them."""

from dataclasses import dataclass

from countersign.domain.actions import Action
from countersign.domain.ledger import Entry
from countersign.domain.money import Money
from countersign.domain.owed import Assessment, Facts, assess
from countersign.domain.requests import FOR_A_PERSON, Request


@dataclass(frozen=True)
class Options:
    assessed: tuple[Assessment, ...] = ()  # Newest first. Those with an obstacle explain a refusal.
    notes: tuple[str, ...] = ()
    may_resolve: bool = True
    refunds_on_file: tuple[Entry, ...] = ()  # The refunds that a reply may report.

    @property
    def open(self) -> tuple[Assessment, ...]:
        return tuple(found for found in self.assessed if found.obstacle is None)


def for_a_person(*notes: str) -> Options:
    return Options(notes=notes, may_resolve=False)


def options_for(request: Request, facts: Facts | None) -> Options:
    if request.kind in FOR_A_PERSON:
        return for_a_person(FOR_A_PERSON[request.kind])
    if facts is None:
        return Options()
    match request.kind:
        case "duplicate":
            return _duplicate_refunds(request, facts)
        case "refund":
            charges = reversed(facts.account.charges)
            assessed = tuple(_refund(charge, request, facts) for charge in charges)
            return Options(assessed, refunds_on_file=_refunds(facts))
        case "refund_status" | "charge_query":
            return Options(refunds_on_file=_refunds(facts))
        case "outage_credit":
            return _outage_credits(request, facts)
        case "goodwill_credit":
            asked = Money.exactly(request.amount, facts.policy.currency) if request.amount else None
            return Options((assess(Action("credit", amount=asked), facts),))
        case "tier_change":
            plans = [request.plan] if request.plan else facts.policy.plans
            return Options(tuple(assess(Action("tier_change", plan=plan), facts) for plan in plans))
        case "suspend" | "reactivate":
            return Options((assess(Action(request.kind), facts),))
        case _:
            return Options()


def _refunds(facts: Facts) -> tuple[Entry, ...]:
    return tuple(entry for entry in reversed(facts.account.entries) if entry.kind == "refund")


def _refund(charge: Entry, request: Request, facts: Facts) -> Assessment:
    found = assess(Action("refund", charge_id=charge.id), facts)
    if found.obstacle == "above_max_amount" and request.amount:
        part = assess(Action("refund", Money.exactly(request.amount, charge.amount.currency), charge.id), facts)
        found = found if part.obstacle else part
    if found.obstacle:
        return found
    if facts.repeats_of(charge):
        return found.refused("other_of_pair", "It is the first of a pair, and only the later one is refunded.")
    return found


def _duplicate_refunds(request: Request, facts: Facts) -> Options:
    account = facts.account
    duplicates = [charge for charge in reversed(account.charges) if charge.id in facts.duplicates]
    if not duplicates:
        return Options(notes=("The ledger shows no duplicate charge.",))

    def refunds_of_pair(charge: Entry) -> tuple[Entry, ...]:
        original = facts.original_of(charge)
        return account.refunds_of(charge) or (account.refunds_of(original) if original else ())

    on_file = tuple(dict.fromkeys(refund for charge in duplicates for refund in refunds_of_pair(charge)))
    if not on_file:
        return Options(tuple(_refund(charge, request, facts) for charge in duplicates))

    notes = tuple(
        f"Refund {refund.id} of {refund.amount} for a duplicate is on file: {refund.status}, "
        f"{refund.occurred_at:%Y-%m-%d}."
        for refund in on_file
    )
    # Each charge that went back whole, the duplicate or the charge that it repeats, settles one duplicate.
    in_pairs = {*duplicates, *(original for original in facts.duplicates.values() if original)}
    if sum(not account.left(charge).minor for charge in in_pairs) >= len(duplicates) and all(
        refunds_of_pair(charge) for charge in duplicates
    ):
        return Options(notes=notes, refunds_on_file=on_file)
    further = [charge for charge in duplicates if account.left(charge).minor]
    return for_a_person(
        *notes, *(f"Charge {charge.id} is a duplicate too, with {account.left(charge)} left." for charge in further)
    )


def _outage_credits(request: Request, facts: Facts) -> Options:
    if facts.incidents is not None:
        newest_first = sorted(facts.incidents, key=lambda incident: incident.started_at, reverse=True)
        if not newest_first:
            return for_a_person("No outage is listed.")
        return Options(tuple(assess(Action("credit", incident_id=incident.id), facts) for incident in newest_first))
    if request.outage_hours is None:
        return for_a_person("The ticket does not say how long the outage lasted, and the company lists no incidents.")
    found = assess(Action("credit", outage_hours=request.outage_hours), facts)
    return Options((found,), may_resolve=found.obstacle != "recently_credited")
