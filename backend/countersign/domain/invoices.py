"""An invoice, and what a part of it is worth."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from typing import Literal

from pydantic import ConfigDict, with_config

from countersign.domain.money import Money
from countersign.domain.subscriptions import Period

InvoiceStatus = Literal["paid", "open", "void", "uncollectible"]
LineKind = Literal["plan", "addon", "usage", "proration", "discount", "tax", "other"]


@dataclass(frozen=True, slots=True)
class Line:
    id: str
    kind: LineKind
    description: str
    amount: Money  # For the whole line. It may be negative.
    quantity: int | None = None

    @property
    def is_a_purchase(self) -> bool:
        """Tax and discounts are spread over the other lines."""
        return self.kind not in ("tax", "discount")

    @property
    def units(self) -> int:
        return self.quantity or 1


# A mistyped `units` must not return the whole line.
@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class LineUnits:
    line_id: str
    units: int | None = None  # None: all that have not gone back.


@dataclass(frozen=True)
class Part:
    """Which part of its invoice a refund returns: some lines with their tax and discount, or the tax alone."""

    lines: tuple[LineUnits, ...] = ()
    tax: bool = False


@dataclass(frozen=True, slots=True)
class Invoice:
    id: str
    status: InvoiceStatus
    issued_at: datetime
    total: Money
    lines: tuple[Line, ...] = ()
    number: str | None = None
    subscription_id: str | None = None
    due_at: datetime | None = None
    url: str | None = None
    failure_reason: str | None = None
    next_attempt_at: datetime | None = None
    period: Period | None = None  # None: the subscription's period in which it was issued.

    @property
    def name(self) -> str:
        return self.number or self.id

    @property
    def is_unpaid(self) -> bool:
        return self.status in ("open", "uncollectible") and self.total.minor > 0

    @property
    def adds_up(self) -> bool:
        """One whose lines are not known contradicts nothing."""
        return not self.lines or sum(line.amount.minor for line in self.lines) == self.total.minor

    @property
    def is_for_a_period(self) -> bool:
        """As a renewal is, and a proration or a top-up is not. One whose lines are not known may be."""
        return not self.lines or any(line.kind in ("plan", "addon") for line in self.lines)

    @property
    def is_a_proration(self) -> bool:
        return not self.is_for_a_period and any(line.kind == "proration" for line in self.lines)

    @property
    def tax(self) -> int:
        return sum(line.amount.minor for line in self.lines if line.kind == "tax")

    def line(self, line_id: str) -> Line | None:
        return next((line for line in self.lines if line.id == line_id), None)


class Remainder:
    """What is left of an invoice's parts, after earlier refunds of some of them. Sums are exact minor units."""

    def __init__(self, invoice: Invoice, returned: Iterable[Part]) -> None:
        self.invoice = invoice
        self.tax_went_back = False
        self._units: Counter[str] = Counter()
        for part in returned:
            self.tax_went_back |= part.tax
            for each in part.lines:
                if line := invoice.line(each.line_id):
                    self._units[line.id] += each.units or line.units
        self.purchases = sum(line.amount.minor for line in invoice.lines if line.is_a_purchase)

    def units_of(self, line: Line) -> int:
        return max(0, line.units - self._units[line.id])

    @property
    def spread(self) -> int:
        """What the purchases share: the total, less the tax if that has gone back on its own."""
        return self.invoice.total.minor - (self.invoice.tax if self.tax_went_back else 0)

    def share(self, line: Line, units: int) -> Fraction:
        return self.spread * self._weight(line, units)

    def share_kept(self, line: Line, units: int, kinds: Collection[LineKind]) -> Fraction:
        """How much of that share stays, where lines of these kinds are not refundable."""
        if line.kind in kinds:
            return self.share(line, units)
        keeps_the_tax = "tax" in kinds and not self.tax_went_back
        return self.invoice.tax * self._weight(line, units) if keeps_the_tax else Fraction(0)

    def all_kept(self, kinds: Collection[LineKind]) -> Fraction:
        """A line that stays is rounded on its own, as it would be if a lead returned it."""
        kept = Fraction(0)
        for line in (line for line in self.invoice.lines if line.is_a_purchase):
            share = self.share_kept(line, self.units_of(line), kinds)
            kept += Money.nearest(share, self.invoice.total.currency).minor if line.kind in kinds else share
        return kept

    @property
    def tax(self) -> Fraction:
        """A line that went back took its tax with it."""
        if self.tax_went_back:
            return Fraction(0)
        gone = sum(self._weight(line, line.units - self.units_of(line)) for line in self.invoice.lines)
        return self.invoice.tax * (1 - Fraction(gone))

    def _weight(self, line: Line, units: int) -> Fraction:
        return Fraction(line.amount.minor * units, line.units * self.purchases) if self.purchases > 0 else Fraction(0)
