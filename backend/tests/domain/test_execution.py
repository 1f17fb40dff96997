from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.domain.execution import (
    Outcome,
    after_an_open_answer,
    executor_for,
    is_only_a_trial,
    pause_before_looking,
)
from countersign.domain.policy import ExecutorChoices

NONE, STRIPE = ExecutorChoices(), ExecutorChoices(refund="stripe", credit="stripe")


@pytest.mark.parametrize(
    ("kind", "choices", "connected", "gave", "expected"),
    [
        ("refund", NONE, False, None, "ledger"),
        ("refund", NONE, True, None, "manual"),
        ("refund", STRIPE, False, None, "stripe"),
        ("suspend", STRIPE, False, None, "manual"),
        ("credit_reversal", NONE, False, "ledger", "ledger"),
        ("credit_reversal", NONE, False, "stripe", "stripe"),
        ("credit_reversal", STRIPE, True, "ledger", "manual"),
        ("credit_reversal", STRIPE, True, "webhook", "webhook"),
    ],
)
def test_the_local_ledger_stands_in_only_while_nothing_is_real(kind, choices, connected, gave, expected):
    trial = is_only_a_trial(choices, allowed=True, connected=connected)
    assert executor_for(getattr(choices, kind, None), trial=trial, gave_the_credit=gave) == expected


def test_the_local_ledger_must_be_asked_for():
    assert not is_only_a_trial(NONE, allowed=False, connected=False)


@given(st.integers(1, 30), st.integers(0, 30))
def test_attempts_end_and_fail_only_if_every_one_was_harmless(attempts, harmless):
    then = after_an_open_answer(attempts, min(harmless, attempts))
    assert isinstance(then, timedelta) == (attempts < 9)
    assert (then == "failed") == (attempts >= 9 and harmless >= attempts)


def test_only_a_paid_refund_is_ever_left_alone():
    old = timedelta(days=51)
    assert pause_before_looking(old, is_paid=True) is None
    assert pause_before_looking(old, is_paid=False) == timedelta(hours=1)
    assert pause_before_looking(timedelta(days=44), is_paid=True) == timedelta(days=1)
    assert pause_before_looking(timedelta(0), is_paid=True) == timedelta(seconds=30)


def test_silence_settles_nothing():
    results = ("done", "pending", "failed", "no_effect", "unanswered", "undecided")
    assert [Outcome(result).settles for result in results] == [True] * 3 + [False] * 3
