import contextlib
from decimal import Decimal
from typing import get_args

import pytest
from babel.numbers import format_decimal, format_percent
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.company.files.tables import words
from countersign.company.files.tables.amounts import AmountReader
from countersign.company.files.tables.cells import BadCell, parse_only_for, parse_url
from countersign.company.files.tables.numbers import MAX_QUANTITY, parse_percent, parse_quantity, parse_units
from countersign.domain.invoices import InvoiceStatus, LineKind
from countersign.domain.policy import ContactRole
from countersign.domain.subscriptions import Interval, SubscriptionStatus

LOCALES = {"en": ".", "en_IN": ".", "de_CH": ".", "de": ",", "fr": ",", "sv": ",", "tr": ",", "pt_BR": ","}
CHOICES = {
    words.SUBSCRIPTION_STATUS: SubscriptionStatus,
    words.INTERVAL: Interval,
    words.INVOICE_STATUS: InvoiceStatus,
    words.LINE_KIND: LineKind,
    words.ROLE: ContactRole,
}
JUNK = st.text(max_size=12) | st.text("0123456789.,%' -x=:", max_size=12)
seeded = settings(derandomize=True)


@seeded
@given(st.integers(0, MAX_QUANTITY), st.sampled_from(list(LOCALES)), st.sampled_from(["0", "#,##0", "#,##0.00"]))
def test_a_quantity_is_read_as_any_spreadsheet_writes_it(quantity, locale, pattern):
    text = format_decimal(quantity, pattern, locale)
    assert parse_quantity(text, AmountReader(LOCALES[locale])) == quantity
    with contextlib.suppress(BadCell):  # With nothing to settle its mark, it is right or refused.
        assert parse_quantity(text, AmountReader()) == quantity


@pytest.mark.parametrize(("text", "units"), [("6 seats", 6), ("x6", 6), ("２", 2), ("2.5", None), ("-1", None)])
def test_a_line_has_units_only_if_they_can_be_counted(text, units):
    assert parse_units(text, AmountReader()) == units


@seeded
@given(st.decimals(0, 100, places=2), st.sampled_from(list(LOCALES)))
def test_a_percentage_is_read_as_any_spreadsheet_writes_it(percent, locale):
    assert parse_percent(format_percent(percent / 100, locale=locale, decimal_quantization=False)) == percent


@pytest.mark.parametrize("text", ["20", "20.00", "20 %", "-20%", "20% off", "２０％"])
def test_a_discount_is_read_as_people_type_it(text):
    assert parse_percent(text) == Decimal(20)


@seeded
@given(st.data(), st.sampled_from([str.upper, str.title, str.lower]), st.sampled_from(" _-"))
def test_every_value_is_read_in_any_case_and_with_any_separator(data, case, separator):
    for choice, values in CHOICES.items():
        value = data.draw(st.sampled_from(get_args(values)))
        assert choice(case(value).replace("_", separator)) == value


@seeded
@given(JUNK)
def test_any_text_is_read_within_bounds_or_refused(text):
    for choice, values in CHOICES.items():
        with contextlib.suppress(BadCell):
            assert choice(text) in get_args(values)
    with contextlib.suppress(BadCell):
        assert 0 <= parse_quantity(text, AmountReader()) <= MAX_QUANTITY
    with contextlib.suppress(BadCell):
        assert 0 <= parse_percent(text) <= 100
    with contextlib.suppress(BadCell):
        assert parse_only_for(fact := parse_only_for(text)) == fact
    with contextlib.suppress(BadCell):
        assert not any(map(str.isspace, parse_url(f"https://{text}")))
