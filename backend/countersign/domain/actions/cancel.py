"""Ends one subscription with its add-ons, or one add-on: at the end of its period, or now."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from typing import TYPE_CHECKING, ClassVar, Literal, Self

from countersign.domain.actions.base import Assessment, BaseAction, StaffChoice
from countersign.domain.actions.forms import Effect, FormField, choice_of
from countersign.domain.actions.on_a_subscription import SubscriptionAction
from countersign.domain.facts import Facts
from countersign.domain.ledger import Entry, Standing
from countersign.domain.money import Money
from countersign.domain.sentences import Sentence
from countersign.domain.subscriptions import Subscription, When

if TYPE_CHECKING:
    from countersign.domain.actions.reactivate import Reactivate


@dataclass(frozen=True)
class Cancel(SubscriptionAction):
    kind: ClassVar[Literal["cancel"]] = "cancel"
    title = "Cancellation"
    topic = "status"
    reversible = True
    worked_out = ("was", "add_ons", "for_its_refund")

    when: When = "period_end"
    was: Subscription | None = None  # As it was assessed.
    add_ons: tuple[Subscription, ...] = ()  # Those that end with it.
    for_its_refund: bool = False  # It is `now` only because the period's charge goes back too.

    def assess(self, facts: Facts, *, override: bool) -> Assessment[Self]:
        found, subscription = self._begin(facts)
        if subscription is None:
            return found
        add_ons = tuple(each for each in facts.standing.running if each.parent_id == subscription.id)
        found = replace(
            found,
            action=replace(self, was=subscription, add_ons=add_ons),
            basis=" with ".join([found.basis, *sorted(each.id for each in add_ons)]),
        )
        name, end = subscription.item.title, subscription.period.end
        if subscription.has_ended:
            return found.already_done("already_ended", f"{name} has already ended.")
        found = found.noting(f"{subscription.in_words()}, is {subscription.status.replace('_', ' ')}.")
        if facts.as_of < subscription.period.start:
            found = found.noting("It renewed after the customer asked, so that charge may be owed back.")
        for each in (each for each in (subscription, *add_ons) if each.scheduled):
            found = found.noting(f"The change to {each.scheduled} is dropped, even if this is withdrawn later.")
        if self.when == "now":
            why = "its period's charge goes back" if self.for_its_refund else "that was asked for"
            return found.noting(f"It ends now, since {why}. That cannot be taken back.")
        if subscription.cancel_at:
            return found.already_done(
                "already_ending", f"It is already due to end on {subscription.cancel_at:%Y-%m-%d}."
            )
        if end <= facts.now:
            return found.refused("period_over", f"Its period ended on {end:%Y-%m-%d}, so it can only end now.")
        return found.noting(f"It runs until {end:%Y-%m-%d}, and is not renewed.")

    def beside(self, others: Sequence[BaseAction], facts: Facts) -> Self:
        if self.when == "now" and not self.for_its_refund:
            return self
        is_refunded = any(other.returns_the_period_of(self.subscription_id, facts) for other in others)
        return replace(self, when="now" if is_refunded else "period_end", for_its_refund=is_refunded)

    def monthly_difference(self) -> Money | None:
        if self.was is None:
            return None
        lost = sum((each.exact_monthly() or Fraction(0) for each in (self.was, *self.add_ons)), Fraction(0))
        return Money.nearest(-lost, self.was.currency)

    def why_a_lead(self, facts: Facts) -> str | None:
        is_priced = all(each.price() for each in facts.standing.with_add_ons(self.subscription_id))
        return None if is_priced else "What the subscription costs is unknown"

    def applied_to(self, standing: Standing, at: datetime) -> Standing:
        ending = standing.with_add_ons(self.subscription_id)
        if self.when == "now":
            return standing.having(*(each.ended(at) for each in ending))
        end = self.was.period.end if self.was else at
        return standing.having(
            *(replace(each, cancel_at=min(each.cancel_at or end, end), scheduled=None) for each in ending)
        )

    @property
    def can_be_reverted(self) -> bool:
        return self.when == "period_end"

    def opposite(self, before: Standing, entry_id: str | None) -> "Reactivate | None":
        # Imported here, since each of the two reverts the other.
        from countersign.domain.actions.reactivate import Reactivate

        return Reactivate(self.subscription_id, restores=before) if self.can_be_reverted else None

    @property
    def label(self) -> str:
        if self.was is None:
            return f"Cancel subscription {self.subscription_id}"
        also = f", with {' and '.join(each.item.title for each in self.add_ons)}," if self.add_ons else ""
        when = "now" if self.when == "now" else f"at the end of its period, on {self.was.period.end:%Y-%m-%d}"
        return f"Cancel {self.was.item.title}{also} {when}"

    @property
    def instruction(self) -> str:
        return f"{self.label} (subscription {self.subscription_id}). Give no proration or credit for it."

    def effect(self, facts: Facts) -> Effect | None:
        if self.was is None:
            return None
        before = "; ".join(each.in_words() for each in (self.was, *self.add_ons))
        return Effect(before, "Ended, and not renewed", None if self.when == "now" else self.was.period.end)

    def done_sentence(self) -> Sentence:
        assert self.was, "Only an action that was assessed is carried out."
        what = "add_on" if self.was.parent_id else "plan_with_add_ons" if self.add_ons else "plan"
        name = Sentence(f"subscription.{what}", {"plan": self.was.item.title})
        return Sentence(f"done.cancel_{self.when}", {"subscription": name, "until": self.was.period.end})

    def form(self, facts: Facts) -> tuple[FormField, ...]:
        return (choice_of("when", "Ends", self.when, {"period_end": "At the end of its period", "now": "Now"}),)

    @classmethod
    def choices(cls, facts: Facts, charges: Iterable[Entry]) -> Iterator[StaffChoice[Self]]:
        for each in facts.standing.running if facts.lists_subscriptions else ():
            when: When = "now" if each.cancel_at or each.period.end <= facts.now else "period_end"
            yield StaffChoice(f"Cancel {each.item} ({each.id})", cls(each.id, when))
