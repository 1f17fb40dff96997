"""Every limit holds across parts, currencies and time zones."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.company.files.policy_file import parse_policy
from countersign.domain.actions import Credit, Refund, assess
from countersign.domain.authority import Needs, needs_of
from countersign.domain.invariants import Proposal
from countersign.domain.ledger import Incident
from countersign.domain.money import Money
from countersign.domain.remedies import Remedy
from countersign.domain.risk import Activity, Day, weigh
from countersign.errors import SetupError
from tests.builders import POLICY_TEXT, charge, credit, entry, facts, incident, refund, usd

RATED = parse_policy(f'{POLICY_TEXT}\n[rates]\nEUR = "1.25"\nJPY = "0.01"\nKWD = "4"')
WHOLE, OUTAGE = Refund("a"), Credit(incident_id="INC-1")


@given(st.lists(st.integers(1, 60_000), max_size=8), st.sampled_from(["USD", "EUR"]))
def test_no_run_of_refunds_of_one_charge_passes_the_maximum(parts, currency):
    rows = [charge("a", "1200.00", currency=currency)]
    for number, minor in enumerate(parts):
        part = Money(minor, currency)
        total = sum(row.amount.minor for row in rows[1:]) + minor
        fits = total <= {"USD": 50_000, "EUR": 40_000}[currency]
        found = assess(Refund("a", amount=part), facts(*rows, policy=RATED))
        assert found.obstacle == (None if fits else "above_max_amount")
        rows += [refund(f"r{number}", part.decimal, of="a", status="approved", currency=currency)] * fits


@pytest.mark.parametrize(
    ("amount", "currency", "obstacle", "lead", "approvers"),
    [
        ("80.00", "EUR", None, False, 1),
        ("80.01", "EUR", None, True, 1),
        ("200.01", "EUR", None, True, 2),
        ("400.00", "EUR", None, True, 2),
        ("400.01", "EUR", "above_max_amount", True, 2),
        ("9000", "JPY", None, False, 1),
        ("125.001", "KWD", "above_max_amount", True, 2),
        ("0.01", "GBP", "no_rate", True, 2),
    ],
)
def test_limits_convert_by_the_rates_and_an_amount_with_none_is_above_them(amount, currency, obstacle, lead, approvers):
    known = facts(charge("a", amount, currency=currency), policy=RATED)
    found = assess(WHOLE, known)
    needs = needs_of(Remedy.of(found.action), RATED, known)
    assert (found.obstacle, bool(needs.lead_because), needs.approvers) == (obstacle, lead, approvers)


def test_staff_are_told_to_add_the_rate_and_a_lead_may_override():
    known = facts(charge("a", currency="GBP"))
    assert "Add GBP under [rates]" in assess(WHOLE, known).reasons[-1]
    assert assess(WHOLE, known, override=True).obstacle is None


@pytest.mark.parametrize("line", ['EUR = "0"', 'EUR = "-1"', 'euro = "1.1"', 'USD = "2"', "EUR = inf"])
def test_a_rate_that_would_lift_a_limit_or_match_nothing_is_refused(line):
    with pytest.raises(SetupError, match="rates"):
        parse_policy(f"{POLICY_TEXT}\n[rates]\n{line}")


@pytest.mark.parametrize(
    ("amount", "today", "flags"),
    [
        (Money(15_000, "JPY"), Day(), []),
        (Money(51_000, "KWD"), Day(), ["high-stakes"]),
        (Money(100, "GBP"), Day(1, 1), ["high-stakes"]),
        (Money(20_000, "KWD"), Day(55_000, 20_000), ["unusual-day"]),
        (Money(4000, "JPY"), Day(55_000, 20_000), []),
    ],
)
def test_the_guard_measures_converted_amounts(amount, today, flags):
    proposal = Proposal(Remedy.of(Refund("a", amount=amount)), "c1", "Summary.", "Sorry.")
    _, raised = weigh(proposal, (), proof="verified", facts=facts(), activity=Activity(today=today), policy=RATED)
    assert [flag.rule for flag in raised] == flags


@pytest.mark.parametrize(
    ("earlier", "lead"),
    [
        ([credit("k", "10.00")], False),
        ([credit("k", "10.01")], True),
        ([credit("k", "6.00", status="approved"), credit("l", "6.00", 20)], True),
        ([credit("k", "9.00", currency="EUR")], True),
        ([credit("k", "20.00", 32)], False),
        ([credit("k", "20.00", status="failed")], False),
        ([credit("k", "20.00"), entry("credit_reversal", "x", "10.00", 0, of="k")], False),
        (
            [credit("k", "20.00", description="Sorry for the downtime"), credit("l", "20.00", description="INC-1")],
            False,
        ),
    ],
)
def test_goodwill_in_parts_that_passes_its_limit_needs_a_lead(earlier, lead):
    known = facts(*earlier, incidents=(incident("INC-1", 9),), policy=RATED)
    assert bool(needs_of(Remedy.of(Credit(amount=usd("15.00"))), RATED, known).lead_because) is lead


def test_an_outage_credit_is_not_counted_with_goodwill():
    assert needs_of(Remedy.of(replace(OUTAGE, amount=usd("20.00"))), RATED, facts(credit("k", "25.00"))) == Needs()


@pytest.mark.parametrize(
    ("payment", "outage_days", "obstacle"),
    [
        ([charge("a", days=500)], 90.5, None),
        ([charge("a", days=500)], 90.501, "claimed_too_late"),
        ([charge("a", days=2)], 400, "claimed_too_late"),
        ([charge("a", days=9.6)], 10, None),
        ([charge("a", days=9.4)], 10, "had_not_paid"),
        ([], 10, "had_not_paid"),
        ([charge("a", days=30, status="failed"), charge("trial", "0.00", 40)], 10, "had_not_paid"),
    ],
)
def test_an_outage_credit_is_for_one_who_had_paid_and_asks_in_time(payment, outage_days, obstacle):
    assert assess(OUTAGE, facts(*payment, incidents=(incident("INC-1", 12, outage_days),))).obstacle == obstacle


def test_the_time_to_claim_is_judged_as_of_the_request():
    known = facts(charge("a", days=500), incidents=(incident("INC-1", 12, 92),))
    assert assess(OUTAGE, replace(known, asked_at=known.now - timedelta(days=2))).obstacle is None


def test_with_no_list_of_outages_one_who_never_paid_earns_nothing_and_the_approver_is_given_the_date():
    told = Credit(outage_hours=Decimal(9))
    assert assess(told, facts()).obstacle == "had_not_paid"
    assert "ended before 2030-06-18" in assess(told, facts(charge("a", days=2))).reasons[1]
    assert "ended before 2030-03-22" in assess(told, facts(charge("a", days=200))).reasons[1]


def test_an_outage_is_as_long_on_the_night_that_the_clocks_change():
    start, berlin = datetime(2026, 3, 28, 23, 30, tzinfo=UTC), ZoneInfo("Europe/Berlin")
    times = (moment.astimezone(berlin) for moment in (start, start + timedelta(hours=3.5)))
    assert Incident("INC-1", "", *times).hours == Decimal("3.5")


def test_the_list_price_is_not_what_an_account_pays_that_is_charged_in_another_currency():
    euros, outages = charge("a", "37.00", 20, currency="EUR"), (incident("INC-1", 9),)
    known = facts(charge("old", days=80), euros, incidents=outages)
    assert (known.price_in_words, assess(OUTAGE, known).obstacle) == ("an unknown price", "unknown_plan")
    assert facts(charge("plan", days=30), euros).price_in_words == "40.00 USD"
