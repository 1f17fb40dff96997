"""A company of any size in which everyone was charged twice, and a history of any length."""

import contextlib
import shutil
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

from dateutil.relativedelta import relativedelta
from psycopg import sql

from benchmarks.service import Service
from countersign.company.files.policy_file import parse_policy
from countersign.domain.money import Money
from countersign.resources import DEMO_COMPANY

COMPLAINT = "My card shows two payments for this month, and I only meant to pay once. Can I have the second back?"
_SYLLABLES = [first + vowel for first in "bdfgklmnprstvz" for vowel in "aeiou"]
_REAL_TICKETS = 100
_HISTORY_DAYS = 90
_PLAN = "sprout"
_INVOICES_EACH = 12
_TAX_PERCENT = Decimal(20)


def name_of(number: int) -> str:
    # Scattered, so that neighbours do not have names alike.
    digits = [_SYLLABLES[number * 2_654_435_761 // 70**place % 70] for place in range(6)]
    return f"{''.join(digits[:3])} {''.join(digits[3:])}".title()


def address_of(number: int) -> str:
    return f"user{number}@firm{number}.example"


def write_company(folder: Path, customers: int) -> Path:
    """Each customer has a flat monthly price, and three charges."""
    price = _write_customers(folder, customers)
    with (folder / "billing.csv").open("w") as ledger:
        ledger.write("id,customer_id,kind,status,amount,currency,description,occurred_at,refunds_id\n")
        for number in range(customers):
            terms = f"c{number},charge,completed,{price.decimal},{price.currency},Monthly plan"
            ledger.writelines(f"c{number}-{days},{terms},{days} days ago,\n" for days in (33, 3, 2))
    return folder


def write_company_with_subscriptions(folder: Path, customers: int) -> Path:
    """Each customer has a subscription and twelve invoices, each with two lines and a charge. The last has two."""
    price = _write_customers(folder, customers)
    tax = price.percent(_TAX_PERCENT)
    total = f"{Money(price.minor + tax.minor, price.currency).decimal},{price.currency}"
    renewed = datetime.now(UTC).date() - timedelta(days=4)
    days = [renewed + relativedelta(months=months) for months in range(1 - _INVOICES_EACH, 2)]
    headers = {
        "subscriptions": "id,customer_id,plan,status,interval,period_start,period_end",
        "invoices": "id,number,customer_id,subscription_id,status,total,currency,issued_at,period_start,period_end",
        "invoice_lines": "id,invoice_id,kind,description,amount",
        "billing": "id,customer_id,kind,status,amount,currency,description,occurred_at,invoice_id",
    }
    with contextlib.ExitStack() as stack:
        subscriptions, invoices, lines, ledger = files = [
            stack.enter_context((folder / f"{name}.csv").open("w")) for name in headers
        ]
        for file, header in zip(files, headers.values(), strict=True):
            file.write(f"{header}\n")
        for number in range(customers):
            # Each renews at a second of their own, so that the load meets as many different times as a real one.
            clock = f"T{number % 24:02}:{number // 24 % 60:02}:{number // 1440 % 60:02}Z"
            times, customer = [f"{day}{clock}" for day in days], f"c{number}"
            charge = f"{customer},charge,completed,{total},Monthly plan"
            subscriptions.write(f"s{number},{customer},{_PLAN},active,month,{times[-2]},{times[-1]}\n")
            for month, (start, end) in enumerate(pairwise(times)):
                invoice = f"in{number}-{month}"
                invoices.write(f"{invoice},{invoice.upper()},{customer},s{number},paid,{total},{start},{start},{end}\n")
                lines.write(f"1,{invoice},plan,Monthly plan,{price.decimal}\n2,{invoice},tax,VAT,{tax.decimal}\n")
                ledger.write(f"{customer}-{month},{charge},{start},{invoice}\n")
            ledger.write(f"{customer}-again,{charge},{renewed + timedelta(days=1)}{clock},{invoice}\n")
    return folder


def _write_customers(folder: Path, customers: int) -> Money:
    """With the demo's policy and docs. Returns the price of the plan that they are all on."""
    shutil.copytree(DEMO_COMPANY / "docs", folder / "docs")
    policy = parse_policy(Path(shutil.copy(DEMO_COMPANY / "policy.toml", folder)).read_text())
    with (folder / "customers.csv").open("w") as people:
        people.write("id,name,email,company,plan,status\n")
        people.writelines(f"c{each},{name_of(each)},{address_of(each)},,{_PLAN},active\n" for each in range(customers))
    return policy.price(_PLAN)


def complain(service: Service) -> dict[str, str]:
    """Every other customer is known only by the name under the text."""
    number = next(service.customers)
    known = {"text": COMPLAINT, "requester": {"email": address_of(number), "verified": True}}
    body = known if number % 2 else {"text": f"{COMPLAINT}\n\nRegards,\n{name_of(number)}"}
    ticket = service.at_rest(service.post("tickets", **body))
    if (ticket["proposal"] or {}).get("action") != "refund":
        raise RuntimeError(f"Customer {number} was not offered a refund: {ticket}")
    return {"id": ticket["id"], "proposal_id": ticket["proposal"]["id"]}


def fill_history(service: Service, tickets: int) -> None:
    """Works a hundred tickets for real, and copies their rows back over ninety days. Half are executed."""
    for number in range(_REAL_TICKETS):
        if number % 10 < 3:
            service.at_rest(service.post("tickets", text="How do I download an invoice?"))
            continue
        ticket = complain(service)
        if number % 10 > 3:
            verdict = "deny" if number % 10 == 4 else "approve"
            service.post(f"tickets/{ticket['id']}/decision", proposal_id=ticket["proposal_id"], decision=verdict)
            service.at_rest(ticket)
    tables = ("tickets", "messages", "events", "runs", "proposals", "approvals", "actions")
    copies = tickets // _REAL_TICKETS - 1
    with service.database() as conn:
        with conn.transaction():
            inserts = []
            for table in tables:
                conn.execute(sql.SQL("ALTER TABLE {} DISABLE TRIGGER USER").format(sql.Identifier(table)))
                columns = conn.execute(
                    """SELECT column_name, data_type FROM information_schema.columns
                       WHERE (table_schema, table_name) = ('countersign', %s)
                         AND is_generated = 'NEVER' AND is_identity = 'NO' """,
                    (table,),
                ).fetchall()
                inserts.append(_copy(table, columns, copies))
            # One statement, since tickets and proposals refer to each other.
            conn.execute(sql.SQL("WITH {} SELECT").format(sql.SQL(", ").join(inserts)))
            for table in tables:
                conn.execute(sql.SQL("ALTER TABLE {} ENABLE TRIGGER USER").format(sql.Identifier(table)))
            conn.execute("DELETE FROM tallies; INSERT INTO tallies SELECT * FROM true_tallies")
        conn.execute(sql.SQL("VACUUM ANALYZE {}").format(sql.SQL(", ").join(map(sql.Identifier, tables))))


def _copy(table: str, columns: list[tuple[str, str]], copies: int) -> sql.Composed:
    def copied(name: str, kind: str) -> sql.Composable:
        column = sql.Identifier(name)
        if kind == "uuid":
            return sql.SQL("md5({}::text || copy)::uuid").format(column)
        if kind.startswith("timestamp") and name != "expires_at":
            return sql.SQL("{} - copy * interval '1 day' * {}").format(column, _HISTORY_DAYS / copies)
        return column

    return sql.SQL(
        "{name} AS (INSERT INTO {table} ({columns}) SELECT {values} FROM generate_series(1, {copies}) copy, {table} "
        "ORDER BY copy DESC)"
    ).format(
        name=sql.Identifier(f"more_{table}"),
        table=sql.Identifier(table),
        columns=sql.SQL(", ").join(sql.Identifier(name) for name, _ in columns),
        values=sql.SQL(", ").join(copied(*column) for column in columns),
        copies=copies,
    )
