import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import charge, credit, facts, refund


def left(*entries):
    account = facts(*entries).account
    return {each.id: account.left(each).decimal for each in account.charges}


def duplicates(*entries):
    return {later: first and first.id for later, first in facts(*entries).duplicates.items()}


@pytest.mark.parametrize(
    ("status", "expected"), [("completed", "30.00"), ("pending", "30.00"), ("approved", "30.00"), ("failed", "40.00")]
)
def test_a_refund_counts_from_its_approval_unless_it_failed(status, expected):
    assert left(charge("a"), refund("r", "10.00", of="a", status=status)) == {"a": expected}


def test_a_credit_takes_nothing_from_a_charge():
    assert left(charge("a"), credit("k", "40.00")) == {"a": "40.00"}


def test_an_imported_over_refund_leaves_nothing_and_spares_other_charges():
    assert left(charge("a", days=9), charge("b"), refund("r", "55.00", of="b")) == {"a": "40.00", "b": "0.00"}


def test_an_unlinked_refund_falls_on_the_newest_earlier_charge_of_its_amount():
    rows = charge("old", days=40), charge("same", days=10), charge("other", "15.00", 5), charge("later", days=0)
    assert left(*rows, refund("r")) == {"old": "40.00", "same": "0.00", "other": "15.00", "later": "40.00"}


def test_an_unlinked_refund_of_no_charges_amount_is_spread_newest_first():
    rows = charge("old", days=40), charge("new", "15.00", 5), charge("failed", days=3, status="failed")
    assert left(*rows, refund("r", "20.00")) == {"old": "35.00", "new": "0.00", "failed": "40.00"}


def test_an_unlinked_refund_never_falls_on_another_currency():
    assert left(charge("a", currency="EUR"), refund("r")) == {"a": "40.00"}


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        pytest.param(charge("b", days=5), {"b": "a"}, id="exactly five days later"),
        pytest.param(charge("b", days=10), {"b": "a"}, id="the same instant"),
        pytest.param(charge("b", days=4.999), {}, id="just over five days"),
        pytest.param(charge("b", "40.01", 9), {}, id="another amount"),
        pytest.param(charge("b", days=9, currency="EUR"), {}, id="another currency"),
        pytest.param(charge("b", days=9, description="Seats"), {}, id="another description"),
        pytest.param(charge("b", days=9, status="pending"), {}, id="not completed"),
        pytest.param(charge("b", days=9, description="Studio plan (DUPLICATE)"), {"b": "a"}, id="tagged twin"),
        pytest.param(charge("b", days=1, description="Studio plan [duplicate]"), {"b": None}, id="tagged alone"),
        pytest.param(charge("b", days=9, description="Duplicate key fee"), {}, id="the word is no tag"),
    ],
)
def test_what_makes_a_duplicate(later, expected):
    assert duplicates(charge("a", days=10), later) == expected


def test_every_repeat_points_at_the_first_charge():
    assert duplicates(charge("a", days=9), charge("b", days=5), charge("c", days=1)) == {"b": "a", "c": "a"}


def test_one_of_a_pair_always_stands():
    tagged = charge("a", days=3, description="Studio plan (DUPLICATE)")
    assert duplicates(tagged, charge("b")) == {"a": "b"}
    assert duplicates(tagged, charge("b", description="Studio plan (DUPLICATE)")) == {"b": "a"}


amounts = st.sampled_from(["5.00", "15.00", "40.00"])
days = st.integers(0, 20)


@given(st.lists(st.tuples(amounts, days), max_size=6), st.lists(st.tuples(amounts, days), max_size=6))
def test_unlinked_refunds_are_counted_once_and_in_full_while_earlier_charges_last(charges, refunds):
    account = facts(
        *(charge(f"c{n}", amount, age + 21) for n, (amount, age) in enumerate(charges)),
        *(refund(f"r{n}", amount, age) for n, (amount, age) in enumerate(refunds)),
    ).account
    paid = sum(row.amount.minor for row in account.charges)
    returned = sum(row.amount.minor for row in account.entries if row.kind == "refund")
    assert sum(account.left(row).minor for row in account.charges) == max(0, paid - returned)


@given(st.lists(st.tuples(amounts, days, st.sampled_from(["Plan", "Plan (DUPLICATE)"])), max_size=8))
def test_no_charge_is_both_a_duplicate_and_what_a_duplicate_repeats(charges):
    found = duplicates(*(charge(f"c{n}", *fields) for n, fields in enumerate(charges)))
    assert found.keys().isdisjoint(found.values())
