"""Writes small company folders, and reads them back."""

from datetime import UTC, datetime
from pathlib import Path

from countersign.company.files.policy_file import parse_policy
from countersign.company.files.problems import Problems
from countersign.company.files.tables.reading import read_records
from countersign.postgres.pools import fetch_all

NOW = datetime(2026, 12, 1, 12, tzinfo=UTC)
POLICY = """\
company = "Acme"
currency = "USD"

[plans.free]
price = "0"

[plans.Pro]
price = 49.10
aliases = [
    "team plan",
]

[refunds]
window_days = 30
duplicate_within_days = 5
max_amount = "500.00"
"""
CUSTOMERS = (
    "id,name,email,company,plan,status\n1,Zoë Müller,zoe@a.example,Café Nord,pro,active\n2,Bo Li,,,free,active\n"
)
BILLING = "id,customer_id,kind,status,amount,currency,description,occurred_at,refunds_id\n"
CHARGE = "b1,1,charge,completed,49.00,USD,Pro,2026-03-04,\n"
SUBSCRIPTIONS = (
    "id,customer_id,plan,status,interval,period_start,period_end,currency\n"
    "s1,1,pro,active,month,2 days ago,in 28 days,USD\n"
)
INVOICES = "id,customer_id,status,issued_at,total,subscription_id,currency\ni1,1,paid,2 days ago,49.00,s1,USD\n"
LINES = "id,invoice_id,kind,description,amount,quantity\nl1,i1,plan,Pro,40.00,1\nl2,i1,tax,VAT,9.00,\n"


def write_folder(folder: Path, policy: str = POLICY, **tables: str | bytes) -> Path:
    (folder / "policy.toml").write_text(policy, encoding="utf-8")
    for name, content in {"customers": CUSTOMERS, "billing": BILLING, **tables}.items():
        (folder / f"{name}.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read_folder(folder: Path, policy: str = POLICY, **tables: str | bytes) -> tuple[list, Problems]:
    problems = Problems()
    records = list(read_records(write_folder(folder, policy, **tables), parse_policy(policy), NOW, problems))
    return records, problems


def records_of(kind: type, folder: Path, policy: str = POLICY, **tables: str | bytes) -> list:
    records, problems = read_folder(folder, policy, **tables)
    assert problems.messages == []
    return [record for record in records if isinstance(record, kind)]


def only_problem(folder: Path, policy: str = POLICY, **tables: str | bytes) -> str:
    (message,) = read_folder(folder, policy, **tables)[1].messages
    return message


async def rows(owner, query):
    return [tuple(row.values()) for row in await fetch_all(owner, query)]
