from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.domain.actions import Credit, CreditReversal, Reactivate, Refund, Suspend, TierChange, assess
from countersign.domain.ledger import Standing
from countersign.domain.money import Money
from tests.builders import charge, credit, entry, facts, incident, refund, usd

REFUND = Refund("a")
OUTAGE = Credit(incident_id="INC-1")
OVERRIDABLE = {"outside_window", "above_max_amount", "no_rate", "above_goodwill_max", "other_of_pair"}
PAID = charge("paid", days=20)


def result(action, known, **options):
    found = assess(action, known, **options)
    return found.obstacle or (found.action.money and found.action.money.decimal)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        pytest.param([charge("a")], "40.00", id="whole charge"),
        pytest.param([charge("a"), refund("r", "12.50", of="a")], "27.50", id="what is left"),
        pytest.param([charge("a"), refund("r", of="a")], "nothing_left", id="refunded"),
        pytest.param([charge("a", status="failed")], "not_completed", id="failed"),
        pytest.param([charge("a", status="pending")], "not_completed", id="pending"),
        pytest.param([charge("a", status="disputed")], "not_completed", id="disputed"),
        pytest.param([credit("a")], "unknown_charge", id="not a charge"),
        pytest.param([charge("a", days=30)], "40.00", id="the window's last instant"),
        pytest.param([charge("a", days=30.00001)], "outside_window", id="a second later"),
        pytest.param([charge("z", days=91), charge("a", days=90)], "40.00", id="an old duplicate"),
        pytest.param([charge("a", days=90, description="x (DUPLICATE)")], "40.00", id="an old tagged duplicate"),
        pytest.param(
            [charge("z", days=91), charge("a", days=90), refund("r", of="z")], "other_of_pair", id="its twin went back"
        ),
        pytest.param(
            [charge("a", days=3), charge("z"), refund("r", of="z")], "other_of_pair", id="its repeat went back"
        ),
        pytest.param([charge("a", "500.00")], "500.00", id="at max_amount"),
        pytest.param([charge("a", "500.01")], "above_max_amount", id="above max_amount"),
    ],
)
def test_what_a_refund_is_owed(rows, expected):
    assert result(REFUND, facts(*rows)) == expected


@pytest.mark.parametrize("amount", [usd("40.01"), Money(0, "USD"), Money(-1, "USD"), Money(100, "EUR")])
@pytest.mark.parametrize("override", [False, True])
def test_nothing_lifts_what_is_left_of_a_charge(amount, override):
    assert result(Refund("a", amount=amount), facts(charge("a")), override=override) == "too_much"


def test_an_override_lifts_the_window_and_the_limits():
    assert result(REFUND, facts(charge("a", "900.00", days=200)), override=True) == "900.00"
    assert result(Credit(amount=usd("80.00")), facts(), override=True) == "80.00"


def test_the_approver_is_given_the_arithmetic_and_the_twin():
    assert assess(REFUND, facts(charge("z", days=3), charge("a", days=2))).reasons == (
        "Charge a: 40.00 USD paid, 0.00 refunded, 2 days old, and a duplicate has no window.",
        "It repeats charge z, 1 day apart. Two real purchases can look alike.",
    )


def test_the_basis_changes_when_either_of_a_pair_is_refunded():
    pair = charge("z", days=3), charge("a")
    ledgers = pair, (*pair, refund("r", "1.00", of="a")), (*pair, refund("r", "1.00", of="z"))
    assert len({assess(REFUND, facts(*rows)).basis for rows in ledgers}) == 3


@given(st.lists(st.integers(-100, 5000), max_size=8), st.booleans())
def test_no_run_of_allowed_refunds_exceeds_the_charge(asked, override):
    rows = [charge("a")]
    for number, minor in enumerate(asked):
        found = assess(Refund("a", amount=Money(minor, "USD")), facts(*rows), override=override)
        if found.obstacle is None:
            rows.append(refund(f"r{number}", found.action.amount.decimal, of="a", status="approved"))
    assert sum(row.amount.minor for row in rows[1:]) <= 4000


@given(
    st.sampled_from(["completed", "failed"]), st.integers(0, 60), st.sampled_from(["40.00", "900.00"]), st.booleans()
)
def test_an_override_lifts_only_what_may_be_overridden(status, days, amount, refunded):
    known = facts(charge("a", amount, days, status=status), *([refund("r", amount, of="a")] * refunded))
    plain = assess(REFUND, known).obstacle
    assert assess(REFUND, known, override=True).obstacle == (None if plain in OVERRIDABLE else plain)
    assert assess(REFUND, known).lead_may_override == (plain in OVERRIDABLE)


@pytest.mark.parametrize(
    ("hours", "expected"),
    [
        (1, "outage_too_short"),
        (1.999, "outage_too_short"),
        (2, "4.00"),
        (7.9, "4.00"),
        (8, "20.00"),
        (None, "outage_ongoing"),
    ],
)
def test_an_outage_earns_the_highest_step_that_it_reaches(hours, expected):
    assert result(OUTAGE, facts(PAID, incidents=(incident("INC-1", hours),))) == expected


@pytest.mark.parametrize(
    ("account", "expected"),
    [({"monthly": "33.00"}, "16.50"), ({"plan": "hobby"}, "pays_nothing"), ({"plan": "retired"}, "unknown_plan")],
)
def test_an_outage_credit_is_a_share_of_what_the_customer_pays(account, expected):
    assert result(OUTAGE, facts(PAID, incidents=(incident("INC-1", 9),), **account)) == expected


@pytest.mark.parametrize(
    ("incident_id", "earlier", "expected"),
    [
        ("INC-1", credit("k", description="Credit for inc-1."), "already_credited"),
        ("INC-1", credit("k", description="INC-1", status="approved"), "already_credited"),
        ("INC-1", credit("k", description="INC-1", status="failed"), "20.00"),
        ("INC-1", credit("k", description="Outage credit for INC-12"), "20.00"),
        ("1", credit("k", description="Outage credit for incident 1"), "already_credited"),
        ("1", credit("k", description="1 year with us"), "20.00"),
    ],
)
def test_an_outage_is_credited_once(incident_id, earlier, expected):
    known = facts(PAID, earlier, incidents=(incident(incident_id, 9),))
    assert result(Credit(incident_id=incident_id), known) == expected


def test_an_outage_credit_that_was_taken_back_is_not_called_given():
    rows = credit("k", description="INC-1"), entry("credit_reversal", "x", "4.00", 0, "Reversal", of="k")
    assert result(OUTAGE, facts(*rows, incidents=(incident("INC-1", 9),))) == "taken_back"


def test_with_a_list_of_incidents_the_tickets_hours_count_for_nothing():
    assert result(Credit(outage_hours=Decimal(9)), facts(incidents=())) == "unknown_outage"


def test_without_a_list_the_hours_are_the_tickets_and_are_called_unverified():
    told = Credit(outage_hours=Decimal(9))
    assert "unverified" in assess(told, facts()).reasons[0]
    assert result(told, facts(PAID, credit("k", days=31, description="Outage credit"))) == "20.00"
    assert result(told, facts(credit("k", days=29, description="Outage credit"))) == "recently_credited"


@pytest.mark.parametrize(
    ("amount", "expected"),
    [(None, "25.00"), (usd("25.00"), "25.00"), (usd("25.01"), "above_goodwill_max"), (Money(500, "EUR"), "too_much")],
)
def test_any_other_credit_is_at_most_the_goodwill_limit(amount, expected):
    assert result(Credit(amount=amount), facts(credit("earlier"))) == expected


def test_a_credit_is_taken_back_once():
    reversal = CreditReversal("k")
    assert result(reversal, facts(credit("k"))) == "4.00"
    assert result(reversal, facts(credit("k"), entry("credit_reversal", "x", "4.00", of="k"))) == "nothing_left"
    assert result(reversal, facts(charge("k"))) == "unknown_charge"


@pytest.mark.parametrize(
    ("action", "status", "obstacle"),
    [
        (TierChange("agency"), "active", None),
        (TierChange("agency"), "suspended", "wrong_status"),
        (TierChange("studio"), "active", "same_plan"),
        (TierChange("platinum"), "active", "unknown_plan"),
        (Suspend(), "active", None),
        (Suspend(), "cancelled", "wrong_status"),
        (Reactivate(), "suspended", None),
        (Reactivate(), "cancelled", None),
        (Reactivate(), "active", "wrong_status"),
    ],
)
def test_what_an_account_change_needs(action, status, obstacle):
    assert assess(action, facts(status=status)).obstacle == obstacle


def test_a_new_plan_is_at_its_list_price_and_a_revert_at_the_old_one():
    assert assess(TierChange("agency"), facts(monthly="33.00")).reasons == (
        "From studio at 33.00 USD to agency at 400.00 USD a month.",
    )
    back = TierChange("studio", restores=Standing("studio", "active", usd("33.00")))
    assert "to studio at 33.00 USD" in assess(back, facts(plan="agency")).reasons[0]


def test_the_approver_of_a_reactivation_hears_of_an_unpaid_charge():
    found = assess(Reactivate(), facts(charge("a", status="failed"), status="suspended"))
    assert found.reasons[-1] == "Its last charge, a of 40.00 USD, is failed."


def test_nothing_is_owed_to_an_erased_customer_whose_blank_rows_look_alike():
    rows = charge("b", days=3, description=""), charge("a", days=2, description=""), credit("c", description="")
    known = facts(*rows, incidents=(incident("INC-1", 9),))
    assert known.duplicates
    erased = replace(known, account=replace(known.account, customer=replace(known.account.customer, erased=True)))
    assert erased.duplicates == {}
    assert [result(each, erased, override=True) for each in (REFUND, OUTAGE)] == ["wrong_status"] * 2


@pytest.mark.parametrize(
    ("status", "left"), [("completed", "10.00"), ("pending", "10.00"), ("approved", "10.00"), ("failed", "15.00")]
)
def test_a_credit_is_taken_back_in_parts(status, left):
    known = facts(credit("k", "15.00"), entry("credit_reversal", "x", "5.00", 0, status=status, of="k"))
    assert result(CreditReversal("k"), known) == left
    assert result(CreditReversal("k", amount=usd("10.01")), known) == ("10.01" if left == "15.00" else "too_much")


def test_the_window_is_judged_as_of_the_request():
    known, whole = facts(charge("a", days=33)), Refund("a")
    assert result(whole, known) == "outside_window"
    assert result(whole, replace(known, asked_at=known.now - timedelta(days=3))) == "40.00"
    assert result(whole, replace(known, asked_at=known.now - timedelta(days=3, seconds=-1))) == "outside_window"
