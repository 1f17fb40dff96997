"""How much of a charge a refund can return: all of it, some lines of its invoice, its tax, or its unused time."""

from dataclasses import dataclass, replace
from fractions import Fraction

from countersign.domain.facts import Facts
from countersign.domain.invoices import Invoice, LineUnits, Part
from countersign.domain.ledger import Entry
from countersign.domain.money import Money


class NotRefundable(Exception):
    """Its arguments are an obstacle's code, and the reason in words."""


@dataclass(frozen=True)
class Refundable:
    owed: Money
    most: Money  # With the lines that only a lead's override returns.
    arithmetic: tuple[str, ...] = ()
    part: Part | None = None  # With every line's units filled in.
    names_what_is_kept: bool = False  # The part itself is not refundable.

    @property
    def asked(self) -> Money:
        """What is meant where no amount is given."""
        return self.most if self.names_what_is_kept or not self.owed.minor else self.owed


def whole(charge: Entry, facts: Facts) -> Refundable:
    """What is left of it, less its lines that are not refundable. A duplicate bought nothing, so it all goes back."""
    left, invoice, kinds = (
        facts.account.left(charge),
        facts.account.invoice_of(charge),
        facts.policy.refunds.not_refundable,
    )
    if invoice is None or charge.id in facts.duplicates:
        return Refundable(left, left)
    _require_sound(invoice, charge)
    kept = Money.nearest(facts.account.remainder_of(invoice).all_kept(kinds), left.currency)
    if kept.minor <= 0:
        return Refundable(left, left)
    reason = f"{kept} of invoice {invoice.name} is for {' and '.join(kinds)}, which only a lead's override returns."
    return Refundable(Money(max(0, left.minor - kept.minor), left.currency), left, (reason,))


def part_of(charge: Entry, part: Part, facts: Facts) -> Refundable:
    account, currency = facts.account, charge.amount.currency
    invoice = account.invoice_of(charge)
    if invoice is None or not invoice.lines:
        raise NotRefundable("no_invoice", "Its invoice's lines are not known, so a part of it cannot be worked out.")
    _require_sound(invoice, charge)
    if part.tax == bool(part.lines) or len({each.line_id for each in part.lines}) < len(part.lines):
        raise NotRefundable("bad_part", "Name either the tax, or some lines, each once. A line takes its tax with it.")
    found = _tax(invoice, facts) if part.tax else _lines(invoice, part, facts)
    left = account.left(charge)
    # Each earlier share may have been rounded up.
    if found.most.minor - left.minor > len(account.refunds_of(charge)):
        raise NotRefundable("more_than_is_left", f"That part is worth {found.most}, and the charge has {left} left.")
    owed, most = (Money(min(each.minor, left.minor), currency) for each in (found.owed, found.most))
    return replace(found, owed=owed, most=most)


def unused_time(charge: Entry, facts: Facts) -> Refundable:
    subscription = facts.renewed_by(charge)
    if not facts.policy.subscriptions.refund_unused_time:
        raise NotRefundable("no_unused_time", "The policy does not return unused time.")
    if subscription is None or not subscription.has_ended:
        raise NotRefundable("still_running", "Unused time goes back only if the period that it paid for ends now.")
    invoice, earlier = facts.account.invoice_of(charge), facts.account.refunded(charge)
    period = (invoice.period if invoice else None) or subscription.period
    share = period.share_left(min(facts.as_of, subscription.cancel_at or facts.as_of))
    paid = Money(whole(charge, facts).owed.minor + earlier.minor, earlier.currency)
    unused = Money.nearest(paid.minor * share, paid.currency)
    owed = Money(max(0, unused.minor - earlier.minor), paid.currency)
    if not owed.minor:
        raise NotRefundable("nothing_unused", "No unused time is left to return.")
    return Refundable(owed, owed, (f"{float(share):.1%} of its period is unused: {unused} of {paid}.",))


def _require_sound(invoice: Invoice, charge: Entry) -> None:
    if not invoice.adds_up:
        raise NotRefundable("rows_disagree", f"The lines of invoice {invoice.name} do not add up to its total.")
    if invoice.total.currency != charge.amount.currency:
        raise NotRefundable("rows_disagree", f"Invoice {invoice.name} is in another currency than its charge.")


def _tax(invoice: Invoice, facts: Facts) -> Refundable:
    tax = Money.nearest(facts.account.remainder_of(invoice).tax, invoice.total.currency)
    if invoice.tax <= 0:
        raise NotRefundable("no_tax", f"Invoice {invoice.name} has no tax.")
    if tax.minor <= 0:
        raise NotRefundable("part_returned", f"The tax of invoice {invoice.name} has already gone back.")
    owed = Money(0, tax.currency) if "tax" in facts.policy.refunds.not_refundable else tax
    return Refundable(
        owed, tax, (f"The tax of invoice {invoice.name} that has not gone back is {tax}.",), Part(tax=True)
    )


def _lines(invoice: Invoice, part: Part, facts: Facts) -> Refundable:
    remainder, currency = facts.account.remainder_of(invoice), invoice.total.currency
    kinds, names_what_is_kept = facts.policy.refunds.not_refundable, False
    owed = most = Fraction(0)
    chosen, arithmetic = [], []
    for wanted in part.lines:
        line = invoice.line(wanted.line_id)
        if line is None or not line.is_a_purchase or line.amount.minor <= 0 or remainder.purchases <= 0:
            raise NotRefundable("unknown_line", f"Invoice {invoice.name} has no such line that was paid for.")
        left = remainder.units_of(line)
        units = left if wanted.units is None else wanted.units
        if not left:
            raise NotRefundable("part_returned", f"Line {line.id} has already gone back.")
        if not 1 <= units <= left:
            raise NotRefundable("bad_units", f"From 1 to {left} of the units of line {line.id} can go back.")
        share = remainder.share(line, units)
        most += share
        owed += share - remainder.share_kept(line, units, kinds)
        names_what_is_kept |= line.kind in kinds
        chosen.append(LineUnits(line.id, units))
        count = f" × {units}/{line.units}" if line.units > 1 else ""
        spread, purchases = Money(remainder.spread, currency), Money(remainder.purchases, currency)
        arithmetic.append(
            f"Line {line.id} ({line.kind}) of invoice {invoice.name}: {spread.decimal} × {line.amount.decimal}{count}"
            f" ÷ {purchases.decimal} is {Money.nearest(share, currency)}."
        )
    return Refundable(
        Money.nearest(owed, currency),
        Money.nearest(most, currency),
        tuple(arithmetic),
        Part(tuple(chosen)),
        names_what_is_kept,
    )
