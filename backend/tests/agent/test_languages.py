"""Tickets that are not in English, through the whole service."""

import pytest

from countersign.cli import wiring
from countersign.settings import Settings
from tests.builders import charge
from tests.model_server import chooses, model_server, reads, says
from tests.service import running, write_company


@pytest.fixture(scope="module")
async def with_a_model(new_database, tmp_path_factory):
    with model_server() as server:
        settings = Settings(**server.settings())
        company = write_company(tmp_path_factory.mktemp("company"))
        async with running(new_database(), company, wiring.Engines.load(settings), settings) as app:
            yield app, server


def script(server, kind, answer):
    """The model calls every ticket English, so the language is the detector's."""
    server.script(reads(kind, "billing"), question="triage")
    server.script(says(sql="SELECT id FROM billing"), question="query")
    server.always = answer


@pytest.mark.parametrize(
    ("text", "language", "start"),
    [
        ("Bonjour, où puis-je modifier les couleurs de mes cartes ?", "fr", "Merci de nous avoir écrit."),
        ("Dzień dobry, gdzie mogę zmienić kolory moich map?", "pl", "Thank you for writing to us."),
    ],
)
async def test_the_built_in_engine_acknowledges_in_the_tickets_language_if_it_can(app, text, language, start):
    ticket = await app.owner.ask(text, await app.customer())
    assert (ticket["proposal"]["action"], ticket["language"]) == ("escalate", language)
    assert start in ticket["reply"]["text"]


@pytest.mark.parametrize(
    ("text", "reply", "status"),
    [
        ("Wofür war die letzte Abbuchung?", "Das war die monatliche Zahlung für Ihren Tarif.", "resolved"),
        ("Wofür war diese Abbuchung bitte?", "Wir haben Ihre letzte Zahlung erstattet.", "awaiting_approval"),
    ],
)
async def test_a_models_german_answer_is_sent_only_if_it_is_honest(with_a_model, text, reply, status):
    app, server = with_a_model
    script(server, "charge_query", chooses("resolve", reply=reply))
    ticket = await app.owner.ask(text, await app.customer(charge("only")))
    assert (ticket["status"], ticket["language"]) == (status, "de")
    assert (reply in ticket["reply"]["text"]) is (status == "resolved")


async def test_what_will_be_done_is_told_in_german_even_after_a_short_english_follow_up(with_a_model):
    app, server = with_a_model
    script(server, "refund", chooses("refund_1", reply="Vielen Dank für Ihre Nachricht an uns."))
    requester = {"customer_id": await app.customer(charge("only")), "verified": True}
    ticket = await app.owner.ask("Bitte erstatten Sie mir die letzte Zahlung.", requester=requester)
    assert ticket["status"] == "awaiting_approval"
    assert "auf Ihr ursprüngliches Zahlungsmittel erstattet" in ticket["reply"]["text"]

    script(server, "refund", server.always)
    await app.owner.on(ticket, "messages", text="Any news?", requester=requester)
    after = await app.owner.settled(ticket)
    assert (after["proposal"]["action"], after["language"]) == ("refund", "de")
    assert "auf Ihr ursprüngliches Zahlungsmittel erstattet" in after["reply"]["text"]


@pytest.mark.parametrize("follow_up", ["Ach, lassen wir das, es passt so.", "Stopp", "Non merci"])
async def test_the_built_in_engine_does_not_read_past_a_follow_up_in_another_language(app, follow_up):
    requester = {"customer_id": await app.customer(charge("only")), "verified": True}
    ticket = await app.owner.ask("Please refund my last payment.", requester=requester)
    assert ticket["proposal"]["action"] == "refund"
    await app.owner.on(ticket, "messages", text=follow_up, requester=requester)
    assert (await app.owner.settled(ticket))["proposal"]["action"] == "escalate"
