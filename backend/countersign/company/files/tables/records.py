"""Checked rows. Their fields are named after the columns of the tables that they go into."""

from datetime import datetime
from typing import NamedTuple

from countersign.domain.ledger import AccountStatus, EntryKind, EntryStatus


class CustomerRecord(NamedTuple):
    id: str
    name: str
    email: str
    company: str
    plan: str
    status: AccountStatus
    monthly_minor: int | None
    monthly_currency: str | None


class ContactRecord(NamedTuple):
    customer_id: str
    name: str
    email: str


class BillingRecord(NamedTuple):
    id: str
    customer_id: str
    kind: EntryKind
    status: EntryStatus
    amount_minor: int
    currency: str
    description: str
    occurred_at: datetime
    refunds_id: str | None
    dispute_unknown: bool = False


class TicketRecord(NamedTuple):
    id: str
    customer_id: str | None
    subject: str
    body: str
    status: str
    opened_at: datetime


class IncidentRecord(NamedTuple):
    id: str
    title: str
    started_at: datetime
    ended_at: datetime | None


Record = CustomerRecord | ContactRecord | BillingRecord | TicketRecord | IncidentRecord
