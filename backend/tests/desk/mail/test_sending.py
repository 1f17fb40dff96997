import asyncio
import json
from dataclasses import replace

import pytest

from countersign.desk.channels.attempts import MAX_ATTEMPTS
from countersign.domain.replies import WHICH_ACCOUNT
from tests.mail_servers import SUPPORT, letter, parsed
from tests.service import COMPLAINT, refusal

QUESTION = "How wide can an exported map be?"


@pytest.fixture(autouse=True)
async def _nothing_left_over(office):
    await office.app.sql("UPDATE deliveries SET state = 'dismissed' WHERE state = 'queued'")


async def due_now(office):
    await office.app.sql("UPDATE deliveries SET next_attempt_at = now() WHERE state = 'queued'")


def report(about, action, recipient=None):
    return (
        "Return-Path: <>\r\nFrom: MAILER-DAEMON@mx.example\r\nTo: support@lumen.example\r\nSubject: Delivery status\r\n"
        'Content-Type: multipart/report; report-type=delivery-status; boundary="b"\r\nAuto-Submitted: auto-replied\r\n'
        f"\r\n--b\r\nContent-Type: text/plain\r\n\r\nYour message is {action}.\r\n"
        "--b\r\nContent-Type: message/delivery-status\r\n\r\nReporting-MTA: dns; mx.example\r\n\r\n"
        f"Final-Recipient: rfc822; {recipient or about.recipients[0]}\r\nAction: {action}\r\n\r\n"
        f"--b\r\nContent-Type: message/rfc822\r\n\r\n{about.raw.decode()}\r\n--b--\r\n"
    ).encode()


async def test_a_reply_goes_out_once_and_threaded(office):
    _, address = await office.customer()
    ticket = await office.work(raw := letter(address, COMPLAINT, subject="Charged twice"))
    done = await office.carry_out(ticket)
    await asyncio.gather(*(office.flush() for _ in range(4)))
    (mail,) = office.smtp.to(address)
    assert (mail.sender, mail.recipients, mail.text) == (SUPPORT, [address], done["reply"]["text"])
    assert mail.message["In-Reply-To"] == mail.message["References"] == parsed(raw)["Message-ID"]
    assert (mail.message["Subject"], mail.message["Auto-Submitted"]) == ("Re: Charged twice", "auto-replied")
    assert [each["state"] for each in await office.deliveries(ticket)] == ["sent"]


async def test_an_answer_to_our_mail_carries_the_ticket_on(office):
    (customer, _), sender = await office.customer(), office.stranger()
    ticket = await office.work(letter(sender, COMPLAINT))
    assert ticket["status"] == "needs_identity"
    await office.flush()
    (question,) = office.smtp.to(sender)
    # Some programs name only the message that they answer.
    del (parent := question.message)["References"]
    again = await office.work(letter(sender, f"My customer id is {customer}.", answering=parent))
    assert (again["id"], again["proposal"]["action"]) == (ticket["id"], "refund")


async def test_what_a_person_writes_is_not_marked_automatic(office):
    ticket = await office.answered(sender := office.stranger())
    await office.app.owner.do(ticket, "replies", text="Grüße from Mira.")
    await office.flush()
    assert [(mail.text == "Grüße from Mira.", mail.message["Auto-Submitted"]) for mail in office.smtp.to(sender)] == [
        (False, "auto-replied"),
        (True, None),
    ]


async def test_account_data_goes_only_to_the_holder_with_nothing_of_the_requesters(office):
    (customer, holder), sender, copied = await office.customer(), office.stranger(), office.stranger()
    ticket = await office.work(
        letter(sender, f"{COMPLAINT} My customer id is {customer}.", subject="Visit evil.example", Cc=copied)
    )
    await office.carry_out(ticket)
    await office.flush()
    (mail,) = office.smtp.to(holder)
    (acknowledgement,) = office.smtp.to(sender)
    assert (mail.recipients, office.smtp.to(copied)) == ([holder], [])
    assert acknowledgement.message.get_content().split() == WHICH_ACCOUNT.split()
    assert not any(word in mail.raw for word in (b"evil", b"sender.example", sender.encode()))

    protest = await office.post(letter(holder, "I never asked for this.", answering=mail.message))
    assert (protest["id"], protest["status"]) == (ticket["id"], "escalated")


async def test_the_holder_is_known_although_a_run_replies_before_it_names_the_customer(office):
    customer, holder = await office.customer()
    ticket = await office.post(letter(office.stranger(), QUESTION))
    async with office.app.db.transaction():
        await office.app.sql(
            "INSERT INTO messages (ticket_id, kind, body, recipient) VALUES (%s, 'reply', 'Hi', 'account_holder')",
            ticket["id"],
        )
        identity = json.dumps({"result": "matched", "proof": "claimed", "how": "By id.", "customer_id": customer})
        await office.app.sql("UPDATE tickets SET identity = %s WHERE id = %s", identity, ticket["id"])
    assert [each["to"] for each in await office.deliveries(ticket)] == [holder]


async def test_a_ticket_from_the_json_route_is_mailed_only_to_the_holder(office):
    (_, holder), other = await office.customer(), await office.customer()
    for address, verified, expected in [(holder, False, [holder]), (other[1], True, [])]:
        posted = await office.app.owner.post(
            "tickets", text=COMPLAINT, requester={"email": address, "verified": verified}
        )
        ticket = await office.steps.investigate(posted.json())
        await office.carry_out(ticket)
        assert [each["to"] for each in await office.deliveries(ticket)] == expected


@pytest.mark.parametrize("verified", [True, False])
async def test_only_the_accounts_own_contacts_stay_in_copy(office, verified):
    (customer, address), contact = await office.customer(), office.stranger()
    await office.app.sql("INSERT INTO contacts VALUES (%s, 'Bookkeeper', %s)", customer, contact)
    ticket = await office.work(letter(address, COMPLAINT, verified=verified, Cc=f"{contact}, {office.stranger()}"))
    await office.carry_out(ticket)
    await office.flush()
    mail = office.smtp.to(address)[-1]
    assert mail.recipients == ([address, contact] if verified else [address])
    assert mail.message["In-Reply-To"]


async def test_a_temporary_refusal_is_tried_again_later_and_keeps_the_order(office):
    ticket = await office.answered(sender := office.stranger())
    await office.app.owner.do(ticket, "replies", text="Second.")
    office.smtp.refusals[sender] = "451 Greylisted"
    await office.flush()
    first, second = await office.deliveries(ticket)
    assert (first["state"], first["attempts"], second["attempts"]) == ("queued", 1, 0)
    assert "451: Greylisted" in first["problem"]
    assert first["next_attempt_at"] > first["created_at"]

    del office.smtp.refusals[sender]
    await due_now(office)
    await office.flush()
    assert [mail.text == "Second." for mail in office.smtp.to(sender)] == [False, True]
    assert await office.status(ticket) == "resolved"


@pytest.mark.parametrize(("answer", "tried"), [("550 No such user", 0), ("452 Mailbox full", MAX_ATTEMPTS - 1)])
async def test_a_failure_reaches_a_person_who_can_try_again(office, answer, tried):
    ticket = await office.answered(sender := office.stranger())
    await office.app.sql("UPDATE deliveries SET attempts = %s WHERE ticket_id = %s", tried, ticket["id"])
    office.smtp.refusals[sender] = answer
    await office.flush()
    (delivery,) = await office.deliveries(ticket)
    assert (delivery["state"], await office.status(ticket)) == ("failed", "needs_attention")
    assert delivery in (await office.app.owner.read("mail/deliveries"))["items"]

    del office.smtp.refusals[sender]
    assert (await office.app.owner.post(f"mail/deliveries/{delivery['id']}/retry")).json()["state"] == "queued"
    await office.flush()
    assert len(office.smtp.to(sender)) == 1
    assert refusal(await office.app.owner.post(f"mail/deliveries/{delivery['id']}/retry")) == (409, "already_sent")


async def test_a_holders_address_is_read_again_on_a_retry(office):
    (customer, _), mended = await office.customer(), office.stranger()
    await office.app.sql("UPDATE customers SET email = '' WHERE id = %s", customer)
    ticket = await office.steps.ask(QUESTION, customer)
    await office.app.owner.do(ticket, "replies", text="Your invoice.", to="account_holder")
    await office.flush()
    (delivery,) = await office.deliveries(ticket)
    assert delivery["state"] == "failed"
    await office.app.sql("UPDATE customers SET email = %s WHERE id = %s", mended, customer)
    await office.app.owner.post(f"mail/deliveries/{delivery['id']}/retry")
    await office.flush()
    assert [mail.text for mail in office.smtp.to(mended)] == ["Your invoice."]


async def test_a_bounce_reaches_a_person_and_a_delay_does_not(office):
    ticket = await office.answered(sender := office.stranger())
    await office.flush()
    (mail,) = office.smtp.to(sender)
    for action, status, state in [("delayed", "resolved", "sent"), ("failed", "needs_attention", "bounced")]:
        noted = await office.post(report(mail, action))
        assert (noted["id"], noted["status"]) == (ticket["id"], status)
        (delivery,) = await office.deliveries(ticket)
        assert delivery["state"] == state
    await office.app.owner.post(f"mail/deliveries/{delivery['id']}/dismiss")
    assert delivery["id"] not in str(await office.app.owner.read("mail/deliveries"))


async def test_our_own_mail_coming_back_adds_nothing(office):
    ticket = await office.answered(sender := office.stranger())
    await office.flush()
    assert (await office.post(office.smtp.to(sender)[0].raw))["id"] == ticket["id"]
    assert await office.kinds(ticket) == ["inbound", "reply"]


async def test_a_responder_that_hides_what_it_is_runs_into_the_cap(office):
    sender = office.stranger()
    for turn in range(3):
        ticket = await office.answered(sender.replace("@", f"+{turn}@"))
        await office.flush(replies_per_day=2)
    (held,) = await office.deliveries(ticket)
    assert (held["state"], await office.status(ticket)) == ("held", "needs_attention")
    assert office.smtp.to(held["to"]) == []

    await office.app.owner.do(ticket, "replies", text="A person is not capped.")
    await office.app.owner.post(f"mail/deliveries/{held['id']}/retry")
    await office.flush(replies_per_day=2)
    assert len(office.smtp.to(held["to"])) == 2


async def test_nothing_is_sent_in_shadow_mode(office):
    await office.answered(earlier := office.stranger())
    await office.app.sql("UPDATE modes SET shadow = true")
    try:
        trial = await office.work(letter(office.stranger(), QUESTION))
        await office.flush()
        assert office.smtp.to(earlier) == []
    finally:
        await office.app.sql("UPDATE modes SET shadow = false")
    await office.flush()
    assert (len(office.smtp.to(earlier)), await office.deliveries(trial)) == (1, [])


async def test_a_server_that_will_not_encrypt_gets_nothing_and_the_mail_waits(office):
    ticket = await office.answered(sender := office.stranger())
    await office.flush(smtp=replace(office.account.smtp, security="starttls"))
    (delivery,) = await office.deliveries(ticket)
    assert (delivery["state"], office.smtp.to(sender)) == ("queued", [])
    assert "STARTTLS" in delivery["problem"]
