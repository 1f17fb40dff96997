"""The built-in engine's SQL. It passes through the same three layers as a model's."""

from countersign.domain.requests import RequestKind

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

_FOR: dict[RequestKind | None, str] = {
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


def query_for(kind: RequestKind | None) -> str:
    return _FOR.get(kind, _HISTORY)
