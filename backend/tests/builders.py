"""Small domain values for tests. Times are days before NOW."""

from datetime import UTC, datetime, timedelta

from countersign.company.files.policy_file import parse_policy
from countersign.domain.facts import Facts
from countersign.domain.ledger import Account, Customer, Entry, Incident, Standing
from countersign.domain.money import Money

NOW = datetime(2030, 6, 20, 12, tzinfo=UTC)  # A Thursday.

POLICY_TEXT = """
company = "Lumen Maps"
currency = "USD"

[plans.hobby]
price = "0.00"
[plans.studio]
price = "40.00"
aliases = ["team plan"]
[plans.agency]
price = "400.00"

[refunds]
window_days = 30
duplicate_within_days = 5
max_amount = "500.00"

[credits]
goodwill_max = "25.00"
[[credits.outage]]
from_hours = 2
percent = 10
[[credits.outage]]
from_hours = 8
percent = 50

[approval]
agent_limit = "100.00"
second_approver_above = "250.00"
expire_hours = 72
undo_seconds = 0
"""
POLICY = parse_policy(POLICY_TEXT)


def usd(text):
    return Money.parse(text, "USD")


def entry(kind, id, amount="40.00", days=2, description="Studio plan", status="completed", of=None, currency="USD"):
    return Entry(id, kind, status, Money.parse(amount, currency), description, NOW - timedelta(days=days), of)


def charge(id, *args, **fields):
    return entry("charge", id, *args, **fields)


def refund(id, amount="40.00", days=1, description="Refund", **fields):
    return entry("refund", id, amount, days, description, **fields)


def credit(id, amount="4.00", days=1, description="Goodwill credit", **fields):
    return entry("credit", id, amount, days, description, **fields)


def incident(id, hours, days=3, title="Maps did not load"):
    start = NOW - timedelta(days=days)
    return Incident(id, title, start, None if hours is None else start + timedelta(hours=hours))


def facts(*entries, plan="studio", status="active", monthly=None, incidents=None, policy=POLICY):
    customer = Customer("c1", "Ana Ruiz", "ana@ruiz.example", "", Standing(plan, status, monthly and usd(monthly)))
    oldest_first = tuple(sorted(entries, key=lambda row: row.occurred_at))
    return Facts(Account(customer, oldest_first), incidents, policy, NOW)
