"""A customer's account, and what its rows add up to."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Literal, Self

from countersign.domain.invoices import Invoice, Part, Remainder
from countersign.domain.money import Money
from countersign.domain.subscriptions import Period, Subscription

AccountStatus = Literal["active", "suspended", "cancelled"]
EntryKind = Literal["charge", "refund", "credit", "credit_reversal"]
# `approved` is an action that a person signed and that is not in the ledger yet. Its money is spoken for.
EntryStatus = Literal["completed", "pending", "failed", "disputed", "approved"]

_SPOKEN_FOR = ("completed", "pending", "approved")


@dataclass(frozen=True)
class AccountState:
    plan: str
    status: AccountStatus
    monthly_amount: Money | None = None  # None: the plan's list price.


@dataclass(frozen=True)
class Standing(AccountState):
    """The part of an account that an action can change."""

    subscriptions: tuple[Subscription, ...] = ()  # Oldest first, with those that have ended.

    @property
    def state(self) -> AccountState:
        return AccountState(self.plan, self.status, self.monthly_amount)

    @property
    def paid_monthly(self) -> Money | None:
        """For its plans and add-ons, after discount and before tax. None if it has no subscription."""
        if not self.subscriptions:
            return None
        paid_for = [each for each in self.subscriptions if each.is_paid_for]
        exact = sum((each.exact_monthly() or Fraction(0) for each in paid_for), Fraction(0))
        return Money.nearest(exact, (paid_for or self.subscriptions)[-1].currency)

    @property
    def running(self) -> tuple[Subscription, ...]:
        """The plans and add-ons that have not ended."""
        return tuple(each for each in self.subscriptions if not each.has_ended)

    def subscription(self, subscription_id: str | None) -> Subscription | None:
        return next((each for each in self.subscriptions if each.id == subscription_id), None)

    def with_add_ons(self, subscription_id: str) -> tuple[Subscription, ...]:
        """Those of them that are running."""
        return tuple(each for each in self.running if subscription_id in (each.id, each.parent_id))

    def plan_of(self, subscription: Subscription) -> Subscription:
        """An add-on's plan. Anything else is its own."""
        return self.subscription(subscription.parent_id) or subscription

    def having(self, *changed: Subscription) -> Self:
        """With these in place of the subscriptions of their ids. The account's plan and status follow them."""
        by_id = {each.id: each for each in changed}
        now = tuple(by_id.get(each.id, each) for each in self.subscriptions)
        if now == self.subscriptions:
            return self
        plans = [each.item.plan for each in now if not each.has_ended and each.parent_id is None]
        return replace(
            self,
            plan=plans[0] if plans and self.plan not in plans else self.plan,
            status=self.status if plans else "cancelled",
            subscriptions=now,
        )

    def as_of(self, now: datetime) -> Self:
        """With what has come due. An add-on ends with its plan."""
        due = self.having(*(each.as_of(now) for each in self.subscriptions))
        left_over = [each for each in due.running if due.plan_of(each).has_ended]
        return due.having(*(each.ended(due.plan_of(each).cancel_at or now) for each in left_over))


@dataclass(frozen=True)
class AccountFact:
    """Anything else that the company knows about an account."""

    label: str
    value: str
    is_public: bool = False  # Only these may be told to the customer.


@dataclass(frozen=True)
class Customer:
    id: str
    name: str
    email: str
    company: str
    standing: Standing
    erased: bool = False  # Their ledger has lost its descriptions, so it no longer says what is owed.


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    kind: EntryKind
    status: EntryStatus
    amount: Money
    description: str
    occurred_at: datetime
    refunds_id: str | None = None
    # The local ledger wrote it during a trial that is now over. It still counts, so that nothing is paid twice.
    paid_nobody: bool = False
    invoice_id: str | None = None
    part: Part | None = None  # On a refund that is known to be of a part of its charge's invoice.

    @property
    def counts(self) -> bool:
        """Whether this money has gone, or is on its way, to the customer."""
        return self.kind in ("refund", "credit") and self.status in _SPOKEN_FOR


@dataclass(frozen=True)
class Incident:
    id: str
    title: str
    started_at: datetime
    ended_at: datetime | None
    only_for: str | None = None  # A fact that an account must have, as in "Region=EU".

    @property
    def hours(self) -> Decimal | None:
        if self.ended_at is None:
            return None
        # Two times in one zone subtract as the clock reads, which is an hour out when the clocks change.
        length = self.ended_at.astimezone(UTC) - self.started_at.astimezone(UTC)
        return Decimal(length // timedelta(seconds=1)) / 3600


class _Returned:
    """The refunds that count against each charge, and how much of them does, by the charge's id."""

    def __init__(self) -> None:
        self.refunds: dict[str, list[Entry]] = {}
        self.minor: Counter[str] = Counter()

    def add(self, charge: Entry, refund: Entry, minor: int) -> None:
        self.refunds.setdefault(charge.id, []).append(refund)
        self.minor[charge.id] += minor

    def spread(self, refund: Entry, minor: int, charges: list[Entry]) -> int:
        """Lay this much on the last charges, and return what they cannot take. One that is used up leaves the list."""
        while minor > 0 and charges:
            taken = min(minor, charges[-1].amount.minor - self.minor[charges[-1].id])
            if taken > 0:
                self.add(charges[-1], refund, taken)
                minor -= taken
            else:
                charges.pop()
        return minor


@dataclass(frozen=True)
class Account:
    customer: Customer
    entries: tuple[Entry, ...]  # Oldest first. Of two rows with one time, the one recorded later is the later.
    invoices: tuple[Invoice, ...] = ()  # Oldest first.
    facts: tuple[AccountFact, ...] = ()
    trial_days_added: Mapping[str, int] = field(default_factory=dict)  # By subscription, over all our extensions.
    being_changed: frozenset[str] = frozenset()  # Subscriptions with an action that is approved and not finished.

    @cached_property
    def charges(self) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.entries if entry.kind == "charge")

    @cached_property
    def _by_id(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self.entries}

    def add_up(self) -> None:
        _ = self._by_id, self._returned, self._taken_back, self.first_payment, self._invoices, self._parts

    def entry(self, entry_id: str | None, kind: EntryKind) -> Entry | None:
        found = self._by_id.get(entry_id or "")
        return found if found and found.kind == kind else None

    @cached_property
    def payouts(self) -> tuple[Entry, ...]:
        """The refunds and credits that count."""
        return tuple(entry for entry in self.entries if entry.counts)

    @cached_property
    def first_payment(self) -> Entry | None:
        return next((charge for charge in self.charges if charge.status == "completed" and charge.amount.minor), None)

    @cached_property
    def _returned(self) -> _Returned:
        returned = _Returned()
        refunds = [entry for entry in self.payouts if entry.kind == "refund"]
        # A credit that names a charge has returned that much of it, as a credit note does.
        for refund in self.payouts:
            if charge := self.entry(refund.refunds_id, "charge"):
                returned.add(charge, refund, refund.amount.minor)
        # A refund that names no charge falls on earlier ones: those of its own amount first, and newest first.
        to_come = [charge for charge in reversed(self.charges) if charge.status == "completed"]
        by_amount: defaultdict[Money, list[Entry]] = defaultdict(list)
        by_currency: defaultdict[str, list[Entry]] = defaultdict(list)
        for refund in refunds:
            if refund.refunds_id is None:
                while to_come and to_come[-1].occurred_at <= refund.occurred_at:
                    charge = to_come.pop()
                    by_amount[charge.amount].append(charge)
                    by_currency[charge.amount.currency].append(charge)
                rest = returned.spread(refund, refund.amount.minor, by_amount[refund.amount])
                returned.spread(refund, rest, by_currency[refund.amount.currency])
        return returned

    def refunds_of(self, charge: Entry) -> Sequence[Entry]:
        return self._returned.refunds.get(charge.id, ())

    def refunded(self, charge: Entry) -> Money:
        return Money(self._returned.minor[charge.id], charge.amount.currency)

    def left(self, charge: Entry) -> Money:
        return Money(max(0, charge.amount.minor - self.refunded(charge).minor), charge.amount.currency)

    @cached_property
    def _taken_back(self) -> Counter[str | None]:
        taken: Counter[str | None] = Counter()
        for entry in self.entries:
            if entry.kind == "credit_reversal" and entry.status in _SPOKEN_FOR:
                taken[entry.refunds_id] += entry.amount.minor
        return taken

    def taken_back(self, credit: Entry) -> Money:
        """How much of a credit has been reversed, or is approved to be."""
        return Money(self._taken_back[credit.id], credit.amount.currency)

    @cached_property
    def _invoices(self) -> dict[str, Invoice]:
        return {invoice.id: invoice for invoice in self.invoices}

    def invoice_of(self, charge: Entry) -> Invoice | None:
        return self._invoices.get(charge.invoice_id or "")

    @property
    def unpaid_invoices(self) -> list[Invoice]:
        return [invoice for invoice in self.invoices if invoice.is_unpaid]

    def period_of(self, invoice: Invoice) -> Period | None:
        subscription = self.customer.standing.subscription(invoice.subscription_id)
        return invoice.period or (subscription.period_around(invoice.issued_at) if subscription else None)

    @cached_property
    def _parts(self) -> dict[str | None, list[Part]]:
        parts: dict[str | None, list[Part]] = {}
        for refund in self.payouts:
            if refund.part and (charge := self.entry(refund.refunds_id, "charge")):
                parts.setdefault(charge.invoice_id, []).append(refund.part)
        return parts

    def remainder_of(self, invoice: Invoice) -> Remainder:
        return Remainder(invoice, self._parts.get(invoice.id, ()))

    def has_fact(self, wanted: str) -> bool:
        """`wanted` is a label and a value, as in "Region=EU". Case and spaces around them do not matter."""
        label, _, value = (each.strip().casefold() for each in wanted.partition("="))
        return any((fact.label.casefold(), fact.value.casefold()) == (label, value) for fact in self.facts)
