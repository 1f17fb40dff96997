import pytest

from countersign.domain.actions import Refund
from countersign.domain.authority import Actor, Needs, needs_of, why_not_approve
from countersign.domain.money import Money
from countersign.domain.remedies import Remedy
from tests.builders import POLICY, charge, facts, refund, usd


@pytest.mark.parametrize(
    ("amount", "lead", "approvers"),
    [
        (None, False, 1),
        (usd("100.00"), False, 1),
        (usd("100.01"), True, 1),
        (usd("250.00"), True, 1),
        (usd("250.01"), True, 2),
        (Money(500, "EUR"), True, 2),
    ],
)
def test_the_amount_sets_who_must_sign(amount, lead, approvers):
    needs = needs_of(Remedy.of(Refund("a", amount=amount)), POLICY)
    assert (needs.lead_because is not None, needs.approvers) == (lead, approvers)


def test_a_refund_in_parts_needs_what_the_whole_would():
    known = facts(charge("a", "900.00"), refund("r", "200.00", of="a"))
    needs = needs_of(Remedy.of(Refund("a", amount=usd("60.00"))), POLICY, known)
    assert (needs.approvers, needs.lead_because.startswith("260.00 USD, with")) == (2, True)


def test_an_override_needs_a_lead_at_any_amount():
    assert needs_of(Remedy.of(Refund("a", amount=usd("1"))), POLICY, overridden=True).lead_because


@pytest.mark.parametrize(
    ("person", "role", "needs", "refusal"),
    [
        ("p", "viewer", Needs(), "cannot decide"),
        ("p", "agent", Needs(1, "It is large"), "a lead must"),
        ("owner", "admin", Needs(2), "not a person"),
        ("first", "admin", Needs(2), "second person"),
    ],
)
def test_who_may_not_approve(person, role, needs, refusal):
    assert refusal in why_not_approve(Actor(person, "", role), needs, frozenset({"first"}))


def test_a_second_lead_may():
    assert why_not_approve(Actor("p", "", "lead"), Needs(2, "It is large"), frozenset({"first"})) is None
