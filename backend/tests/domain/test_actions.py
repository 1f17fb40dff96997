from decimal import Decimal

import pytest

from countersign.domain.actions import RESOLVE, Action, compensation
from countersign.domain.ledger import Standing
from countersign.domain.replies import with_outcome
from tests.builders import NOW, usd


@pytest.mark.parametrize(
    ("action", "before", "after"),
    [
        (Action("tier_change", plan="agency"), Standing("studio", "active", usd("33")), Standing("agency", "active")),
        (Action("suspend"), Standing("studio", "active"), Standing("studio", "suspended")),
        (Action("reactivate"), Standing("studio", "cancelled"), Standing("studio", "active")),
    ],
)
def test_a_revert_puts_the_account_back_exactly(action, before, after):
    assert action.applied_to(before) == after
    assert compensation(action, before=before, entry_id=None).applied_to(after) == before


def test_a_credit_can_be_taken_back_and_a_refund_cannot():
    before, given = Standing("studio", "active"), Action("credit", usd("5"))
    assert given.applied_to(before) == before
    assert compensation(given, before=before, entry_id="k") == Action("credit_reversal", usd("5"), "k")
    assert compensation(Action("refund", usd("5"), "a"), before=before, entry_id="r") is None


@pytest.mark.parametrize(
    ("action", "description"),
    [
        (Action("refund", charge_id="a"), "Refund of charge a"),
        (Action("credit_reversal", charge_id="k"), "Reversal of credit k"),
        (Action("credit", incident_id="INC-1"), "Outage credit for incident INC-1"),
        (Action("credit", outage_hours=Decimal(3)), "Outage credit"),
        (Action("credit"), "Goodwill credit"),
    ],
)
def test_a_ledger_row_says_what_it_is_for(action, description):
    assert action.ledger_description == description


def test_code_adds_what_was_really_done_to_the_draft():
    lowered = Action("refund", usd("40"), "a").for_amount(1250)
    assert with_outcome("Sorry. ", lowered, NOW) == (
        "Sorry.\n\nOn 20 June 2030 we refunded 12.50 USD to your original payment method."
    )
    assert with_outcome("Sorry.", RESOLVE, NOW) == "Sorry."
