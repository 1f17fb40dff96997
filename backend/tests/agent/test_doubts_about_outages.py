from decimal import Decimal

import pytest

from countersign.agent.escalations import escalate_if_the_outage_is_too_old
from countersign.domain.actions import Credit
from countersign.domain.invariants import Proposal
from countersign.domain.remedies import Remedy
from tests.builders import charge, facts, usd

CREDIT = Proposal(Remedy.of(Credit(amount=usd("20.00"), outage_hours=Decimal(9))), "c1", "Credit.", "Sorry.")


@pytest.mark.parametrize(
    ("first_paid", "when", "expected"),
    [
        (500, "yesterday", "credit"),
        (500, "two months ago", "credit"),
        (500, "", "credit"),
        (500, "400 days ago", "escalate"),
        (500, "last year", "escalate"),
        (500, "on 3 February", "escalate"),
        (500, "on 2029-06-10", "escalate"),
        (2, "three weeks ago", "escalate"),
    ],
)
def test_with_no_list_of_outages_one_that_the_ticket_dates_too_early_goes_to_a_person(first_paid, when, expected):
    text = f"We have been with you since 2027. The service was down for nine hours {when}. Can we have a credit?"
    known = facts(charge("a", days=first_paid))
    assert escalate_if_the_outage_is_too_old(CREDIT, text, known).remedy.kind == expected
