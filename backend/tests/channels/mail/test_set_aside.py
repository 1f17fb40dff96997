"""Mail that cannot be read may still withdraw a request."""

import pytest

from tests.mail_servers import letter
from tests.service import COMPLAINT, refusal


async def send_encrypted(office, sender, **fields):
    raw = letter(sender, "MIAGCSqGSIb3DQEHA6CAMIACAQAx", **fields)
    raw = raw.replace(b"text/plain;", b"application/pkcs7-mime; smime-type=enveloped-data;")
    for _ in range(2):
        assert refusal(await office.send(raw)) == (422, "unreadable_message")


async def written_by(office, sender):
    rows = await office.app.sql("SELECT body FROM messages WHERE requester_email = %s ORDER BY id", sender)
    return [row["body"] for row in rows]


@pytest.mark.parametrize("headers", [{}, {"Auto_Submitted": "auto-generated"}])
async def test_the_requesters_encrypted_answer_voids_the_proposal(office, headers):
    _, address = await office.customer()
    ticket, before = await office.work(raw := letter(address, COMPLAINT)), await office.set_aside()
    await send_encrypted(office, address, answering=raw, **headers)
    assert (await office.status(ticket), (await office.app.owner.decide(ticket)).status_code) == ("escalated", 409)
    _, note = await written_by(office, address)
    assert "The message is encrypted" in note
    assert len(await office.set_aside()) == len(before) + 1


@pytest.mark.parametrize("writer", ["the customer", "someone in copy"])
async def test_encrypted_mail_that_joins_no_ticket_warns_the_approver(office, writer):
    (_, address), copied = await office.customer(), office.stranger()
    ticket = await office.work(raw := letter(address, COMPLAINT, Cc=copied))
    if writer == "the customer":
        await send_encrypted(office, address, subject="Confidential")
    else:
        await send_encrypted(office, copied, answering=raw)
    (warning,) = (await office.steps.read(ticket))["proposal"]["warnings"]
    assert "has written since the request" in warning


async def test_encrypted_mail_that_comes_before_the_proposal_warns_too(office):
    _, address = await office.customer()
    ticket = await office.post(letter(address, COMPLAINT))
    await send_encrypted(office, address, subject="Confidential")
    assert (await office.steps.investigate(ticket))["proposal"]["warnings"]


async def test_encrypted_mail_stops_an_action_that_has_not_been_sent(office):
    _, address = await office.customer()
    ticket = await office.work(letter(address, COMPLAINT))
    (await office.app.owner.decide(ticket)).raise_for_status()
    await send_encrypted(office, address, subject="Confidential")
    assert (await office.steps.conclude(ticket))["status"] == "awaiting_approval"
    assert await office.steps.action_state(ticket) == "void"


async def test_an_encrypted_absence_notice_leaves_the_proposal_alone(office):
    _, address = await office.customer()
    ticket = await office.work(raw := letter(address, COMPLAINT))
    await send_encrypted(office, address, answering=raw, Auto_Submitted="auto-replied")
    assert (await office.steps.read(ticket))["proposal"] == ticket["proposal"]


async def test_encrypted_mail_that_bears_on_nothing_makes_no_ticket(office):
    await send_encrypted(office, sender := "someone@unconnected.example")
    assert await written_by(office, sender) == []
