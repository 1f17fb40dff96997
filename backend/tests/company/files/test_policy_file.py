from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.company.files.policy_file import parse_policy
from countersign.errors import SetupError
from tests.company_folders import POLICY


def mistakes_in(text):
    with pytest.raises(SetupError) as raised:
        parse_policy(text)
    return str(raised.value).splitlines()


def test_a_toml_float_is_read_as_the_decimal_that_was_written():
    assert parse_policy(POLICY).plans["Pro"].price == Decimal("49.10")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("window_days", "window_day", "line 14, refunds.window_day: there is no such key. Did you mean window_days?"),
        ("[refunds]", "[refund]", "line 13, refund: there is no such key. Did you mean refunds?"),
        ("aliases", "alias", "line 9, plans.Pro.alias: there is no such key. Did you mean aliases?"),
        ("window_days = 30\n", "", "line 13, refunds.window_days: this is missing. Add it under [refunds]."),
        ("= 30", "= -1", "line 14, refunds.window_days: it must be greater than or equal to 0."),
        ('"500.00"', '"$500"', "line 16, refunds.max_amount: '$500' does not fit here. Write a plain number"),
        ("49.10", "49.105", "line 8, plans.Pro.price: it is finer than USD"),
        ('"team plan"', '"FREE"', "line 7, plans.Pro: 'FREE' also names the plan free."),
        ('"USD"', "“USD”", "line 2: Invalid value. Write each setting once"),
    ],
)
def test_a_mistake_is_reported_once_with_its_line_key_and_fix(old, new, expected):
    (mistake,) = mistakes_in(POLICY.replace(old, new))
    assert mistake.startswith(f"policy.toml, {expected}")


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        ("agent_limit = 5", "line 17, refunds.agent_limit: there is no such key. Move it under [approval]."),
        ("[refunds]", "line 17: Cannot declare ('refunds',) twice. The file has this table further up."),
        ("[csv]\ntime_zone = 'Mars'", "line 18, csv.time_zone: 'Mars' does not fit here."),
        ("[csv]\ntime_zone = 'Europe'", "line 18, csv.time_zone: 'Europe' does not fit here."),
        ("[csv]\nencoding = 'base64'", "line 18, csv.encoding: there is no such encoding."),
        ("[csv]\ndefault_plan = 'gold'", "line 18, csv.default_plan: there is no such plan. Write one of free, Pro."),
        ("[[credits.outage]]\nfrom_hours = 1\npercent = 5\n" * 2, "line 21, credits.outage.from_hours: two steps"),
    ],
)
def test_optional_tables_are_checked_too(added, expected):
    (mistake,) = mistakes_in(POLICY + added)
    assert mistake.startswith(f"policy.toml, {expected}")


def test_every_mistake_is_reported_at_once():
    assert len(mistakes_in(POLICY.replace("= 30", "= 'x'").replace("USD", "dollars"))) == 2


@given(st.integers(0, len(POLICY)), st.integers(0, 20), st.text("[]=\"'.,#\n aenif019-", max_size=8))
def test_a_damaged_policy_is_read_or_refused_with_a_line(start, length, inserted):
    refusal = "policy.toml, line "
    try:
        parse_policy(POLICY[:start] + inserted + POLICY[start + length :])
    except SetupError as error:
        refusal = str(error)
    assert refusal.startswith("policy.toml, line ")
