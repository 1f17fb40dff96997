from dataclasses import replace
from decimal import Decimal
from typing import get_args

import pytest

from countersign.domain.actions import (
    CLASSES,
    Action,
    Credit,
    CreditReversal,
    Reactivate,
    Refund,
    Suspend,
    TierChange,
    class_of,
    from_stored,
    public_terms,
    to_stored,
)
from countersign.domain.execution import Order, executors_of
from countersign.domain.ledger import AccountState, Standing
from countersign.domain.policy import ExecutorChoices
from countersign.domain.remedies import ESCALATE, RESOLVE, Remedy
from countersign.errors import Invalid
from countersign.language.catalogue import catalogue_for
from countersign.language.replies import done
from tests.builders import NOW, POLICY, charge, facts, incident, usd

ACTIVE, CANCELLED = Standing("studio", "active"), AccountState("studio", "cancelled", usd("33"))
FIVE = usd("5")
# Each with its description, its instruction, and what the customer is told.
EXAMPLES = {
    Refund("a", amount=FIVE): (
        "Refund of charge a",
        "Refund 5.00 USD of charge a to its original payment method.",
        "we refunded 5.00 USD to your original payment method. Banks usually take several working days to show it",
    ),
    Credit(amount=FIVE): (
        "Goodwill credit",
        "Add a credit of 5.00 USD to the customer's balance.",
        "we added a credit of 5.00 USD to your account",
    ),
    CreditReversal("k", amount=FIVE): (
        "Reversal of credit k",
        "Take a credit of 5.00 USD back off the customer's balance.",
        "we took back a credit of 5.00 USD from your account",
    ),
    TierChange("agency"): (
        "Move the account to the agency plan",
        "Move the account to the agency plan.",
        "we moved your account to the agency plan",
    ),
    Suspend(): ("Suspend the account", "Suspend the account.", "we suspended your account"),
    Suspend(CANCELLED): ("Suspend the account", "Suspend the account.", "we set your account back to cancelled"),
    Reactivate(): ("Reactivate the account", "Reactivate the account.", "we reactivated your account"),
}


def test_the_union_the_kinds_and_the_policys_executors_agree():
    assert set(CLASSES) == set(get_args(Action))
    assert all(class_of(each.kind) is each for each in CLASSES)
    assert ExecutorChoices.model_fields.keys() <= {each.kind for each in CLASSES}
    with pytest.raises(AssertionError):
        class_of("resolve")


@pytest.mark.parametrize("action", EXAMPLES, ids=str)
def test_how_each_kind_reads(action):
    description, instruction, said = EXAMPLES[action]
    assert (action.description, action.instruction) == (description, instruction)
    assert done(action, NOW, catalogue_for()) == f"On 20 June 2030 {said}."


def test_an_outage_credits_row_names_its_incident():
    assert Credit("INC-1").description == "Outage credit for incident INC-1"
    assert Credit(outage_hours=Decimal(3)).description == "Outage credit"


@pytest.mark.parametrize("action", [*EXAMPLES, Credit(outage_hours=Decimal("2.50"), amount=FIVE)], ids=str)
def test_an_action_comes_back_from_storage_as_it_was(action):
    assert from_stored(to_stored(action)) == action


def test_the_api_shows_every_kinds_terms():
    terms = public_terms(Refund("a", amount=FIVE))
    assert terms.keys() == public_terms(None).keys() >= {"plan", "incident_id"}
    assert {name: value for name, value in terms.items() if value} == {
        "amount": "5.00",
        "currency": "USD",
        "charge_id": "a",
    }


@pytest.mark.parametrize(
    ("action", "before", "after"),
    [
        (TierChange("agency"), Standing("studio", "active", usd("33")), Standing("agency", "active")),
        (Suspend(), ACTIVE, Standing("studio", "suspended")),
        (Reactivate(), Standing("studio", "cancelled"), ACTIVE),
    ],
)
def test_a_revert_puts_the_account_back_exactly(action, before, after):
    assert action.applied_to(before, NOW) == after
    assert action.opposite(before, None).applied_to(after, NOW) == before
    assert (action.still_stands(before, NOW, after), action.still_stands(before, NOW, before)) == (True, False)


@pytest.mark.parametrize("action", EXAMPLES, ids=str)
def test_a_kind_that_says_it_can_be_reverted_has_an_opposite(action):
    assert (action.opposite(ACTIVE, "k") is not None) is action.reversible is Remedy.of(action).reversible


def test_a_credit_is_taken_back_by_its_row():
    reversal = Credit(amount=FIVE).opposite(ACTIVE, "k")
    assert (reversal, reversal.entry_id, reversal.target) == (
        CreditReversal("k", amount=FIVE),
        "k",
        "credit_reversal:k",
    )


@pytest.mark.parametrize(
    ("incidents", "credits"),
    [
        (None, ["Goodwill credit", "Credit for an outage"]),
        ((incident("INC-1", 9),), ["Credit for outage INC-1", "Goodwill credit"]),
    ],
)
def test_what_staff_can_choose_from(incidents, credits):
    known = facts(charge("a"), incidents=incidents)
    names = {each.kind: [choice.title for choice in each.choices(known, known.account.charges)] for each in CLASSES}
    assert (names["refund"], names["credit"]) == (["Refund a: 40.00 USD, 2030-06-18, Studio plan"], credits)
    assert (len(names["tier_change"]), names["suspend"], names["credit_reversal"]) == (3, ["Suspend the account"], [])


@pytest.mark.parametrize(
    ("kind", "terms", "expected"),
    [
        ("refund", {"charge_id": "e", "amount": "5", "plan": "agency"}, "Refund 5.00 EUR of charge e"),
        ("refund", {"amount": "5"}, "Refund 5.00 USD of charge "),
        ("credit", {"amount": "5"}, "Credit 5.00 USD for goodwill"),
        ("credit", {"outage_hours": "3", "amount": "5"}, "Credit 5.00 USD for an outage"),
        ("credit_reversal", {"charge_id": "k", "amount": "5"}, "Take back the credit of 5.00 USD"),
        ("tier_change", {"plan": "agency", "restores": {"plan": "x"}}, "Move the account to the agency plan"),
    ],
)
def test_staffs_terms_become_an_action(kind, terms, expected):
    assert str(class_of(kind).from_terms(terms, facts(charge("e", currency="EUR")))) == expected


def test_what_staff_see_of_the_older_kinds():
    assert (TierChange("agency").effect(facts()).after, Suspend().effect(facts()).after) == (
        "agency at 400.00 USD a month",
        "studio, suspended",
    )
    assert Reactivate().effect(facts(status="suspended")).after == "studio, active"
    forms = [each.form(facts()) for each in (Suspend(), Credit(amount=FIVE), Credit(outage_hours=Decimal(3)))]
    assert [[(field.name, field.value) for field in form] for form in forms] == [
        [],
        [("amount", "5.00")],
        [("outage_hours", "3")],
    ]
    assert Credit(amount=FIVE).still_stands(ACTIVE, NOW, Standing("agency", "suspended"))


def test_an_order_gives_its_action_and_a_kind_its_executors():
    assert (
        Refund("a").chosen_executor(POLICY.model_copy(update={"executors": ExecutorChoices(refund="stripe")}))
        == "stripe"
    )
    order = Order("1", "2", "suspend", "c1", "", ACTIVE, ACTIVE)
    assert (order.action, replace(order, stored_action=to_stored(Suspend())).action) == (None, Suspend())
    assert [executors_of(Refund, POLICY, trial=trial) for trial in (True, False)] == [{"ledger"}, {"manual"}]


def test_typed_hours_give_way_to_a_listed_incident():
    assert Credit.from_terms({"incident_id": "INC-1", "outage_hours": "99"}, facts()) == Credit("INC-1")


@pytest.mark.parametrize(("terms", "code"), [({}, "amount_missing"), ({"outage_hours": "long"}, "bad_term")])
def test_terms_that_make_no_action_are_refused(terms, code):
    with pytest.raises(Invalid) as refused:
        Credit.from_terms(terms, facts())
    assert refused.value.code == code


def test_each_action_is_judged_as_those_before_it_leave_the_account():
    def obstacles(*actions, **known):
        pair = charge("a", days=3), charge("b", days=2)
        return [found.obstacle for found in Remedy.of(*actions).assess(facts(*pair, **known))]

    assert obstacles(Reactivate(), TierChange("agency"), status="suspended") == [None, None]
    assert obstacles(Suspend(), TierChange("agency")) == [None, "wrong_status"]
    assert obstacles(Refund("b"), Refund("a")) == [None, "other_of_pair"]
    assert obstacles(Credit(amount=FIVE), Refund("b")) == [None, None]


def test_a_remedy_reads_in_order_and_comes_back_from_storage():
    both = Remedy.of(Suspend(), Refund("a", amount=FIVE))
    assert (str(both), both.kind) == ("Suspend the account; then refund 5.00 USD of charge a", "suspend")
    assert (both.first, both.applied_to(ACTIVE, NOW).status, RESOLVE.first) == (Suspend(), "suspended", None)
    assert (str(ESCALATE), str(RESOLVE)) == ("Hand the ticket to a person", "Answer, with nothing to carry out")
    for each in (both, ESCALATE, RESOLVE):
        assert Remedy.from_stored(each.kind, each.to_stored()) == each
