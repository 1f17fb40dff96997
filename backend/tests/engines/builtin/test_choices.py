"""What the engine picks once the kind of request is known."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.domain.actions import TierChange
from countersign.domain.identity import Identity
from countersign.domain.invariants import Case, enforce
from countersign.domain.options import options_for
from countersign.domain.reply_check import Library
from countersign.domain.requests import Request
from countersign.engines.builtin.confidence import most_likely, reweigh_by_account
from countersign.engines.builtin.plans_and_amounts import amount_asked_for
from countersign.engines.interface import Brief
from tests.builders import POLICY, charge, credit, facts, incident, refund

LEDGER = (
    charge("old", days=35),
    charge("ch_5", days=5),
    charge("ch_77", "15.00", 12, "Extra storage"),
    charge("course", "90.00", 20, "Training workshop"),
    charge("bounced", "8.00", 1, "Custom fonts", status="failed"),
)
OUTAGES = (
    incident("INC-1", 9, days=3),
    incident("INC-2", 3, days=16, title="Exports failing"),
    incident("INC-3", 1, days=40),
)
ESCALATES, ANSWERS = "Hand the ticket to a person", "Answer, with nothing to carry out"


async def proposed(engines, kind, text, known):
    request = replace(
        (await engines.builtin.triage(text, POLICY)).value.main,
        kind=kind,
        chances=(),
        confidence=None,
        not_understood=(),
    )
    request = engines.builtin.account_terms.filled(request, known)
    options = options_for(request, known)
    brief = Brief(text, request, Identity("matched", "verified", "", "c1"), POLICY, known, options, ())
    proposal = enforce((await engines.builtin.propose(brief)).value, Case(known, options, Library()))
    assert proposal.warnings == (), "the engine's own choices and words must pass the invariants"
    return proposal


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Please refund ch_77.", "Refund 15.00 USD of charge ch_77"),
        ("Please refund the 90,00 $ you took.", "Refund 90.00 USD of charge course"),
        ("We love the Studio plan. Please refund the workshop.", "Refund 90.00 USD of charge course"),
        ("Refund the payment from 12 days ago, not the one from this week.", "Refund 15.00 USD of charge ch_77"),
        ("Please refund this month's Studio payment.", "Refund 40.00 USD of charge ch_5"),
        ("Please refund $30 of the $90 workshop.", "Refund 30.00 USD of charge course"),
        ("Please refund half of the workshop.", "Refund 45.00 USD of charge course"),
        ("One payment failed. Please refund the $40 one that went through.", "Refund 40.00 USD of charge ch_5"),
        ("Please refund last month's Studio payment.", ANSWERS),
        ("Please refund the fonts.", ANSWERS),
        ("I want my money back.", ESCALATES),
        ("Please refund the $55 charge.", ESCALATES),
        ("Please refund $500 for the workshop.", ESCALATES),
        ("Please give me a pro-rated refund of the workshop.", ESCALATES),
        ("Please refund 25% of the workshop.", ESCALATES),
        ("Please refund ten dollars of the workshop.", ESCALATES),
        ("Please refund €20 of the workshop.", ESCALATES),
        ("Please refund all my payments.", ESCALATES),
    ],
)
async def test_the_charge_that_is_meant(engines, text, expected):
    assert str((await proposed(engines, "refund", text, facts(*LEDGER))).remedy) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Credit us for INC-2 please.", "Credit 4.00 USD for an outage"),
        ("Credit us for the outage three days ago, it was two whole days.", "Credit 20.00 USD for an outage"),
        ("Credit us for when our exports were failing.", "Credit 4.00 USD for an outage"),
        ("Credit us for the nine hours of downtime.", "Credit 20.00 USD for an outage"),
        ("Credit us for INC-3 please.", ANSWERS),
        ("Credit us for INC-9 please.", ESCALATES),
        ("Credit us for the outage ten days ago.", ESCALATES),
        ("Credit us for the outage.", ESCALATES),
    ],
)
async def test_the_outage_that_is_meant(engines, text, expected):
    assert (
        str((await proposed(engines, "outage_credit", text, facts(charge("paid", days=80), incidents=OUTAGES))).remedy)
        == expected
    )


@pytest.mark.parametrize(
    ("text", "plan"),
    [
        ("Move us from Studio to Agency.", "agency"),
        ("Please put us on the free plan.", "hobby"),
        ("Not Agency, we want Hobby.", "hobby"),
        ("Agency is far too much for us. Hobby it is, please.", "hobby"),
        ("Please move us to agnecy.", "agency"),
        ("Please move us to the $400 plan.", "agency"),
        ("Please move us to the next plan up.", "agency"),
        ("Please change our plan.", None),
        ("Please move us to Hobby or to Agency.", None),
        ("Please move us to Agency, billed annually.", None),
    ],
)
async def test_the_plan_that_is_meant(engines, text, plan):
    assert (await proposed(engines, "tier_change", text, facts())).remedy.actions == (
        (TierChange(plan),) if plan else ()
    )


@pytest.mark.parametrize(
    ("kind", "known", "says"),
    [
        ("duplicate", facts(charge("a", days=3), charge("b"), refund("r", of="b", status="pending")), "is pending"),
        ("duplicate", facts(charge("a"), charge("b", status="failed")), "no duplicate"),
        ("refund", facts(charge("a"), refund("r", of="a")), "Nothing is left"),
        ("refund_status", facts(charge("a"), refund("r", of="a")), "40.00 USD, dated 19 June 2030, is completed"),
        ("charge_query", facts(charge("a", status="disputed")), "disputed"),
        ("account_query", facts(charge("a", status="failed"), status="suspended"), "suspended, on the studio plan"),
        ("outage_credit", facts(credit("k", description="INC-1"), incidents=OUTAGES[:1]), "already holds a credit"),
    ],
)
async def test_an_answer_is_made_of_facts_from_the_ledger(engines, kind, known, says):
    proposal = await proposed(engines, kind, "Please look into this payment for me.", known)
    assert (proposal.remedy.kind, proposal.uses_account, says in proposal.reply) == ("resolve", True, True)


async def test_something_doubled_that_is_not_money_is_not_answered_from_the_ledger(engines):
    proposal = await proposed(engines, "duplicate", "Every parcel shows up twice on the map.", facts(charge("a")))
    assert str(proposal.remedy) == ESCALATES


@pytest.mark.parametrize(
    ("sum_", "expected"), [("$20", "Credit 20.00 USD for goodwill"), ("¥20", ESCALATES), ("$0", ESCALATES)]
)
async def test_a_goodwill_credit_is_the_sum_that_was_asked_for(engines, sum_, expected):
    assert (
        str((await proposed(engines, "goodwill_credit", f"Please give me a {sum_} credit.", facts())).remedy)
        == expected
    )


async def test_the_rest_of_a_charge_is_not_confused_with_the_part_that_went_back(engines):
    known, text = facts(charge("a"), refund("r", "15.00", of="a")), "You sent $15 back. Please refund the rest of it."
    assert str((await proposed(engines, "refund", text, known)).remedy) == "Refund 25.00 USD of charge a"


async def test_an_old_duplicates_refund_does_not_answer_a_new_double_charge(engines):
    old = charge("a", days=55), charge("b", days=54), refund("r", days=53, of="b")
    new = charge("c", "400.00", 3, "Agency"), charge("d", "400.00", 2, "Agency plan")
    assert str((await proposed(engines, "duplicate", "I was charged twice.", facts(*old, *new))).remedy) == ESCALATES


async def test_a_language_that_it_cannot_read_is_unclear(engines):
    assert (await engines.builtin.triage("Bitte erstatten Sie mir die letzte Zahlung.", POLICY)).value.kind == "unclear"


@pytest.mark.parametrize(
    ("chances", "kind"),
    [
        ({"refund": 0.9, "question": 0.1}, "refund"),
        ({"refund": 0.65, "question": 0.35}, "unclear"),
        ({"question": 0.45, "fault": 0.4, "manual": 0.15}, "question"),
        ({"refund": 0.6, "duplicate": 0.4}, "duplicate"),
        ({"question": 0.7, "security": 0.3}, "security"),
    ],
)
def test_doubt_settles_on_the_safer_reading(chances, kind):
    assert most_likely(Request("unclear", "general"), chances).kind == kind


def test_a_question_that_may_be_about_another_account_gets_no_article():
    torn = Request("unclear", "general", chances=(("question", 0.7), ("other_account", 0.3)))
    assert reweigh_by_account(torn, facts()).kind == "other_account"


def test_the_account_tips_a_close_reading():
    torn = Request("unclear", "account", chances=(("reactivate", 0.5), ("fault", 0.5)))
    assert [reweigh_by_account(torn, facts(status=status)).kind for status in ("suspended", "active")] == [
        "reactivate",
        "fault",
    ]


@pytest.mark.parametrize(
    ("words", "outage", "kind"),
    [
        ("Credit us.", 0.1, "goodwill_credit"),
        ("Credit us.", 0.4, "outage_credit"),
        ("For INC-2.", 0.1, "outage_credit"),
    ],
)
def test_a_credit_that_may_be_for_an_outage_is_held_to_the_outages(words, outage, kind):
    torn = Request("unclear", "billing", words, chances=(("goodwill_credit", 1 - outage), ("outage_credit", outage)))
    assert reweigh_by_account(torn, facts(incidents=OUTAGES)).kind == kind


@given(st.integers(1, 999), st.integers(1000, 9999))
def test_the_sum_asked_for_is_told_from_the_sum_that_was_paid(part, whole):
    assert amount_asked_for(f"You charged ${whole} for it. Please send ${part} back.", "USD") == part
