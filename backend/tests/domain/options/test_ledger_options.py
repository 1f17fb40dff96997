from decimal import Decimal

import pytest

from countersign.domain.options import options_for
from countersign.domain.requests import FOR_A_PERSON, Reading, Request, read_in_part
from tests.builders import charge, credit, facts, incident, refund

PAIR = charge("first", days=3), charge("again", days=2)


def options(kind, known, **details):
    return options_for(Request(kind, "billing", **details), known)


def offered(*args, **details):
    return [str(found.action) for found in options(*args, **details).open]


@pytest.mark.parametrize("kind", FOR_A_PERSON)
def test_some_requests_can_only_be_escalated(kind):
    found = options(kind, facts(*PAIR))
    assert (found.assessed, found.may_resolve, found.notes) == ((), False, (FOR_A_PERSON[kind],))


@pytest.mark.parametrize(
    ("kind", "known"), [("question", None), ("question", facts(*PAIR)), ("refund_status", facts(*PAIR))]
)
def test_nothing_is_offered_without_a_customer_or_a_request_for_it(kind, known):
    assert (offered(kind, known), options(kind, known).may_resolve) == ([], True)


@pytest.mark.parametrize("kind", ["duplicate", "refund"])
def test_only_the_later_of_a_pair_is_offered(kind):
    assert offered(kind, facts(*PAIR)) == ["Refund 40.00 USD of charge again"]


@pytest.mark.parametrize("kind", ["duplicate", "refund"])
@pytest.mark.parametrize("refunded", ["first", "again"])
def test_both_of_a_pair_are_never_offered(kind, refunded):
    found = options(kind, facts(*PAIR, refund("r", of=refunded)))
    assert (found.open, found.may_resolve, [row.id for row in found.refunds_on_file]) == ((), True, ["r"])


def test_a_double_charge_that_the_ledger_does_not_show_earns_no_refund():
    found = options("duplicate", facts(charge("a"), charge("b", days=32)))
    assert (found.assessed, found.notes) == ((), ("The ledger shows no duplicate charge.",))


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param([charge("third", days=1), refund("r", of="again")], id="a third charge"),
        pytest.param([charge("third", days=1), refund("r", of="first")], id="a third charge, and the first refunded"),
        pytest.param([charge("x", days=61), charge("y", days=60), refund("r", of="again")], id="an older pair"),
        pytest.param([refund("r", "10.00", of="again")], id="partly refunded"),
    ],
)
def test_a_further_duplicate_goes_to_a_person_with_the_earlier_refund(rows):
    found = options("duplicate", facts(*PAIR, *rows))
    assert (found.open, found.may_resolve) == ((), False)
    assert found.notes[0].startswith("Refund r of")
    assert "is a duplicate too" in found.notes[1]


@pytest.mark.parametrize(("asked", "expected"), [(None, []), (600, []), (200, ["Refund 200.00 USD of charge a"])])
def test_of_a_charge_above_the_limit_only_a_part_that_was_asked_for_is_offered(asked, expected):
    assert offered("refund", facts(charge("a", "900.00")), amount=asked and Decimal(asked)) == expected


def test_listed_outages_are_offered_newest_first():
    known = facts(
        charge("paid", days=60),
        incidents=(incident("old", 3, days=9), incident("short", 1), incident("new", 9, days=2)),
    )
    assert offered("outage_credit", known) == ["Credit 20.00 USD for an outage", "Credit 4.00 USD for an outage"]
    assert offered("outage_credit", facts(charge("paid")), outage_hours=Decimal(3)) == ["Credit 4.00 USD for an outage"]


@pytest.mark.parametrize(
    ("known", "hours"),
    [(facts(incidents=()), Decimal(3)), (facts(), None), (facts(credit("k", description="Downtime")), Decimal(3))],
)
def test_an_outage_that_cannot_be_checked_escalates(known, hours):
    found = options("outage_credit", known, outage_hours=hours)
    assert (found.open, found.may_resolve) == ((), False)


def test_goodwill_plans_and_status_follow_the_request():
    assert offered("goodwill_credit", facts(), amount=Decimal(10)) == ["Credit 10.00 USD for goodwill"]
    assert offered("tier_change", facts(), plan="hobby") == ["Move the account to the hobby plan"]
    assert len(offered("tier_change", facts())) == 2
    assert (offered("suspend", facts()), offered("reactivate", facts())) == (["Suspend the account"], [])


@pytest.mark.parametrize(("kind", "becomes"), [("refund", "unclear"), ("security", "security")])
def test_a_request_that_was_read_in_part_is_for_a_person(kind, becomes):
    request = read_in_part(Reading.of(Request(kind, "billing"))).main
    assert (request.kind, options_for(request, facts()).may_resolve) == (becomes, False)
