"""The built-in engine's SQL. It passes through the same three layers as a model's."""

from collections.abc import Sequence

from countersign.domain.requests import AccountQuestion, Request, RequestKind
from countersign.guard.sql import OPTIONAL_VIEWS, ExtraTable

_LEDGER = "SELECT id, kind, status, amount, currency, description, occurred_at FROM billing ORDER BY occurred_at DESC"
_REPEATS = """
    SELECT description, amount, currency, count(*) AS charges, min(occurred_at) AS first, max(occurred_at) AS last
    FROM billing WHERE kind = 'charge' AND status = 'completed'
    GROUP BY description, amount, currency ORDER BY last DESC
"""
_GIVEN = """
    SELECT id, kind, status, amount, currency, description, occurred_at, refunds_id
    FROM billing WHERE kind <> 'charge' ORDER BY occurred_at DESC
"""
_OUTAGES = "SELECT id, title, started_at, ended_at FROM incidents ORDER BY started_at DESC"
_ACCOUNT = "SELECT plan, status, monthly_amount FROM customers"
_HISTORY = "SELECT id, subject, status, opened_at FROM tickets ORDER BY opened_at DESC"
_SUBSCRIPTIONS = """
    SELECT id, plan, status, quantity, "interval", unit_amount, currency, period_end, trial_end, cancel_at, parent_id
    FROM subscriptions ORDER BY period_end DESC
"""
_INVOICES = """
    SELECT number, status, issued_at, total, currency, failure_reason, next_attempt_at
    FROM invoices ORDER BY issued_at DESC
"""
_LINES = """
    SELECT i.number, i.issued_at, l.kind, l.description, l.quantity, l.amount, i.currency
    FROM invoice_lines l JOIN invoices i ON i.id = l.invoice_id ORDER BY i.issued_at DESC, l.id
"""
_FACTS = "SELECT label, value FROM facts ORDER BY label"
_OPTIONAL = {view.name for view in OPTIONAL_VIEWS}

_FOR: dict[RequestKind, str] = {
    "duplicate": _REPEATS,
    "refund": _LEDGER,
    "charge_query": _LEDGER,
    "reactivate": _LEDGER,
    "refund_status": _GIVEN,
    "goodwill_credit": _GIVEN,
    "outage_credit": _OUTAGES,
    "tier_change": _ACCOUNT,
    "suspend": _ACCOUNT,
    "account_query": _ACCOUNT,
}
_WITH_SUBSCRIPTIONS: dict[RequestKind | AccountQuestion, str] = {
    **dict.fromkeys(("cancel", "keep_subscription", "seat_change", "interval_change"), _SUBSCRIPTIONS),
    **dict.fromkeys(("trial_extension", "renewal_date", "trial_end", "seats", "next_amount"), _SUBSCRIPTIONS),
    **dict.fromkeys(("invoice_link", "failed_payment"), _INVOICES),
    **dict.fromkeys(("invoice_lines", "invoice_difference"), _LINES),
    "fact": _FACTS,
}


def query_for(request: Request | None, tables: Sequence[ExtraTable] = ()) -> str:
    """One of the company's own `tables` may take a view's name, and have other columns."""
    if request is None:
        return _HISTORY
    query = _LINES if request.part else _WITH_SUBSCRIPTIONS.get(request.question or request.kind)
    if query and not any(table.name in _OPTIONAL and table not in OPTIONAL_VIEWS for table in tables):
        return query
    return _FOR.get(request.kind, _HISTORY)
