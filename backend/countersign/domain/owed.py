"""What is owed. `assess` judges one action: for a proposal, again at its approval, and again before it is done."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Literal

from countersign.domain.actions import Action
from countersign.domain.ledger import Account, Entry, Incident, Standing
from countersign.domain.money import Money
from countersign.domain.policy import Policy, lacks_rate

Obstacle = Literal[
    "unknown_charge",
    "not_completed",
    "nothing_left",
    "outside_window",
    "above_max_amount",
    "no_rate",
    "other_of_pair",
    "unknown_outage",
    "outage_ongoing",
    "outage_too_short",
    "claimed_too_late",
    "had_not_paid",
    "pays_nothing",
    "already_credited",
    "taken_back",
    "recently_credited",
    "above_goodwill_max",
    "unknown_plan",
    "same_plan",
    "wrong_status",
    "too_much",
]
OVERRIDABLE: frozenset[Obstacle] = frozenset(
    {"outside_window", "above_max_amount", "no_rate", "above_goodwill_max", "other_of_pair"}
)

_A_MONTH = timedelta(days=31)
_OUTAGE_WORDS = re.compile(r"outage|downtime|incident|\bSLA\b", re.IGNORECASE)


@dataclass(frozen=True)
class Facts:
    account: Account
    incidents: tuple[Incident, ...] | None  # None: the company keeps no list of outages.
    policy: Policy
    now: datetime
    asked_at: datetime | None = None  # When the customer asked. None: now.

    @property
    def as_of(self) -> datetime:
        """The moment at which time limits are judged, so that a customer loses nothing while they wait."""
        return self.asked_at or self.now

    @cached_property
    def duplicates(self) -> dict[str, Entry | None]:
        if self.account.customer.erased:
            return {}
        return self.account.duplicates(self.policy.refunds.duplicate_within_days)

    def add_up(self) -> None:
        """Work out now all that takes a pass over the ledger. It is kept, so judging one action is then quick."""
        self.account.add_up()
        _ = self._repeats, self.knows_the_price

    @property
    def monthly_amount(self) -> Money:
        return self.monthly_amount_of(self.account.customer.standing)

    @cached_property
    def knows_the_price(self) -> bool:
        """False on a plan that has left the policy, and where the list price is not in the currency that is paid."""
        standing = self.account.customer.standing
        if standing.monthly_amount is not None:
            return True
        if standing.plan not in self.policy.plans:
            return False
        paid = [charge for charge in self.account.charges if charge.status == "completed"]
        lately = {charge.amount.currency for charge in paid if paid[-1].occurred_at - charge.occurred_at <= _A_MONTH}
        return not lately or self.policy.currency in lately or not self.monthly_amount.minor

    @property
    def price_in_words(self) -> str:
        return str(self.monthly_amount) if self.knows_the_price else "an unknown price"

    @property
    def earliest_outage_end(self) -> datetime:
        """An outage that ended before this earns no credit."""
        first = self.account.first_payment
        oldest_claim = self.as_of - timedelta(days=self.policy.credits.claim_within_days)
        return max(first.occurred_at, oldest_claim) if first else self.as_of

    def recent_goodwill(self) -> list[Money]:
        """What still stands of each credit of the last month that was not for an outage."""
        return [
            Money(max(0, credit.amount.minor - self.account.taken_back(credit).minor), credit.amount.currency)
            for credit in self.account.payouts
            if credit.kind == "credit"
            and self.now - credit.occurred_at <= _A_MONTH
            and not _OUTAGE_WORDS.search(credit.description)
            and not any(_is_for(incident, credit) for incident in self.incidents or ())
        ]

    def unpaid_rows_behind(self, action: Action) -> list[Entry]:
        """The rows that paid nobody and that bear on the action: its credit, or refunds of its charge or the twins."""
        rows: list[Entry] = []
        if charge := self.account.entry(action.charge_id, "charge"):
            rows = [refund for each in (charge, *self.twins_of(charge)) for refund in self.account.refunds_of(each)]
        elif credit := self.account.entry(action.charge_id, "credit"):
            rows = [credit]
        return [row for row in rows if row.paid_nobody]

    def monthly_amount_of(self, standing: Standing) -> Money:
        if standing.monthly_amount is None and standing.plan in self.policy.plans:
            return self.policy.price(standing.plan)
        return standing.monthly_amount or Money(0, self.policy.currency)

    def within_window(self, entry: Entry) -> bool:
        return self.as_of - entry.occurred_at <= timedelta(days=self.policy.refunds.window_days)

    def original_of(self, charge: Entry) -> Entry | None:
        return self.duplicates.get(charge.id)

    def repeats_of(self, charge: Entry) -> list[Entry]:
        """The duplicates of which this charge is the original, oldest first."""
        return self._repeats.get(charge.id, [])

    def twins_of(self, charge: Entry) -> list[Entry]:
        return [original] if (original := self.original_of(charge)) else self.repeats_of(charge)

    @cached_property
    def _repeats(self) -> dict[str, list[Entry]]:
        repeats: dict[str, list[Entry]] = {}
        for charge in self.account.charges:
            if original := self.original_of(charge):
                repeats.setdefault(original.id, []).append(charge)
        return repeats


@dataclass(frozen=True)
class Assessment:
    action: Action  # If it came with no amount, it now has all that is owed.
    obstacle: Obstacle | None
    reasons: tuple[str, ...]  # The arithmetic, then the obstacle in words.
    basis: str = ""  # The facts that it rests on. If they change, so does this, and an approval is void.

    def refused(self, obstacle: Obstacle, reason: str) -> "Assessment":
        return replace(self, obstacle=obstacle, reasons=(*self.reasons, reason))

    def noting(self, reason: str) -> "Assessment":
        return replace(self, reasons=(*self.reasons, reason))


def assess(action: Action, facts: Facts, *, override: bool = False) -> Assessment:
    """Judge an action. A lead's override lifts what is `OVERRIDABLE`, and nothing else."""
    if action.mutates and facts.account.customer.erased:
        return Assessment(action, "wrong_status", ("This customer has been erased, so nothing is done here for them.",))
    match action.kind:
        case "refund":
            return _refund(action, facts, override)
        case "credit" if action.is_outage_credit:
            return _outage_credit(action, facts)
        case "credit":
            return _goodwill_credit(action, facts, override)
        case "credit_reversal":
            return _credit_reversal(action, facts)
        case "tier_change":
            return _tier_change(action, facts)
        case "suspend" | "reactivate":
            return _status_change(action, facts)
        case _:
            return Assessment(action, None, ())


def _within(found: Assessment, owed: Money) -> Assessment:
    """Give an action with no amount all that is owed, and refuse any amount that is not a part of that."""
    amount = found.action.amount or owed
    found = replace(found, action=replace(found.action, amount=amount))
    if amount.currency != owed.currency or not 0 < amount.minor <= owed.minor:
        return found.refused("too_much", f"The amount must be above zero and at most {owed}.")
    return found


def _refund(action: Action, facts: Facts, override: bool) -> Assessment:
    account, rules = facts.account, facts.policy.refunds
    charge = account.entry(action.charge_id, "charge")
    if charge is None:
        return Assessment(action, "unknown_charge", ("This customer has no such charge.",))
    if charge.status != "completed":
        reason = f"Charge {charge.id} is {charge.status}. Only a completed charge can be refunded."
        return Assessment(action, "not_completed", (reason,))

    left, is_duplicate, original = account.left(charge), charge.id in facts.duplicates, facts.original_of(charge)
    arithmetic = (
        f"Charge {charge.id}: {charge.amount} paid, {account.refunded(charge).decimal} refunded, "
        f"{_days(facts.as_of - charge.occurred_at)} old, window {rules.window_days}."
    )
    refunded_twins = ", ".join(twin.id for twin in facts.twins_of(charge) if account.refunds_of(twin))
    found = Assessment(action, None, (arithmetic,), f"left {left}; twins refunded: {refunded_twins}")
    if original:
        gap = _days(abs(charge.occurred_at - original.occurred_at))
        found = found.noting(f"It repeats charge {original.id}, {gap} apart. Two real purchases can look alike.")
    elif is_duplicate:
        found = found.noting("The billing system has tagged it as a duplicate.")

    if not left.minor:
        return found.refused("nothing_left", "Nothing is left of it to refund.")
    found = _within(found, left)
    if refunded_twins:
        found = found.noting(f"The other of its pair, {refunded_twins}, has been refunded.")
    if found.obstacle or override:
        return found
    if refunded_twins:
        return found.refused("other_of_pair", "Only one of a pair goes back. A lead decides.")
    if not (is_duplicate or facts.within_window(charge)):
        return found.refused("outside_window", f"It is outside the refund window of {rules.window_days} days.")
    return _within_the_maximum(found, found.action.amount or left, account.refunded(charge), facts.policy)


def _within_the_maximum(found: Assessment, amount: Money, earlier: Money, policy: Policy) -> Assessment:
    if not policy.has_rate(amount.currency):
        return found.refused("no_rate", lacks_rate(amount.currency))
    total, limit = Money(amount.minor + earlier.minor, amount.currency), policy.money(policy.refunds.max_amount)
    if policy.worth(total) <= limit.major:
        return found
    counted = ", with this charge's earlier refunds," if earlier.minor else ""
    reason = f"{policy.with_worth(total)}{counted} is above the limit of {limit} for a refund. A lead decides."
    return found.refused("above_max_amount", reason)


def _is_for(incident: Incident, payout: Entry) -> bool:
    said = payout.description
    # The plain test comes first, since this is asked of every payout for every incident.
    if incident.id.casefold() not in said.casefold():
        return False
    is_named = re.search(rf"(?<![\w-]){re.escape(incident.id)}(?!\w|-\w)", said, re.IGNORECASE)
    # A bare number, as in "1 year anniversary", names an incident only beside a word that says so.
    return bool(is_named and (not incident.id.isdigit() or _OUTAGE_WORDS.search(said)))


def _outage_credit(action: Action, facts: Facts) -> Assessment:
    found = Assessment(action, None, ())
    if facts.incidents is None and action.outage_hours is not None:
        hours, ended_at = action.outage_hours, None
        found = found.noting(f"The outage of {_hours(hours)} is the ticket's own word. It is unverified.")
        for entry in facts.account.payouts:
            if facts.within_window(entry) and _OUTAGE_WORDS.search(entry.description):
                reason = f"{entry.amount} was already given for an outage on {entry.occurred_at:%Y-%m-%d}."
                return found.refused("recently_credited", reason)
    else:
        incident = next((listed for listed in facts.incidents or () if listed.id == action.incident_id), None)
        if incident is None:
            return found.refused("unknown_outage", "No such outage is listed.")
        if incident.hours is None:
            return found.refused("outage_ongoing", f"Incident {incident.id} has not ended.")
        hours, ended_at = incident.hours, incident.ended_at
        found = found.noting(f"Incident {incident.id} of {incident.started_at:%Y-%m-%d} lasted {_hours(hours)}.")
        if earlier := [entry for entry in facts.account.payouts if _is_for(incident, entry)]:
            if any(facts.account.taken_back(credit).minor for credit in earlier):
                return found.refused("taken_back", "Its credit was given and then taken back.")
            return found.refused("already_credited", f"It was already credited with {earlier[0].amount}.")

    reached = [step for step in facts.policy.credits.outage if hours >= step.from_hours]
    percent = max(reached, key=lambda step: step.from_hours).percent if reached else 0
    if not percent:
        return found.refused("outage_too_short", "The policy gives no credit for an outage of that length.")
    if not facts.knows_the_price:
        return found.refused("unknown_plan", "What the customer pays a month is unknown. Set their monthly_amount.")
    owed = facts.monthly_amount.percent(Decimal(percent))
    if not owed.minor:
        return found.refused("pays_nothing", "The customer pays nothing a month, so there is nothing to credit.")
    found = _claimable(found, ended_at, facts)
    if found.obstacle:
        return found
    found = found.noting(f"{percent}% of {facts.monthly_amount} a month is {owed}.")
    return _within(replace(found, basis=f"owed {owed}"), owed)


def _claimable(found: Assessment, ended_at: datetime | None, facts: Facts) -> Assessment:
    """`ended_at` is None where only the ticket tells of the outage, which then ended before the request."""
    first, days = facts.account.first_payment, facts.policy.credits.claim_within_days
    if ended_at and facts.as_of - ended_at > timedelta(days=days):
        return found.refused("claimed_too_late", f"A credit must be asked for within {days} days of an outage's end.")
    if first is None or first.occurred_at >= (ended_at or facts.as_of):
        return found.refused("had_not_paid", "The account had paid nothing before the outage ended.")
    if ended_at:
        return found
    return found.noting(f"It earns nothing if it ended before {facts.earliest_outage_end:%Y-%m-%d}. Check when it was.")


def _goodwill_credit(action: Action, facts: Facts, override: bool) -> Assessment:
    limit = facts.policy.money(facts.policy.credits.goodwill_max)
    earlier = [entry for entry in facts.account.payouts if entry.kind == "credit"]
    found = Assessment(action, None, (f"A goodwill credit is at most {limit}.",), f"{len(earlier)} earlier credits")
    if earlier:
        found = found.noting(f"The last credit was {earlier[-1].amount}, on {earlier[-1].occurred_at:%Y-%m-%d}.")
    asked = action.amount or limit
    if asked.minor > limit.minor and not override:
        return found.refused("above_goodwill_max", f"{asked} is above that limit. A lead decides.")
    return _within(found, Money(asked.minor, limit.currency))


def _credit_reversal(action: Action, facts: Facts) -> Assessment:
    credit = facts.account.entry(action.charge_id, "credit")
    if credit is None or credit.status != "completed":
        return Assessment(action, "unknown_charge", ("This customer has no such credit.",))
    taken = facts.account.taken_back(credit)
    found = Assessment(action, None, (f"Credit {credit.id}: {credit.amount} given, {taken.decimal} taken back.",))
    if taken.minor >= credit.amount.minor:
        return found.refused("nothing_left", "It has already been taken back.")
    return _within(found, Money(credit.amount.minor - taken.minor, taken.currency))


def _tier_change(action: Action, facts: Facts) -> Assessment:
    standing = facts.account.customer.standing
    found = Assessment(action, None, (), f"{standing.plan}; {standing.status}; {facts.monthly_amount}")
    if action.plan not in facts.policy.plans:
        return found.refused("unknown_plan", f"The plans are {', '.join(facts.policy.plans)}.")
    if action.plan == standing.plan:
        return found.refused("same_plan", f"The account is already on {standing.plan}.")
    if standing.status != "active":
        return found.refused("wrong_status", f"The account is {standing.status}. Only an active one can change plan.")
    price = facts.monthly_amount_of(action.applied_to(standing))
    found = found.noting(f"From {standing.plan} at {facts.price_in_words} to {action.plan} at {price} a month.")
    return replace(found, basis=f"{found.basis}; to {price}")


def _status_change(action: Action, facts: Facts) -> Assessment:
    standing = facts.account.customer.standing
    found = Assessment(action, None, (), standing.status)
    if (standing.status == "active") != (action.kind == "suspend"):
        return found.refused("wrong_status", f"The account is already {standing.status}.")
    found = found.noting(f"The account is {standing.status} and becomes {action.applied_to(standing).status}.")
    last = facts.account.charges[-1:]
    if action.kind == "reactivate" and last and last[0].status != "completed":
        return found.noting(f"Its last charge, {last[0].id} of {last[0].amount}, is {last[0].status}.")
    return found


def _days(span: timedelta) -> str:
    return {0: "under a day", 1: "1 day"}.get(max(span.days, 0), f"{span.days} days")


def _hours(hours: Decimal) -> str:
    # Cut, not rounded: 3.999 hours must not read as 4 beside a step that starts at 4.
    return "1 hour" if hours == 1 else f"{Decimal(int(hours * 100)) / 100:f} hours"
