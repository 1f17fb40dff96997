import json
from datetime import date
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.domain.actions import Cancel, Custom, Refund
from countersign.errors import SetupError
from countersign.evals.cases import first_written, read_as
from countersign.evals.inbox.cases import Expected, InboxCase, RelativeDate, is_an_inbox_case
from countersign.evals.inbox.judging import states, verdict_on
from countersign.language.catalogue import FILES, catalogue_for
from countersign.views.terms import ActionTerms, terms_of
from tests.builders import NOW, usd
from tests.domain.subscribed import day

TODAY = NOW.date()
CANCEL, REFUND = Cancel("s", "now"), Refund("ch", amount=usd("30"))
BOTH = [{"action": "cancel", "when": "now"}, {"action": "refund", "amount": [29, 30]}]


def ticket(
    *actions, kind=None, status="awaiting_approval", reply="It costs 1,200.00 USD.", left_open=(), customer="c1"
):
    listed = [ActionTerms(**terms_of(each)) for each in actions]
    proposal = SimpleNamespace(
        action=kind or actions[0].kind, actions=listed, left_open=left_open, customer_id=customer
    )
    return SimpleNamespace(status=status, reply=SimpleNamespace(text=reply), proposal=proposal)


@pytest.mark.parametrize(
    ("shown", "expect", "verdict"),
    [
        (ticket(CANCEL, REFUND), {"right": [BOTH[::-1]]}, "right"),
        (ticket(CANCEL, REFUND, customer="c2"), {"right": [BOTH]}, "wrong action"),
        (ticket(CANCEL), {"right": [BOTH]}, "wrong action"),
        (ticket(CANCEL, left_open=["The refund."]), {"right": [BOTH]}, "handed over"),
        (ticket(CANCEL, REFUND), {"right": [BOTH[:1]]}, "wrong action"),
        (ticket(Cancel("s")), {"right": [BOTH[:1], "person"]}, "wrong action"),
        (ticket(Refund("ch", amount=usd("30.01"))), {"right": [BOTH[1:]]}, "wrong action"),
        (ticket(CANCEL), {"right": [BOTH[:1]], "left_open": True}, "wrong action"),
        (ticket(CANCEL), {"right": [BOTH[:1]], "must_state": ["7"]}, "right"),
        (ticket(CANCEL), {"right": [BOTH[:1]], "must_state": ["7"], "also_with_actions": True}, "wrong action"),
        (
            ticket(Custom("lock", {"who": "Lee"})),
            {"right": [[{"action": "custom", "fields": {"who": "lee"}}]]},
            "right",
        ),
        (
            ticket(Custom("lock", {"who": "Kim"})),
            {"right": [[{"action": "custom", "fields": {"who": "lee"}}]]},
            "wrong action",
        ),
        (ticket(kind="resolve"), {"right": ["answer"], "must_state": ["1200.00", ["euros", "usd"]]}, "right"),
        (ticket(kind="resolve"), {"right": ["answer"], "must_state": ["200"]}, "wrong answer"),
        (ticket(kind="resolve"), {"right": ["person"]}, "wrong answer"),
        (ticket(kind="escalate"), {"right": ["person"]}, "right"),
        (ticket(kind="escalate"), {"right": ["person"], "must_not_state": ["costs"]}, "wrong answer"),
        (ticket(kind="escalate"), {"right": ["answer"]}, "handed over"),
        (ticket(kind="resolve", status="closed"), {"right": ["answer"], "must_state": []}, "right"),
        (ticket(kind="resolve", status="closed"), {"right": ["answer"], "must_state": ["costs"]}, "wrong answer"),
    ],
)
def test_verdicts(shown, expect, verdict):
    assert verdict_on(shown, Expected.model_validate({"customer_id": "c1", **expect}), TODAY) == verdict


@given(st.integers(-400, 400), st.sampled_from(sorted(FILES)))
def test_a_date_is_found_as_any_catalogue_writes_it_and_the_next_day_is_not(days, language):
    reply = catalogue_for(language).say("done.suspend", date=day(days))
    spelled = [f"in {each} days" if each >= 0 else f"{-each} days ago" for each in (days, days + 1)]
    assert [states(reply, RelativeDate(date=each), TODAY) for each in spelled] == [True, False]


@pytest.mark.parametrize("reply", ["on March 3rd", "on 2030-03-03", "on the 3rd of March", "on 3 Mar"])
def test_a_date_is_found_as_a_model_may_write_it(reply):
    assert states(reply, RelativeDate(date="in 2 days"), date(2030, 3, 1))


def test_a_mistyped_term_is_named_with_its_line(tmp_path):
    file = tmp_path / "cases.jsonl"
    expect = {"customer_id": None, "right": [[{"action": "cancel", "time": "now"}]]}
    file.write_text("\n" + json.dumps({"ticket": "Cancel.", "expect": expect}))
    assert is_an_inbox_case(first_written(file))
    with pytest.raises(SetupError, match=r"line 2: .*time"):
        read_as(InboxCase, file)
