"""Small domain values for a company that sells subscriptions. Times are days from NOW."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

from countersign.company.files.policy_file import parse_policy
from countersign.domain.invoices import Invoice, Line, LineUnits, Part
from countersign.domain.money import Money
from countersign.domain.subscriptions import Period, Subscription
from tests.builders import NOW, charge, facts

POLICY_TEXT = """
company = "Lumen Maps"
currency = "USD"

[plans.studio]
price = "30.00"
yearly_price = "300.00"
[plans.crew]
title = "Crew+"
price = "15.00"
yearly_price = "150.00"
per_seat = true
min_seats = 3
prices.EUR = { price = "14.00" }
[plans.agency]
price = "400.00"
[plans.terrain]
price = "9.00"
addon = true
[plans.traffic]
price = "6.00"
addon = true

[refunds]
window_days = 14
yearly_window_days = 30
duplicate_within_days = 5
max_amount = "5000.00"
not_refundable = ["usage"]

[subscriptions]
max_trial_extension_days = 10

[credits]
goodwill_max = "25.00"
[[credits.outage]]
from_hours = 2
percent = 10
[[credits.outage]]
from_hours = 8
percent = 50
plans = ["crew"]

[approval]
agent_limit = "100.00"
second_approver_above = "250.00"

[actions.lock_login]
title = "Lock a login"
description = "Locks one person out."
fields = { email = "email" }
done = "We have locked {email}."

[actions.send_archive]
title = "Send an archive"
fields = { format = ["SVG", "PNG"], years = "integer", note = "text" }
approver = "lead"
executor = "webhook"
"""
POLICY = parse_policy(POLICY_TEXT)


def policy_with(**sections):
    """Each keyword is a section with new values, or a key of the policy itself."""
    changed = {
        name: getattr(POLICY, name).model_copy(update=value) if isinstance(value, dict) else value
        for name, value in sections.items()
    }
    return POLICY.model_copy(update=changed)


def day(days):
    return NOW + timedelta(days=days)


def subscription(plan="studio", quantity=1, interval="month", *, id="s", unit=None, days=(-15, 15), discount=0, **more):
    currency, status = more.pop("currency", "USD"), more.pop("status", "active")
    item = POLICY.item(plan, quantity, interval, currency, unit and Money.parse(unit, currency).minor)
    return Subscription(id, item, status, Period(*map(day, days)), currency, Decimal(discount), **more)


def add_on(plan="terrain", **more):
    return subscription(plan, **{"id": plan, "parent_id": "s", **more})


def trial(**more):
    return subscription(**{"status": "trialing", "days": (-10, 4), "trial_end": day(4), **more})


def line(kind, amount, quantity=None, *, id=None, description=None):
    return Line(id or kind, kind, description or kind, Money(int(Decimal(amount) * 100), "USD"), quantity)


def invoice(id, *lines, days=2, total=None, **more):
    total = Money.parse(total, "USD") if total else Money(sum(each.amount.minor for each in lines), "USD")
    return Invoice(id, more.pop("status", "paid"), day(-days), total, lines, **{"subscription_id": "s", **more})


def paid(bill, id="ch", **more):
    more = {"amount": bill.total.decimal, "days": (NOW - bill.issued_at).days, **more}
    return replace(charge(id, **more), invoice_id=bill.id)


def lines(*wanted):
    """Each is a line's id, or that with its units."""
    return Part(tuple(LineUnits(each) if isinstance(each, str) else LineUnits(*each) for each in wanted))


def account(*subscriptions, entries=(), invoices=(), policy=POLICY, status="active", incidents=None, **more):
    plain = facts(*entries, policy=policy, status=status, incidents=incidents)
    customer = replace(plain.account.customer, standing=replace(plain.standing, subscriptions=subscriptions))
    held = replace(plain.account, customer=customer, invoices=tuple(invoices), **more)
    return replace(plain, account=held, lists_subscriptions=True)
