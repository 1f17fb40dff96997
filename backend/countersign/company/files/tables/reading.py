"""Reads all of a folder's CSV files in one pass. Loading and checking share it, so they cannot disagree."""

from collections.abc import Collection, Generator, Iterator
from datetime import datetime
from pathlib import Path

from countersign.company.files.folder import entries, find
from countersign.company.files.problems import Problems
from countersign.company.files.tables import layouts
from countersign.company.files.tables.billing import read_billing
from countersign.company.files.tables.customers import read_contacts, read_customers
from countersign.company.files.tables.facts import read_facts
from countersign.company.files.tables.history import read_incidents, read_tickets
from countersign.company.files.tables.invoices import read_invoice_lines, read_invoices
from countersign.company.files.tables.records import Record
from countersign.company.files.tables.seen_ids import SeenIds, seen_ids
from countersign.company.files.tables.stripe_payments import read_stripe_payments
from countersign.company.files.tables.subscriptions import read_subscriptions
from countersign.company.files.tables.table import Table
from countersign.domain.policy import CsvSettings, Policy
from countersign.errors import SetupError

# A file comes after those that it refers to.
_FILES = {
    "customers.csv": (layouts.STRIPE_CUSTOMERS, layouts.CUSTOMERS),
    "contacts.csv": (layouts.CONTACTS,),
    "subscriptions.csv": (layouts.CHARGEBEE_SUBSCRIPTIONS, layouts.SUBSCRIPTIONS),
    "invoices.csv": (layouts.STRIPE_INVOICES, layouts.INVOICES),
    "invoice_lines.csv": (layouts.INVOICE_LINES,),
    "billing.csv": (layouts.BILLING, layouts.STRIPE_PAYMENTS),
    "tickets.csv": (layouts.TICKETS,),
    "facts.csv": (layouts.FACTS,),
    "incidents.csv": (layouts.INCIDENTS,),
}
_REQUIRED = ("customers.csv", "billing.csv")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
LINES_WITHOUT_INVOICES = "invoice_lines.csv, line 1: there is no invoices.csv to go with it. Add that, or remove this."
_EXAMPLES = "`countersign init` writes examples into a new folder."


def read_records(
    folder: Path, policy: Policy | None, now: datetime, problems: Problems, mirrored: Collection[str] = ()
) -> Generator[Record]:
    """Yields records until the first problem, and then reads on to find the others.

    With no policy, it checks whatever does not depend on one. `mirrored` names the tables that a source fills.
    """
    for path in entries(folder):
        looks_like_a_table = (
            path.suffix.lower() in _TABLE_SUFFIXES or f"{path.name.lower().split('.')[0]}.csv" in _FILES
        )
        if looks_like_a_table and path.name.lower() not in _FILES:
            problems.note(f"{path.name!r} is not read. Only {', '.join(_FILES)} are.")
    with seen_ids() as register:
        if "facts" not in mirrored:
            register.has_all["fact"] = "facts.csv"
        for table in _tables(folder, policy.csv if policy else CsvSettings(), now, problems, mirrored):
            yield from (record for record in records_in(table, register, policy) if not problems.count)


def open_table(path: Path, settings: CsvSettings, now: datetime, problems: Problems, *, has_invoices: bool) -> Table:
    possible: tuple[layouts.Layout, ...] = _FILES[path.name.lower()]
    if has_invoices and layouts.BILLING in possible:
        possible = tuple(map(layouts.with_invoices, possible))
    return Table(path, possible, settings, now, problems)


def _tables(
    folder: Path, settings: CsvSettings, now: datetime, problems: Problems, mirrored: Collection[str]
) -> Iterator[Table]:
    has_invoices = False
    for name in _FILES:
        try:
            path = find(folder, name)
            if name.removesuffix(".csv") in mirrored:
                if path:
                    problems.note(f"{name} is not read, since source.toml takes its place.")
            elif path and name == "invoice_lines.csv" and not has_invoices:
                problems.add(LINES_WITHOUT_INVOICES)
            elif path:
                has_invoices |= name == "invoices.csv"
                yield open_table(path, settings, now, problems, has_invoices=has_invoices)
            elif name in _REQUIRED and (other := _in_place_of(name, folder)):
                problems.add(f"{name} is missing, and {other.name!r} is not read. Save it in CSV format as {name}.")
            elif name in _REQUIRED:
                problems.add(f"{name} is missing. Add it, or map it in source.toml. {_EXAMPLES}")
        except SetupError as error:
            problems.add_error(error)


def _in_place_of(name: str, folder: Path) -> Path | None:
    """Such as customers.xlsx, customers.csv.txt or "Customers (1).csv"."""
    stem = name.removesuffix(".csv")
    return next((path for path in entries(folder) if stem in path.name.lower()), None)


def records_in(table: Table, register: SeenIds, policy: Policy | None) -> Iterator[Record]:
    currency = policy.currency if policy else None
    match table.name.lower():
        case "customers.csv":
            return read_customers(table, register, policy)
        case "contacts.csv":
            return read_contacts(table, register)
        case "subscriptions.csv":
            return read_subscriptions(table, register, policy)
        case "invoices.csv":
            return read_invoices(table, register, currency)
        case "invoice_lines.csv":
            return read_invoice_lines(table, register)
        case "billing.csv" if table.header.layout.only_with:
            return read_stripe_payments(table, register)
        case "billing.csv":
            return read_billing(table, register, currency)
        case "tickets.csv":
            return read_tickets(table, register)
        case "facts.csv":
            return read_facts(table, register)
        case _:
            return read_incidents(table, register)
