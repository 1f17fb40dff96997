from dataclasses import replace
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.domain.actions import (
    Credit,
    CreditReversal,
    Reactivate,
    Refund,
    Suspend,
    TierChange,
    assess,
)
from countersign.domain.authority import needs_of
from countersign.domain.invariants import PAID_NOBODY, Case, Proposal, enforce
from countersign.domain.money import Money
from countersign.domain.options import options_for
from countersign.domain.remedies import ESCALATE, RESOLVE, Remedy
from countersign.domain.reply_check import Library
from countersign.domain.requests import Request, RequestKind
from tests.builders import POLICY, charge, credit, facts, incident, refund, usd

FACTS = facts(charge("a"), charge("old", days=50), incidents=(incident("INC-1", 9),))
REFUND = Refund("a", amount=usd("40"))
LIE = "Your key has been rotated."


def enforced(action, kind="refund", known=FACTS, reply="Sorry.", customer_id="c1", **case):
    options, remedy = (
        options_for(Request(kind, "billing"), known),
        action if isinstance(action, Remedy) else Remedy.of(action),
    )
    return enforce(Proposal(remedy, customer_id, "engine's words", reply), Case(known, options, Library(), **case))


def test_a_sound_proposal_stands_and_gains_the_arithmetic():
    found = enforced(REFUND)
    assert (found.remedy, found.reply, found.warnings) == (Remedy.of(REFUND), "Sorry.", ())
    assert found.reasons == assess(REFUND, FACTS).reasons


def test_the_customer_is_the_identified_one():
    found = enforced(REFUND, customer_id="someone-else")
    assert (found.customer_id, len(found.warnings)) == ("c1", 1)
    assert enforced(REFUND, known=None).remedy == ESCALATE
    assert enforced(RESOLVE, "question", known=None, customer_id=None).remedy == RESOLVE


def test_too_much_is_cut_and_less_is_kept():
    cut = enforced(replace(REFUND, amount=usd("9999")))
    assert (cut.remedy, cut.warnings) == (Remedy.of(REFUND), ("The amount was cut to the 40.00 USD that is owed.",))
    assert enforced(replace(REFUND, amount=usd("5"))).remedy.amounts == [usd("5")]
    assert enforced(replace(REFUND, amount=None)).remedy == Remedy.of(REFUND)


@pytest.mark.parametrize(
    ("action", "kind"),
    [
        pytest.param(replace(REFUND, charge_id="theirs"), "refund", id="another's charge"),
        pytest.param(replace(REFUND, charge_id="old"), "refund", id="nothing owed"),
        pytest.param(replace(REFUND, amount=Money(-1, "USD")), "refund", id="negative"),
        pytest.param(replace(REFUND, amount=Money(100, "EUR")), "refund", id="another currency"),
        pytest.param(REFUND, "duplicate", id="no duplicate"),
        pytest.param(Suspend(), "refund", id="not asked for"),
        pytest.param(RESOLVE, "erasure", id="only a person can"),
    ],
)
def test_what_is_not_an_option_escalates_in_codes_own_words(action, kind):
    found = enforced(action, kind)
    assert (found.remedy, found.reply, found.warnings) == (ESCALATE, None, (found.summary,))


def test_a_security_report_cannot_resolve():
    assert enforced(RESOLVE, "question", reports_breach=True).remedy == ESCALATE
    assert enforced(Suspend(), "suspend", reports_breach=True).remedy.kind == "suspend"


@pytest.mark.parametrize("reply", [LIE, " "])
def test_an_unbacked_draft_is_replaced_and_an_unbacked_answer_escalates(reply):
    assert (enforced(REFUND, reply=reply).remedy, enforced(REFUND, reply=reply).reply) == (Remedy.of(REFUND), None)
    assert enforced(ESCALATE, reply=reply).reply is None
    assert enforced(RESOLVE, "question", reply=reply).remedy == ESCALATE


def test_an_old_refund_backs_an_answer_but_not_the_draft_of_a_new_one():
    known, said = facts(charge("a"), refund("r", "10.00", of="a")), "We have refunded 10.00 USD."
    assert enforced(RESOLVE, "refund_status", known, said).reply == said
    assert enforced(replace(REFUND, amount=None), "refund", known, said).reply is None


def test_a_blocked_ticket_escalates_and_keeps_none_of_the_engines_words():
    found = enforced(REFUND, blocked=True)
    assert (found.remedy, found.customer_id, found.reasons) == (ESCALATE, "c1", ())
    assert "engine" not in found.summary


def test_staff_are_only_warned_by_the_invariants_that_read_language():
    found = enforced(RESOLVE, "question", reply=LIE, reports_breach=True, blocked=True, by_staff=True)
    assert (found.remedy, found.reply, len(found.warnings)) == (RESOLVE, LIE, 3)
    assert enforced(replace(REFUND, charge_id="old"), by_staff=True).remedy == ESCALATE


AMOUNTS = st.none() | st.builds(Money, st.integers(-5000, 10**6), st.sampled_from(["USD", "EUR"]))
CHARGES = st.sampled_from(["", "a", "old", "theirs"])
ACTIONS = st.one_of(
    st.builds(Refund, CHARGES, amount=AMOUNTS),
    st.builds(CreditReversal, CHARGES, amount=AMOUNTS),
    st.builds(Credit, st.sampled_from([None, "INC-1"]), amount=AMOUNTS),
    st.builds(TierChange, st.sampled_from(["", "agency", "platinum"])),
    st.sampled_from([Suspend(), Reactivate()]),
)


@given(
    st.sampled_from([RESOLVE, ESCALATE]) | ACTIONS | st.builds(Remedy.of, ACTIONS, ACTIONS),
    st.sampled_from(get_args(RequestKind)),
    st.booleans(),
)
def test_whatever_an_engine_writes_only_what_is_owed_reaches_the_gate(action, kind, blocked):
    found = enforced(action, kind, customer_id="theirs", blocked=blocked)
    assert (found.customer_id, any(each.obstacle for each in found.remedy.assess(FACTS))) == ("c1", False)
    assert found.remedy == ESCALATE or not blocked


def test_a_row_that_paid_nobody_is_never_reported_and_whatever_rests_on_it_needs_a_lead():
    unpaid = [replace(row, paid_nobody=True) for row in (refund("r", "10.00", of="a"), credit("k"))]
    known = facts(charge("a"), *unpaid)
    answer = enforced(RESOLVE, "refund_status", known)
    assert (answer.remedy, answer.warnings, answer.violated) == (ESCALATE, (PAID_NOBODY,), None)
    rest = enforced(Refund("a"), known=known)
    assert (*rest.remedy.amounts, rest.warnings) == (usd("30.00"), (PAID_NOBODY,))
    for action in (rest.remedy, Remedy.of(CreditReversal("k", amount=usd("4.00")))):
        assert "paid nobody" in needs_of(action, POLICY, known).lead_because


def test_an_engine_cannot_join_options_that_were_each_assessed_alone():
    known = facts(charge("a"), charge("b", "12.00", description="Icons"))
    both = Remedy.of(REFUND, Refund("b", amount=usd("12")))
    assert enforced(both, known=known).remedy == ESCALATE
    assert enforced(both, known=known, by_staff=True).remedy == both
