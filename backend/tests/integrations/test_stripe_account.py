import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.domain.money import Money
from countersign.integrations.stripe_account import from_stripe, to_stripe


@pytest.mark.parametrize(
    ("amount", "currency", "sent"),
    [
        ("49.00", "USD", 4900),
        ("500", "JPY", 500),
        ("500", "ISK", 50000),
        ("500.00", "MGA", 500),
        ("500.50", "MGA", None),
        ("500.00", "HUF", 50000),
        ("1.250", "KWD", 1250),
        ("1.255", "KWD", None),
        ("500", "UGX", None),
    ],
)
def test_an_amount_is_sent_in_stripes_units_or_not_at_all(amount, currency, sent):
    assert to_stripe(Money.parse(amount, currency)) == sent


@given(st.integers(1, 10**12), st.sampled_from(["USD", "JPY", "ISK", "MGA", "KWD", "IQD", "UYI", "TWD"]))
def test_what_is_sent_comes_back_as_the_same_money(minor, currency):
    money = Money(minor, currency)
    sent = to_stripe(money)
    assert sent is None or from_stripe(sent, currency.lower()) == money
