"""A customer's account, and what its rows add up to."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Literal

from countersign.domain.money import Money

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


@dataclass(frozen=True)
class Entry:
    id: str
    kind: EntryKind
    status: EntryStatus
    amount: Money
    description: str
    occurred_at: datetime
    refunds_id: str | None = None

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
        return Decimal((self.ended_at - self.started_at) // timedelta(seconds=1)) / 3600


@dataclass(frozen=True)
class Share:
    """The part of one refund that counts against one charge."""

    refund: Entry
    minor: int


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

    def entry(self, entry_id: str | None, kind: EntryKind) -> Entry | None:
        found = self._by_id.get(entry_id or "")
        return found if found and found.kind == kind else None

    @cached_property
    def _shares(self) -> dict[str, list[Share]]:
        shares: dict[str, list[Share]] = {charge.id: [] for charge in self.charges}
        refunds = [entry for entry in self.entries if entry.kind == "refund" and entry.counts]
        for refund in refunds:
            if refund.refunds_id in shares:
                shares[refund.refunds_id].append(Share(refund, refund.amount.minor))
        for refund in refunds:
            if refund.refunds_id is None:
                self._spread(refund, shares)
        return shares

    def _spread(self, refund: Entry, shares: dict[str, list[Share]]) -> None:
        """A refund that names no charge falls on earlier ones: those of its own amount first, and newest first."""
        earlier = [
            charge
            for charge in reversed(self.charges)
            if charge.status == "completed"
            and charge.amount.currency == refund.amount.currency
            and charge.occurred_at <= refund.occurred_at
        ]
        rest = refund.amount.minor
        for charge in sorted(earlier, key=lambda charge: charge.amount != refund.amount):
            taken = min(rest, charge.amount.minor - sum(share.minor for share in shares[charge.id]))
            if taken > 0:
                shares[charge.id].append(Share(refund, taken))
                rest -= taken

    def refunds_of(self, charge: Entry) -> tuple[Entry, ...]:
        return tuple(share.refund for share in self._shares[charge.id])

    def refunded(self, charge: Entry) -> Money:
        return Money(sum(share.minor for share in self._shares[charge.id]), charge.amount.currency)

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
        found: dict[str, Entry | None] = {}
        latest: dict[tuple[Money, str], Entry] = {}
        for charge in self.charges:
            if charge.status != "completed":
                continue
            untagged, tags = _DUPLICATE_TAG.subn(" ", charge.description)
            likeness = (charge.amount, " ".join(untagged.casefold().split()))
            twin = latest.get(likeness)
            latest[likeness] = charge
            if twin and charge.occurred_at - twin.occurred_at <= timedelta(days=within_days):
                if twin.id in found and found[twin.id] is None:
                    # The twin is tagged and repeats nothing, so the two are a pair. One of them must stand.
                    if not tags:
                        found[twin.id] = charge
                        continue
                    del found[twin.id]
                found[charge.id] = found.get(twin.id) or twin
            elif tags:
                found[charge.id] = None
        return found
