from decimal import Decimal

import pytest
from countersign.domain.replies import with_outcome

from countersign.domain.actions import (
    Credit,
    CreditReversal,
    Reactivate,
    Refund,
    Suspend,
    TierChange,
    compensation,
)
from countersign.domain.ledger import Standing
from countersign.domain.remedies import RESOLVE
from tests.builders import NOW, usd


@pytest.mark.parametrize(
    ("action", "before", "after"),
    [
        (TierChange("agency"), Standing("studio", "active", usd("33")), Standing("agency", "active")),
        (Suspend(), Standing("studio", "active"), Standing("studio", "suspended")),
        (Reactivate(), Standing("studio", "cancelled"), Standing("studio", "active")),
    ],
)
def test_a_revert_puts_the_account_back_exactly(action, before, after):
    assert action.applied_to(before) == after
    assert compensation(action, before=before, entry_id=None).applied_to(after) == before


def test_a_credit_can_be_taken_back_and_a_refund_cannot():
    before, given = Standing("studio", "active"), Credit(amount=usd("5"))
    assert given.applied_to(before) == before
    assert compensation(given, before=before, entry_id="k") == CreditReversal("k", amount=usd("5"))
    assert compensation(Refund("a", amount=usd("5")), before=before, entry_id="r") is None


@pytest.mark.parametrize(
    ("action", "description"),
    [
        (Refund("a"), "Refund of charge a"),
        (CreditReversal("k"), "Reversal of credit k"),
        (Credit(incident_id="INC-1"), "Outage credit for incident INC-1"),
        (Credit(outage_hours=Decimal(3)), "Outage credit"),
        (Credit(), "Goodwill credit"),
    ],
)
def test_a_ledger_row_says_what_it_is_for(action, description):
    assert action.ledger_description == description


def test_code_adds_what_was_really_done_to_the_draft():
    lowered = Refund("a", amount=usd("40")).for_amount(1250)
    assert with_outcome("Sorry. ", lowered, NOW) == (
        "Sorry.\n\nOn 20 June 2030 we refunded 12.50 USD to your original payment method."
    )
    assert with_outcome("Sorry.", RESOLVE, NOW) == "Sorry."
