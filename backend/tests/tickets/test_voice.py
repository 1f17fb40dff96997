"""The company's greeting and signature, on replies that leave a running service."""

import pytest

from countersign.company.directory import contacts
from tests.builders import POLICY_TEXT
from tests.service import COMPLAINT, charged_twice, running, write_company

VOICE = '[voice]\ngreeting = "Hi {first_name},"\nsignature = "The Lumen team"\n'


@pytest.fixture(scope="module")
async def app(new_database, engines, tmp_path_factory):
    folder = write_company(tmp_path_factory.mktemp("company"), POLICY_TEXT + VOICE)
    async with running(new_database(), folder, engines) as service:
        yield service


async def test_the_reply_is_shown_and_sent_with_the_greeting_first_and_the_signature_last(app):
    ticket = await app.owner.ask(COMPLAINT, await app.customer(*charged_twice(), name="Dr Imke Vos"))
    shown = ticket["reply"]["text"].split("\n\n")
    assert (shown[0], shown[-1]) == ("Hi Imke,", "The Lumen team")
    assert "we refunded 40.00 USD" in shown[-2]
    assert (await app.owner.approve(ticket))["reply"] == ticket["reply"] | {"sent": True}


async def test_what_was_done_comes_before_the_signature_after_an_edit_that_signs(app):
    ticket = await app.owner.ask(COMPLAINT, await app.customer(*charged_twice(), name="Vos, Imke"))
    done = await app.owner.approve(ticket, reply="Hi Imke,\n\nSorry about that.\nThe Lumen team\n")
    greeting, sorry, outcome, signature = done["reply"]["text"].split("\n\n")
    assert (greeting, sorry, signature) == ("Hi Imke,", "Sorry about that.", "The Lumen team")
    assert "we refunded" in outcome


async def test_a_contact_is_greeted_by_their_own_name_and_shown_with_their_role(app):
    customer = await app.customer(*charged_twice(), name="Imke Vos")
    await contacts.add(app.db, customer, "Joris Baan", "joris@vos.example", "billing")
    ticket = await app.owner.ask(COMPLAINT, requester={"email": "Joris@vos.example", "verified": True})
    assert ticket["reply"]["text"].startswith("Hi Joris,\n\n")
    assert ticket["identity"]["role"] == "billing"


async def test_an_unverified_writer_is_never_told_the_holders_name(app):
    customer = await app.customer(*charged_twice(), name="Imke Vos")
    ticket = await app.owner.ask(COMPLAINT, requester={"customer_id": customer, "email": "who@else.example"})
    assert ticket["acknowledgement"].startswith("Hello,\n\n")
    assert ticket["acknowledgement"].endswith("\n\nThe Lumen team")
    assert (ticket["reply"]["to"], ticket["reply"]["text"][:8]) == ("account_holder", "Hi Imke,")
    assert ticket["identity"]["role"] is None


async def test_a_contact_that_staff_save_has_the_role_that_they_chose(app):
    customer = await app.customer(*charged_twice())
    ticket = await app.owner.ask(COMPLAINT, requester={"customer_id": customer, "email": "temp@else.example"})
    ticket = await app.owner.do(ticket, "vouch", customer_id=customer, save_as_contact="Tem Porary", role="member")
    assert ticket["identity"]["role"] == "member"
    assert [each.role for each in await contacts.of(app.db, [customer])] == ["member"]
