"""Several requests, roles and answers from the tables, in a service whose model is scripted."""

import pytest

from countersign.cli import wiring
from countersign.company.directory import contacts
from countersign.settings import Settings
from tests.domain.subscribed import POLICY_TEXT
from tests.erased import erase
from tests.model_server import asks, chooses, model_server, reads_all, says
from tests.service import running, write_company
from tests.subscribers import subscribe


@pytest.fixture(scope="module")
async def _service(new_database, tmp_path_factory):
    with model_server() as server:
        settings, folder = Settings(**server.settings()), write_company(tmp_path_factory.mktemp("company"), POLICY_TEXT)
        async with running(new_database(), folder, wiring.Engines.load(settings), settings) as app:
            await app.sql("UPDATE company SET lists_subscriptions = true")
            yield app, server


@pytest.fixture
def app(_service):
    return _service[0]


@pytest.fixture
def server(_service):
    _service[1].received.clear()
    return _service[1]


@pytest.fixture
async def customer(app):
    customer = await app.customer()
    await subscribe(app, customer, "quokka")
    return customer


@pytest.fixture
def send(app, server, customer):
    async def run(text, *requests, email=None, **reading):
        server.script(reads_all(*requests, **reading), question="triage")
        server.script(says(sql="SELECT total FROM invoices"), question="query")
        return await app.owner.ask(text, requester={"customer_id": customer, "email": email, "verified": True})

    return run


async def test_a_forgotten_cancellation_is_one_proposal_and_one_reply(app, server, send, customer):
    server.script(chooses("refund_1", reply="Sorry that it renewed."), question="proposal_refund")
    ticket = await send("I meant to leave. Give me the renewal back.", asks("refund", "billing", meant_to_leave=True))
    steps = [(each["action"], each["when"], each["amount"]) for each in ticket["proposal"]["actions"]]
    assert steps == [("cancel", "now", None), ("refund", None, "40.00")]
    assert sorted(each.question for each in server.received) == ["proposal_refund", "query", "triage"]

    done = await app.owner.approve(ticket)
    assert (done["status"], await app.owner.given(customer)) == ("executed", [("refund", "40.00", f"{customer}-paid")])
    assert all(words in done["reply"]["text"] for words in ("it renewed", "we cancelled", "we refunded 40.00 USD"))
    assert done["reply"]["text"].count("Thank you") == 1


@pytest.mark.parametrize("decision", ["approve", "deny"])
async def test_what_is_left_open_is_served_and_the_ticket_ends_with_a_person(app, send, decision):
    copy = asks("charge_query", "billing", words="Send the last bill", question="invoice_link")
    ticket = await send(
        "End our plan. Send the last bill. Ring me.", asks("cancel"), copy, asks("manual", words="Ring me")
    )
    assert (ticket["request"], ticket["proposal"]["action"]) == ("several", "cancel")
    assert ticket["proposal"]["left_open"] == [
        "The ticket asks for work that only a person can do. They wrote: “Ring me”"
    ]
    assert all(words in ticket["reply"]["text"] for words in ("https://pay.example/quokka", "Part of your message"))

    (await app.owner.decide(ticket, decision)).raise_for_status()
    ended = await app.owner.settled(ticket)
    assert (ended["status"], "we cancelled" in ended["reply"]["text"]) == ("escalated", decision == "approve")


async def test_erasure_reaches_the_words_that_were_left_open(app, send, customer):
    ticket = await send("End our plan. Ring my aunt.", asks("cancel"), asks("manual", words="Ring my aunt"))
    assert "my aunt" in ticket["proposal"]["left_open"][0]
    await erase(app, customer)
    assert await app.sql("SELECT left_open FROM proposals WHERE ticket_id = %s", ticket["id"]) == [{"left_open": []}]


async def test_an_answer_beside_an_action_is_true_of_the_account_once_that_is_done(send):
    question = asks("account_query", "billing", question="next_amount")
    ticket = await send("What is my next bill? Move us to Agency.", question, asks("tier_change", plan="agency"))
    assert "comes to 400.00 USD before tax" in ticket["reply"]["text"]
    ticket = await send("When does it renew? End it.", asks("cancel"), question)
    assert ("it ends on" in ticket["reply"]["text"], "next invoice" in ticket["reply"]["text"]) == (True, False)


async def test_a_question_that_the_tables_answer_is_sent_with_no_second_call(server, send):
    ticket = await send("What is my next bill?", asks("account_query", "billing", question="next_amount"))
    assert (ticket["status"], "comes to 40.00 USD before tax" in ticket["reply"]["text"]) == ("resolved", True)
    assert sorted(each.question for each in server.received) == ["query", "triage"]


async def test_an_english_answer_to_another_language_waits_for_a_person(send):
    ticket = await send("Mikor újul meg?", asks("account_query", "billing", question="renewal_date"), language="hu")
    assert (ticket["status"], ticket["proposal"]["action"]) == ("awaiting_approval", "resolve")


async def test_a_model_sees_the_tables_and_no_internal_fact(server, send):
    server.script(
        chooses("resolve", reply="Your workspace is Named quokka, at 40.00 USD a month."), question="proposal"
    )
    ticket = await send("What is our workspace called?", asks("account_query", "account", question="other"))
    shown = server.received[-1].case
    assert all(words in shown for words in ("Named quokka", "https://pay.example/quokka", "Seat of quokka"))
    assert (ticket["status"], "Staff only" in shown) == ("resolved", False)


@pytest.mark.parametrize("email", ["mem@firm.example", "mem+bills@firm.example"])
@pytest.mark.parametrize("kind", ["cancel", "charge_query", "question", "manual"])
async def test_a_member_gets_no_action_and_no_model_sees_the_account(app, server, send, customer, kind, email):
    await contacts.add(app.db, customer, "Mem Ber", "mem@firm.example", "member")
    server.always = chooses("resolve" if kind == "question" else "escalate", reply="You pay 40.00 USD.")
    ticket = await send("What do we pay? Stop it.", asks(kind, "billing"), email=email)
    assert (ticket["identity"]["role"], ticket["proposal"]["action"]) == ("member", "escalate")
    assert "40.00" not in ticket["reply"]["text"]
    assert not any(words in each.case for each in server.received for words in ("quokka", "40.00"))


async def test_staff_who_propose_for_a_member_are_warned(app, send, customer):
    await contacts.add(app.db, customer, "Mem Ber", "mem@firm.example", "member")
    ticket = await send("End our plan.", asks("cancel"), email="mem@firm.example")
    assert "owner or a billing contact" in ticket["reply"]["text"]
    wanted = {"action": "cancel", "subscription_id": f"{customer}-plan", "replaces": ticket["proposal"]["id"]}
    proposal = (await app.owner.do(ticket, "proposals", **wanted))["proposal"]
    assert (proposal["action"], "role is member" in proposal["warnings"][0]) == ("cancel", True)
