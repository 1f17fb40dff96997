from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.domain.money import Money
from countersign.errors import Invalid

currencies = st.sampled_from(["USD", "JPY", "KWD"])


@pytest.mark.parametrize(
    ("text", "currency", "minor", "shown"),
    [
        ("49", "USD", 4900, "49.00 USD"),
        ("49.500", "EUR", 4950, "49.50 EUR"),
        ("4900", "JPY", 4900, "4900 JPY"),
        ("1.234", "KWD", 1234, "1.234 KWD"),
        ("0", "USD", 0, "0.00 USD"),
    ],
)
def test_each_currency_has_its_own_exponent(text, currency, minor, shown):
    assert Money.parse(text, currency) == Money(minor, currency)
    assert str(Money(minor, currency)) == shown


@pytest.mark.parametrize("text", ["", "-5", "NaN", "1e3", "1,000", " 5", "5\n", "٥", "9" * 30, "1_0"])
def test_only_a_plain_decimal_is_an_amount(text):
    with pytest.raises(Invalid, match="not an amount"):
        Money.parse(text, "USD")


@pytest.mark.parametrize(("text", "currency"), [("1.001", "USD"), ("10.5", "JPY"), ("0.0001", "KWD")])
def test_an_amount_finer_than_its_currency_is_refused_and_not_rounded(text, currency):
    with pytest.raises(Invalid, match="finer"):
        Money.parse(text, currency)
    assert Money.exactly(Decimal(text), currency) is None


@pytest.mark.parametrize(
    ("minor", "percent", "share"), [(1999, 25, 500), (1001, 10, 100), (5, 10, 1), (4900, 100, 4900)]
)
def test_half_a_minor_unit_goes_to_the_customer(minor, percent, share):
    assert Money(minor, "USD").percent(Decimal(percent)).minor == share


@given(st.integers(0, 10**13), currencies)
def test_an_amount_survives_being_written_and_read(minor, currency):
    money = Money(minor, currency)
    assert Money.parse(money.decimal, currency) == Money.exactly(money.major, currency) == money
