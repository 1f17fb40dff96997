from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.language.times import find_hours, find_spans
from tests.builders import NOW


def holds(text, age_days):
    return any(span.distance(age_days) is not None for span in find_spans(text, NOW))


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("yesterday", 1, 3),
        ("the day before yesterday", 2, 1),
        ("a couple of weeks ago", 12, 25),
        ("last month", 35, 5),
        ("on Monday", 3, 7),
        ("on 3 June", 17, 25),
        ("Jun 3rd", 17, 25),
        ("2030-06-03", 17, 25),
        ("on 03/06", 17, 25),
        ("on 03/06", 106, 60),
        ("on the 25th", 26, 5),
        ("the April invoice", 65, 20),
        ("on 31 December", 171, 20),
    ],
)
def test_a_time_is_read_as_a_span_of_days_before_now(text, inside, outside):
    assert (holds(text, inside), holds(text, outside)) == (True, False)


@pytest.mark.parametrize("text", ["we may leave", "open 24/7", "on 31 February", "for three days", "it cost 12.05"])
def test_what_is_no_time_gives_no_span(text):
    assert find_spans(text, NOW) == []


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("down for six hours, 3 days ago", ["6"]),
        ("a 90-minute outage", ["1.5"]),
        ("2h 30min", ["2.5"]),
        ("two and a half hours", ["2.5"]),
        ("an hour and a half", ["1.5"]),
        ("half an hour", ["0.5"]),
        ("two full days", ["48"]),
        ("from 10pm until 3:30am", ["5.5"]),
        ("from 3 to 5 seats", []),
        ("for 20 hours earlier this week", ["20"]),
        ("5 hours ago", []),
    ],
)
def test_a_length_of_time_is_read_in_hours(text, hours):
    assert find_hours(text) == set(map(Decimal, hours))


@given(st.integers(1, 999), st.integers(1, 999))
def test_how_long_and_how_long_ago_are_never_confused(hours, days):
    text = f"It was down for {hours} hours, {days} days ago."
    assert (find_hours(text), holds(text, days)) == ({hours}, True)


@given(
    st.lists(st.sampled_from("0 31 99 on the th may dec / . - ago from to am : days h".split())),
    st.sampled_from(["", " "]),
)
def test_every_span_lies_the_right_way_round(parts, gap):
    assert all(span.youngest <= span.oldest for span in find_spans(gap.join(parts), NOW))
    assert all(hours > 0 for hours in find_hours(gap.join(parts)))
