"""An account as it stood then, and a proposal beside what the team went on to pay."""

from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.domain.actions import Refund
from countersign.domain.hindsight import compared, paid_after
from countersign.domain.remedies import ESCALATE, RESOLVE, Remedy
from countersign.domain.requests import Request
from countersign.domain.rewinding import rewound, unknown_at
from tests.builders import NOW, charge, credit, facts, incident, refund, usd
from tests.domain.subscribed import account, add_on, day, invoice, line, paid, subscription, trial

PLAN = line("plan", "30.00")
REFUND = Remedy.of(Refund(charge_id="ch", amount=usd("40.00")))


@given(
    st.lists(st.tuples(st.sampled_from([charge, refund, credit]), st.integers(0, 90)), max_size=8), st.integers(0, 90)
)
def test_a_later_row_changes_nothing_about_the_past(rows, days):
    entries = [make(str(place), days=age) for place, (make, age) in enumerate(rows)]
    earlier = [each for each in entries if each.occurred_at <= day(-days)]
    then = rewound(facts(*entries), day(-days))
    assert then == replace(facts(*earlier), now=day(-days), asked_at=day(-days))


def test_an_outage_is_unknown_before_it_began_and_has_no_end_while_it_lasts():
    today = facts(incidents=(incident("over", 2, days=9), incident("on", 48, days=6), incident("to come", 2, days=1)))
    assert [(each.id, each.hours) for each in rewound(today, day(-5)).incidents] == [("over", 2), ("on", None)]


def test_an_invoice_is_open_until_its_charge_and_unknown_before_it_is_issued():
    bills = [invoice(name, PLAN, days=days) for name, days in (("paid twice", 40), ("late", 10), ("next", 1))]
    charges = [paid(bills[0], "a"), paid(bills[0], "b", days=1), paid(bills[1], "c", status="failed")]
    then = rewound(account(entries=[*charges, paid(bills[1], "d", days=2)], invoices=bills), day(-5))
    assert [(each.id, each.status) for each in then.account.invoices] == [("paid twice", "paid"), ("late", "open")]


@pytest.mark.parametrize(
    ("today", "days", "status", "ends", "cancels"),
    [
        pytest.param(subscription(cancel_at=day(15)), -5, "active", 15, day(15), id="in its present period"),
        pytest.param(subscription(cancel_at=day(15)), -20, "active", -15, None, id="in an earlier period"),
        pytest.param(subscription(status="past_due"), -20, "active", -15, None, id="overdue since"),
        pytest.param(subscription(trial_end=day(-15)), -20, "trialing", -15, None, id="on trial then"),
        pytest.param(subscription(status="cancelled", cancel_at=day(-2)), -5, "active", 15, None, id="ended since"),
        pytest.param(subscription(status="cancelled", cancel_at=day(-9)), -5, "cancelled", 15, day(-9), id="ended"),
    ],
)
def test_a_subscription_is_counted_back(today, days, status, ends, cancels):
    standing = rewound(account(today, status="cancelled" if today.has_ended else "active"), day(days)).standing
    (then,) = standing.subscriptions
    assert (then.status, then.period.end, then.cancel_at) == (status, day(ends), cancels)
    assert standing.status == ("cancelled" if then.has_ended else "active")


def test_a_subscription_that_began_later_is_left_out_with_its_add_ons():
    bills = invoice("old", PLAN, days=50, subscription_id="first"), invoice("new", PLAN, days=15)
    today = account(subscription("agency", id="first"), subscription(), add_on(), trial(id="t"), invoices=bills)
    then = rewound(today, day(-20)).standing
    assert ([each.id for each in then.subscriptions], then.plan) == (["first"], "agency")


@pytest.mark.parametrize(
    ("asked", "unknown"),
    [
        (Request("question", "general"), []),
        (Request("cancel", "account"), ["standing", "period", "pending_change"]),
        (Request("refund", "billing"), ["period", "pending_change", "dispute", "invoice"]),
        (Request("account_query", "account", question="fact"), ["standing", "period", "pending_change", "facts"]),
    ],
)
def test_only_what_a_request_may_turn_on_is_called_unknown(asked, unknown):
    unpaid, disputed = invoice("i", PLAN, days=30, status="open"), charge("c", days=30, status="disputed")
    today = account(subscription(cancel_at=day(15)), entries=[disputed], invoices=[unpaid])
    assert list(unknown_at(today, day(-20), asked)) == unknown
    assert set(unknown_at(account(subscription()), NOW, asked)) <= {"standing", "facts"}


@pytest.mark.parametrize(
    ("remedy", "rows", "expected"),
    [
        (REFUND, [refund("a", "15.00", days=59), refund("b", "25.00", days=1, of="ch")], "same"),
        (REFUND, [refund("a", "15.00", days=59)], "paid_otherwise"),
        (REFUND, [credit("a", "40.00", days=59)], "paid_otherwise"),
        (REFUND, [refund("before", days=61), refund("late", days=45)], "paid_nothing"),
        (REFUND, [refund("a", days=59, status="failed")], "paid_nothing"),
        (RESOLVE, [credit("a", days=46)], "paid_anyway"),
        (ESCALATE, [credit("a", days=46)], "paid_after_hand_over"),
        (RESOLVE, [], None),
    ],
)
def test_a_proposal_is_set_beside_the_payments_that_followed(remedy, rows, expected):
    ledger = facts(charge("ch", days=62), *rows).account
    assert compared(remedy, paid_after(ledger, day(-60), remedy), timedelta(days=60)) == expected


def test_the_team_may_still_pay_for_a_recent_ticket():
    assert compared(REFUND, [], timedelta(days=13)) == "too_soon"
