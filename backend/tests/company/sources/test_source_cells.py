import contextlib
from datetime import UTC

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.company.files.source_selects import SHAPES
from countersign.company.files.tables.cells import BadCell
from countersign.company.sources.cells import parse_amount_cell, parse_time_cell, read_amount, typed
from countersign.company.sources.subscription_rows import SubscriptionReader
from countersign.domain.money import Money
from tests.builders import POLICY


@given(st.integers(0, 10**14 - 1), st.sampled_from(["USD", "JPY", "KWD"]), st.integers(0, 40))
def test_an_amount_is_exact_in_either_unit_and_with_any_scale(minor, currency, zeros):
    money = Money(minor, currency)
    padded = money.decimal + ("" if "." in money.decimal else ".0") + "0" * zeros
    assert parse_amount_cell(padded, currency) == parse_amount_cell(str(minor), currency, minor=True) == money


@pytest.mark.parametrize("text", ["", "-1", "NaN", "$49.00", "1e+20", "0.30000000000000004", "49." + "0" * 40 + "1"])
def test_an_amount_is_never_rounded_or_guessed(text):
    with pytest.raises(BadCell):
        parse_amount_cell(text, "USD")


@pytest.mark.parametrize("text", ["", "infinity", "1700000000", "20260304", "0001-01-01", "2026-03-04 10:00:00+00 BC"])
def test_what_is_not_a_time_is_refused(text):
    with pytest.raises(BadCell):
        parse_time_cell(text, UTC)


@pytest.mark.parametrize(
    ("text", "kind"),
    [("1.5", "integer"), ("9" * 19, "integer"), ("NaN", "numeric"), ("maybe", "boolean"), ("x", "date")],
)
def test_a_cell_that_would_break_a_query_is_refused(text, kind):
    with pytest.raises(BadCell):
        typed(text, kind, UTC)


@given(st.integers(-(10**13), 10**13), st.sampled_from(["USD", "JPY", "KWD"]))
def test_a_total_keeps_its_sign_in_either_unit(minor, currency):
    money = Money(minor, currency)
    for row in ({"total": money.decimal}, {"total_minor": str(minor)}):
        assert read_amount(row, "total", currency, signed=True) == money


WHOLE = {
    "subscriptions": {"id": "s", "plan": "studio", "status": "active", "interval": "month"}
    | {"period_start": "2030-06-01", "period_end": "2030-07-01"},
    "invoices": {"id": "i", "status": "paid", "issued_at": "2030-06-01", "total": "40"},
    "invoice_lines": {"id": "l", "invoice_id": "i", "kind": "plan", "amount": "40"},
}
CELLS = [(table, column) for table in WHOLE for column in SHAPES[table].known]


@given(st.sampled_from(CELLS), st.none() | st.text(max_size=12) | st.text("-.019eE :+T", max_size=25))
def test_any_cell_is_refused_or_gives_rows_that_agree_and_fit_their_columns(cell, text):
    rows = {table: [row | ({cell[1]: text} if table == cell[0] else {})] for table, row in WHOLE.items()}
    reader = SubscriptionReader(POLICY, UTC, POLICY.plan_names(), add_ons_stand_alone=False)
    with contextlib.suppress(BadCell):
        (subscription,) = reader.subscriptions("c", rows["subscriptions"])
        (invoice,) = reader.invoices("c", rows["invoices"])
        (line,) = reader.lines([invoice], rows["invoice_lines"])
        assert subscription.period_start <= subscription.period_end
        assert 0 <= subscription.quantity < 2**31
        assert 0 <= subscription.discount_percent <= 100
        assert (subscription.unit_minor or 0) >= 0
        assert line.amount_minor == invoice.total_minor
        assert not any("\x00" in value for value in (*subscription, *invoice, *line) if isinstance(value, str))
