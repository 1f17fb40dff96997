"""A refund returns part or all of one completed charge, in that charge's currency."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import ClassVar, Literal, Self

from countersign.domain import refundable
from countersign.domain.actions.base import Assessment, MoneyAction, StaffChoice
from countersign.domain.actions.forms import Effect, FormField
from countersign.domain.facts import Facts
from countersign.domain.invoices import Invoice, LineUnits, Part
from countersign.domain.ledger import Entry, Standing
from countersign.domain.money import Money
from countersign.domain.policy import lacks_rate
from countersign.domain.refundable import NotRefundable, Refundable
from countersign.domain.sentences import Sentence
from countersign.errors import Invalid


@dataclass(frozen=True)
class Refund(MoneyAction):
    kind: ClassVar[Literal["refund"]] = "refund"
    title = "Refund"
    topic = "refund"
    can_fail_once_done = True  # A bank can return it weeks later.

    charge_id: str
    part: Part | None = None  # Some lines of its invoice, or the tax.
    unused_time: bool | None = None  # The share of its period that is left when the subscription ends.

    def assess(self, facts: Facts, *, override: bool) -> Assessment[Self]:
        account = facts.account
        charge = account.entry(self.charge_id, "charge")
        if charge is None:
            return Assessment(self).refused("unknown_charge", "This customer has no such charge.")
        if charge.status != "completed":
            reason = f"Charge {charge.id} is {charge.status}. Only a completed charge can be refunded."
            return Assessment(self).refused("not_completed", reason)

        left, is_duplicate, original = account.left(charge), charge.id in facts.duplicates, facts.original_of(charge)
        window = facts.window_days(charge)
        limit = "and a duplicate has no window" if is_duplicate else f"window {window}"
        refunded_twins = ", ".join(twin.id for twin in facts.twins_of(charge) if account.refunds_of(twin))
        found = Assessment(self, basis=f"left {left}; twins refunded: {refunded_twins}").noting(
            f"Charge {charge.id}: {charge.amount} paid, {account.refunded(charge).decimal} refunded, "
            f"{_days(facts.as_of - charge.occurred_at)} old, {limit}."
        )
        if original:
            gap = _days(abs(charge.occurred_at - original.occurred_at))
            is_certain = account.invoice_of(charge) and account.invoice_of(original)
            why = (
                "Both paid for the same thing, by their invoices."
                if is_certain
                else "Two real purchases can look alike."
            )
            found = found.noting(f"It repeats charge {original.id}, {gap} apart. {why}")
        elif is_duplicate:
            found = found.noting("The billing system has tagged it as a duplicate.")

        if not left.minor:
            return found.already_done("nothing_left", "Nothing is left of it to refund.")
        try:
            worth = self._refundable(charge, facts)
        except NotRefundable as refusal:
            return found.refused(*refusal.args)
        found = self._within_what_is_refundable(found, worth, left, override)
        if refunded_twins:
            found = found.noting(f"The other of its pair, {refunded_twins}, has been refunded.")
        if found.obstacle or override:
            return found
        if refunded_twins:
            reason = "Only one of a pair goes back. A lead decides."
            return found.refused("other_of_pair", reason, lead_may_override=True)
        if self.part and any(earlier.part is None for earlier in account.refunds_of(charge)):
            reason = "An earlier refund of this charge does not say what it was for, and may be this. A lead decides."
            return found.refused("earlier_refund", reason, lead_may_override=True)
        if not (is_duplicate or self.unused_time or facts.within_window(charge)):
            reason = f"It is outside the refund window of {window} days."
            return found.refused("outside_window", reason, lead_may_override=True)
        return self._within_the_maximum(found, found.action.amount or left, account.refunded(charge), facts)

    def _refundable(self, charge: Entry, facts: Facts) -> Refundable:
        if self.part and self.unused_time:
            raise NotRefundable("bad_part", "Name either a part of the invoice, or the unused time.")
        if self.part:
            return refundable.part_of(charge, self.part, facts)
        return refundable.unused_time(charge, facts) if self.unused_time else refundable.whole(charge, facts)

    def _within_what_is_refundable(
        self, found: Assessment[Self], worth: Refundable, left: Money, override: bool
    ) -> Assessment[Self]:
        found = replace(found, reasons=(*found.reasons, *worth.arithmetic))
        if worth.owed != left:
            found = replace(found, basis=f"{found.basis}; owed {worth.owed}")
        amount = self.amount or worth.asked
        found = self._within(replace(found, action=replace(self, amount=amount, part=worth.part)), worth.most)
        if found.obstacle or override or amount.minor <= worth.owed.minor:
            return found
        reason = f"Only {worth.owed} of it is refundable. A lead decides."
        return found.refused("not_refundable", reason, lead_may_override=True)

    def _within_the_maximum(
        self, found: Assessment[Self], amount: Money, earlier: Money, facts: Facts
    ) -> Assessment[Self]:
        policy = facts.policy
        if not policy.has_rate(amount.currency):
            return found.refused("no_rate", lacks_rate(amount.currency), lead_may_override=True)
        total, limit = Money(amount.minor + earlier.minor, amount.currency), policy.money(policy.refunds.max_amount)
        if policy.worth(total) <= limit.major:
            return found
        counted = ", with this charge's earlier refunds," if earlier.minor else ""
        reason = f"{policy.with_worth(total)}{counted} is above the limit of {limit} for a refund. A lead decides."
        return found.refused("above_max_amount", reason, lead_may_override=True)

    def returns_the_period_of(self, subscription_id: str, facts: Facts) -> bool:
        charge, ending = facts.account.entry(self.charge_id, "charge"), facts.standing.subscription(subscription_id)
        renewed = charge and facts.renewed_by(charge)
        if not (charge and ending and renewed) or renewed.id not in (ending.id, ending.parent_id):
            return False
        if self.unused_time:
            return True
        all_of_it = replace(self, amount=None).assess(facts, override=True)
        owed, invoice = all_of_it.action, facts.account.invoice_of(charge)
        if all_of_it.obstacle or (self.amount and owed.amount and self.amount.minor < owed.amount.minor):
            return False
        if owed.part is None or invoice is None:
            return True
        returned = [
            line for each in owed.part.lines if (line := invoice.line(each.line_id)) and each.units == line.units
        ]
        if ending.parent_id is None:
            return any(line.kind == "plan" for line in returned)
        add_ons = [line for line in invoice.lines if line.kind == "addon"]
        names = (ending.item.title.casefold(), ending.item.plan.casefold())
        return any(
            line in add_ons and (len(add_ons) == 1 or any(name in line.description.casefold() for name in names))
            for line in returned
        )

    @property
    def subject(self) -> str:
        lines = [each.line_id for each in self.part.lines] if self.part else []
        return "/".join([self.charge_id, *lines, *(["tax"] if self.part and self.part.tax else [])])

    @property
    def entry_id(self) -> str:
        return self.charge_id

    def rows_behind(self, facts: Facts) -> list[Entry]:
        charge = facts.account.entry(self.charge_id, "charge")
        charges = (charge, *facts.twins_of(charge)) if charge else ()
        return [refund for each in charges for refund in facts.account.refunds_of(each)]

    def counted_with(self, facts: Facts) -> tuple[list[Money], str]:
        charge = facts.account.entry(self.charge_id, "charge")
        return [facts.account.refunded(charge)] if charge else [], "this charge's earlier refunds"

    def opposite(self, before: Standing, entry_id: str | None) -> None:
        """The money has left."""

    @property
    def label(self) -> str:
        what = ", for its unused time" if self.unused_time else ""
        if self.part:
            lines = " and ".join(f"{each.units or 'all'} of line {each.line_id}" for each in self.part.lines)
            what = f", for {lines or 'its tax'}"
        return f"Refund {self.amount} of charge {self.charge_id}{what}"

    @property
    def instruction(self) -> str:
        return f"{self.label}{',' if self.part or self.unused_time else ''} to its original payment method."

    @property
    def description(self) -> str:
        return f"Refund of charge {self.charge_id}"

    def effect(self, facts: Facts) -> Effect | None:
        charge = facts.account.entry(self.charge_id, "charge")
        if charge is None or self.amount is None:
            return None
        left, invoice = facts.account.left(charge), facts.account.invoice_of(charge)
        of = f"the charge of {charge.occurred_at:%Y-%m-%d}" + (f" (invoice {invoice.name})" if invoice else "")
        # The label names a line only by its id, which tells the approver little.
        returned = "".join(
            f"Returned: {line.description}, {each.units or line.units} of {line.units}. "
            for each in (self.part.lines if self.part else ())
            if invoice and (line := invoice.line(each.line_id))
        )
        rest = Money(left.minor - self.amount.minor, left.currency)
        return Effect(f"{left} is left of {of}", f"{returned}{rest} is left")

    def done_sentence(self) -> Sentence:
        return Sentence("done.refund", {"amount": self.amount})

    def form(self, facts: Facts) -> tuple[FormField, ...]:
        """Of a line with several units, staff choose how many, and the amount follows."""
        charge = facts.account.entry(self.charge_id, "charge")
        invoice = facts.account.invoice_of(charge) if charge else None
        if invoice and self.part and len(self.part.lines) == 1:
            line = invoice.line(self.part.lines[0].line_id)
            if line and line.units > 1:
                return (FormField("units", f"Units, of {line.units}", "integer", str(self.part.lines[0].units or "")),)
        return super().form(facts)

    @classmethod
    def choices(cls, facts: Facts, charges: Iterable[Entry]) -> Iterator[StaffChoice[Self]]:
        for charge in charges:
            name = f"Refund {charge.id}: {charge.amount}, {charge.occurred_at:%Y-%m-%d}, {charge.description}"
            yield StaffChoice(name, cls(charge.id))
            if charge.status != "completed" or not facts.account.left(charge).minor:
                continue
            invoice = facts.account.invoice_of(charge)
            if invoice and (facts.within_window(charge) or charge is facts.account.charges[-1]):
                for what, part in _parts_of(invoice):
                    yield StaffChoice(f"Refund part of {charge.id}: {what}", cls(charge.id, part))
            if facts.policy.subscriptions.refund_unused_time and facts.renewed_by(charge):
                yield StaffChoice(f"Refund the unused time of {charge.id}", cls(charge.id, unused_time=True), True)

    @classmethod
    def takes(cls, term: str) -> bool:
        return super().takes(term) or term == "units"

    @classmethod
    def from_terms(cls, terms: Mapping[str, object], facts: Facts) -> Self:
        """In a form, which is flat, `units` is that of the part's one line."""
        refund = super().from_terms(terms, facts)
        if terms.get("units") is None:
            return refund
        if refund.part is None or len(refund.part.lines) != 1:
            raise Invalid("bad_term", 'The term "units" needs a part with one line.')
        line = {"line_id": refund.part.lines[0].line_id, "units": terms["units"]}
        return super().from_terms({**terms, "part": {"lines": [line]}}, facts)

    def currency(self, facts: Facts) -> str:
        charge = facts.account.entry(self.charge_id, "charge")
        return charge.amount.currency if charge else facts.policy.currency


def _parts_of(invoice: Invoice) -> Iterator[tuple[str, Part]]:
    """Those that are less than the whole."""
    purchases = [line for line in invoice.lines if line.is_a_purchase]
    for line in purchases:
        if line.amount.minor > 0 and (len(purchases) > 1 or line.units > 1):
            yield line.description, Part((LineUnits(line.id),))
    if invoice.tax > 0:
        yield "the tax", Part(tax=True)


def _days(span: timedelta) -> str:
    return {0: "under a day", 1: "1 day"}.get(max(span.days, 0), f"{span.days} days")
