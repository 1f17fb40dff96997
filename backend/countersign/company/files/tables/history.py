"""Reads tickets.csv and incidents.csv."""

from collections.abc import Iterator

from countersign.company.files.tables.cells import parse_id, parse_only_for
from countersign.company.files.tables.records import IncidentRecord, TicketRecord
from countersign.company.files.tables.seen_ids import SeenIds
from countersign.company.files.tables.table import Table
from countersign.guard.secrets import redact


def read_tickets(table: Table, register: SeenIds) -> Iterator[TicketRecord]:
    for row in table:
        ticket_id = row.read("id", parse_id)
        register.claim("ticket", ticket_id, row)
        customer_id = register.customer_of(row) if row.has("customer_id") else None
        opened_at = row.time("opened_at")
        if ticket_id and opened_at:
            # Customers paste passwords and card numbers into tickets. What `redact` returns is also storable.
            subject, body = redact(row["subject"]).text, redact(row["body"]).text
            yield TicketRecord(ticket_id, customer_id, subject, body, row["status"].lower(), opened_at)


def read_incidents(table: Table, register: SeenIds) -> Iterator[IncidentRecord]:
    for row in table:
        incident_id = row.read("id", parse_id)
        register.claim("incident", incident_id, row)
        started_at = row.time("started_at")
        ended_at = row.optional_time("ended_at")
        only_for = row.optional("only_for", parse_only_for, None)
        if only_for and "fact" in register.has_all and register.known("fact", only_for.casefold()) is None:
            row.note(f"no account has the fact {only_for!r}, so the outage on line {row.line} earns nobody a credit.")
        if started_at and ended_at and ended_at < started_at:
            row.report("ended_at", "the incident ends before it starts. Correct one of the two times.")
        elif incident_id and started_at:
            yield IncidentRecord(incident_id, row["title"], started_at, ended_at, only_for)
