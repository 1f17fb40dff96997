"""How a subscription moves through time."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.domain.money import Money
from countersign.domain.policy import filled_in
from countersign.domain.subscriptions import Period
from tests.builders import NOW, usd
from tests.domain.subscribed import POLICY, account, add_on, day, subscription, trial


@pytest.mark.parametrize(("exact", "minor"), [(Fraction(5, 2), 3), (Fraction(249, 100), 2), (Fraction(-5, 2), -3)])
def test_half_is_rounded_up(exact, minor):
    assert Money.nearest(exact, "USD").minor == minor


def test_a_list_price_is_in_one_currency_for_one_interval():
    assert POLICY.list_price("crew", "year", "USD") == usd("150")
    assert POLICY.list_price("crew", "month", "EUR") == Money(1400, "EUR")
    unlisted = [("crew", "year", "EUR"), ("studio", "month", "EUR"), ("agency", "year", "USD"), ("x", "month", "USD")]
    assert [POLICY.list_price(*each) for each in unlisted] == [None] * 4
    assert [POLICY.title_of(each) for each in ("crew", "old_pro", "iPro")] == ["Crew+", "Old Pro", "iPro"]


def test_what_fills_a_blank_is_not_read_for_blanks():
    assert filled_in("{a} and {b}, {c}", {"a": "{b}", "b": "2"}) == "{b} and 2, {c}"


def test_a_period_is_measured_in_seconds_that_passed_when_the_clocks_change():
    berlin = ZoneInfo("Europe/Berlin")
    period = Period(datetime(2030, 3, 30, 12, tzinfo=berlin), datetime(2030, 3, 31, 13, tzinfo=berlin))
    assert period.share_left(datetime(2030, 3, 31, 7, tzinfo=berlin)) == Fraction(1, 4)
    assert (period.share_left(day(-999)), period.share_left(NOW), Period(NOW, NOW).share_left(NOW)) == (1, 0, 0)


@given(st.integers(-4000, 4000), st.sampled_from(["month", "year"]))
def test_every_moment_lies_in_its_period(days, interval):
    own = subscription(interval=interval)
    period = own.period_around(day(days))
    assert period.start <= day(days) < period.end
    assert own.period_around(period.start) == period


def test_a_period_that_ends_on_the_31st_keeps_that_day():
    own = replace(subscription(), period=Period(datetime(2029, 12, 31, tzinfo=UTC), datetime(2030, 1, 31, tzinfo=UTC)))
    assert f"{own.as_of(datetime(2030, 3, 5, tzinfo=UTC)).period.end:%F}" == "2030-03-31"


def test_a_change_takes_effect_when_its_time_comes():
    smaller = POLICY.item("crew", 3, "month", "USD")
    standing = account(subscription("agency", scheduled=smaller)).standing
    assert standing.as_of(day(15) - timedelta(seconds=1)) == standing
    later = standing.as_of(day(15))
    (renewed,) = later.subscriptions
    assert (later.plan, renewed.item, renewed.scheduled, renewed.period.start) == ("crew", smaller, None, day(15))


def test_an_add_on_ends_with_its_plan_and_the_account_with_its_last_plan():
    later = account(subscription(cancel_at=day(15)), add_on()).standing.as_of(day(16))
    assert (later.status, [(each.status, each.cancel_at) for each in later.subscriptions]) == (
        "cancelled",
        [("cancelled", day(15))] * 2,
    )
    assert later.as_of(day(99)) == later
    two = account(subscription(cancel_at=day(15)), subscription("agency", id="t")).standing.as_of(day(16))
    assert (two.status, two.plan) == ("active", "agency")


def test_a_trial_is_not_taken_to_have_gone_on_to_pay():
    assert trial().as_of(day(30)) == trial()


def test_what_an_account_pays_a_month():
    known = account(
        subscription("crew", 4, "year", discount=10), add_on(), trial(id="t"), subscription(id="u", status="cancelled")
    )
    assert (known.knows_the_price, known.monthly_amount) == (True, usd("54"))
    assert account().standing.paid_monthly is None
    for unknown in (
        subscription("legacy", id="t"),
        subscription("crew", 3, id="t", currency="EUR"),
        subscription(id="t", unsupported="It is tiered."),
    ):
        assert not account(subscription(), unknown).knows_the_price
