import contextlib
from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from countersign.company.files.tables.amounts import AmountReader
from countersign.company.files.tables.cells import BadCell
from countersign.domain.money import Money


@pytest.mark.parametrize(
    ("text", "currency", "minor"),
    [
        ("49", "USD", 4900),
        ("0.00", "USD", 0),
        (".5", "USD", 50),
        ("49.0000", "USD", 4900),
        ("2600,00", "EUR", 260000),
        ("US$ 1,234.50", "USD", 123450),
        ("1,234,567", "USD", 123456700),
        ("49,- €", "EUR", 4900),
        ("49.00 usd", "USD", 4900),
        ("kr. 49,50", "DKK", 4950),
        ("４９．５０", "USD", 4950),
        ("¥5000", "JPY", 5000),
        ("12.500", "KWD", 12500),
    ],
)
def test_an_amount_is_read_exactly(text, currency, minor):
    assert AmountReader().parse(text, currency) == Money(minor, currency)


@given(
    st.integers(0, 10**11 - 1),
    st.sampled_from(["en_US USD", "de_DE EUR", "fr_FR EUR", "de_CH CHF", "en_IN INR", "pt_BR BRL", "sv_SE SEK"]),
)
def test_an_amount_is_read_back_from_each_countrys_spelling(minor, place):
    locale, currency = place.split()
    text = format_currency(Decimal(minor) / 100, currency, locale=locale)
    assert AmountReader().parse(text, currency) == Money(minor, currency)


@given(
    st.integers(1, 10**11 - 1),
    st.sampled_from(["en_US USD", "nl_NL EUR", "fr_FR EUR", "de_CH CHF", "fi_FI EUR", "he_IL ILS", "sv_SE SEK"]),
    st.sampled_from(["standard", "accounting"]),
)
def test_a_negative_is_read_back_from_each_countrys_spelling(minor, place, style):
    locale, currency = place.split()
    text = format_currency(Decimal(-minor) / 100, currency, locale=locale, format_type=style)
    assert AmountReader().parse(text, currency, may_be_negative=True) == Money(minor, currency)
    with pytest.raises(BadCell, match="is negative"):
        AmountReader().parse(text, currency)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "is negative") for text in ("-49", "(49.00)", "49.00-", "−49", "$-49")),
        *((text, "is not an amount") for text in ("", "NaN", "1,23,4", "12 34", "1.234.56", "#DIV/0!", "9" * 15)),
        ("kr.49", "is not an amount"),
        ("0.005", "finer than USD"),
        ("€49", "does not stand for USD"),
        ("49 EUR", "does not stand for USD"),
        ("5k", "does not stand for USD"),
        ("1.23E+04", "may have rounded"),
    ],
)
def test_a_doubtful_amount_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadCell, match=cause):
        AmountReader().parse(text, "USD")


@pytest.mark.parametrize("others", [[], ["49", "2,000"], ["49.00", "49,00"]], ids=["alone", "no help", "at odds"])
def test_an_unsettled_amount_names_the_setting(others):
    with pytest.raises(BadCell, match=r"'1,230' may be 1230 or 1\.230.*decimal_mark"):
        AmountReader(others=lambda: others).parse("1,230", "USD")


@pytest.mark.parametrize(("mark", "minor"), [(".", 123000), (",", 123)])
def test_another_row_or_the_setting_settles_an_amount(mark, minor):
    assert AmountReader(others=lambda: [f"49{mark}00"]).parse("1,230", "USD").minor == minor
    assert AmountReader(mark).parse("1,230", "USD").minor == minor


def test_an_amount_that_contradicts_the_setting_is_refused():
    with pytest.raises(BadCell, match="does not fit decimal_mark"):
        AmountReader(",").parse("49.00", "USD")


@given(st.text("0123456789.,' $-(E+٣²", max_size=12) | st.text())
def test_any_text_gives_an_amount_or_a_message(text):
    with contextlib.suppress(BadCell):
        assert AmountReader().parse(text, "USD").minor >= 0
