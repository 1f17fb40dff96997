"""What is owed where invoices are known: parts of a charge, windows, duplicates and outage credits."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.domain.actions import Cancel, Credit, Refund, SubscriptionChange, assess, from_stored, to_stored
from countersign.domain.invoices import Part
from countersign.domain.ledger import AccountFact
from countersign.domain.money import Money
from countersign.domain.remedies import Remedy, arranged
from countersign.domain.subscriptions import Period
from countersign.errors import Invalid
from tests.builders import charge, credit, incident, refund, usd
from tests.domain.subscribed import (
    account,
    add_on,
    day,
    invoice,
    line,
    lines,
    paid,
    policy_with,
    subscription,
    trial,
)

TAX = Part(tax=True)
# 200.00 of purchases, 10% off, and 20% tax: each purchase is worth 1.08 times its line.
BILL = invoice(
    "i", line("plan", "150", 10), line("addon", "30"), line("usage", "20"), line("discount", "-20"), line("tax", "36")
)


def billed(*more, bill=BILL, **fields):
    return account(subscription("crew", 10, days=(-2, 28)), entries=[paid(bill), *more], invoices=[bill], **fields)


def returned(part, amount, id="r"):
    return replace(refund(id, amount, of="ch"), part=part)


def owed(action, known, **options):
    found = assess(action, known, **options)
    return found.obstacle or found.action.amount.decimal


@pytest.mark.parametrize(
    ("part", "earlier", "expected"),
    [
        (None, [], "194.40"),
        (lines("addon"), [], "32.40"),
        (lines(("plan", 3)), [], "48.60"),
        (lines("addon", ("plan", 3)), [], "81.00"),
        (TAX, [], "36.00"),
        (lines("usage"), [], "not_refundable"),
        (lines("addon", "usage"), [], "not_refundable"),
        (lines("addon"), [returned(lines(("addon", 1)), "32.40")], "part_returned"),
        (lines("plan"), [returned(lines(("plan", 3)), "48.60")], "113.40"),
        (lines(("plan", 8)), [returned(lines(("plan", 3)), "48.60")], "bad_units"),
        (lines(("plan", 0)), [], "bad_units"),
        (TAX, [returned(TAX, "36.00")], "part_returned"),
        (TAX, [returned(lines("addon"), "32.40")], "30.60"),
        (lines("addon"), [returned(TAX, "36.00")], "27.00"),
        (None, [returned(TAX, "36.00")], "162.00"),
        (None, [returned(lines("usage"), "21.60")], "194.40"),
        (None, [returned(None, "194.40")], "not_refundable"),
        (TAX, [returned(None, "36.00")], "earlier_refund"),
        (TAX, [returned(lines("gone"), "1.00")], "36.00"),
        (lines("plan"), [returned(None, "100.00")], "more_than_is_left"),
        (lines("addon"), [returned(lines(("plan", 1)), "183.61")], "32.39"),
        (None, [credit("note", "100.00", of="ch")], "94.40"),
        (None, [credit("note", "216.00", of="ch")], "nothing_left"),
        (lines("tax"), [], "unknown_line"),
        (lines("discount"), [], "unknown_line"),
        (lines("nothing"), [], "unknown_line"),
        (lines("addon", "addon"), [], "bad_part"),
        (Part(), [], "bad_part"),
        (replace(lines("addon"), tax=True), [], "bad_part"),
    ],
)
def test_what_a_part_of_a_charge_is_worth(part, earlier, expected):
    assert owed(Refund("ch", part), billed(*earlier)) == expected


@pytest.mark.parametrize(("part", "expected"), [(None, "180.00"), (lines("addon"), "27.00"), (TAX, "not_refundable")])
def test_tax_that_is_not_refundable_stays_out_of_every_share(part, expected):
    assert owed(Refund("ch", part), billed(policy=policy_with(refunds={"not_refundable": ("tax",)}))) == expected


def test_only_an_override_returns_a_line_that_is_not_refundable_and_only_if_it_is_asked_for():
    assert assess(Refund("ch", amount=usd("216")), billed()).lead_may_override
    overridden = [Refund("ch", amount=usd("216")), Refund("ch", lines("usage")), Refund("ch")]
    assert [owed(each, billed(), override=True) for each in overridden] == ["216.00", "21.60", "194.40"]


@pytest.mark.parametrize(
    ("action", "known", "obstacle"),
    [
        (Refund("ch", TAX), account(entries=[charge("ch")]), "no_invoice"),
        (Refund("ch", TAX), billed(bill=invoice("i", total="30")), "no_invoice"),
        (Refund("ch", TAX), billed(bill=invoice("i", line("plan", "30"))), "no_tax"),
        (Refund("ch", TAX, unused_time=True), billed(), "bad_part"),
        (Refund("ch"), billed(bill=invoice("i", line("plan", "30"), total="31")), "rows_disagree"),
        (Refund("ch"), account(entries=[paid(BILL, currency="EUR")], invoices=[BILL]), "rows_disagree"),
        (Refund("ch", lines("addon"), amount=usd("32.41")), billed(), "too_much"),
    ],
)
def test_a_request_for_a_part_never_yields_the_whole(action, known, obstacle):
    assert owed(action, known, override=True) == obstacle


@given(
    st.lists(st.tuples(st.integers(1, 9999), st.integers(1, 7)), min_size=1, max_size=4),
    st.integers(0, 90),
    st.integers(1, 27),
    st.randoms(use_true_random=False),
)
def test_parts_taken_in_any_order_add_up_to_the_charge_and_none_goes_back_twice(bought, off, rate, dice):
    def cents(kind, minor, quantity=None, id=None):
        return replace(line(kind, "0", quantity, id=id), amount=Money(minor, "USD"))

    base = sum(minor for minor, _ in bought)
    purchases = [cents("plan", minor, units, f"l{place}") for place, (minor, units) in enumerate(bought)]
    bill = invoice("i", *purchases, cents("discount", -(base * off // 100)), cents("tax", base * rate // 100))
    parts = [TAX, *(lines((each.id, 1)) for each in purchases for _ in range(each.units))] * 2
    dice.shuffle(parts)
    given_back = []
    for part in parts:
        found = assess(Refund("ch", part), billed(*given_back, bill=bill))
        if found.obstacle is None:
            given_back.append(returned(found.action.part, found.action.amount.decimal, f"r{len(given_back)}"))
    assert len(given_back) <= len(parts) // 2
    assert 0 <= bill.total.minor - sum(each.amount.minor for each in given_back) <= len(parts) // 2


def test_two_parts_in_one_proposal_share_no_tax():
    both = Remedy.of(Refund("ch", lines("addon")), Refund("ch", TAX)).assess(billed())
    assert [found.action.amount for found in both] == [usd("32.40"), usd("30.60")]


def test_a_refund_records_its_lines_and_reads_as_a_part():
    known = billed()
    action = assess(Refund("ch", lines("plan")), known).action
    assert (action.part, from_stored(to_stored(action))) == (lines(("plan", 10)), action)
    assert action.instruction == "Refund 162.00 USD of charge ch, for 10 of line plan, to its original payment method."
    description = known.account.invoices[0].line("plan").description
    assert action.effect(known).after == f"Returned: {description}, 10 of 10. 54.00 USD is left"
    assert Refund("gone").effect(known) is None
    assert len({action.target, Refund("ch", TAX).target, Refund("ch").target}) == 3


def test_staff_choose_a_part_and_its_units():
    old = invoice("old", line("plan", "150", 10), days=40)
    entries = [paid(old, "old"), charge("failed", status="failed", days=3), paid(BILL)]
    known = account(subscription(), entries=entries, invoices=[old, BILL])
    parts = [choice for choice in Refund.choices(known, entries) if choice.action.part]
    assert [choice.title.removeprefix("Refund part of ch: ") for choice in parts] == [
        "plan",
        "addon",
        "usage",
        "the tax",
    ]
    forms = [assess(choice.action, known).action.form(known) for choice in parts]
    assert [(field.name, field.value) for (field,) in forms[:2]] == [("units", "10"), ("amount", "32.40")]
    terms = {"charge_id": "ch", "part": {"lines": [{"line_id": "plan"}]}, "units": "3"}
    assert Refund.from_terms(terms, known) == Refund("ch", lines(("plan", 3)))
    assert [Refund.takes(each) for each in ("units", "quantity")] == [True, False]


def test_an_invoice_of_one_thing_with_no_tax_has_no_parts():
    known = billed(bill=invoice("i", line("plan", "30")))
    assert [choice.action for choice in Refund.choices(known, known.account.charges)] == [Refund("ch")]


@pytest.mark.parametrize("terms", [{"units": 3}, {"part": {"lines": [{"line_id": "plan", "unit": 3}]}}])
def test_units_that_would_be_ignored_are_refused(terms):
    with pytest.raises(Invalid, match="term"):
        Refund.from_terms({"charge_id": "ch", **terms}, billed())


RETURNS_TIME = policy_with(subscriptions={"refund_unused_time": True})


def year(*more, policy=RETURNS_TIME, **fields):
    bill = invoice("i", line("plan", "300"), line("tax", "65"), days=73, **fields)
    own = subscription(interval="year", days=(-73, 292))
    return account(own, entries=[paid(bill), *more], invoices=[bill], policy=policy)


@pytest.mark.parametrize(
    ("known", "expected"),
    [
        (year(), "292.00"),
        (year(period=Period(day(-73), day(73))), "182.50"),
        (replace(year(), asked_at=day(-1)), "293.00"),
        (year(returned(None, "100.00")), "192.00"),
        (year(returned(None, "292.00")), "nothing_unused"),
        (year(policy=policy_with()), "no_unused_time"),
    ],
)
def test_ending_now_returns_the_unused_share_outside_the_window(known, expected):
    cancel, back = arranged([Refund("ch", unused_time=True), Cancel("s")], known).assess(known)
    assert (cancel.action.when, back.obstacle or back.action.amount.decimal) == ("now", expected)


def test_unused_time_goes_back_only_with_the_cancellation():
    known = year()
    *_, choice = Refund.choices(known, known.account.charges)
    assert (choice.action.label.endswith("for its unused time"), owed(choice.action, year())) == (True, "still_running")


YEARLY = subscription(interval="year", days=(-20, 345))


@pytest.mark.parametrize(
    ("own", "bill", "window"),
    [
        (YEARLY, invoice("i", line("plan", "300"), days=20), 30),
        (subscription(days=(-20, 10)), invoice("i", line("plan", "300"), days=20), 14),
        (YEARLY, invoice("i", line("plan", "30"), days=25), 14),
        (YEARLY, invoice("i", line("plan", "30"), days=20, period=Period(day(-20), day(10))), 14),
        (subscription(), invoice("i", line("plan", "300"), days=20, period=Period(day(-20), day(345))), 30),
        (YEARLY, invoice("i", line("other", "300"), days=20, subscription_id=None), 14),
    ],
)
def test_a_charge_of_a_yearly_subscription_has_its_own_window(own, bill, window):
    known = account(own, entries=[paid(bill)], invoices=[bill])
    assert known.window_days(known.account.charges[0]) == window
    assert (assess(Refund("ch"), known).obstacle == "outside_window") is (window == 14)


def test_without_invoices_only_the_renewal_itself_has_the_yearly_window():
    known = account(YEARLY, entries=[charge("year", "360", days=20), charge("icons", "5", days=20)])
    assert [known.window_days(each) for each in known.account.charges] == [30, 14]


def renewal(id, days, **more):
    return invoice(id, line("plan", "30"), days=days, **more)


def duplicates(*payments, loose=()):
    """Each payment is an invoice, or that with the amount paid."""
    pairs = [each if isinstance(each, tuple) else (each, each.total.decimal) for each in payments]
    entries = [paid(bill, f"c{place}", amount=amount) for place, (bill, amount) in enumerate(pairs)]
    known = account(
        subscription(), subscription(id="t"), entries=[*entries, *loose], invoices={bill for bill, _ in pairs}
    )
    return {charge_id: original and original.id for charge_id, original in known.duplicates.items()}


ONE = renewal("a", 15)
SEAT = invoice("p", line("proration", "7"), days=3)


@pytest.mark.parametrize(
    ("payments", "expected"),
    [
        ((ONE, ONE), {"c1": "c0"}),
        ((ONE, ONE, ONE), {"c1": "c0", "c2": "c0"}),
        (((ONE, "15"), (ONE, "15")), {}),
        (((ONE, "15"), (ONE, "15"), (ONE, "15")), {"c2": "c0"}),
        ((ONE, renewal("b", 2)), {"c1": "c0"}),
        ((ONE, renewal("b", 14, subscription_id="t")), {}),
        ((renewal("a", 15, subscription_id=None), renewal("b", 14, subscription_id=None)), {}),
        ((renewal("b", 16), ONE), {}),
        ((renewal("a", 46), renewal("b", 16)), {}),
        ((renewal("a", 46), renewal("b", 17), renewal("c", 16)), {"c2": "c1"}),
        ((SEAT, replace(SEAT, id="q")), {}),
        ((SEAT, SEAT), {"c1": "c0"}),
        ((ONE, invoice("b", line("addon", "30"), days=14)), {}),
        (
            tuple(renewal(id, days, period=Period(day(-15), day(15))) for id, days in (("a", 40), ("b", 1))),
            {"c1": "c0"},
        ),
    ],
)
def test_duplicates_go_by_invoice_and_period(payments, expected):
    assert duplicates(*payments) == expected


def test_a_charge_with_no_invoice_is_still_judged_by_its_looks_or_its_tag():
    assert duplicates(ONE, loose=[charge("x", "30", days=14)]) == {"x": "c0"}
    assert duplicates(ONE, loose=[charge("x", "9", description="Icons (duplicate)")]) == {"x": None}


def test_a_duplicate_goes_back_whole_and_ends_nothing():
    known = billed(paid(BILL, "again", days=1))
    found = assess(Refund("again"), known)
    assert (found.action.amount, "by their invoices" in found.reasons[1]) == (usd("216"), True)
    assert arranged([Cancel("s"), Refund("again")], known).first.when == "period_end"


def outage(*held, hours=9, only_for=None, **more):
    down = replace(incident("INC-1", hours), only_for=only_for)
    return account(*held, entries=[charge("first", days=40)], incidents=(down,), **more)


@pytest.mark.parametrize(
    ("known", "expected"),
    [
        (outage(subscription("crew", 25, discount=20), add_on()), "154.50"),
        (outage(subscription("crew", 3, "year")), "18.75"),
        (outage(subscription(), add_on()), "3.90"),
        (outage(subscription(), subscription("crew", 3, id="t")), "25.50"),
        (outage(subscription(), trial(id="t")), "3.00"),
        (outage(trial()), "on_a_trial"),
        (outage(subscription(status="cancelled")), "not_paying_now"),
        (outage(subscription(status="paused")), "not_paying_now"),
        (outage(subscription(discount=100)), "pays_nothing"),
        (outage(subscription("legacy")), "unknown_plan"),
        (
            outage(subscription(), policy=policy_with(credits={"outage": policy_with().credits.outage[1:]})),
            "not_on_this_plan",
        ),
        (outage(subscription(), only_for="Region=EU"), "not_affected"),
        (outage(subscription(), only_for="Region=EU", facts=(AccountFact("Region", "US"),)), "not_affected"),
        (outage(subscription(), only_for="region = eu", facts=(AccountFact("Region", "EU"),)), "3.00"),
    ],
)
def test_an_outage_credit_is_a_share_of_what_is_really_paid(known, expected):
    assert owed(Credit("INC-1"), known) == expected


def test_an_upgrade_in_the_same_proposal_does_not_raise_an_outage_credit():
    known = outage(subscription("crew", 4))
    _, found = arranged([Credit("INC-1"), SubscriptionChange("s", quantity=40)], known).assess(known)
    assert (found.obstacle, found.action.amount) == (None, usd("30"))


def test_each_line_that_is_not_refundable_is_left_out_at_its_own_rounded_share():
    usage = [line("usage", "0.05", id=id) for id in ("tiles", "routes")]
    bill = invoice("i", line("plan", "9.90"), *usage, line("tax", "1.00"))
    known = account(subscription(), entries=[paid(bill)], invoices=[bill])
    assert assess(Refund("ch", lines("tiles")), known, override=True).action.amount == usd("0.06")
    assert owed(Refund("ch"), known) == "10.88"
