"""The views of one customer that a query may read, with their columns."""

from collections.abc import Mapping

from countersign.guard.sql.extra import ExtraTable

Views = Mapping[str, tuple[str, ...]]

VIEWS: Views = {
    "customers": ("id", "name", "email", "company", "plan", "status", "monthly_amount"),
    "billing": (
        *("id", "customer_id", "kind", "status", "amount", "currency", "description", "occurred_at"),
        *("refunds_id", "invoice_id"),
    ),
    "tickets": ("id", "customer_id", "subject", "body", "status", "opened_at"),
    "incidents": ("id", "title", "started_at", "ended_at"),
}

# Any query may read these too. A model is told of one only where the company has such rows.
OPTIONAL_VIEWS = (
    ExtraTable(
        "subscriptions",
        "Plans, and add-ons with a parent_id. status is trialing, active, past_due, paused or cancelled. "
        '"interval" is month or year. A NULL unit_amount is the list price.',
        {
            "id": "text",
            "customer_id": "text",
            "plan": "text",
            "status": "text",
            "interval": "text",
            "period_start": "timestamptz",
            "period_end": "timestamptz",
            "quantity": "integer",
            "unit_amount": "numeric",
            "currency": "text",
            "discount_percent": "numeric",
            "trial_end": "timestamptz",
            "cancel_at": "timestamptz",
            "parent_id": "text",
        },
    ),
    ExtraTable(
        "invoices",
        "status is paid, open, void or uncollectible.",
        {
            "id": "text",
            "customer_id": "text",
            "status": "text",
            "issued_at": "timestamptz",
            "total": "numeric",
            "number": "text",
            "subscription_id": "text",
            "currency": "text",
            "due_at": "timestamptz",
            "url": "text",
            "failure_reason": "text",
            "next_attempt_at": "timestamptz",
            "period_start": "timestamptz",
            "period_end": "timestamptz",
        },
    ),
    ExtraTable(
        "invoice_lines",
        "kind is plan, addon, usage, proration, discount, tax or other.",
        {
            "id": "text",
            "invoice_id": "text",
            "kind": "text",
            "description": "text",
            "amount": "numeric",
            "quantity": "integer",
        },
    ),
    ExtraTable(
        "facts",
        "Anything else about the account that the customer may be told.",
        {"customer_id": "text", "label": "text", "value": "text", "audience": "text"},
    ),
)

ALL_VIEWS: Views = {**VIEWS, **{view.name: tuple(view.columns) for view in OPTIONAL_VIEWS}}
