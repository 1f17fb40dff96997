"""Reads facts.csv: anything else that is known about an account."""

from collections.abc import Iterator

from countersign.company.files.tables.cells import BadCell, parse_name, quoted
from countersign.company.files.tables.records import FactRecord
from countersign.company.files.tables.seen_ids import SeenIds
from countersign.company.files.tables.table import Row, Table
from countersign.company.files.tables.words import AUDIENCE
from countersign.guard.secrets import redact


def read_facts(table: Table, register: SeenIds) -> Iterator[FactRecord]:
    for row in table:
        customer_id, label = register.customer_of(row), row.read("label", parse_name)
        if label == "":
            row.report("label", "the label is blank. Say what the value is, or remove the row.")
        elif not row["value"]:
            row.note("a fact with no value is left out.")
        elif customer_id and label:
            fact = FactRecord(customer_id, label, redact(row["value"]).text, _audience(row))
            register.is_new("fact", f"{fact.label}={fact.value}".casefold(), row.line)
            yield fact


def _audience(row: Row) -> str:
    try:
        return AUDIENCE(row["audience"]) if row.has("audience") else "internal"
    except BadCell:
        row.note(f"a fact is internal, since its audience is {quoted(row['audience'])}. Write public or internal.")
        return "internal"
