import pytest

from countersign.domain.actions import Reactivate, Refund, Suspend
from countersign.domain.requests import NotUnderstood
from tests.builders import charge, facts
from tests.domain.options.asking import action, ask, said, why_a_person
from tests.domain.subscribed import POLICY, account, add_on, day, invoice, line, paid, policy_with, subscription, trial

CREW = subscription("crew", 5)
WITH_ADD_ON = account(CREW, add_on())
TWO_PLANS = account(CREW, subscription("agency", id="other"))
ENDING = subscription(cancel_at=day(15))
SHRINKING = subscription("crew", 5, scheduled=POLICY.item("crew", 4, "month", "USD"))
LEAVING_THE_YEAR = subscription("crew", 5, "year", scheduled=POLICY.item("crew", 5, "month", "USD"))
LEAVING_CREW = subscription("crew", 5, scheduled=POLICY.item("studio", 1, "month", "USD"))


@pytest.mark.parametrize(
    ("known", "terms", "expected"),
    [
        (WITH_ADD_ON, {}, ("s", "period_end")),
        (WITH_ADD_ON, {"when": "now"}, ("s", "now")),
        (WITH_ADD_ON, {"about": "terrain"}, ("terrain", "period_end")),
        (TWO_PLANS, {"about": "agency"}, ("other", "period_end")),
        (account(ENDING), {"when": "now"}, ("s", "now")),
    ],
)
def test_a_cancellation_is_of_what_is_named_and_waits_unless_it_is_asked_for_at_once(known, terms, expected):
    cancel = action(ask("cancel", known, **terms))
    assert (cancel.subscription_id, cancel.when) == expected


def test_the_refund_beside_a_cancellation_says_which_plan_and_makes_it_now():
    bill = invoice("i", line("plan", "400.00"), subscription_id="other")
    known = account(*TWO_PLANS.standing.subscriptions, entries=[paid(bill)], invoices=[bill])
    cancel = action(ask("cancel", known, beside=[Refund("ch")]))
    assert (cancel.subscription_id, cancel.when) == ("other", "now")


@pytest.mark.parametrize(
    ("ended", "words"),
    [
        (ENDING, "it ends on 5 July 2030"),
        (subscription(status="cancelled", cancel_at=day(-3)), "ended on 17 June 2030"),
        (subscription(status="cancelled"), "has ended"),
    ],
)
def test_one_that_is_ending_or_has_ended_is_answered_with_its_date(ended, words):
    assert words in said(ask("cancel", account(ended)))


@pytest.mark.parametrize(
    ("kind", "known", "terms", "words"),
    [
        ("cancel", TWO_PLANS, {}, "not clear which subscription"),
        ("cancel", WITH_ADD_ON, {"about": "traffic"}, "has no Traffic that is running"),
        ("cancel", account(), {}, "has no subscription"),
        ("cancel", account(CREW, policy=policy_with(never_propose=("cancel",))), {}, "never to propose"),
        ("cancel", account(subscription(unsupported="It has tiers.")), {}, "It has tiers."),
        ("cancel", None, {}, "No customer"),
        ("keep_subscription", WITH_ADD_ON, {}, "not due to end"),
        ("trial_extension", account(trial()), {}, "by how many days"),
        ("trial_extension", WITH_ADD_ON, {"days": 3}, "not on a trial"),
        ("tier_change", WITH_ADD_ON, {"quantity": 6}, "which plan"),
        ("seat_change", WITH_ADD_ON, {}, "how many seats"),
        ("seat_change", WITH_ADD_ON, {"quantity": 2}, "at least 3 seats"),
        ("seat_change", account(SHRINKING), {"quantity_change": 1}, "waits, so it is not clear"),
        ("seat_change", account(LEAVING_THE_YEAR), {"quantity": 4}, "whether that still holds"),
        ("seat_change", account(LEAVING_CREW), {"quantity": 4}, "whether that still holds"),
        ("tier_change", account(SHRINKING), {"plan": "crew"}, "whether that still holds"),
        ("cancel", account(subscription(cancel_at=day(75))), {}, "renews before that, on 2030-07-05"),
        ("interval_change", account(subscription("agency")), {"interval": "year"}, "no yearly price"),
        ("suspend", WITH_ADD_ON, {"about": "terrain"}, "only the whole account"),
        ("suspend", TWO_PLANS, {"about": "crew"}, "only the whole account"),
        ("suspend", WITH_ADD_ON, {"when": "period_end"}, "can only be done now"),
        ("reactivate", WITH_ADD_ON, {"about": "terrain"}, "only the whole account"),
        ("reactivate", WITH_ADD_ON, {}, "already active"),
        ("refund", facts(charge("a"), policy=policy_with(never_propose=("refund",))), {}, "never to propose"),
    ],
)
def test_what_code_cannot_settle_goes_to_a_person_with_the_reason(kind, known, terms, words):
    assert words in why_a_person(ask(kind, known, **terms))


@pytest.mark.parametrize("kind", ["cancel", "duplicate"])
def test_a_person_is_shown_both_subscriptions_to_one_plan(kind):
    why = why_a_person(ask(kind, account(subscription(id="one"), subscription(id="two"))))
    assert all(words in why for words in ("may be a mistake", "one: Studio", "two: Studio"))


@pytest.mark.parametrize("kind", ["cancel", "suspend", "refund", "seat_change", "own_action", "account_query"])
def test_a_term_that_was_not_understood_is_never_bent_into_an_action(kind):
    unread = (NotUnderstood("date", "after Easter"), NotUnderstood("condition"))
    why = why_a_person(ask(kind, WITH_ADD_ON, quantity=6, not_understood=unread))
    assert "other than now or the renewal: “after Easter”. The request comes with a condition." in why


@pytest.mark.parametrize("kind", ["keep_subscription", "reactivate"])
@pytest.mark.parametrize(
    ("held", "meant"), [((ENDING, add_on(cancel_at=day(15))), "s"), ((CREW, add_on(cancel_at=day(15))), "terrain")]
)
def test_a_withdrawal_is_of_the_one_cancellation_that_stands(kind, held, meant):
    withdrawal = action(ask(kind, account(*held)))
    assert (withdrawal.kind, withdrawal.subscription_id) == ("reactivate", meant)


@pytest.mark.parametrize(
    ("kind", "terms", "expected"),
    [
        ("seat_change", {"quantity": 8}, ("crew", 8, "month", "now")),
        ("seat_change", {"quantity_change": 2, "when": "period_end"}, ("crew", 7, "month", "period_end")),
        ("seat_change", {"quantity_change": -1}, ("crew", 4, "month", "period_end")),
        ("interval_change", {"interval": "year"}, ("crew", 5, "year", "now")),
        ("tier_change", {"plan": "studio"}, ("studio", 1, "month", "period_end")),
    ],
)
def test_a_change_takes_the_terms_asked_for_and_the_policys_time(kind, terms, expected):
    change = action(ask(kind, WITH_ADD_ON, **terms))
    assert (change.plan, change.quantity, change.interval, change.when) == expected


def test_seats_are_those_of_the_one_plan_that_has_any():
    assert action(ask("seat_change", TWO_PLANS, quantity=6)).subscription_id == "s"


def test_a_downgrade_that_is_asked_for_now_waits_and_the_customer_is_told():
    options = ask("seat_change", WITH_ADD_ON, quantity=3, when="now")
    assert action(options).when == "period_end"
    assert "at your renewal, on 5 July 2030" in said(options)


def test_a_change_that_already_waits_is_answered():
    assert "On 5 July 2030 that becomes Crew+ with 4 seats" in said(ask("seat_change", account(SHRINKING), quantity=4))


def test_a_trial_gets_the_most_when_more_is_asked_for_and_says_so():
    longer = action(ask("trial_extension", account(trial(), subscription("agency", id="paid")), days=45))
    assert (longer.subscription_id, longer.days, longer.done_sentence().key) == ("s", 10, "done.extend_trial_most")


def test_the_account_is_paused_and_resumed():
    assert action(ask("suspend", WITH_ADD_ON, about="crew")) == Suspend()
    assert action(ask("reactivate", account(subscription(status="paused"), status="suspended"))) == Reactivate()


def test_reactivation_with_an_unpaid_invoice_gives_its_sum_and_link_or_goes_to_a_person():
    def stopped(**more):
        bill = invoice("B-7", total="36.00", status="open", **more)
        return account(subscription(status="past_due"), invoices=[bill], status="suspended")

    reply = said(ask("reactivate", stopped(url="https://pay.example/7")))
    assert all(words in reply for words in ("36.00 USD, is unpaid", "https://pay.example/7"))
    assert "must be paid first" in why_a_person(ask("reactivate", stopped()))


@pytest.mark.parametrize(
    ("kind", "terms"),
    [
        ("cancel", {}),
        ("keep_subscription", {}),
        ("trial_extension", {"days": 3}),
        ("seat_change", {"quantity": 4}),
        ("tier_change", {"plan": "agency", "quantity": 4}),
        ("tier_change", {"plan": "agency", "interval": "year"}),
        ("tier_change", {"plan": "agency", "when": "period_end"}),
    ],
)
def test_with_no_subscriptions_all_but_a_plain_change_of_plan_is_for_a_person(kind, terms):
    assert why_a_person(ask(kind, facts(), **terms))


def test_a_change_that_waits_is_withdrawn_or_replaced_by_one_that_names_its_terms():
    assert action(ask("tier_change", account(LEAVING_CREW), plan="crew")).withdraws
    assert action(ask("seat_change", account(SHRINKING), quantity=3)).quantity == 3


def test_the_approver_is_told_that_a_cancellation_drops_the_change_that_waits():
    (found,) = ask("cancel", account(SHRINKING)).open
    assert "The change to Crew+, 4 seats, monthly is dropped" in " ".join(found.reasons)
