"""A customer's account, and what its rows add up to."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import Literal

from countersign.domain.money import Money
from countersign.domain.series import gaps_in_a_series, pauses_before_a_series

AccountStatus = Literal["active", "suspended", "cancelled"]
EntryKind = Literal["charge", "refund", "credit", "credit_reversal"]
# `approved` is an action that a person signed and that is not in the ledger yet. Its money is spoken for.
EntryStatus = Literal["completed", "pending", "failed", "disputed", "approved"]

_SPOKEN_FOR = ("completed", "pending", "approved")
_DUPLICATE_TAG = re.compile(r"[(\[]\s*(?:duplicate|dup)(?: charge| payment)?\s*[)\]]", re.IGNORECASE)


@dataclass(frozen=True)
class Standing:
    """The part of an account that an action can change."""

    plan: str
    status: AccountStatus
    monthly_amount: Money | None = None  # None: the plan's list price.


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

    @cached_property
    def charges(self) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.entries if entry.kind == "charge")

    @cached_property
    def _by_id(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self.entries}

    def add_up(self) -> None:
        _ = self._by_id, self._returned, self._taken_back, self.first_payment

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
        for refund in refunds:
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

    def duplicates(self, within_days: int) -> dict[str, Entry | None]:
        """The id of each duplicate charge, with the first charge that it repeats, where the ledger shows one."""
        alike: defaultdict[tuple[Money, str], list[Entry]] = defaultdict(list)
        for charge in self.charges:
            if charge.status == "completed":
                words = _DUPLICATE_TAG.sub(" ", charge.description).casefold().split()
                alike[charge.amount, " ".join(words)].append(charge)
        within = timedelta(days=within_days)
        return dict(pair for charges in alike.values() for pair in _duplicates_among(charges, within).items())


def _duplicates_among(alike: Sequence[Entry], within: timedelta) -> dict[str, Entry | None]:
    gaps = [later.occurred_at - earlier.occurred_at for earlier, later in pairwise(alike)]
    close = {place for place, gap in enumerate(gaps) if gap <= within}
    steady = gaps_in_a_series(gaps) if close else set()
    repeating = close - steady - pauses_before_a_series(gaps, steady)
    found: dict[str, Entry | None] = {}
    for place, charge in enumerate(alike):
        is_tagged = _DUPLICATE_TAG.search(charge.description)
        if place - 1 in repeating:
            twin = alike[place - 1]
            if twin.id in found and found[twin.id] is None:
                # The twin is tagged and repeats nothing, so the two are a pair. One of them must stand.
                if not is_tagged:
                    found[twin.id] = charge
                    continue
                del found[twin.id]
            found[charge.id] = found.get(twin.id) or twin
        elif is_tagged:
            found[charge.id] = None
    return found
