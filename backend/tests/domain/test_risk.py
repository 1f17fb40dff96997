from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.domain.actions import Credit, Refund, Suspend, with_amount
from countersign.domain.authority import needs_of
from countersign.domain.flags import Flag
from countersign.domain.invariants import Proposal
from countersign.domain.money import Money
from countersign.domain.remedies import ESCALATE, RESOLVE, Remedy
from countersign.domain.risk import Activity, Day, lead_needed_for, sensitivity_margin, weigh
from tests.builders import POLICY, credit, facts, refund, usd

REFUND = Remedy.of(Refund("a", amount=usd("40")))
WARN, BLOCK = Flag("odd", "rules", "warn", "Odd."), Flag("attack", "rules", "block", "An attack.")
PAYOUTS = {"refund": Refund("a"), "credit": Credit()}
KINDS = st.sampled_from(["refund", "credit"])
PROOFS = st.sampled_from(["verified", "claimed"])


def weighed(action=REFUND, flags=(), proof="verified", rows=(), notice=None, **activity):
    proposal = Proposal(action, "c1", "Summary.", "Sorry.")
    known = {"proof": proof, "facts": facts(*rows), "activity": Activity(**activity), "rules_notice": notice}
    return weigh(proposal, flags, policy=POLICY, **known)


def raised(*args, **kwargs):
    return [flag.rule for flag in weighed(*args, **kwargs)[1]]


def verdicts(*args, **kwargs):
    return [report.verdict for report in weighed(*args, **kwargs)[0].guard]


def test_each_of_the_five_layers_leaves_a_reason():
    reports = weighed()[0].guard
    assert [report.layer for report in reports] == ["rules", "sensitivity", "trust", "anomaly", "synthesis"]
    assert {(report.verdict, bool(report.reason)) for report in reports} == {("pass", True)}


def test_a_claimed_identity_and_a_classifier_that_is_down_are_notices_and_not_flags():
    assert (raised(proof="claimed", notice="Down."), verdicts(proof="claimed", notice="Down.")[:2]) == (
        [],
        ["notice"] * 2,
    )


@given(KINDS, st.integers(1, 10_000), PROOFS)
def test_nothing_within_an_agents_limit_is_sensitive(kind, minor, proof):
    assert sensitivity_margin(Remedy.of(with_amount(PAYOUTS[kind], Money(minor, "USD"))), proof, POLICY) > 0


@given(st.integers(1, 10**7))
def test_the_margin_shrinks_with_the_amount_with_irreversibility_and_with_weak_proof(minor):
    def margin(kind="refund", more=0, proof="verified"):
        return sensitivity_margin(Remedy.of(with_amount(PAYOUTS[kind], Money(minor + more, "USD"))), proof, POLICY)

    assert margin("credit") > margin() > max(margin(more=1), margin(proof="claimed"))


def test_the_margin_at_its_ends():
    assert sensitivity_margin(RESOLVE, "claimed", POLICY) == 1
    assert sensitivity_margin(Remedy.of(Suspend()), "claimed", POLICY) == Decimal("0.55")
    assert (
        raised(Remedy.of(Refund("a", amount=usd("200.00")))),
        raised(Remedy.of(Refund("a", amount=usd("200.01")))),
    ) == (
        [],
        ["high-stakes"],
    )


@pytest.mark.parametrize(
    ("known", "expected"),
    [
        ({"from_requester": 19, "on_customer": 19}, []),
        ({"from_requester": 20}, ["ticket-burst"]),
        ({"on_customer": 20}, ["ticket-burst"]),
        ({"rows": [refund("r", days=0.5), credit("k", days=0.9)]}, ["repeated-money"]),
        ({"rows": [refund("r", days=0.5), credit("k", days=1.1)]}, []),
        ({"today": Day(300_000, 100_000)}, ["unusual-day"]),
        ({"today": Day(290_000, 100_000)}, []),
        ({"today": Day(40_000, 1000)}, []),
        ({"today": Day(300_000)}, []),
    ],
)
def test_what_is_an_anomaly(known, expected):
    assert raised(**known) == expected


@pytest.mark.parametrize("action", [REFUND, RESOLVE, ESCALATE])
@pytest.mark.parametrize("known", [{"flags": [BLOCK]}, {"flags": [WARN], "on_customer": 20}])
def test_a_block_or_flags_from_two_layers_escalate_whatever_the_trust(action, known):
    assert weighed(action, trust=250, **known)[0].remedy == ESCALATE


@pytest.mark.parametrize(
    ("flags", "trust", "lead"), [([], 0, False), ([WARN], 199, True), ([WARN], 200, False), ([WARN, WARN], 250, True)]
)
def test_one_flag_needs_a_lead_unless_trust_covers_it(flags, trust, lead):
    flagged = lead_needed_for(flags, trust, POLICY)
    assert (needs_of(REFUND, POLICY, flagged=flagged).lead_because is not None) is lead
    assert (verdicts(flags=flags, trust=trust)[-1] == "flag") is lead
    assert needs_of(ESCALATE, POLICY, flagged=flagged).lead_because is None


@given(st.lists(st.sampled_from([WARN, BLOCK]), max_size=2), st.integers(0, 250), st.integers(0, 40), PROOFS)
def test_the_guard_only_ever_keeps_an_action_or_escalates_it(flags, trust, burst, proof):
    assert weighed(flags=flags, trust=trust, on_customer=burst, proof=proof)[0].remedy in (REFUND, ESCALATE)
