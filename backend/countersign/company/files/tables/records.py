"""Checked rows. Their fields are named after the columns of the tables that they go into."""

from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from countersign.domain.invoices import InvoiceStatus, LineKind
from countersign.domain.ledger import AccountStatus, EntryKind, EntryStatus
from countersign.domain.subscriptions import Interval, SubscriptionStatus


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
    role: str = "billing"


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
    invoice_id: str | None = None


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
    only_for: str | None = None


class SubscriptionRecord(NamedTuple):
    id: str
    customer_id: str
    plan: str
    status: SubscriptionStatus
    interval: Interval
    period_start: datetime
    period_end: datetime
    quantity: int
    unit_minor: int | None
    currency: str
    discount_percent: Decimal
    trial_end: datetime | None
    cancel_at: datetime | None
    parent_id: str | None
    scheduled: dict[str, object] | None = None
    reference: str | None = None
    item_reference: str | None = None
    unsupported: str | None = None


class InvoiceRecord(NamedTuple):
    id: str
    customer_id: str
    status: InvoiceStatus
    issued_at: datetime
    total_minor: int
    currency: str
    number: str | None
    subscription_id: str | None
    due_at: datetime | None
    url: str | None
    failure_reason: str | None
    next_attempt_at: datetime | None
    period_start: datetime | None
    period_end: datetime | None


class LineRecord(NamedTuple):
    invoice_id: str
    id: str
    kind: LineKind
    description: str
    amount_minor: int
    quantity: int | None


class FactRecord(NamedTuple):
    customer_id: str
    label: str
    value: str
    audience: str


Record = (
    CustomerRecord
    | ContactRecord
    | BillingRecord
    | TicketRecord
    | IncidentRecord
    | SubscriptionRecord
    | InvoiceRecord
    | LineRecord
    | FactRecord
)
