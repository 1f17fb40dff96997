"""A credit on the customer's balance: a share of the monthly price for an outage, or else goodwill."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import ClassVar, Literal, Self

from countersign.domain.actions.base import Assessment, BaseAction, MoneyAction, StaffChoice
from countersign.domain.actions.credit_reversal import CreditReversal
from countersign.domain.actions.forms import FormField
from countersign.domain.facts import Facts, is_for_incident, mentions_an_outage
from countersign.domain.ledger import Entry, Standing
from countersign.domain.money import Money
from countersign.domain.policy import CreditRules
from countersign.domain.sentences import Sentence
from countersign.errors import Invalid


@dataclass(frozen=True)
class Credit(MoneyAction):
    kind: ClassVar[Literal["credit"]] = "credit"
    title = "Credit"
    topic = "credit"
    reversible = True

    incident_id: str | None = None
    outage_hours: Decimal | None = None  # As the ticket tells it, for a company that lists no incidents.

    @property
    def is_for_an_outage(self) -> bool:
        return self.incident_id is not None or self.outage_hours is not None

    def assess(self, facts: Facts, *, override: bool) -> Assessment[Self]:
        if not self.is_for_an_outage:
            return self._goodwill(facts, override)
        if facts.incidents is None and self.outage_hours is not None:
            return self._unlisted_outage(self.outage_hours, facts)
        return self._listed_outage(facts)

    def _goodwill(self, facts: Facts, override: bool) -> Assessment[Self]:
        limit = facts.policy.money(facts.policy.credits.goodwill_max)
        earlier = [entry for entry in facts.account.payouts if entry.kind == "credit" and not entry.refunds_id]
        found = Assessment(self, (f"A goodwill credit is at most {limit}.",), f"{len(earlier)} earlier credits")
        if earlier:
            found = found.noting(f"The last credit was {earlier[-1].amount}, on {earlier[-1].occurred_at:%Y-%m-%d}.")
        asked = self.amount or limit
        if asked.minor > limit.minor and not override:
            reason = f"{asked} is above that limit. A lead decides."
            return found.refused("above_goodwill_max", reason, lead_may_override=True)
        return self._within(found, Money(asked.minor, limit.currency))

    def _unlisted_outage(self, hours: Decimal, facts: Facts) -> Assessment[Self]:
        found = Assessment(self).noting(f"The outage of {_hours(hours)} is the ticket's own word. It is unverified.")
        for entry in facts.account.payouts:
            if facts.within_window(entry) and mentions_an_outage(entry):
                reason = f"{entry.amount} was already given for an outage on {entry.occurred_at:%Y-%m-%d}."
                return found.refused("recently_credited", reason)
        return self._share_for(hours, None, found, facts)

    def _listed_outage(self, facts: Facts) -> Assessment[Self]:
        found = Assessment(self)
        incident = next((listed for listed in facts.incidents or () if listed.id == self.incident_id), None)
        if incident is None:
            return found.refused("unknown_outage", "No such outage is listed.")
        if incident.only_for and not facts.account.has_fact(incident.only_for):
            # The fact may be an internal one, and a model that drafts the reply reads this.
            return found.refused("not_affected", f"Incident {incident.id} hit only some accounts, and not this one.")
        if incident.hours is None:
            return found.refused("outage_ongoing", f"Incident {incident.id} has not ended.")
        found = found.noting(
            f"Incident {incident.id} of {incident.started_at:%Y-%m-%d} lasted {_hours(incident.hours)}."
        )
        earlier = [entry for entry in facts.account.payouts if is_for_incident(entry, incident)]
        if any(facts.account.taken_back(credit).minor for credit in earlier):
            return found.refused("taken_back", "Its credit was given and then taken back.")
        if earlier:
            return found.already_done("already_credited", f"It was already credited with {earlier[0].amount}.")
        return self._share_for(incident.hours, incident.ended_at, found, facts)

    def _share_for(
        self, hours: Decimal, ended_at: datetime | None, found: Assessment[Self], facts: Facts
    ) -> Assessment[Self]:
        """`ended_at` is None where only the ticket tells of the outage, which then ended before the request."""
        rules, first_payment = facts.policy.credits, facts.account.first_payment
        standing = facts.standing
        running = standing.running if facts.goes_by_subscriptions(standing) else ()
        paid_for = [each for each in running if each.is_paid_for]
        # An add-on earns the share that its plan does.
        percents = [_percent(hours, standing.plan_of(each).item.plan, rules) for each in paid_for]
        percents = percents or [_percent(hours, standing.plan, rules)]
        if not any(percents):
            if any(hours >= step.from_hours and step.percent for step in rules.outage if step.plans):
                return found.refused("not_on_this_plan", "The policy gives no credit for it on this plan.")
            return found.refused("outage_too_short", "The policy gives no credit for an outage of that length.")
        if not facts.knows_the_price:
            return found.refused("unknown_plan", "What the customer pays a month is unknown. Set their monthly_amount.")
        owed = facts.monthly_amount.percent(percents[0])
        if paid_for:
            shares = (
                (each.exact_monthly() or 0) * Fraction(percent)
                for each, percent in zip(paid_for, percents, strict=True)
            )
            owed = Money.nearest(sum(shares, Fraction(0)) / 100, owed.currency)
        elif any(each.status == "trialing" for each in running):
            return found.refused("on_a_trial", "The account is on a trial, which earns no credit.")
        elif facts.goes_by_subscriptions(standing):
            return found.refused("not_paying_now", "The account pays for nothing now, and may have during the outage.")
        if not owed.minor:
            return found.refused("pays_nothing", "The customer pays nothing a month, so there is nothing to credit.")
        if ended_at and facts.as_of - ended_at > timedelta(days=rules.claim_within_days):
            reason = f"A credit must be asked for within {rules.claim_within_days} days of an outage's end."
            return found.refused("claimed_too_late", reason)
        if first_payment is None or first_payment.occurred_at >= (ended_at or facts.as_of):
            return found.refused("had_not_paid", "The account had paid nothing before the outage ended.")
        if ended_at is None:
            earliest = facts.earliest_outage_end
            found = found.noting(f"It earns nothing if it ended before {earliest:%Y-%m-%d}. Check when it was.")
        percent = "% and ".join(map(str, dict.fromkeys(percents)))
        found = found.noting(f"{percent}% of {facts.monthly_amount} a month is {owed}.")
        return self._within(replace(found, basis=f"owed {owed}"), owed)

    def beside(self, others: Sequence[BaseAction], facts: Facts) -> Self:
        """Money goes last, and an upgrade before it must not raise the share for an outage that is over."""
        return self.assess(facts, override=False).action if others and self.amount is None else self

    @property
    def subject(self) -> str:
        return self.incident_id or ""

    def counted_with(self, facts: Facts) -> tuple[list[Money], str]:
        return [] if self.is_for_an_outage else facts.recent_goodwill(), "the last month's goodwill credits"

    def why_a_lead(self, facts: Facts) -> str | None:
        policy, (earlier, name) = facts.policy, self.counted_with(facts)
        total = policy.worth(*earlier, *filter(None, [self.amount]))
        if not any(each.minor for each in earlier) or total <= policy.credits.goodwill_max:
            return None
        limit = policy.money(policy.credits.goodwill_max)
        return f"{policy.rounded(total)}, with {name}, is above the limit of {limit} for goodwill"

    def opposite(self, before: Standing, entry_id: str | None) -> CreditReversal:
        return CreditReversal(entry_id or "", amount=self.amount)

    @property
    def label(self) -> str:
        return f"Credit {self.amount} for {'an outage' if self.is_for_an_outage else 'goodwill'}"

    @property
    def instruction(self) -> str:
        return f"Add a credit of {self.amount} to the customer's balance."

    @property
    def description(self) -> str:
        """Naming the incident is what stops a second credit for it."""
        if self.incident_id:
            return f"Outage credit for incident {self.incident_id}"
        return "Outage credit" if self.is_for_an_outage else "Goodwill credit"

    def done_sentence(self) -> Sentence:
        return Sentence("done.credit", {"amount": self.amount})

    def form(self, facts: Facts) -> tuple[FormField, ...]:
        if self.outage_hours is None:
            return super().form(facts)
        return (FormField("outage_hours", "Hours of outage", "decimal", str(self.outage_hours or "")),)

    @classmethod
    def choices(cls, facts: Facts, charges: Iterable[Entry]) -> Iterator[StaffChoice[Self]]:
        for incident in facts.incidents or ():
            yield StaffChoice(f"Credit for outage {incident.id}", cls(incident.id))
        yield StaffChoice("Goodwill credit", cls())
        if facts.incidents is None:
            yield StaffChoice("Credit for an outage", cls(outage_hours=Decimal(0)), needs_its_form=True)

    @classmethod
    def from_terms(cls, terms: Mapping[str, object], facts: Facts) -> Self:
        """A listed incident has its own length, so typed hours are then ignored."""
        credit = super().from_terms({**terms, "outage_hours": None} if terms.get("incident_id") else terms, facts)
        if credit.amount is None and not credit.is_for_an_outage:
            raise Invalid("amount_missing", "A goodwill credit needs an amount.")
        return credit

    def currency(self, facts: Facts) -> str:
        return facts.monthly_amount.currency if self.is_for_an_outage else facts.policy.currency


def _percent(hours: Decimal, plan: str, rules: CreditRules) -> Decimal:
    reached = [step for step in rules.outage if hours >= step.from_hours and (step.plans is None or plan in step.plans)]
    # Of two steps that start together, the one that names the plan holds.
    return max(reached, key=lambda step: (step.from_hours, bool(step.plans))).percent if reached else Decimal(0)


def _hours(hours: Decimal) -> str:
    # Cut, not rounded: 3.999 hours must not read as 4 beside a step that starts at 4.
    return "1 hour" if hours == 1 else f"{Decimal(int(hours * 100)) / 100:f} hours"
