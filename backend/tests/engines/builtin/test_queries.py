from typing import get_args

import pytest

from countersign.domain.requests import AccountQuestion, Request, RequestKind
from countersign.engines.builtin.queries import query_for
from countersign.guard.sql import ExtraTable, check_select

REQUESTS = [
    *(Request(kind, "general") for kind in get_args(RequestKind)),
    *(Request("charge_query", "billing", question=question) for question in get_args(AccountQuestion)),
    Request("refund", "billing", part="tax"),
]


@pytest.mark.parametrize("tables", [(), (ExtraTable("invoices", "Theirs.", {"customer_id": "text"}),)])
def test_every_query_passes_the_guard(tables):
    assert all(check_select(query, tables) for query in {query_for(request, tables) for request in REQUESTS})


@pytest.mark.parametrize(
    ("request_", "view"),
    [
        (Request("cancel", "account"), "subscriptions"),
        (Request("refund", "billing", part="tax"), "invoice_lines"),
        (Request("refund", "billing"), "billing"),
        (Request("charge_query", "billing", question="failed_payment"), "invoices"),
    ],
)
def test_the_query_fetches_what_the_request_is_about(request_, view):
    assert f"FROM {view} " in query_for(request_)
