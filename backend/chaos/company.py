"""A company in which every customer was charged twice, in the ledger and at Stripe."""

from pathlib import Path

from standins.stripe import Stripe

CHARGED_MINOR = 4900

_POLICY = """
company = "Chaos Drill"
currency = "USD"

[plans.pro]
price = "49.00"

[refunds]
window_days = 30
duplicate_within_days = 5
max_amount = "500.00"

[approval]
agent_limit = "100.00"

[executors]
refund = "stripe"
"""


def customer_id(number: int) -> str:
    return f"cus_{number}"


def write(folder: Path, stripe: Stripe, customers: int) -> None:
    (folder / "docs").mkdir(parents=True)
    (folder / "policy.toml").write_text(_POLICY)
    (folder / "docs" / "refunds.md").write_text("# Refunds\n\nA duplicate charge is refunded.\n")
    people = ["id,name,email,company,plan,status"]
    ledger = ["id,customer_id,kind,status,amount,currency,description,occurred_at,refunds_id"]
    for number in range(customers):
        holder = stripe.add_customer(customer_id(number))["id"]
        people.append(f"{holder},Customer {number},customer{number}@drill.example,,pro,active")
        for days in (4, 3):
            charge = stripe.add_charge(holder, CHARGED_MINOR)["id"]
            ledger.append(f"{charge},{holder},charge,completed,49.00,USD,Pro plan,{days} days ago,")
    (folder / "customers.csv").write_text("\n".join(people))
    (folder / "billing.csv").write_text("\n".join(ledger))
