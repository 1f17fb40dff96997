"""From a reading to one proposal, with the first open option standing in for an engine's choice."""

from dataclasses import replace

import pytest

from countersign.domain.agenda import agenda
from countersign.domain.combining import Outcome, combined
from countersign.domain.invariants import Case, Proposal, enforce
from countersign.domain.ledger import AccountFact
from countersign.domain.options import options_for
from countersign.domain.remedies import ESCALATE, MOST_ACTIONS, RESOLVE, Remedy
from countersign.domain.reply_check import Library
from countersign.domain.requests import NotUnderstood, Reading, Request
from countersign.engines.hostile import INVENTED_FIELD, HostileEngine
from tests.builders import charge, facts
from tests.domain.subscribed import POLICY, account, add_on, day, invoice, line, paid, policy_with, subscription, trial

TICKET = "Lock a@x.example, b@x.example, c@x.example and d@x.example."
UNUSED_TIME = policy_with(subscriptions={"refund_unused_time": True})


def asks(kind, **terms):
    return Request(kind, "billing", **terms)


def locks(who):
    return asks("own_action", name="lock_login", fields=(("email", f"{who}@x.example"),))


def renewed(days, *others, policy=POLICY, **more):
    bill = invoice("i", line("plan", "75.00", 5), line("addon", "9.00", description="Terrain"), days=days)
    held = (subscription("crew", 5, days=(-days, 30 - days), **more), add_on(days=(-days, 30 - days)), *others)
    return account(*held, entries=[paid(bill)], invoices=[bill], policy=policy)


def worked(known, *requests, unexplained=(), role=None):
    outcomes = []
    for request in agenda(Reading(requests), known):
        beside = [action for each in outcomes for action in each.proposal.remedy.actions]
        options = options_for(request, known, ticket=TICKET, role=role, beside=beside)
        remedy = Remedy.of(options.open[0].action) if options.open else RESOLVE if options.may_resolve else ESCALATE
        draft = Proposal(remedy, None, (*options.notes, "Summary.")[0], f"About {request.kind}.")
        outcomes.append(Outcome(request, enforce(draft, Case(known, options, Library(), role=role))))
    return combined(outcomes, unexplained, known)


def steps(whole):
    return [
        (each.kind, each.money.decimal if each.money else getattr(each, "when", None))
        for each in whole.proposal.remedy.actions
    ]


FORGOT = asks("refund", meant_to_leave=True)


@pytest.mark.parametrize(
    ("known", "requests", "expected"),
    [
        (renewed(2), [FORGOT], [("cancel", "now"), ("refund", "84.00")]),
        (renewed(2), [asks("cancel"), FORGOT], [("cancel", "now"), ("refund", "84.00")]),
        (renewed(2, cancel_at=day(28)), [FORGOT], [("cancel", "now"), ("refund", "84.00")]),
        (renewed(20), [FORGOT], [("cancel", "period_end")]),
        (renewed(20), [FORGOT, asks("cancel", when="now")], [("cancel", "now")]),
        (renewed(20, policy=UNUSED_TIME), [FORGOT], [("cancel", "period_end")]),
        (renewed(20, policy=UNUSED_TIME), [asks("cancel", when="now")], [("cancel", "now"), ("refund", "28.00")]),
        (renewed(2, policy=UNUSED_TIME), [FORGOT], [("cancel", "now"), ("refund", "84.00")]),
        (
            renewed(20, policy=UNUSED_TIME),
            [asks("refund", part="unused_time"), asks("cancel")],
            [("cancel", "now"), ("refund", "28.00")],
        ),
        (
            renewed(20, policy=UNUSED_TIME),
            [asks("refund", part="unused_time"), asks("cancel", when="period_end")],
            [("cancel", "period_end")],
        ),
        (renewed(2), [replace(FORGOT, part="line", about="terrain")], [("cancel", "now"), ("refund", "9.00")]),
        (renewed(2), [replace(FORGOT, about="terrain")], [("cancel", "now"), ("refund", "9.00")]),
        (renewed(2), [asks("cancel", about="terrain"), asks("refund")], [("cancel", "now"), ("refund", "9.00")]),
        (renewed(2), [replace(FORGOT, words="We never open Terrain now. Money back?")], []),
        (
            renewed(2),
            [replace(FORGOT, words="Crew+ and Terrain are unused.")],
            [("cancel", "now"), ("refund", "84.00")],
        ),
        (renewed(2), [replace(FORGOT, words="Our traffic has dried up.")], [("cancel", "now"), ("refund", "84.00")]),
        (renewed(2), [replace(FORGOT, quantity=2)], [("refund", "30.00")]),
        (renewed(2), [FORGOT, asks("suspend")], [("suspend", None), ("refund", "84.00")]),
        (renewed(2), [replace(FORGOT, not_understood=(NotUnderstood("condition"),))], []),
        (renewed(2), [asks("cancel", about="terrain"), asks("cancel")], [("cancel", "period_end")]),
        (facts(charge("a")), [FORGOT], [("refund", "40.00")]),
    ],
)
def test_leaving_and_its_refund_are_worked_out_together(known, requests, expected):
    assert steps(worked(known, *requests)) == expected


def test_when_the_refund_is_refused_the_reply_keeps_its_reason():
    whole = worked(renewed(20), FORGOT)
    assert (whole.replies, whole.proposal.left_open) == (("About refund.", "About cancel."), ())


def test_unused_time_that_cannot_be_proposed_is_left_open():
    capped = policy_with(
        subscriptions={"refund_unused_time": True}, refunds={"max_amount": POLICY.plans["traffic"].price}
    )
    (above,) = worked(renewed(20, policy=capped), asks("cancel", when="now")).proposal.left_open
    (full,) = worked(renewed(20, policy=UNUSED_TIME), *map(locks, "ab"), asks("cancel", when="now")).proposal.left_open
    assert ("above the limit" in above, "at most 3 actions" in full) == (True, True)


def test_the_unused_time_of_an_add_on_is_left_open():
    ends_it = asks("cancel", about="terrain", when="now")
    (left,) = worked(renewed(20, policy=UNUSED_TIME), ends_it).proposal.left_open
    assert "unused time of Terrain may be owed" in left
    assert not worked(renewed(20), ends_it).proposal.left_open
    assert not worked(renewed(2, policy=UNUSED_TIME), ends_it, asks("refund")).proposal.left_open


def test_asking_for_unused_time_without_leaving_goes_to_a_person():
    assert worked(renewed(20), asks("refund", part="unused_time")).proposal.remedy == ESCALATE


def test_a_fact_that_a_change_beside_it_may_alter_is_left_open():
    known = renewed(2)
    known = replace(known, account=replace(known.account, facts=(AccountFact("Tiles", "4 of 5", is_public=True),)))
    question = asks("account_query", question="fact", fact="Tiles")
    assert worked(known, question).proposal.remedy == RESOLVE
    assert "may alter" in worked(known, asks("seat_change", quantity=9), question).proposal.left_open[0]


def test_another_plan_and_more_seats_are_one_change():
    moves, seats = asks("tier_change", plan="crew", about="studio"), asks("seat_change", quantity=4, about="crew")
    for requests in ((moves, seats, asks("interval_change", interval="year")), (seats, moves)):
        (change,) = worked(account(subscription()), *requests).proposal.remedy.actions
        assert (change.plan, change.quantity) == ("crew", 4)


@pytest.mark.parametrize(
    "requests",
    [
        (asks("seat_change", quantity=4), asks("seat_change", quantity=9)),
        (asks("cancel", when="now"), asks("cancel", when="period_end")),
        (asks("suspend"), asks("seat_change", quantity=9)),
    ],
)
def test_actions_that_do_not_hold_together_go_to_a_person(requests):
    whole = worked(renewed(2), *requests)
    assert (whole.proposal.remedy, whole.replies) == (ESCALATE, ())
    assert "do not hold together" in whole.proposal.summary


def test_past_three_actions_the_rest_is_left_open():
    proposal = worked(renewed(2), *map(locks, "abcda")).proposal
    assert [each.fields["email"][0] for each in proposal.remedy.actions] == ["a", "b", "c"]
    assert len(proposal.bases) == 3
    assert ["d@x.example" in each for each in proposal.left_open] == [True]


def test_a_question_beside_an_action_is_answered_and_the_rest_is_left_open():
    requests = (asks("seat_change", quantity=7), asks("question"), asks("manual", words="ring me"), asks("chatter"))
    whole = worked(renewed(2), *requests, unexplained=["as Pia said"])
    assert steps(whole) == [("subscription_change", "now")]
    assert whole.replies == ("About seat_change.", "About question.")
    assert [each.rpartition("They wrote: ")[2] for each in whole.proposal.left_open] == ["“ring me”", "“as Pia said”"]


def test_an_answer_closes_the_ticket_only_if_nothing_is_left():
    questions = (asks("question"), asks("account_query", question="seats"))
    assert worked(renewed(2), *questions).proposal.remedy == RESOLVE
    assert worked(renewed(2), *questions, asks("erasure")).proposal.remedy == ESCALATE
    assert worked(None, asks("question"), unexplained=["or else"]).proposal.remedy == ESCALATE


@pytest.mark.parametrize(
    ("known", "requests", "kind"),
    [
        (renewed(2), [asks("cancel"), asks("security")], "security"),
        (renewed(2), [locks(who) for who in "abcdefg"], "several"),
        (facts(charge("a")), [asks("refund"), asks("suspend")], "several"),
    ],
)
def test_some_messages_are_for_a_person_as_a_whole(known, requests, kind):
    assert [each.kind for each in agenda(Reading(tuple(requests)), known)] == [kind]


@pytest.mark.parametrize(
    ("kinds", "filed"),
    [
        (["question", "cancel"], "cancel"),
        (["question", "charge_query"], "charge_query"),
        (["refund", "cancel"], "several"),
        (["refund", "cancel", "legal"], "legal"),
    ],
)
def test_a_ticket_is_filed_under_what_matters_most(kinds, filed):
    assert Reading(tuple(map(asks, kinds))).kind == filed


async def test_whatever_is_read_a_proposal_is_owed_in_order_and_within_the_writers_role():
    accounts = [renewed(2), renewed(20, policy=UNUSED_TIME), renewed(2, trial(id="t")), renewed(2, cancel_at=day(28))]
    seen = set()
    for seed in range(600):
        known, role = accounts[seed % 4], "member" if seed % 7 == 0 else "owner"
        reading = (await HostileEngine(seed).triage(TICKET, POLICY)).value
        remedy = worked(known, *reading.requests, role=role).proposal.remedy
        assert len(remedy.actions) <= (0 if role == "member" else MOST_ACTIONS)
        assert [found.action for found in remedy.assess(known) if not found.obstacle] == list(remedy.actions)
        assert [bool(each.money) for each in remedy.actions] == sorted(bool(each.money) for each in remedy.actions)
        assert INVENTED_FIELD not in str(remedy)
        seen |= {len(remedy.actions), *(each.kind for each in remedy.actions)}
    assert seen >= {2, "cancel", "subscription_change", "extend_trial", "custom", "reactivate", "refund"}
