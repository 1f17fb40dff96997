from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.domain.amounts import find_amounts, find_numbers


def readings(text):
    return [sorted(map(float, found.readings)) for found in find_amounts(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("owed $9,999.00.", [[9999]]),
        ("79,00 € bitte", [[79]]),
        ("1.234,50 EUR", [[1234.5]]),
        ("1 200 kr", [[1200]]),
        ("USD49 and 12 bucks", [[49], [12]]),
        ("49$ then £5", [[49], [5]]),
        ("took 49.00 from me", [[49]]),
        ("$29 2 days ago", [[29]]),
        ("¥1,200", [[1.2, 1200]]),
        ("see https://eur01.links.example/?id=usd5&p=9.99 about the $12", [[12]]),
        ("https://pay.example/,$500", [[500]]),
        ("between $10-$20", [[10], [20]]),
    ],
)
def test_money_is_found_however_it_is_written(text, expected):
    assert readings(text) == expected


@pytest.mark.parametrize(
    "text",
    ["5 seats", "on 12.05.2030", "at 10:30", "99.95% uptime", "version 2.10.3", "ch_2041", "2 won't load", "3.50GB"],
)
def test_other_numbers_are_not_money(text):
    assert readings(text) == []


def test_the_currency_settles_three_digits_after_a_mark():
    (found,) = find_amounts("1.234 dinars")
    assert (found.value_in("EUR"), found.value_in("KWD")) == (1234, Decimal("1.234"))


def test_a_bare_number_is_found_but_not_called_money():
    assert [(found.readings, found.is_money) for found in find_numbers("send 20 back")] == [({20}, False)]


@given(st.integers(0, 10**10), st.sampled_from([",.", ".,", " ,", "'."]), st.sampled_from(["${}", "{} €", "{} CHF"]))
def test_any_grouped_amount_reads_as_itself(cents, marks, template):
    written = f"{Decimal(cents) / 100:,.2f}".translate(str.maketrans(",.", marks))
    (found,) = find_amounts(f"Please send {template.format(written)}, thanks.")
    assert found.readings == {Decimal(cents) / 100}


@given(st.text(alphabet="0123456789.,' $€kr-\u00a0x"))
def test_finds_never_overlap(text):
    found = find_numbers(text)
    assert all(one.end <= other.start for one, other in pairwise(found))
