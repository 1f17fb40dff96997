"""Checks one customer's subscriptions, invoices and lines. Money rests on them, so every fault raises `BadCell`."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, tzinfo
from decimal import Decimal
from functools import partial
from typing import TypeVar

from countersign.company.files.tables.cells import BadCell, quoted
from countersign.company.files.tables.records import InvoiceRecord, LineRecord, SubscriptionRecord
from countersign.company.files.tables.words import INTERVAL, INVOICE_STATUS, LINE_KIND, SUBSCRIPTION_STATUS
from countersign.company.sources.cells import (
    free_text,
    parse_count_cell,
    parse_id_cell,
    parse_link_cell,
    parse_name_cell,
    parse_percent_cell,
    parse_time_cell,
    read,
    read_amount,
    read_currency,
    read_optional,
)
from countersign.company.sources.systems import limit_of
from countersign.domain.money import Money
from countersign.domain.policy import Policy
from countersign.integrations.source_rows import UNREADABLE, Row

T = TypeVar("T")

_NOUNS = {"subscriptions": "Subscription", "invoices": "Invoice", "invoice_lines": "Invoice line"}


@dataclass(frozen=True)
class SubscriptionReader:
    policy: Policy
    zone: tzinfo
    plan_names: dict[str, str]
    add_ons_stand_alone: bool  # As at Stripe, where one may be a subscription of its own.

    def subscriptions(self, customer_id: str, rows: list[Row]) -> list[SubscriptionRecord]:
        found = _each("subscriptions", rows, partial(self._subscription, customer_id))
        _require_distinct("subscriptions", (each.id for each in found))
        by_id = {each.id: each for each in found}
        for each in found:
            if fault := self._fault_as_an_add_on(each, by_id.get(each.parent_id or "")):
                raise BadCell(f"Subscription {quoted(each.id)} {fault}.")
        return found

    def invoices(self, customer_id: str, rows: list[Row]) -> list[InvoiceRecord]:
        found = _each("invoices", rows, partial(self._invoice, customer_id))
        _require_distinct("invoices", (each.id for each in found))
        return found

    def lines(self, invoices: list[InvoiceRecord], rows: list[Row]) -> list[LineRecord]:
        by_id = {invoice.id: invoice for invoice in invoices}
        found = _each("invoice_lines", rows, partial(_line, by_id))
        _require_distinct("lines of one invoice", (f"{line.invoice_id}/{line.id}" for line in found))
        sums: Counter[str] = Counter()
        for line in found:
            sums[line.invoice_id] += line.amount_minor
        for invoice_id, minor in sums.items():
            if minor != (invoice := by_id[invoice_id]).total_minor:
                raise BadCell(
                    f"The lines of invoice {quoted(invoice_id)} add up to {Money(minor, invoice.currency)}, and its "
                    f"total is {Money(invoice.total_minor, invoice.currency)}. Return its tax and discounts as lines."
                )
        return found

    def check_sample(self, table: str, rows: list[Row]) -> None:
        """Each row alone, since a sample lacks the rows that it refers to."""
        if table == "invoice_lines":
            # A line's currency is its invoice's. This one has the most decimal places.
            _each(table, rows, partial(_line_in, "BHD"))
        elif table == "invoices":
            _each(table, rows, partial(self._invoice, ""))
        else:
            _each(table, rows, partial(self._subscription, ""))

    def _subscription(self, customer_id: str, row: Row) -> SubscriptionRecord:
        currency, status = read_currency(row, self.policy.currency), read(row, "status", SUBSCRIPTION_STATUS)
        start, end = read(row, "period_start", self._time), read(row, "period_end", self._time)
        trial_end = read_optional(row, "trial_end", self._time)
        if status == "trialing":
            end = trial_end = trial_end or end
        _require_in_order(start, end)
        plan = parse_name_cell(row.get("plan"))
        has_a_price = row.get("unit_amount") or row.get("unit_amount_minor")
        quantity = read_optional(row, "quantity", parse_count_cell)
        return SubscriptionRecord(
            id=read(row, "id", parse_id_cell),
            customer_id=customer_id,
            plan=self.plan_names.get(plan.casefold(), plan),
            status=status,
            interval=read(row, "interval", INTERVAL),
            period_start=start,
            period_end=end,
            quantity=1 if quantity is None else quantity,
            unit_minor=read_amount(row, "unit_amount", currency).minor if has_a_price else None,
            currency=currency,
            discount_percent=read_optional(row, "discount_percent", parse_percent_cell) or Decimal(0),
            trial_end=trial_end,
            cancel_at=read_optional(row, "cancel_at", self._time),
            parent_id=read_optional(row, "parent_id", parse_id_cell),
            scheduled=read_optional(row, "scheduled", json.loads),
            reference=read_optional(row, "reference", parse_id_cell),
            item_reference=read_optional(row, "item_reference", parse_id_cell),
            unsupported=free_text(row.get("unsupported")) or None,
        )

    def _fault_as_an_add_on(self, each: SubscriptionRecord, parent: SubscriptionRecord | None) -> str | None:
        if each.parent_id is None:
            is_an_add_on = each.plan in self.policy.plans and self.policy.plans[each.plan].addon
            matters = each.status != "cancelled" and not self.add_ons_stand_alone
            return "is an add-on with no plan. Return the plan's row as parent_id" if is_an_add_on and matters else None
        if parent is None or parent.parent_id is not None:
            return f"is an add-on to {quoted(each.parent_id)}, which is not among this customer's plans"
        if parent.currency != each.currency:
            return f"is in {each.currency}, and its plan is in {parent.currency}"
        return None

    def _invoice(self, customer_id: str, row: Row) -> InvoiceRecord:
        total = read_amount(row, "total", read_currency(row, self.policy.currency), signed=True)
        start, end = (read_optional(row, column, self._time) for column in ("period_start", "period_end"))
        if start and end:
            _require_in_order(start, end)
        elif start or end:
            raise BadCell("its period has only one end. Return both period_start and period_end, or neither.")
        return InvoiceRecord(
            id=read(row, "id", parse_id_cell),
            customer_id=customer_id,
            status=read(row, "status", INVOICE_STATUS),
            issued_at=read(row, "issued_at", self._time),
            total_minor=total.minor,
            currency=total.currency,
            number=parse_name_cell(row.get("number")) or None,
            subscription_id=read_optional(row, "subscription_id", parse_id_cell),
            due_at=read_optional(row, "due_at", self._time),
            url=parse_link_cell(row.get("url")),
            failure_reason=free_text(row.get("failure_reason")) or None,
            next_attempt_at=read_optional(row, "next_attempt_at", self._time),
            period_start=start,
            period_end=end,
        )

    def _time(self, text: str) -> datetime:
        return parse_time_cell(text, self.zone)


def _line(invoices: dict[str, InvoiceRecord], row: Row) -> LineRecord:
    if (invoice := invoices.get(row.get("invoice_id") or "")) is None:
        raise BadCell("column invoice_id: it is not among this customer's invoices.")
    return _line_in(invoice.currency, row)


def _line_in(currency: str, row: Row) -> LineRecord:
    return LineRecord(
        invoice_id=read(row, "invoice_id", parse_id_cell),
        id=read(row, "id", parse_id_cell),
        kind=read(row, "kind", LINE_KIND),
        description=free_text(row.get("description")),
        amount_minor=read_amount(row, "amount", currency, signed=True).minor,
        quantity=read_optional(row, "quantity", parse_count_cell),
    )


def _each(table: str, rows: list[Row], parse: Callable[[Row], T]) -> list[T]:
    if len(rows) > limit_of(table):
        raise BadCell(f"There are more than {limit_of(table):,} rows of {table}. Leave old ones out of the SELECT.")
    found = []
    for row in rows:
        if why := row.get(UNREADABLE):
            raise BadCell(why)
        try:
            found.append(parse(row))
        except BadCell as error:
            raise BadCell(f"{_NOUNS[table]} {quoted(row.get('id') or '')}, {error}") from None
    return found


def _require_distinct(noun: str, ids: Iterable[str]) -> None:
    for repeated, count in Counter(ids).most_common(1):
        if count > 1:
            raise BadCell(f"Two {noun} have the id {quoted(repeated)}. Give each its own.")


def _require_in_order(start: datetime, end: datetime) -> None:
    if end < start:
        raise BadCell("its period ends before it starts.")
