from dataclasses import replace

import pytest

from countersign.domain.backing import counts_in, list_prices
from countersign.domain.invariants import Case, Proposal, enforce
from countersign.domain.ledger import AccountFact
from countersign.domain.options import Options
from countersign.domain.remedies import ESCALATE, RESOLVE
from countersign.domain.reply_check import Library
from tests.builders import charge, facts, refund
from tests.domain.options.asking import action, ask, said, why_a_person
from tests.domain.subscribed import POLICY, account, add_on, day, invoice, line, subscription, trial

CREW = subscription("crew", 5, discount=10)
SEATS = line("plan", "75.00", 5, description="Crew+ seats")
MAY = invoice("m", SEATS, line("discount", "-7.50"), days=33, number="LM-1040", url="https://pay.example/may")
JUNE = invoice(
    "j", SEATS, line("usage", "12.25", description="Extra tiles"), number="LM-1077", url="https://pay.example/june"
)
FACTS = (
    AccountFact("Tiles used", "8,200 of 10,000", is_public=True),
    AccountFact("Churn risk", "high"),
    AccountFact("Note", "Threatened to sue us twice last spring"),
    AccountFact("Save offer", "KEEP25"),
)
KNOWN = account(CREW, add_on(), invoices=[MAY, JUNE], facts=FACTS)


def query(question, known=KNOWN, **terms):
    return ask("account_query", known, question=question, **terms)


@pytest.mark.parametrize(
    ("question", "terms", "expected"),
    [
        ("renewal_date", {}, ["Crew+ subscription renews on 5 July 2030", "76.50 USD before tax"]),
        ("next_amount", {"about": "terrain"}, ["on 5 July 2030, comes to 76.50 USD before tax"]),
        ("seats", {}, ["Crew+ with 5 seats, at 67.50 USD a month before tax", "Terrain, at 9.00 USD"]),
        ("invoice_link", {}, ["LM-1077 of 18 June 2030, for 87.25 USD, is paid", "https://pay.example/june"]),
        ("invoice_lines", {"about": "crew"}, ["- Crew+ seats (quantity 5): 75.00 USD", "- Extra tiles: 12.25 USD"]),
        ("invoice_difference", {}, ["was for 67.50 USD", "different:\n- Extra tiles", "instead:\n- discount: -7.50"]),
        ("failed_payment", {}, ["No invoice on your account is unpaid", "LM-1077"]),
        ("fact", {"fact": "tiles USED"}, ["Tiles used: 8,200 of 10,000"]),
    ],
)
def test_a_question_is_answered_with_the_figures(question, terms, expected):
    reply = said(query(question, **terms))
    assert [words for words in expected if words not in reply] == []


@pytest.mark.parametrize("words", ["lm-1040", "number 1040", "May", "the May 2030 one", "$67.50"])
def test_an_invoice_is_found_by_its_number_month_or_sum(words):
    assert "https://pay.example/may" in said(query("invoice_link", invoice=words))


def test_of_several_invoices_with_that_total_the_latest_is_meant():
    again = replace(MAY, id="again", number="LM-1099", issued_at=day(-1))
    assert "LM-1099" in said(query("invoice_lines", account(CREW, invoices=[MAY, again]), invoice="67.50"))


def test_an_answer_beside_an_action_speaks_of_the_account_as_that_leaves_it():
    fewer = action(ask("seat_change", KNOWN, quantity=3))
    assert "comes to 49.50 USD" in said(query("next_amount", beside=[fewer]))


def test_the_next_amount_counts_what_is_scheduled_and_leaves_out_what_ends():
    fewer = replace(CREW, scheduled=POLICY.item("crew", 3, "month", "USD"))
    yearly = subscription(id="y", interval="year", days=(-100, 265))
    reply = said(query("next_amount", account(fewer, add_on(cancel_at=day(15)), yearly)))
    assert all(words in reply for words in ("5 July 2030, comes to 40.50", "Terrain is cancelled", "comes to 300.00"))


@pytest.mark.parametrize(
    ("question", "held", "expected"),
    [
        ("trial_end", trial(), "Your trial of Studio ends on 24 June 2030."),
        ("renewal_date", subscription(cancel_at=day(15)), "Studio is cancelled: it ends on 5 July 2030, and does not"),
        ("next_amount", subscription(status="paused", days=(-60, -30)), "Your Studio subscription is paused."),
        ("plan", subscription(status="cancelled", cancel_at=day(-1)), "Your Studio subscription ended on 19 June"),
        ("renewal_date", subscription("agency", interval="year"), "Your Agency subscription renews on 5 July 2030."),
    ],
)
def test_the_answer_follows_the_subscriptions_state(question, held, expected):
    reply = said(query(question, account(held)))
    assert reply.startswith(expected)
    assert ("next invoice" in reply) == (question == "trial_end")


def test_a_failed_payment_is_answered_with_its_reason_its_next_try_and_its_link():
    failed = replace(JUNE, status="open", failure_reason="expired_card", next_attempt_at=day(2))
    reply = said(query("failed_payment", account(CREW, invoices=[replace(MAY, status="open"), failed])))
    expected = (
        "67.50 USD, is unpaid",
        ": expired card.",
        "again on 22 June 2030",
        "pay it here: https://pay.example/j",
    )
    assert [words for words in expected if words not in reply] == []


def test_a_void_invoice_is_said_to_be_owed_by_nobody_and_is_never_the_latest():
    known = account(CREW, invoices=[MAY, replace(JUNE, status="void")])
    assert "nothing is owed" in said(query("invoice_link", known, invoice="LM-1077"))
    assert "LM-1040" in said(query("invoice_link", known))


def test_a_difference_that_is_only_a_new_line_lists_nothing_as_gone():
    before = invoice("m", SEATS, days=33)
    assert "instead" not in said(query("invoice_difference", account(CREW, invoices=[before, JUNE])))


@pytest.mark.parametrize(
    ("question", "known", "terms"),
    [
        ("fact", KNOWN, {"fact": "Churn risk"}),
        ("fact", KNOWN, {}),
        ("invoice_link", KNOWN, {"invoice": "the blue one"}),
        ("invoice_link", KNOWN, {"invoice": "May 2029"}),
        ("invoice_link", account(CREW, invoices=[replace(JUNE, url=None)]), {}),
        ("invoice_lines", account(CREW, invoices=[replace(JUNE, lines=())]), {}),
        ("invoice_lines", account(CREW, invoices=[invoice("i", *[line("usage", "1")] * 50)]), {}),
        ("invoice_difference", KNOWN, {"invoice": "May"}),
        ("trial_end", KNOWN, {}),
        ("trial_end", account(trial(days=(-20, -1))), {}),
        ("seats", KNOWN, {"about": "agency"}),
        ("next_amount", account(subscription("agency", interval="year")), {}),
        ("renewal_date", account(subscription(unsupported="It has a schedule.")), {}),
        ("failed_payment", account(CREW, invoices=[JUNE], entries=[charge("no", status="failed")]), {}),
        ("renewal_date", facts(), {}),
    ],
)
def test_what_the_tables_do_not_hold_is_never_answered_by_code(question, known, terms):
    options = query(question, known, **terms)
    assert (options.is_settled, options.needs_a_model) == (False, True)


@pytest.mark.parametrize("question", ["plan", "invoice_lines", "failed_payment"])
def test_with_no_subscriptions_an_engine_answers_from_the_ledger_as_before(question):
    assert query(question, facts(charge("a"))) == Options()


def test_nothing_is_answered_from_rows_that_disagree_or_that_paid_nobody():
    unsound = account(CREW, invoices=[invoice("odd", SEATS, total="1.00")])
    assert "do not add up" in why_a_person(query("invoice_lines", unsound))
    in_a_trial = account(CREW, invoices=[JUNE], entries=[charge("a"), replace(refund("r", of="a"), paid_nobody=True)])
    assert not ask("charge_query", in_a_trial, question="invoice_link").is_settled


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("It comes to 76.50 USD, after a discount of 7.50 USD. See https://pay.example/june.", None),
        ("A seat is 15.00 USD, or 150.00 USD a year. You have used 8,200 of 10,000 tiles.", None),
        ("The limit is high.", None),
        ("It comes to 76.51 USD.", "an amount"),
        ("See https://pay.example/july.", "a link"),
        ("Your churn risk is high.", "not public"),
        ("You threatened to sue us, we see.", "not public"),
        ("Try keep25 at the checkout.", "not public"),
    ],
)
def test_a_drafted_reply_may_hold_the_accounts_figures_and_never_an_internal_fact(reply, fault):
    warnings = enforce(Proposal(RESOLVE, "c1", "Answer.", reply), Case(KNOWN, Options(), Library())).warnings
    assert fault in warnings[0] if fault else not warnings


def test_words_of_an_internal_fact_that_a_public_doc_has_too_are_no_secret():
    case = Case(KNOWN, Options(), Library.of(public=["Students can use KEEP25."], internal=[]))
    assert enforce(Proposal(RESOLVE, "c1", "Answer.", "Use KEEP25."), case).warnings == ()


@pytest.mark.parametrize(
    ("amount", "is_backed"), [("120.00", True), ("108.00", True), ("1,650.00", True), ("135.00", False)]
)
def test_a_reply_may_price_a_number_of_seats_that_the_ticket_gives(amount, is_backed):
    counts = counts_in("What would eight seats cost, or 11? We pay $9.")
    case = Case(KNOWN, Options(), Library(), prices=list_prices(POLICY, counts), counts=counts)
    assert (enforce(Proposal(RESOLVE, "c1", "Answer.", f"It is {amount} USD."), case).warnings == ()) == is_backed


def test_a_draft_for_a_person_is_kept_only_if_it_is_backed():
    drafts = [Proposal(ESCALATE, "c1", "Over to you.", draft=f"It is {sum} USD.") for sum in ("76.50", "76.51")]
    assert [enforce(each, Case(KNOWN, Options(), Library())).draft for each in drafts] == ["It is 76.50 USD.", None]


def test_one_that_renews_before_it_ends_is_not_said_never_to_renew():
    known = account(subscription(cancel_at=day(75)))
    assert said(query("next_amount", known)).startswith("Your Studio subscription renews on 5 July 2030.")
    assert not query("renewal_date", known).is_settled


def test_an_account_that_has_left_is_told_of_its_plan_and_not_of_an_add_on():
    known = account(subscription(status="cancelled"), add_on(status="cancelled"))
    assert said(query("plan", known)) == "Your Studio subscription has ended."


def test_a_count_is_not_answered_with_a_plan_that_has_no_seats():
    assert ask("account_query", account(subscription()), question="seats").needs_a_model
