"""From a ticket and an account to what is proposed, where the account settles a term."""

from dataclasses import replace

import pytest

from countersign.domain.identity import Identity
from countersign.domain.ledger import AccountFact
from countersign.domain.options import options_for
from countersign.domain.requests import Request
from countersign.engines.interface import Brief
from tests.builders import facts
from tests.domain.subscribed import account, add_on, day, invoice, line, paid, subscription

SEATS = line("plan", "150.00", 10, description="Crew+, 10 seats, monthly")
OLD = invoice("in_1", SEATS, line("tax", "30.00"), days=33, number="LM-1041", url="https://pay.example/1")
NEW = invoice(
    "in_2",
    SEATS,
    line("addon", "9.00", description="Terrain"),
    line("other", "41.00", description="Setup fee"),
    line("tax", "40.00"),
    number="LM-1187",
    url="https://pay.example/2",
)
KNOWN = account(
    subscription("crew", 10, days=(-2, 28)),
    add_on(days=(-2, 28)),
    entries=(paid(OLD, "old"), paid(NEW, "new")),
    invoices=(OLD, NEW),
    facts=(
        AccountFact("Map tiles used this month", "412 of 500", is_public=True),
        AccountFact("Data region", "EU", is_public=True),
        AccountFact("Account manager", "Do not tell"),
    ),
)


async def request_in(engines, text, known=KNOWN):
    (request,) = engines.builtin.reweigh((await engines.builtin.triage(text, known.policy)).value, known).requests
    return request


async def proposal_on(engines, request, known):
    identity = Identity("matched", "verified", "", "c1")
    brief = Brief(request.words, request, identity, known.policy, known, options_for(request, known), ())
    return (await engines.builtin.propose(brief)).value


async def test_a_void_invoice_is_found_by_its_number(engines):
    known = account(subscription("crew", 10, days=(-2, 28)), invoices=(OLD, replace(NEW, status="void")))
    request = await request_in(engines, "What is on invoice LM-1187?", known)
    assert (request.invoice, request.not_understood) == ("LM-1187", ())


async def test_todays_figure_does_not_answer_a_question_about_an_invoice(engines):
    asked = Request("account_query", "account", "How many map tiles did we use on LM-1041?", question="fact")
    assert not options_for(engines.builtin.account_terms.filled(asked, KNOWN), KNOWN).may_resolve


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("Please refund just the VAT on this month's invoice.", ["40.00"]),
        ("Please refund the setup fee.", ["49.20"]),
        ("Please refund only the Terrain line.", ["10.80"]),
        ("Please refund 3 of our 10 seats.", ["54.00"]),
        ("I forgot to cancel in March. Please refund the renewal.", ["240.00"]),
        ("Please refund just the postage, the rest is fine.", []),
    ],
)
async def test_a_request_for_a_part_never_yields_the_whole(engines, text, amounts):
    proposal = await proposal_on(engines, await request_in(engines, text), KNOWN)
    assert [action.money.decimal for action in proposal.remedy.actions] == amounts


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("Please send me the latest invoice.", "LM-1187"),
        ("Please send me invoice LM-1041.", "LM-1041"),
        ("Please send me the invoice for $180.", "LM-1041"),
        ("Please send me the invoice from May.", "LM-1041"),
        ("Why is this bill higher than last month's?", "LM-1187"),
        ("Please send me invoice LM-9999.", None),
        ("Please send me copies of our invoices.", None),
    ],
)
async def test_the_invoice_that_is_meant(engines, text, number):
    request = await request_in(engines, text)
    assert request.invoice == number
    assert options_for(request, KNOWN).is_settled == bool(number)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("How many tiles have we used so far?", "Map tiles used this month"),
        ("Which region is our data kept in?", "Data region"),
        ("Who is our account manager?", None),
        ("How many photos have we uploaded?", None),
    ],
)
async def test_a_fact_is_found_by_its_label_if_it_is_public(engines, text, label):
    assert (await request_in(engines, text)).fact == label


@pytest.mark.parametrize(
    ("text", "quantity"),
    [
        ("Please add 2 seats, making 12.", 12),
        ("Please add 2 seats, making 9.", None),
        ("Please set us to 10 seats.", None),
    ],
)
async def test_seats_that_the_account_contradicts_go_to_a_person(engines, text, quantity):
    options = options_for(await request_in(engines, text), KNOWN)
    assert [found.action.quantity for found in options.open] == ([quantity] if quantity else [])
    assert not options.may_resolve


async def test_a_pause_with_an_end_is_a_suspension_only_where_nothing_renews(engines):
    text = "Please pause our account for two months."
    assert [bool(options_for(await request_in(engines, text, each), each).open) for each in (facts(), KNOWN)] == [
        True,
        False,
    ]


async def test_an_account_that_is_due_to_end_is_told_when(engines):
    known = replace(account(subscription(cancel_at=day(15))), lists_subscriptions=False)
    assert "5 July 2030" in (await proposal_on(engines, Request("account_query", "account"), known)).reply


async def test_an_account_that_has_left_is_told_no_price(engines):
    reply = (await proposal_on(engines, Request("account_query", "account"), facts(status="cancelled"))).reply
    assert ("cancelled" in reply, "USD" in reply) == (True, False)
