"""Mail that is plainly no request disturbs nothing, and mail that may be one reaches the agent or a person."""

import pytest

from tests.mail_servers import SUPPORT, letter, parsed
from tests.service import COMPLAINT

QUESTION = "How wide can an exported map be?"
MAILED = "SELECT address FROM deliveries WHERE channel = 'mail' AND ticket_id = %s"
LEAVE = {"List_Unsubscribe": "<https://mailer.example/leave>"}


def named(raw, name="Ada Byron"):
    address = parsed(raw)["From"]
    return raw.replace(f"From: {address}".encode(), f"From: {name} <{address}>".encode(), 1)


async def waiting_refund(office):
    _, address = await office.customer()
    ticket = await office.work(raw := letter(address, COMPLAINT, subject="Billed double"))
    assert ticket["proposal"]["action"] == "refund"
    return address, ticket, raw


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("OOO Re: Billed double", "Sailing until the 9th. Lena has the keys."),
        ("Poza biurem: Billed double", "Wracam 9 marca."),
        ("Automaattinen vastaus: Billed double", "Olen lomalla."),
        ("Billed double (out of office)", "Back soon."),
        ("Abwesenheitsnotiz", "Ab dem 9. März wieder erreichbar."),
        ("Ada is on leave", "Hello,\n\nI am on parental leave until May. Please contact Lena Roy.\n\nRegards,\nAda"),
        ("Re: Billed double", "Thank you for your email. I'm out of the office, and will reply on my return."),
        ("Re: Billed double", "[like] Ada Byron reacted to your message:\n\n> Anything"),
        ("Re: Billed double", "[https://cdn.example/reaction/laugh.png]  Byron, Ada reacted to your message:"),
        ("Sick leave Re: Billed double", "Lena covers for me."),
        ("AW: Billed double", "[heart]\tAda Byron hat auf Ihre Nachricht reagiert:"),
        ("Gelesen: Billed double", "Ihre Nachricht wurde am 3. März 2026 um 10:15 gelesen."),
    ],
)
async def test_a_notice_with_no_header_leaves_the_refund_waiting(office, subject, text):
    address, ticket, raw = await waiting_refund(office)
    noted = await office.post(named(letter(address, text, answering=raw, Subject=subject)))
    assert (noted["id"], noted["proposal"]) == (ticket["id"], ticket["proposal"])
    assert await office.kinds(ticket) == ["inbound", "attached"]


async def test_gmails_reaction_leaves_the_refund_waiting(office):
    address, ticket, raw = await waiting_refund(office)
    reaction = parsed(letter(address, "🎉\n\nAda a réagi depuis Gmail", answering=raw))
    reaction.add_alternative('{"emoji": "🎉", "version": 1}', subtype="vnd.google.email-reaction+json")
    assert (await office.post(reaction.as_bytes()))["proposal"] == ticket["proposal"]


@pytest.mark.parametrize(
    ("text", "headers"),
    [
        ("I am away until Monday, so send it to the other card.", {}),
        ("I'm on holiday and will reply later. Leave it for now.", {}),
        ("I am away until Monday.", {}),
        ("Do not refund it yet.", {"Subject": "Out of office Re: Billed double"}),
        ("Use the other card.", {"Subject": "Away next week"}),
        ("Ada Byron reacted badly when she saw the bill, so we are leaving you.", {}),
        ("Nehmen Sie die andere Karte.", LEAVE),
        ("Nehmen Sie die andere Karte.", {"Return_Path": "<>"}),
        ("Never mind, both were ours.", {"Auto_Submitted": "auto-generated"}),
    ],
)
async def test_what_only_resembles_a_notice_is_a_follow_up(office, text, headers):
    address, ticket, raw = await waiting_refund(office)
    joined = await office.post(named(letter(address, text, answering=raw, **headers)))
    assert (joined["id"], joined["proposal"]) == (ticket["id"], None)


@pytest.mark.parametrize(
    ("subject", "text", "headers"),
    [
        ("Lu : Please refund the duplicate", "Votre message a été lu le 3 mars 2026 10:15.", {}),
        ("Not read: Charged twice", "Your message\n\n To: Ada\n Subject: Charged twice\n\nwas deleted at 10:15.", {}),
        ("Charged twice", "Your message was displayed on 3 March 2026 at 10:15.", {}),
        ("Read: Charged twice", "Your message has been opened.", {}),
        ("Our spring news", "Why not upgrade today?", {"Precedence": "bulk", **LEAVE}),
        ("Our spring news", "Why not upgrade today?", {"List_Id": "<news.firm.example>", **LEAVE}),
    ],
)
async def test_a_customers_receipt_or_newsletter_is_closed_and_warns_nobody(office, subject, text, headers):
    address, ticket, _ = await waiting_refund(office)
    kept = await office.post(letter(address, text, subject=subject, **headers))
    assert (kept["status"], kept["reply"]) == ("closed", None)
    assert (await office.steps.read(ticket))["proposal"] == ticket["proposal"]


@pytest.mark.parametrize(
    ("sender", "subject", "text", "status"),
    [
        ("Post.Master@relay.example", "Re: Maps", "554 No such user: ada@relay.example", "closed"),
        ("mail-daemon@relay.example", "Fehler", "Empfänger unbekannt", "closed"),
        ("gw@relay.example", "Undeliverable: Maps", "550 5.1.1 ada@relay.example: user unknown", "closed"),
        ("gw@relay.example", "Re: Maps", "550 5.1.1 ada@relay.example: user unknown", "escalated"),
        ("gw@relay.example", "Returned mail: Maps", "We are sorry. Fatal errors: ada@relay.example", "escalated"),
        ("ada@relay.example", "Undeliverable: Maps", "My invitations fail with 550 5.1.1 user unknown.", "queued"),
        ("ada@relay.example", "Late mail", "The email was delivered at 10:15 with a broken link.", "queued"),
        ("ada@relay.example", "Delivered: wrong map", "It came at 10:15 with the wrong title.", "queued"),
        ("ada@relay.example", "Pause", "I am away until May and will not read mail.", "queued"),
    ],
)
async def test_a_bounce_with_no_report_is_not_worked_and_a_persons_mail_is(office, sender, subject, text, status):
    assert (await office.post(letter(sender, text, subject=subject)))["status"] == status


@pytest.mark.parametrize(
    "headers",
    [
        LEAVE,
        {"X_Auto_Response_Suppress": "All"},
        {"Return_Path": "<>"},
        {"Precedence": "bulk"},
        {"subject": "Out of office: the banner is stuck"},
    ],
    ids=lambda headers: next(iter(headers)),
)
async def test_one_weak_sign_does_not_close_a_request(office, headers):
    _, address = await office.customer()
    for sender, text in [(address, "Der Export geht nicht."), (office.stranger(), COMPLAINT)]:
        ticket = await office.post(letter(sender, text, **headers))
        assert (ticket["status"], ticket["reply"]) == ("escalated", None)


async def test_a_customers_request_that_is_marked_as_a_newsletter_reaches_a_person(office):
    _, address = await office.customer()
    assert (await office.post(letter(address, COMPLAINT, Precedence="bulk", **LEAVE)))["status"] == "escalated"


async def test_a_group_at_a_customers_firm_reaches_a_person_and_another_list_does_not(office):
    _, address = await office.customer()
    group = {"List_Id": "<finance.firm.example>", "List_Post": "<mailto:finance@firm.example>", **LEAVE}
    theirs = await office.post(letter(f"finance@{address.partition('@')[2]}", "Der Export geht nicht.", **group))
    other = await office.post(letter("talk@lists.example", "Der Export geht nicht.", **group))
    assert (theirs["status"], other["status"]) == ("escalated", "closed")


@pytest.mark.parametrize(
    "form", [SUPPORT, "www-data@lumen.example", "no-reply@site.lumen.example", "web@agency.example"]
)
async def test_the_answer_to_a_form_goes_to_its_writer(office, form):
    writer = office.stranger()
    ticket = await office.work(letter(form, QUESTION, Reply_To=f"Ada <{writer}>"))
    assert (ticket["status"], ticket["requester"]["verified"]) == ("resolved", False)
    assert [row["address"] for row in await office.app.sql(MAILED, ticket["id"])] == [writer]


async def test_a_hosted_form_is_worked_for_its_writer_unverified(office):
    customer, address = await office.customer()
    entry = f"E-mail: {address}\nYour message: {COMPLAINT}"
    ticket = await office.work(letter("donotreply@forms.example", entry, Reply_To=address))
    assert (ticket["identity"]["customer_id"], ticket["identity"]["proof"]) == (customer, "claimed")


@pytest.mark.parametrize(
    ("sender", "text", "headers", "status"),
    [
        ("noreply@forms.example", "Der Export geht nicht.", {"Reply_To": "ada@firm.example"}, "escalated"),
        ("web@agency.example", f"Name: Ada\nMail: ada@firm.example\nText: {QUESTION}", {}, "escalated"),
        ("noreply@vendor.example", "Your report is ready.", {"Reply_To": "help@vendor.example"}, "closed"),
        ("news@mailer.example", "Our news.", {"Reply_To": "hi@vendor.example", **LEAVE}, "closed"),
        ("no-reply@lumen.example", "Our news.", {"Reply_To": "news@lumen.example"}, "closed"),
    ],
)
async def test_what_may_be_a_form_reaches_a_person(office, sender, text, headers, status):
    assert (await office.post(letter(sender, text, **headers)))["status"] == status


async def test_a_customers_reply_to_changes_nothing(office):
    _, address = await office.customer()
    ticket = await office.post(letter(address, COMPLAINT, Reply_To=office.stranger()))
    assert (ticket["requester"]["email"], ticket["requester"]["verified"]) == (address, True)


async def test_a_tagged_address_names_its_account_and_proves_nothing(office):
    customer, address = await office.customer()
    ticket = await office.work(letter(address.replace("@", "+invoices@"), COMPLAINT))
    assert (ticket["identity"]["customer_id"], ticket["identity"]["proof"]) == (customer, "claimed")


async def test_a_legal_footer_does_not_keep_a_question_from_its_answer(office):
    text = f"{QUESTION}\n\nAda\n\nMeant solely for the addressee. Unauthorized use or access is against the law."
    assert (await office.work(letter(office.stranger(), text)))["status"] == "resolved"
    posted = (await office.app.owner.post("tickets", text=text)).json()
    assert (await office.steps.investigate(posted))["status"] == "resolved"
    report = await office.work(letter(office.stranger(), f"{text}\n\nWe also saw unauthorized logins yesterday."))
    assert report["proposal"]["action"] == "escalate"
