from datetime import UTC

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.company.files.tables.cells import BadCell
from countersign.company.sources.cells import parse_amount_cell, parse_time_cell, typed
from countersign.domain.money import Money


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
