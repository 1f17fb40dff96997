import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.engines.builtin.numbers import numbers_in


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("from twenty-five to 30 seats", [25, 30]),
        ("another seat", [1]),
        ("another 3 seats", [3]),
        ("a fifth seat", [1]),
        ("a couple of seats, or two hundred", []),
        ("$20 on the 3rd at 10:30, 15% of 2.5", []),
    ],
)
def test_only_whole_counts_are_numbers(text, values):
    assert [number.value for number in numbers_in(text)] == values


def test_a_length_of_time_knows_its_unit():
    assert [each.days_in_unit for each in numbers_in("two more weeks, a 5-day gap, and then 3 seats")] == [7, 1, None]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(), st.integers(0, 99_999))
def test_a_count_is_found_after_any_text(text, count):
    found = numbers_in(f"{text} add {count} seats")
    assert found[-1].value == count
    assert not any("\n" in feature for number in found for feature in number.features)
