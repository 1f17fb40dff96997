"""A company with accounts in its own Postgres and charges at Stripe. Each was charged twice, and had an outage."""

import time
from pathlib import Path

import psycopg
from psycopg.conninfo import make_conninfo

from standins.stripe import Stripe

CHARGED_MINOR = 4900
MAIL_SERVER_ID = "mx.drill.example"
COMPLAINT = "I was charged twice for my Pro plan this week. Please refund the duplicate."
OUTAGE = "Our forms were down for nine hours (INC-1). Please give us a credit."

_FILES = {
    "policy.toml": """
company = "Chaos Drill"
currency = "USD"

[plans.pro]
price = "49.00"

[refunds]
window_days = 30
duplicate_within_days = 5
max_amount = "500.00"

[[credits.outage]]
from_hours = 8
percent = 50

[approval]
agent_limit = "100.00"

[executors]
refund = "stripe"
credit = "webhook"
""",
    "source.toml": """
[postgres]
customers = "SELECT id, name, email, 'pro' AS plan, 'active' AS status, id AS stripe_id FROM accounts"

[stripe]
billing = true
""",
    "incidents.csv": "id,title,started_at,ended_at\nINC-1,Forms did not load,60 hours ago,51 hours ago\n",
    "docs/refunds.md": "# Refunds\n\nA duplicate charge is refunded.\n",
}


def customer_id(number: int) -> str:
    return f"cus_{number}"


def address(number: int) -> str:
    return f"customer{number}@drill.example"


def write(folder: Path, cluster: str, stripe: Stripe, customers: int) -> str:
    """Returns the conninfo of its own database."""
    (folder / "docs").mkdir(parents=True)
    for name, text in _FILES.items():
        (folder / name).write_text(text)
    with psycopg.connect(cluster, autocommit=True) as conn:
        conn.execute("CREATE DATABASE theirs")
    with psycopg.connect(theirs := make_conninfo(cluster, dbname="theirs")) as conn:
        conn.execute("CREATE TABLE accounts (id text PRIMARY KEY, name text, email text)")
        for number in range(customers):
            holder = stripe.add_customer(customer_id(number))["id"]
            conn.execute("INSERT INTO accounts VALUES (%s, %s, %s)", (holder, f"Customer {number}", address(number)))
            for days in (4, 3):
                created = int(time.time()) - days * 86_400
                stripe.add_charge(holder, CHARGED_MINOR, description="Pro plan", created=created)
    return theirs
