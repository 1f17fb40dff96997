"""The ledger's arithmetic is written to be linear. Here it is held against the rules written plainly."""

import statistics
from datetime import timedelta
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.domain.actions import Refund, assess
from countersign.domain.money import Money
from countersign.domain.options import options_for
from countersign.domain.requests import Request
from countersign.domain.series import gaps_in_a_series
from tests.builders import charge, facts, refund


def plain_shares(entries):
    charges = [row for row in entries if row.kind == "charge"]
    refunds = [row for row in entries if row.kind == "refund" and row.status != "failed"]
    shares = {each.id: [(row.id, row.amount.minor) for row in refunds if row.refunds_id == each.id] for each in charges}
    for row in (row for row in refunds if row.refunds_id is None):
        earlier = [
            each
            for each in reversed(charges)
            if (each.status, each.amount.currency) == ("completed", row.amount.currency)
            and each.occurred_at <= row.occurred_at
        ]
        rest = row.amount.minor
        for each in sorted(earlier, key=lambda each: each.amount != row.amount):
            taken = min(rest, each.amount.minor - sum(minor for _, minor in shares[each.id]))
            if taken > 0:
                shares[each.id].append((row.id, taken))
                rest -= taken
    return shares


def rows(**more):
    return st.lists(
        st.fixed_dictionaries(
            {
                "amount": st.sampled_from(["0.00", "5.00", "15.00", "40.00"]),
                "days": st.integers(0, 8),
                "status": st.sampled_from(["completed", "completed", "pending", "failed"]),
                "currency": st.sampled_from(["USD", "USD", "EUR"]),
                **more,
            }
        ),
        max_size=12,
    )


@settings(max_examples=300)
@given(rows(), rows(of=st.sampled_from([None, None, None, "c0", "c1", "gone"])))
def test_refunds_fall_on_the_charges_that_the_plain_rule_gives(charges, refunds):
    account = facts(
        *(charge(f"c{n}", **fields) for n, fields in enumerate(charges)),
        *(refund(f"r{n}", **fields) for n, fields in enumerate(refunds)),
    ).account
    expected = plain_shares(account.entries)
    for each in account.charges:
        assert [row.id for row in account.refunds_of(each)] == [name for name, _ in expected[each.id]]
        assert account.refunded(each).minor == sum(minor for _, minor in expected[each.id])


def plain_series(hours):
    found = set()
    for start in range(len(hours)):
        for stop in range(start + 3, len(hours) + 1):
            median = statistics.median(map(Fraction, hours[start:stop]))
            if median >= 20 and all(abs(gap - median) <= median / 4 for gap in hours[start:stop]):
                found.update(range(start, stop))
    return found


@settings(max_examples=300)
@given(st.lists(st.integers(14, 32) | st.sampled_from([0, 18, 24, 24, 30, 720]), max_size=20))
def test_a_series_is_what_the_plain_rule_says(hours):
    assert gaps_in_a_series([timedelta(hours=gap) for gap in hours]) == plain_series(hours)


def test_a_long_series_counts_though_no_short_part_of_it_would():
    hours = [18] * 40 + [30] + [18] * 40 + [24] * 90
    assert gaps_in_a_series([timedelta(hours=gap) for gap in hours]) == set(range(len(hours)))


def passes(*days):
    return [charge(f"d{age}", "8.00", age, "Day pass") for age in days]


@pytest.mark.parametrize(
    ("days", "duplicates"),
    [
        pytest.param(range(30), set(), id="thirty daily passes"),
        pytest.param([4, 3, 2, 1], set(), id="four are a series"),
        pytest.param([12, 11, 10, 9, 8, 5, 4, 3, 2, 1], set(), id="a pass on each working day"),
        pytest.param([95, 94, 64, 34, 4], {"d94"}, id="a repeat, then a monthly series"),
        pytest.param([3, 2, 1], {"d2", "d1"}, id="three are not"),
        pytest.param([64, 34, 4, 3], {"d3"}, id="a monthly charge taken twice"),
        pytest.param([94, 64, 34, 4, 3], {"d3"}, id="a monthly series, then a repeat"),
        pytest.param([2, 1.5, 1, 0.5], {"d1.5", "d1", "d0.5"}, id="too close to be a series"),
        pytest.param([*range(30), 14.99], {"d14.99"}, id="one daily pass taken twice"),
    ],
)
def test_a_series_is_no_duplicate(days, duplicates):
    assert set(facts(*passes(*days)).duplicates) == duplicates


def test_an_old_charge_of_a_series_is_outside_the_window_and_a_tag_still_counts():
    known = facts(*passes(44, 43, 42, 40), charge("tagged", "8.00", 41, "Day pass (duplicate)"))
    assert assess(Refund("d42"), known).obstacle == "outside_window"
    assert known.duplicates == {"tagged": None}


def test_staff_are_not_given_a_note_for_each_of_many_duplicates():
    repeats = [charge(f"c{n}", days=2 - n / 1000) for n in range(100)]
    notes = options_for(Request("duplicate", "billing"), facts(*repeats, refund("r", of="c1"))).notes
    assert (len(notes), notes[-1]) == (12, "And 88 more like these.")


def test_adding_up_beforehand_changes_no_answer():
    rows = charge("a", days=3), charge("b", days=2), refund("r", "10.00")
    prepared = facts(*rows)
    prepared.add_up()
    assert (prepared.duplicates, prepared.account.left(rows[1])) == (facts(*rows).duplicates, Money(3000, "USD"))
