"""A company with accounts in its own Postgres, and subscriptions and charges at Stripe. It has had an outage."""

from pathlib import Path

import psycopg
from psycopg.conninfo import make_conninfo

from standins.stripe import DAY, Stripe

CHARGED_MINOR = 4900
MAIL_SERVER_ID = "mx.drill.example"
COMPLAINT = "I was charged twice for my Pro plan this week. Please refund the duplicate."
OUTAGE = "Our forms were down for nine hours (INC-1). Please give us a credit."
FOR_STAFF = "Please do what we agreed on the telephone."

_FILES = {
    "policy.toml": """
company = "Chaos Drill"
currency = "USD"

[plans.pro]
price = "49.00"

[plans.crew]
title = "Crew"
price = "15.00"
per_seat = true

[plans.vault]
title = "Vault"
price = "9.00"
addon = true

[refunds]
window_days = 30
duplicate_within_days = 5
max_amount = "500.00"

[credits]
goodwill_max = "25.00"

[[credits.outage]]
from_hours = 8
percent = 50

[approval]
agent_limit = "100.00"

[executors]
refund = "stripe"
credit = "stripe"
cancel = "stripe"
subscription_change = "stripe"
extend_trial = "stripe"

[actions.send_archive]
title = "Send an archive"
executor = "webhook"
""",
    "source.toml": """
[postgres]
customers = "SELECT id, name, email, 'pro' AS plan, 'active' AS status, id AS stripe_id FROM accounts"

[stripe]
billing = true
subscriptions = true
""",
    "incidents.csv": "id,title,started_at,ended_at\nINC-1,Forms did not load,60 hours ago,51 hours ago\n",
    "docs/refunds.md": "# Refunds\n\nA duplicate charge is refunded.\n",
}


def customer_id(number: int) -> str:
    return f"cus_{number}"


def address(number: int) -> str:
    return f"customer{number}@drill.example"


def add_prices(stripe: Stripe) -> None:
    for plan, amount in {"pro": CHARGED_MINOR, "crew": 1500, "vault": 900}.items():
        stripe.add_price(plan.title(), amount, id=f"price_{plan}")


def add_customer(stripe: Stripe, number: int) -> None:
    """Every third pays for a plan, on which an outage earns a credit. The others were charged twice."""
    holder = stripe.add_customer(customer_id(number))["id"]
    if number % 3 == 2:
        stripe.add_subscription(holder, "price_pro", start=stripe.now() - 10 * DAY)
        return
    for days in (4, 3):
        stripe.add_charge(holder, CHARGED_MINOR, description="Pro plan", created=stripe.now() - days * DAY)


def write(folder: Path, cluster: str, stripe: Stripe) -> str:
    """With an account for each of Stripe's customers. Returns the conninfo of its own database."""
    (folder / "docs").mkdir(parents=True)
    for name, text in _FILES.items():
        (folder / name).write_text(text)
    with psycopg.connect(cluster, autocommit=True) as conn:
        conn.execute("CREATE DATABASE theirs")
    with psycopg.connect(theirs := make_conninfo(cluster, dbname="theirs")) as conn:
        conn.execute("CREATE TABLE accounts (id text PRIMARY KEY, name text, email text)")
        for number, holder in enumerate(stripe.customers):
            conn.execute("INSERT INTO accounts VALUES (%s, %s, %s)", (holder, f"Customer {number}", address(number)))
    return theirs
