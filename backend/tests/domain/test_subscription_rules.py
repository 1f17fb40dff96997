"""Cancelling, withdrawing that, changing a subscription and extending a trial."""

from dataclasses import replace
from datetime import timedelta
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.domain.actions import (
    CLASSES,
    Cancel,
    ExtendTrial,
    Reactivate,
    Refund,
    SubscriptionChange,
    Suspend,
    TierChange,
    assess,
    from_stored,
    public_terms,
    to_stored,
)
from countersign.domain.authority import needs_of
from countersign.domain.remedies import Remedy, arranged
from countersign.language.catalogue import catalogue_for
from countersign.language.replies import done
from tests.builders import NOW, charge, facts, usd
from tests.domain.subscribed import (
    POLICY,
    account,
    add_on,
    day,
    invoice,
    line,
    lines,
    paid,
    policy_with,
    subscription,
    trial,
)

CREW = subscription("crew", 4)
THREE = POLICY.item("crew", 3, "month", "USD")
AT_ONCE = policy_with(subscriptions={"downgrades": "now"})


def allowed(action, known):
    found = assess(action, known)
    assert found.obstacle is None, found.reasons
    return found.action


def after(action, known):
    return allowed(action, known).applied_to(known.standing, NOW)


def said(action, known):
    return done(allowed(action, known), NOW, catalogue_for()).removeprefix("On 20 June 2030 ")


def change(**terms):
    return SubscriptionChange("s", **terms)


@pytest.mark.parametrize("action", [Cancel("s"), change(quantity=5), ExtendTrial("s", 3), Reactivate("s")], ids=str)
@pytest.mark.parametrize(
    ("known", "obstacle"),
    [
        (replace(account(CREW), lists_subscriptions=False), "no_subscriptions"),
        (account(subscription(id="other")), "unknown_subscription"),
        (account(subscription(parent_id="gone")), "rows_disagree"),
        (account(CREW, add_on(unsupported="It is tiered.")), "unsupported"),
        (account(CREW, add_on(), being_changed=frozenset({"terrain"})), "being_changed"),
        (account(CREW, policy=policy_with(never_propose=tuple(each.kind for each in CLASSES))), "not_offered"),
    ],
)
def test_what_stops_any_action_on_a_subscription(action, known, obstacle):
    found = assess(action, known)
    assert (found.obstacle, found.lead_may_override) == (obstacle, False)
    assert (action.monthly_difference(), action.proration(NOW), action.effect(known)) == (None, None, None)


def test_a_plan_is_cancelled_with_its_add_ons_and_an_add_on_alone():
    known = account(replace(CREW, scheduled=THREE), add_on())
    assert [(each.cancel_at, each.scheduled) for each in after(Cancel("s"), known).running] == [(day(15), None)] * 2
    assert [each.cancel_at for each in after(Cancel("terrain"), known).running] == [None, day(15)]
    assert (after(Cancel("s", "now"), known).status, after(Cancel("terrain", "now"), known).status) == (
        "cancelled",
        "active",
    )
    assert said(Cancel("s"), known) == (
        "we cancelled your Crew+ subscription and its add-ons. "
        "You keep access until 5 July 2030, and it will not renew."
    )
    assert said(Cancel("terrain", "now"), known) == "we cancelled your Terrain add-on, with immediate effect."
    assert allowed(Cancel("s"), known).instruction.startswith("Cancel Crew+, with Terrain, at the end of its period")


@pytest.mark.parametrize(
    ("own", "when", "obstacle", "is_done"),
    [
        (subscription(cancel_at=day(15)), "period_end", "already_ending", True),
        (subscription(cancel_at=day(15)), "now", None, False),
        (subscription(status="cancelled"), "now", "already_ended", True),
        (subscription(status="paused", days=(-60, -30)), "period_end", "period_over", False),
        (trial(), "period_end", None, False),
    ],
)
def test_what_can_be_cancelled(own, when, obstacle, is_done):
    found = assess(Cancel("s", when), account(own))
    assert (found.obstacle, found.is_already_done) == (obstacle, is_done)


def test_the_approver_hears_of_a_renewal_that_came_while_the_customer_waited():
    known = replace(account(subscription(days=(-1, 29))), asked_at=day(-2))
    assert "renewed after the customer asked" in " ".join(assess(Cancel("s"), known).reasons)


RENEWAL = invoice(
    "i", line("plan", "60", 4), line("addon", "9", description="Terrain tiles"), line("addon", "6", id="x")
)
RENEWED = account(
    subscription("crew", 4, days=(-2, 28)),
    add_on(days=(-2, 28)),
    add_on("traffic", days=(-2, 28)),
    entries=[paid(RENEWAL), paid(invoice("old", total="75", days=32), "old"), charge("gift", "5")],
    invoices=[RENEWAL, invoice("old", total="75", days=32)],
)


@pytest.mark.parametrize(
    ("ending", "refund", "when"),
    [
        ("s", Refund("ch"), "now"),
        ("s", Refund("ch", amount=usd("75")), "now"),
        ("s", Refund("ch", lines("plan")), "now"),
        ("s", Refund("ch", unused_time=True), "now"),
        ("terrain", Refund("ch", lines("addon")), "now"),
        ("traffic", Refund("ch", lines("addon")), "period_end"),
        ("s", Refund("ch", amount=usd("74.99")), "period_end"),
        ("s", Refund("ch", lines(("plan", 3))), "period_end"),
        ("s", Refund("ch", lines("addon")), "period_end"),
        ("s", Refund("old"), "period_end"),
        ("s", Refund("gift"), "period_end"),
    ],
)
def test_a_cancellation_is_now_exactly_when_its_periods_charge_goes_back(ending, refund, when):
    cancel, last = arranged([refund, Cancel(ending)], RENEWED).actions
    assert (cancel.when, last) == (when, refund)
    assert arranged([cancel], RENEWED).first.when == "period_end"


def test_a_cancellation_that_was_asked_for_at_once_stays_so():
    assert arranged([Cancel("s", "now"), Suspend()], RENEWED).first.when == "now"
    assert arranged([Cancel("s"), Suspend()], RENEWED).first.when == "period_end"
    cancel, _ = arranged([Cancel("s"), Refund("ch")], RENEWED).assess(RENEWED)
    assert "its period's charge goes back" in cancel.reasons[-1]


def test_withdrawing_a_cancellation_keeps_an_add_on_that_was_to_end_sooner():
    known = account(subscription(cancel_at=day(15)), add_on(cancel_at=day(15)), add_on("traffic", cancel_at=day(3)))
    assert [each.cancel_at for each in after(Reactivate("s"), known).running] == [None, None, day(3)]
    assert said(Reactivate("s"), known).endswith("It carries on, and renews on 5 July 2030.")
    assert allowed(Reactivate("s"), known).effect(known).new_amount == usd("39")
    assert assess(Reactivate("terrain"), known).obstacle == "plan_ends"


@pytest.mark.parametrize(
    ("action", "known", "obstacle"),
    [
        (Reactivate("s"), account(subscription()), "not_ending"),
        (Reactivate("s"), account(subscription(status="cancelled")), "already_ended"),
        (Reactivate(), account(subscription(status="cancelled"), status="cancelled"), "already_ended"),
        (Reactivate(), account(subscription()), "wrong_status"),
        (Reactivate(), account(subscription(status="paused")), None),
        (TierChange("agency"), account(subscription()), "has_subscriptions"),
    ],
)
def test_what_can_be_reactivated(action, known, obstacle):
    assert assess(action, known).obstacle == obstacle


@pytest.mark.parametrize(
    ("status", "obstacle"), [("open", "invoice_unpaid"), ("uncollectible", "invoice_unpaid"), ("void", None)]
)
def test_nothing_is_reactivated_while_an_invoice_is_unpaid_but_to_put_our_own_action_right(status, obstacle):
    known = account(
        subscription(cancel_at=day(15)), status="suspended", invoices=[invoice("i", total="30", status=status)]
    )
    assert [assess(each, known).obstacle for each in (Reactivate(), Reactivate("s"))] == [obstacle] * 2
    assert assess(Suspend().opposite(known.standing, None), known).obstacle is None


@pytest.mark.parametrize(
    ("own", "terms", "policy", "when", "price", "proration"),
    [
        (CREW, {"quantity": 6}, POLICY, "now", "90.00", "15.00"),
        (CREW, {"quantity": 6, "when": "period_end"}, POLICY, "period_end", "90.00", None),
        (CREW, {"quantity": 3}, POLICY, "period_end", "45.00", None),
        (CREW, {"quantity": 3}, AT_ONCE, "now", "45.00", "-7.50"),
        (CREW, {"quantity": 3, "when": "period_end"}, AT_ONCE, "period_end", "45.00", None),
        (CREW, {"plan": "studio"}, POLICY, "period_end", "30.00", None),
        (subscription("crew", 4, unit="8", discount=25), {"quantity": 6}, POLICY, "now", "36.00", "6.00"),
        (subscription("crew", 4, unit="8", discount=25), {"plan": "agency"}, POLICY, "now", "300.00", "138.00"),
        (subscription("legacy", 4, unit="8"), {"quantity": 5}, POLICY, "now", "40.00", "4.00"),
        (subscription(), {"interval": "year"}, POLICY, "now", "300.00", "285.00"),
        (subscription(interval="year"), {"plan": "agency", "interval": "month"}, AT_ONCE, "period_end", "400.00", None),
        (subscription(currency="EUR", unit="28"), {"plan": "crew", "quantity": 3}, POLICY, "now", "42.00", "7.00"),
        (trial(), {"interval": "year"}, POLICY, "now", "300.00", None),
    ],
)
def test_when_a_change_takes_effect_and_what_it_costs(own, terms, policy, when, price, proration):
    known = account(own, policy=policy)
    action = allowed(change(**terms), known)
    prorated = action.proration(NOW)
    assert (action.when, action.effect(known).new_amount.decimal, prorated and prorated.decimal) == (
        when,
        price,
        proration,
    )
    assert None not in [public_terms(action)[term] for term in ("plan", "quantity", "interval")]
    assert allowed(action, known) == action


@pytest.mark.parametrize(
    ("own", "terms", "obstacle"),
    [
        (CREW, {"quantity": 2}, "bad_seats"),
        (CREW, {"quantity": 10**9}, "bad_seats"),
        (subscription(), {"plan": "crew"}, "bad_seats"),
        (subscription(), {"quantity": 2}, "not_per_seat"),
        (CREW, {"plan": "studio", "quantity": 4}, "not_per_seat"),
        (CREW, {"plan": "terrain"}, "unknown_plan"),
        (CREW, {"plan": "platinum"}, "unknown_plan"),
        (CREW, {"plan": "agency", "interval": "year"}, "no_price"),
        (subscription("crew", 4, currency="EUR"), {"interval": "year"}, "no_price"),
        (subscription("legacy"), {"plan": "studio"}, "no_price"),
        (CREW, {"quantity": 4}, "same_plan"),
        (replace(CREW, scheduled=THREE), {"quantity": 3}, "same_plan"),
        (replace(CREW, scheduled=THREE), {"quantity": 9}, "change_waiting"),
        (CREW, {"quantity": 3, "when": "now"}, "must_wait"),
        (replace(CREW, cancel_at=day(15)), {"quantity": 3}, "ends_first"),
        (replace(CREW, cancel_at=day(15)), {"interval": "year"}, "ends_first"),
        (replace(CREW, status="past_due"), {"quantity": 9}, "past_due"),
        (replace(CREW, status="paused"), {"quantity": 9}, "wrong_status"),
        (trial(days=(-20, -1)), {"plan": "agency"}, "period_over"),
    ],
)
def test_changes_that_are_not_proposed(own, terms, obstacle):
    assert assess(change(**terms), account(own)).obstacle == obstacle


def test_a_year_starts_today_and_cannot_be_taken_back():
    known = account(subscription())
    (own,) = after(change(interval="year"), known).running
    assert (own.period.start, f"{own.period.end:%F}") == (NOW, "2031-06-20")
    action = allowed(change(interval="year"), known)
    assert (action.can_be_reverted, action.opposite(known.standing, None)) == (False, None)


def test_the_customer_is_told_the_new_amount_and_the_difference():
    assert said(change(quantity=6), account(CREW)) == (
        "we changed your subscription to Crew+ with 6 seats. It now costs 90.00 USD a month before tax. "
        "The prorated difference of 15.00 USD, before tax, goes on your next invoice."
    )
    assert said(change(quantity=3), account(CREW, policy=AT_ONCE)).endswith(
        "7.50 USD, before tax, comes off your next invoice."
    )
    assert said(change(plan="studio"), account(CREW)) == (
        "we arranged for your subscription to change to Studio on 5 July 2030. "
        "It will then cost 30.00 USD a month before tax."
    )
    more = allowed(change(quantity=6), account(CREW))
    assert "15.01 USD" in done(more, NOW, catalogue_for(), proration=usd("15.01"))
    assert more.instruction.endswith(
        "One unit costs 15.00 USD before discount and tax. Put the prorated difference on the next invoice."
    )


def test_asking_for_what_it_is_now_withdraws_the_change_that_waits():
    known = account(replace(CREW, scheduled=THREE))
    assert after(change(), known).subscriptions == (CREW,)
    assert allowed(change(), known).label.startswith("Keep Crew+, 4 seats")
    assert "You stay on Crew+ with 4 seats" in said(change(), known)
    assert "in place of the change to Crew+, 3 seats" in assess(change(plan="studio"), known).reasons[-1]


@given(st.integers(3, 60), st.integers(3, 60), st.integers(0, 100), st.integers(0, 30 * 86_400 - 1))
def test_a_proration_is_the_difference_for_the_seconds_left_and_its_revert_cancels_it(old, new, discount, gone):
    at = day(-15) + timedelta(seconds=gone)
    known = replace(account(subscription("crew", old, discount=discount), policy=AT_ONCE), now=at)
    found = assess(change(quantity=new), known)
    if old == new:
        assert found.is_already_done
        return
    exact = Fraction((new - old) * 1500 * (100 - discount), 100) * (1 - Fraction(gone, 30 * 86_400))
    prorated = found.action.proration(at).minor
    assert abs(prorated - exact) <= Fraction(1, 2)
    changed = account(*found.action.applied_to(known.standing, at).subscriptions)
    assert allowed(found.action.opposite(known.standing, None), changed).proration(at).minor == -prorated


@pytest.mark.parametrize(
    ("asked", "added", "days", "obstacle"),
    [
        (7, 0, 7, None),
        (30, 0, 10, None),
        (7, 6, 4, None),
        (1, 10, 1, "no_days_left"),
        (0, 0, 0, "bad_days"),
        (-3, 5, -3, "bad_days"),
    ],
)
def test_a_trial_gains_at_most_the_policys_days_in_all(asked, added, days, obstacle):
    found = assess(ExtendTrial("s", asked), account(trial(), trial_days_added={"s": added}))
    assert (found.action.days, found.obstacle) == (days, obstacle)


def test_an_extension_moves_the_add_ons_too_and_says_when_it_is_the_most():
    known = account(trial(), trial(plan="terrain", id="terrain", parent_id="s"))
    assert [(each.trial_end, each.period.end) for each in after(ExtendTrial("s", 3), known).running] == [
        (day(7), day(7))
    ] * 2
    assert said(ExtendTrial("s", 1), known) == "we extended your trial by 1 day. It now ends on 25 June 2030."
    assert "by 10 days, which is the most that we can add" in said(allowed(ExtendTrial("s", 30), known), known)
    assert assess(ExtendTrial("terrain", 3), known).obstacle == "is_an_add_on"


@pytest.mark.parametrize(
    ("own", "action", "obstacle"),
    [
        (subscription(), ExtendTrial("s", 3), "no_running_trial"),
        (trial(days=(-20, -1)), ExtendTrial("s", 3), "no_running_trial"),
        (trial(cancel_at=day(4)), ExtendTrial("s", 3), "ends_first"),
        (trial(), ExtendTrial("s", 5).opposite(None, None), "days_used"),
    ],
)
def test_trials_that_are_not_changed(own, action, obstacle):
    assert assess(action, account(own)).obstacle == obstacle


REVERTIBLE = [
    (Cancel("s"), (CREW, add_on())),
    (Reactivate("s"), (replace(CREW, cancel_at=day(15)),)),
    (change(quantity=9), (subscription("crew", 4, unit="8"),)),
    (change(plan="agency"), (subscription("legacy", 2, unit="8"),)),
    (change(quantity=3), (CREW,)),
    (change(plan="studio"), (replace(CREW, scheduled=THREE),)),
    (change(), (replace(CREW, scheduled=THREE),)),
    (ExtendTrial("s", 3), (trial(),)),
    (Suspend(), (CREW, trial(id="t"))),
]


@pytest.mark.parametrize(("action", "held"), REVERTIBLE, ids=lambda each: each.kind if hasattr(each, "kind") else "")
def test_a_revert_puts_the_subscriptions_back_exactly(action, held):
    known = account(*held)
    action, left = allowed(action, known), after(action, known)
    assert (action.can_be_reverted, from_stored(to_stored(action))) == (True, action)
    assert (
        action.still_stands(known.standing, NOW, left),
        action.still_stands(known.standing, NOW, known.standing),
    ) == (True, False)
    effect = action.effect(known)
    assert effect.before != effect.after
    then = account(*left.subscriptions, status=left.status)
    opposite = allowed(action.opposite(known.standing, None), then)
    assert opposite.applied_to(left, NOW).subscriptions == held
    assert opposite.instruction.endswith(".")
    assert said(opposite, then).startswith("we ")


def test_an_action_that_was_not_assessed_changes_nothing_and_has_no_revert():
    standing = account(CREW).standing
    assert [each.applied_to(standing, NOW) for each in (change(quantity=9), ExtendTrial("s", 3))] == [standing] * 2
    assert (change().opposite(standing, None), Cancel("s", "now").opposite(standing, None)) == (None, None)
    assert SubscriptionChange("gone").form(account(CREW)) == ()


@pytest.mark.parametrize(
    ("held", "actions", "lead"),
    [
        ((subscription(unit="100"),), [Cancel("s")], None),
        ((subscription(unit="92"), add_on()), [Cancel("s")], "It moves 101.00 USD a month"),
        ((subscription(interval="year", unit="1200"),), [Cancel("s")], None),
        ((subscription("agency"),), [Cancel("s", "now")], "It moves 400.00 USD a month"),
        ((CREW,), [change(quantity=10)], None),
        ((CREW,), [change(quantity=11)], "It moves 105.00 USD a month"),
        ((CREW, subscription(id="t")), [change(quantity=10), Cancel("t")], "It moves 120.00 USD a month"),
        ((subscription("crew", 3, currency="EUR"),), [Cancel("s")], "Until EUR is added"),
        ((subscription("legacy"),), [Cancel("s")], "What the subscription costs is unknown"),
    ],
)
def test_a_large_monthly_difference_needs_a_lead_and_never_a_second_approver(held, actions, lead):
    known = account(*held)
    needs = needs_of(Remedy.of(*(allowed(each, known) for each in actions)), POLICY, known)
    assert (needs.approvers, needs.lead_because and needs.lead_because[: len(lead or "?")]) == (1, lead)


def test_an_approval_does_not_outlive_a_renewal_or_a_new_add_on():
    bases = {
        assess(Cancel("s"), account(*held)).basis
        for held in [(CREW,), (CREW.as_of(day(16)),), (CREW, add_on()), (subscription("crew", 5),)]
    }
    assert len(bases) == 4


def test_one_proposal_can_act_on_two_subscriptions_and_not_twice_on_one():
    assert Cancel("s").target == Cancel("s", "now").target != Cancel("t").target
    assert Reactivate("s").target != Reactivate().target


def test_what_staff_can_choose_from_with_subscriptions():
    known = account(
        replace(CREW, scheduled=THREE),
        add_on(cancel_at=day(15)),
        trial(id="t"),
        subscription(id="u", status="cancelled"),
    )
    choices = [
        choice
        for each in (Cancel, SubscriptionChange, ExtendTrial, Reactivate, TierChange)
        for choice in each.choices(known, ())
    ]
    assert [choice.title for choice in choices] == [
        "Cancel Crew+, 4 seats, monthly (s)",
        "Cancel Terrain, monthly (terrain)",
        "Cancel Studio, monthly (t)",
        "Change Crew+, 4 seats, monthly (s)",
        "Withdraw the change to Crew+, 3 seats, monthly (s)",
        "Change Terrain, monthly (terrain)",
        "Change Studio, monthly (t)",
        "Extend the trial of Studio, monthly (t)",
        "Reactivate the account",
        "Withdraw the cancellation of Terrain, monthly (terrain)",
    ]
    assert [choice.action.form(known)[0].value for choice in choices[:4]] == ["period_end", "now", "period_end", "crew"]
    assert choices[7].action.form(known)[0].value == "10"
    assert not [choice for each in (Cancel, SubscriptionChange, ExtendTrial) for choice in each.choices(facts(), ())]


@pytest.mark.parametrize(
    ("terms", "when"),
    [({"quantity": 3}, ""), ({"quantity": 6}, ""), ({"quantity": 6, "when": "period_end"}, "period_end")],
)
def test_a_changes_form_holds_a_time_only_if_that_was_chosen(terms, when):
    plan, _, _, time = allowed(change(**terms), account(CREW)).form(account(CREW))
    assert ([each.label for each in plan.options], time.value) == (["Crew+", "Studio", "Agency"], when)
