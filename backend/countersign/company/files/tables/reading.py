"""Reads all of a folder's CSV files in one pass. Loading and checking share it, so they cannot disagree."""

import contextlib
import sqlite3
from collections.abc import Collection, Generator, Iterator
from datetime import datetime
from pathlib import Path

from countersign.company.files.folder import entries, find
from countersign.company.files.problems import Problems
from countersign.company.files.tables import layouts
from countersign.company.files.tables.billing import read_billing
from countersign.company.files.tables.customers import read_contacts, read_customers
from countersign.company.files.tables.history import read_incidents, read_tickets
from countersign.company.files.tables.records import Record
from countersign.company.files.tables.seen_ids import SeenIds
from countersign.company.files.tables.stripe_payments import read_stripe_payments
from countersign.company.files.tables.table import Table
from countersign.domain.policy import CsvSettings, Policy
from countersign.errors import SetupError

# Customers come first, since the other files refer to them.
_FILES = {
    "customers.csv": (layouts.STRIPE_CUSTOMERS, layouts.CUSTOMERS),
    "contacts.csv": (layouts.CONTACTS,),
    "billing.csv": (layouts.BILLING, layouts.STRIPE_PAYMENTS),
    "tickets.csv": (layouts.TICKETS,),
    "incidents.csv": (layouts.INCIDENTS,),
}
_REQUIRED = ("customers.csv", "billing.csv")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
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
    try:
        with contextlib.closing(SeenIds()) as register:
            for table in _tables(folder, policy.csv if policy else CsvSettings(), now, problems, mirrored):
                yield from (record for record in _records(table, register, policy) if not problems.count)
    except sqlite3.OperationalError as error:
        raise SetupError(f"Cannot keep a temporary file: {error}. Set TMPDIR to a folder with free space.") from None


def _tables(
    folder: Path, settings: CsvSettings, now: datetime, problems: Problems, mirrored: Collection[str]
) -> Iterator[Table]:
    for name, possible_layouts in _FILES.items():
        try:
            path = find(folder, name)
            if name.removesuffix(".csv") in mirrored:
                if path:
                    problems.note(f"{name} is not read, since source.toml takes its place.")
            elif path:
                yield Table(path, possible_layouts, settings, now, problems)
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


def _records(table: Table, register: SeenIds, policy: Policy | None) -> Iterator[Record]:
    match table.header.layout:
        case layouts.CUSTOMERS | layouts.STRIPE_CUSTOMERS:
            return read_customers(table, register, policy)
        case layouts.CONTACTS:
            return read_contacts(table, register)
        case layouts.BILLING:
            return read_billing(table, register, policy.currency if policy else None)
        case layouts.STRIPE_PAYMENTS:
            return read_stripe_payments(table, register)
        case layouts.TICKETS:
            return read_tickets(table, register)
        case _:
            return read_incidents(table, register)
