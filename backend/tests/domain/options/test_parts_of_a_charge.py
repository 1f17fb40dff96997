from decimal import Decimal

import pytest

from tests.builders import charge, facts
from tests.domain.options.asking import ask, said, why_a_person
from tests.domain.subscribed import account, add_on, invoice, line, paid, policy_with, subscription

BILL = invoice(
    "i",
    line("plan", "150.00", 10, description="Crew+, June"),
    line("addon", "9.00", description="Terrain layer"),
    line("other", "41.00", description="Setup fee"),
    line("tax", "40.00"),
)
KNOWN = account(subscription("crew", 10), add_on(), entries=[charge("old", days=9), paid(BILL)], invoices=[BILL])


def offered(options):
    return [(found.action.charge_id, found.action.amount.decimal) for found in options.open]


@pytest.mark.parametrize(
    ("terms", "amount"),
    [
        ({"part": "tax"}, "40.00"),
        ({"part": "line", "line": "the setup fees", "about": "crew"}, "49.20"),
        ({"part": "line", "line": "that extra", "about": "terrain"}, "10.80"),
        ({"part": "line", "line": "seats", "quantity": 3}, "54.00"),
        ({"quantity": 3, "about": "crew"}, "54.00"),
    ],
)
def test_a_part_is_offered_at_its_share_and_no_charge_is_offered_whole(terms, amount):
    options = ask("refund", KNOWN, **terms)
    assert (offered(options), options.needs_a_model) == ([("ch", amount)], False)


@pytest.mark.parametrize("words", ["the mountains", "terrain and setup", None])
def test_where_the_words_fit_no_one_line_only_a_model_may_choose_among_them(words):
    options = ask("refund", KNOWN, part="line", line=words)
    assert (offered(options), options.needs_a_model) == ([("ch", "180.00"), ("ch", "10.80"), ("ch", "49.20")], True)


def test_with_no_invoices_a_part_is_the_sum_given_or_a_charge_for_that_alone():
    known = facts(charge("plan", description="Studio plan and setup fee"), charge("fee", "15.00", 3, "Setup fee"))
    assert offered(ask("refund", known, part="line", line="the setup fee")) == [("fee", "15.00")]
    assert offered(ask("refund", known, part="tax", amount=Decimal(20))) == [("plan", "20.00")]
    assert "no invoice says" in why_a_person(ask("refund", known, part="tax"))
    assert "no invoice says" in why_a_person(ask("refund", known, quantity=3))


def test_unused_time_is_refused_with_the_reason_only_where_nothing_could_go_back():
    def asked(days, **more):
        bill = invoice("i", line("plan", "30.00"), days=days)
        known = account(subscription(days=(-days, 30 - days)), entries=[paid(bill)], invoices=[bill], **more)
        return ask("refund", known, part="unused_time")

    assert "14 days" in said(asked(20))
    assert why_a_person(asked(2))
    assert why_a_person(asked(20, policy=policy_with(subscriptions={"refund_unused_time": True})))


def test_an_add_on_that_is_named_goes_back_without_its_plan():
    assert offered(ask("refund", KNOWN, about="terrain")) == [("ch", "10.80")]
    assert "no invoice says" in why_a_person(ask("refund", account(entries=[charge("a")]), about="terrain"))


def billed(*bills):
    return account(subscription("crew", 10), entries=[paid(bill, bill.id) for bill in bills], invoices=bills)


def test_seats_that_are_not_counted_never_return_the_whole_plan():
    renewal = invoice("renewal", line("plan", "150.00", 10, description="Crew+ seats"), line("tax", "30.00"), days=5)
    added = invoice("added", line("proration", "20.00", 2, description="Extra seats"))
    (found,) = ask("refund", billed(renewal), part="line", line="the unused seats").assessed
    assert found.obstacle == "bad_units"
    assert offered(ask("refund", billed(renewal, added), part="line", line="the extra seats")) == [("added", "20.00")]


def test_a_line_is_not_named_by_a_vague_word_or_where_another_fits_better():
    renewal = invoice("renewal", line("plan", "30.00", description="Monthly fee"))
    assert ask("refund", billed(renewal), part="line", line="the setup fee").needs_a_model
    prints = invoice("prints", line("other", "12.00", description="Poster prints"), days=4)
    frames = invoice("frames", line("other", "50.00", description="Poster frames"))
    assert offered(ask("refund", billed(prints, frames), part="line", line="poster prints")) == [("prints", "12.00")]
