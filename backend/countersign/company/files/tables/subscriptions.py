"""Reads subscriptions.csv: one row for each plan or add-on that a customer has."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from countersign.company.files.tables.cells import folded, parse_id, quoted
from countersign.company.files.tables.customers import Plans
from countersign.company.files.tables.numbers import parse_percent, parse_quantity
from countersign.company.files.tables.records import SubscriptionRecord
from countersign.company.files.tables.seen_ids import Seen, SeenIds
from countersign.company.files.tables.table import Row, Table
from countersign.company.files.tables.words import INTERVAL, SUBSCRIPTION_STATUS, YES_OR_NO
from countersign.domain.money import Money, exponent
from countersign.domain.policy import Policy
from countersign.domain.subscriptions import Interval, SubscriptionStatus

_NOT_RENEWING = "nonrenewing"  # Chargebee's status for one that is active until its period ends.


class _Times(NamedTuple):
    period_start: datetime
    period_end: datetime
    trial_end: datetime | None
    cancel_at: datetime | None


def read_subscriptions(table: Table, register: SeenIds, policy: Policy | None) -> Iterator[SubscriptionRecord]:
    plans = Plans(policy) if policy else None
    for row in table:
        subscription_id, customer_id = row.read("id", parse_id), register.customer_of(row)
        status = "active" if folded(row["status"]) == _NOT_RENEWING else row.read("status", SUBSCRIPTION_STATUS)
        plan = plans.of_subscription(row, has_ended=status == "cancelled") if plans else None
        interval, times = _interval(row), _times(row, status)
        quantity = row.optional("quantity", lambda text: parse_quantity(text, table.amounts), 1)
        discount = row.optional("discount_percent", parse_percent, Decimal(0))
        customer = register.known("customer", customer_id)
        usual_currency = (customer and customer.currency) or (policy.currency if policy else None)
        price_column = "unit_amount" if "unit_amount" in table.places else "amount"
        currency = row.currency(price_column, usual_currency)
        price = row.money(price_column, currency) if currency and row.has(price_column) else None
        if price and price_column == "amount" and quantity != 1:
            row.report("amount", "this may be for one unit or for all. If it is for one, name the column unit_amount.")
        parent_id = row.optional("parent_id", parse_id, None)

        kind = "addon" if row.has("parent_id") else "ended" if status == "cancelled" else "plan"
        register.claim("subscription", subscription_id, row, Seen(kind, customer_id, currency))
        if parent_id:
            register.expect_plan(parent_id, row.line, Seen(status, customer_id, currency))
        elif policy and plan in policy.plans and policy.plans[plan].addon and kind != "addon":
            row.report("parent_id", f"{plan} is an add-on, and has no plan. Write the id of its plan's row.")
        if not (subscription_id and customer_id and plan and status and interval and times and currency and policy):
            continue
        if status != "cancelled":
            _compare_with_list(row, price_column, price, policy.list_price(plan, interval, currency))
        if quantity is not None and discount is not None:
            bought = subscription_id, customer_id, plan, status, interval, times.period_start, times.period_end
            terms = quantity, price.minor if price else None, currency, discount
            yield SubscriptionRecord(*bought, *terms, times.trial_end, times.cancel_at, parent_id)
    if table.read_in_full:
        register.has_all["subscription"] = table.name
        for line, plan_id, mismatch in register.stray_addons():
            cause = f"{quoted(plan_id)} {mismatch}. Name a plan's row of the same customer and currency."
            table.problems.add_at(table.name, line, table.header.heading("parent_id"), cause)


def _interval(row: Row) -> Interval | None:
    interval = row.read("interval", INTERVAL)
    count = row.optional("interval_count", lambda text: parse_quantity(text, row.table.amounts), 1)
    if (count, interval) == (12, "month"):
        return "year"
    if interval and count not in (1, None):
        row.report("interval_count", f"a period of {count} {interval}s is neither a month nor a year. Remove the row.")
    return interval


def _times(row: Row, status: SubscriptionStatus | None) -> _Times | None:
    has_ended = status == "cancelled"
    # For one that still runs, Stripe's "Canceled At" is when the customer asked.
    ends = "ended_at" if has_ended and not row.has("cancel_at") else "cancel_at"
    start, end = "period_start", "period_end"
    # Chargebee gives a trial no period, and Paddle gives none to what has ended.
    if status == "trialing" and row.has("trial_end"):
        start = "trial_start" if row.has("trial_start") and not row.has(start) else start
        end = end if row.has(end) else "trial_end"
    elif has_ended and row.has(ends) and not (row.has(start) or row.has(end)):
        start = end = ends
    columns = dict.fromkeys((start, end, *filter(row.has, ("trial_end", ends))))
    times = {column: time for column in columns if (time := row.time(column))}
    if len(times) < len(columns):
        return None
    trial_end, cancel_at = times.get("trial_end"), times.get(ends)
    if status == "trialing":
        # One of the two may have lost its time of day.
        if trial_end and abs(trial_end - times[end]) >= timedelta(days=1):
            row.report("trial_end", "on a trial, this is also the period's end. Correct one of the two times.")
            return None
        trial_end = times[end] = max(trial_end or times[end], times[end])
    if times[end] < times[start]:
        row.report(end, "the period ends before it starts. Correct one of the two times.")
        return None
    is_last_period = row.optional("cancel_at_period_end", YES_OR_NO, "false") == "true"
    if is_last_period or folded(row["status"]) == _NOT_RENEWING:
        cancel_at = cancel_at or times[end]
    return _Times(times[start], times[end], trial_end, cancel_at)


def _compare_with_list(row: Row, column: str, price: Money | None, listed: Money | None) -> None:
    if listed is None and not row.has(column):
        row.note("a subscription has no unit_amount, and no list price for its interval and currency.")
    elif price and listed and listed.minor and exponent(listed.currency) and price.major == listed.minor:
        row.report(column, f"this looks like the list price in minor units. Write {listed.decimal}.")
