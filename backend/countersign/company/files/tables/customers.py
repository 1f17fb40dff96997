"""Reads customers.csv, which may be Stripe's export of customers, and contacts.csv."""

from collections.abc import Iterator

from countersign.company.files.tables.cells import Choice, folded, parse_email, parse_id, parse_name, quoted, tidied
from countersign.company.files.tables.layouts import NAME_PARTS, STRIPE_CUSTOMERS
from countersign.company.files.tables.records import ContactRecord, CustomerRecord
from countersign.company.files.tables.seen_ids import Seen, SeenIds
from countersign.company.files.tables.table import Row, Table
from countersign.company.files.tables.words import ROLE
from countersign.domain.ledger import AccountStatus
from countersign.domain.policy import Policy

STATUS: Choice[AccountStatus] = Choice(
    "an account status",
    {
        "active": "trial, trialing, past due",
        "suspended": "paused, unpaid, incomplete",
        "cancelled": "canceled, closed, churned, incomplete expired",
    },
)
_NO_NAME = frozenset(["-", "–", "—", "NULL", "null", "(null)", "None", "N/A", "n/a", "#N/A", "NA", "NaN", "nan", "\\N"])


def read_customers(table: Table, register: SeenIds, policy: Policy | None) -> Iterator[CustomerRecord]:
    from_stripe = table.header.layout is STRIPE_CUSTOMERS
    plans = Plans(policy, from_stripe=from_stripe) if policy else None
    for row in table:
        customer_id = row.read("id", parse_id)
        email = row.read("email", parse_email) if row.has("email") else ""
        plan = plans.of(row) if plans else None
        # Stripe gives the status of a subscription, so a customer who has none has no status.
        status = "active" if from_stripe and not row["status"] else row.read("status", STATUS)
        monthly = _monthly_amount(row, policy)
        register.claim("customer", customer_id, row, Seen(currency=monthly[1]))
        if customer_id and email is not None and plan and status:
            name = " ".join((_whole_name(row) or row["description"]).split())
            company = " ".join(row["company"].split()) if row.has("company") else ""
            yield CustomerRecord(customer_id, name, email, company, plan, status, *monthly)
    if table.read_in_full:
        register.has_all["customer"] = "customers.csv"


def read_contacts(table: Table, register: SeenIds) -> Iterator[ContactRecord]:
    for row in table:
        customer_id = register.customer_of(row)
        name, email = _contacts_name(row), row.read("email", parse_email)
        role = role_of(row, register, customer_id, email)
        if customer_id and name is not None and email and role:
            contact = ContactRecord(customer_id, name, email, role)
            if register.is_new("contact", "\n".join(contact), row.line):
                yield contact


def role_of(row: Row, register: SeenIds, customer_id: str | None, email: str | None) -> str | None:
    role = row.optional("role", ROLE, "billing")
    if role and customer_id and email and "role" in row.table.places:
        key = f"{customer_id}\n{email.lower()}"
        register.is_new("role", key, row.line, Seen(role))
        if (earlier := register.known("role", key)) and earlier.kind != role:
            row.report("role", f"a row above makes this address {earlier.kind} of the same account. Give it one role.")
    return role


def _contacts_name(row: Row) -> str | None:
    return row.read("name", lambda _: parse_name(_whole_name(row)))


def _whole_name(row: Row) -> str:
    # Not `row.has`: Na and Nan are names.
    first, middle, last = ("" if row[part] in _NO_NAME else row[part] for part in NAME_PARTS)
    name, columns = row["name"], row.table.places
    if name and ("first_name" in columns) == ("last_name" in columns):
        return name
    # Beside one part alone, as in "Name, Surname" or "Vorname, Name", `name` is the other, unless it holds both.
    if name and set(map(folded, (first or last).split())) <= set(map(folded, name.split())):
        return name
    parts = (first, middle, last or name) if "first_name" in columns else (name, middle, last)
    return " ".join(filter(None, parts))


def _monthly_amount(row: Row, policy: Policy | None) -> tuple[int | None, str | None]:
    monthly = row.money("monthly_amount", policy.currency if policy else None) if row.has("monthly_amount") else None
    return (monthly.minor, monthly.currency) if monthly else (None, None)


class Plans:
    def __init__(self, policy: Policy, *, from_stripe: bool = False) -> None:
        self._listed = ", ".join(policy.plans)
        self._names = policy.plan_names()
        self._default = self._names.get((policy.csv.default_plan or "").casefold())
        free = [name for name, plan in policy.plans.items() if plan.price == 0]
        self._without_subscription = free[0] if from_stripe and len(free) == 1 else None

    def of_subscription(self, row: Row, *, has_ended: bool) -> str | None:
        if has_ended and row.has("plan") and not self._named(row):
            row.note("a cancelled subscription is to a plan that policy.toml does not have.")
            return row.read("plan", parse_name)
        if not row.has("plan"):
            row.report("plan", f"there is no plan. Write one of {self._listed}.")
            return None
        return self.of(row)

    def _named(self, row: Row) -> str | None:
        return self._names.get(row["plan"].casefold()) or self._names.get(tidied(row["plan"]).casefold())

    def of(self, row: Row) -> str | None:
        if plan := self._named(row):
            return plan
        if row.has("plan"):
            fix = f"Write one of {self._listed}, or add it to policy.toml as a plan or an alias."
            row.report("plan", f"{quoted(row['plan'])} is not a plan. {fix}")
            return None
        if self._default:
            return self._default
        if self._without_subscription and "plan" in row.table.places:
            row.note(f"a customer with no subscription is put on the plan {self._without_subscription}.")
            return self._without_subscription
        row.report("plan", f"there is no plan. Write one of {self._listed}, or set default_plan under [csv].")
        return None
