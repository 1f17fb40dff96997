"""Makes a suspended or cancelled account active again. Given a subscription, it withdraws that one's cancellation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import ClassVar, Literal, Self

from countersign.domain.actions.base import Assessment, BaseAction, StaffChoice
from countersign.domain.actions.cancel import Cancel
from countersign.domain.actions.forms import Effect
from countersign.domain.actions.on_a_subscription import begin_assessing, is_as_it_was_left
from countersign.domain.actions.suspend import Suspend
from countersign.domain.facts import Facts
from countersign.domain.ledger import AccountState, Entry, Standing
from countersign.domain.policy import Policy
from countersign.domain.renewals import renewals_of
from countersign.domain.sentences import Sentence
from countersign.domain.subscriptions import Subscription


@dataclass(frozen=True)
class Reactivate(BaseAction):
    kind: ClassVar[Literal["reactivate"]] = "reactivate"
    title = "Reactivation"
    topic = "status"
    reversible = True
    worked_out = ("restores", "was")

    subscription_id: str | None = None
    restores: AccountState | None = None  # On a revert: the account as it was.
    was: Subscription | None = None  # As it was assessed.

    def assess(self, facts: Facts, *, override: bool) -> Assessment[Self]:
        found = self._withdrawal(self.subscription_id, facts) if self.subscription_id else self._of_the_account(facts)
        # Our own mistake is put right whatever the customer owes.
        unpaid = facts.account.unpaid_invoices if facts.lists_subscriptions and not self.restores else []
        if found.obstacle or not unpaid:
            return found
        return found.refused("invoice_unpaid", f"Invoice {unpaid[0].name} of {unpaid[0].total} must be paid first.")

    def _of_the_account(self, facts: Facts) -> Assessment[Self]:
        standing = facts.standing
        found = Assessment(self, basis=standing.status)
        if standing.status == "active" and not (facts.lists_subscriptions and _paused(standing)):
            return found.already_done("wrong_status", "The account is already active.")
        if facts.lists_subscriptions and standing.subscriptions and not standing.running:
            return found.refused("already_ended", "Every subscription has ended. A new one would have to be bought.")
        status = "paused" if standing.status == "active" else standing.status
        found = found.noting(f"The account is {status} and becomes {self.applied_to(standing, facts.now).status}.")
        last = facts.account.charges[-1] if facts.account.charges else None
        if last and last.status != "completed":
            return found.noting(f"Its last charge, {last.id} of {last.amount}, is {last.status}.")
        return found

    def _withdrawal(self, subscription_id: str, facts: Facts) -> Assessment[Self]:
        found, was = begin_assessing(self, subscription_id, facts)
        if was is None:
            return found
        found, plan = replace(found, action=replace(self, was=was)), facts.standing.plan_of(was)
        if was.has_ended:
            return found.refused("already_ended", f"{was.item.title} has ended. A new one would have to be bought.")
        if was.cancel_at is None:
            return found.already_done("not_ending", f"{was.item.title} is not due to end.")
        if plan is not was and plan.cancel_at:
            return found.refused("plan_ends", f"It ends with {plan.item.title}. Withdraw that cancellation.")
        return found.noting(f"{was.in_words()}, is due to end on {was.cancel_at:%Y-%m-%d}, and renews instead.")

    @property
    def subject(self) -> str:
        return self.subscription_id or ""

    def chosen_executor(self, policy: Policy) -> str | None:
        return policy.executors.cancel if self.subscription_id else policy.executors.reactivate

    def applied_to(self, standing: Standing, at: datetime) -> Standing:
        if self.subscription_id:
            own = standing.subscription(self.subscription_id)
            ending = [
                each for each in standing.with_add_ons(self.subscription_id) if own and each.cancel_at == own.cancel_at
            ]
            return standing.having(*(replace(each, cancel_at=None) for each in ending))
        resumed = (
            replace(each, status="trialing" if each.trial_end and each.trial_end > at else "active")
            for each in _paused(standing)
        )
        return replace(standing.having(*resumed), status=self.restores.status if self.restores else "active")

    def still_stands(self, before: Standing, at: datetime, now: Standing) -> bool:
        if self.subscription_id:
            return is_as_it_was_left(self, self.subscription_id, before, at, now)
        return super().still_stands(before, at, now)

    def opposite(self, before: Standing, entry_id: str | None) -> Suspend | Cancel:
        return Cancel(self.subscription_id) if self.subscription_id else Suspend(restores=before)

    @property
    def label(self) -> str:
        if self.subscription_id:
            return f"Withdraw the cancellation of {self.was.item.title if self.was else self.subscription_id}"
        return "Reactivate the account"

    @property
    def instruction(self) -> str:
        return f"{self.label} (subscription {self.subscription_id})." if self.subscription_id else f"{self.label}."

    def effect(self, facts: Facts) -> Effect | None:
        was = self.was
        if was is None:
            return super().effect(facts)
        before, after = f"Ends on {was.cancel_at:%Y-%m-%d}", f"Renews on {was.period.end:%Y-%m-%d}"
        renewing = renewals_of(self.applied_to(facts.standing, facts.now).with_add_ons(was.id))
        return Effect(before, after, None, renewing[0].amount if renewing else None, was.item.interval)

    def done_sentence(self) -> Sentence:
        if self.was is None:
            return Sentence("done.reactivate")
        return Sentence("done.cancellation_withdrawn", {"plan": self.was.item.title, "renewal": self.was.period.end})

    @classmethod
    def choices(cls, facts: Facts, charges: Iterable[Entry]) -> Iterator[StaffChoice[Self]]:
        yield StaffChoice(cls().label, cls())
        for each in facts.standing.running if facts.lists_subscriptions else ():
            plan = facts.standing.plan_of(each)
            if each.cancel_at and (plan is each or not plan.cancel_at):
                yield StaffChoice(f"Withdraw the cancellation of {each.item} ({each.id})", cls(each.id))


def _paused(standing: Standing) -> list[Subscription]:
    return [each for each in standing.running if each.status == "paused"]
