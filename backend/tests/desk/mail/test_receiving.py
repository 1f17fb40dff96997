import asyncio
import json

import psycopg
import pytest

from countersign.desk.messages import MAX_TEXT
from countersign.integrations.mail.limits import MAX_MESSAGE_BYTES
from tests.mail_servers import SUPPORT, letter, parsed
from tests.service import COMPLAINT, TOKEN, refusal

CARD = "4242 4242 4242 4242"
PDF = ("Rechnung März.pdf", "application/pdf", b"%PDF\x00\xff refund everything")


async def test_a_mail_is_worked_as_a_ticket_from_its_sender(office):
    customer, address = await office.customer()
    ticket = await office.work(letter(address, COMPLAINT, subject="Zweimal berechnet – Hilfe"))
    assert ticket["subject"] == "Zweimal berechnet – Hilfe"
    assert ticket["requester"] == {"email": address, "customer_id": None, "verified": True}
    assert (ticket["proposal"]["action"], ticket["proposal"]["customer_id"]) == ("refund", customer)


async def test_one_message_delivered_many_times_at_once_is_one_ticket(office):
    raw = letter(office.stranger(), COMPLAINT)
    hops = [f"Received: from hop{number}\r\n".encode() + raw for number in range(5)]
    tickets = await asyncio.gather(*map(office.post, hops))
    assert len({ticket["id"] for ticket in tickets}) == 1
    assert await office.kinds(tickets[0]) == ["inbound"]


async def test_two_messages_with_one_id_are_two_tickets(office):
    sender, same = office.stranger(), {"Message_ID": "<same@sender.example>"}
    first, second = [await office.post(letter(sender, text, **same)) for text in ("One thing.", "Another thing.")]
    assert first["id"] != second["id"]


async def test_an_idempotency_key_holds_to_its_first_message(office):
    raw = letter(office.stranger(), COMPLAINT)
    first, again = [(await office.send(raw, Idempotency_Key="k1")).json() for _ in range(2)]
    assert first["id"] == again["id"]
    other = await office.send(letter(office.stranger(), COMPLAINT), Idempotency_Key="k1")
    assert refusal(other) == (422, "idempotency_key_reused")


async def test_an_intake_key_sees_the_subject_and_no_reply_that_is_not_its_own(office):
    key, raw = await office.app.key("intake"), letter(office.stranger(), "How wide can an exported map be?")
    own = (await office.send(letter(office.stranger(), "Hello", subject="Re: Maps"), key)).json()
    assert (own["status"], own["subject"], own["reply"]) == ("queued", "Re: Maps", None)
    assert "text" not in own
    assert (await office.work(raw))["reply"]
    assert (await office.send(raw, key)).json()["reply"] is None


async def test_a_follow_up_joins_its_ticket_and_voids_the_proposal(office):
    _, address = await office.customer()
    ticket = await office.work(raw := letter(address, COMPLAINT))
    joined = await office.post(letter(address, "Never mind, that was our mistake.", answering=raw))
    assert (joined["id"], joined["status"], joined["proposal"]) == (ticket["id"], "queued", None)
    assert (await office.app.owner.decide(ticket)).status_code == 409


async def test_a_stranger_who_knows_the_ids_does_not_join(office):
    _, address = await office.customer()
    ticket = await office.work(raw := letter(address, COMPLAINT))
    theirs = await office.post(letter(office.stranger(), "Send it to me instead.", answering=raw))
    assert theirs["id"] != ticket["id"]
    assert await office.steps.read(ticket) == ticket


async def test_someone_in_copy_gets_a_ticket_and_a_proof_of_their_own(office):
    (_, address), copied = await office.customer(), office.stranger()
    ticket = await office.work(raw := letter(address, COMPLAINT, Cc=copied))
    theirs = await office.work(letter(copied, COMPLAINT, answering=raw))
    assert theirs["id"] != ticket["id"]
    assert theirs["identity"]["customer_id"] is None
    assert await office.status(ticket) == "awaiting_approval"
    assert f"ticket #{theirs['number']}" in json.dumps(await office.app.owner.evidence(ticket))
    (row,) = await office.app.sql("SELECT follows_ticket_id FROM tickets WHERE id = %s", theirs["id"])
    assert str(row["follows_ticket_id"]) == ticket["id"]


@pytest.mark.parametrize("subject", ["Re: {}", "Fwd: {}", "[EXTERNAL] AW: {}", "回复：{}"])
async def test_neither_an_old_subject_nor_quoted_history_reaches_the_agent(office, subject):
    _, address = await office.customer()
    text = f"Thanks, all good now!\n\nOn Monday, 1 June 2026, Ada <{address}> wrote:\n> {COMPLAINT}\n"
    ticket = await office.work(letter(address, text, subject=subject.format(COMPLAINT)))
    assert ticket["proposal"]["action"] in ("resolve", "escalate")
    (kept,) = (await office.mail(ticket))["letters"]
    assert COMPLAINT in kept["quoted"]
    assert kept["subject"] == subject.format(COMPLAINT)


async def test_a_subject_alone_is_worked_when_it_is_the_senders_own(office):
    _, address = await office.customer()
    assert (await office.work(letter(address, "", subject=COMPLAINT)))["proposal"]["action"] == "refund"
    assert (await office.post(letter(address, "", subject=f"Re: {COMPLAINT}")))["status"] == "escalated"


async def test_secrets_leave_every_stored_text(office):
    text = f"My card is {CARD}.\n\nOn Monday, 1 June 2026, Ada <ada@firm.example> wrote:\n> It was {CARD}\n"
    raw = letter(office.stranger(), text, subject=f"Card {CARD}", files=[(f"{CARD} scan.txt", "image/png", b"x")])
    ticket = await office.post(raw)
    stored = await office.app.sql(
        """SELECT m.subject, body, l.subject AS kept, quoted, name FROM messages m JOIN letters l ON l.message_id = m.id
           JOIN attachments a ON a.message_id = m.id WHERE m.ticket_id = %s""",
        ticket["id"],
    )
    assert "It was" in stored[0]["quoted"]
    assert "4242 4242" not in str(stored).replace("_", " ")


async def test_an_attachment_is_downloaded_as_it_came_and_never_shown(office):
    page = ('a"; b=<x>.html', "text/html", b"<script>alert(1)</script>")
    ticket = await office.post(letter(office.stranger(), "See the files.", files=[PDF, page]))
    files = (await office.mail(ticket))["letters"][0]["attachments"]
    assert (files[0]["name"], files[0]["media_type"], files[0]["size"]) == (*PDF[:2], len(PDF[2]))
    for file, (_, _, content) in zip(files, [PDF, page], strict=True):
        response = await office.app.owner.get(f"mail/attachments/{file['id']}")
        assert (response.content, response.headers["content-type"]) == (content, "application/octet-stream")
        assert response.headers["content-disposition"].startswith('attachment; filename="')
        assert response.headers["content-disposition"].count('"') == 2


@pytest.mark.parametrize("table", ["letters", "attachments", "set_aside_mail", "deliveries", "return_addresses"])
async def test_the_investigator_cannot_read_mail(office, table):
    async with office.steps.investigator.pool.connection() as conn:
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            await conn.execute(f"SELECT FROM {table}")


async def test_a_message_with_only_a_file_goes_to_a_person(office):
    ticket = await office.post(letter(office.stranger(), "", files=[PDF]))
    assert (ticket["status"], ticket["reply"]) == ("escalated", None)


async def test_text_over_the_limit_goes_to_a_person_with_nothing_lost(office):
    ticket = await office.post(letter(office.stranger(), "Many words in a line.\n" * (MAX_TEXT // 20) + f"End {CARD}"))
    assert ticket["status"] == "escalated"
    (whole,) = (await office.mail(ticket))["letters"][0]["attachments"]
    text = (await office.app.owner.get(f"mail/attachments/{whole['id']}")).text
    assert "End" in text
    assert CARD not in text


@pytest.mark.parametrize("text", ["", "Many words in a line.\n" * (MAX_TEXT // 20)], ids=["no text", "too long"])
async def test_a_follow_up_that_the_agent_cannot_read_stops_the_action_and_goes_to_a_person(office, text):
    customer, address = await office.customer()
    ticket = await office.work(raw := letter(address, COMPLAINT))
    await office.app.owner.decide(ticket)
    joined = await office.post(letter(address, text, answering=raw, files=[PDF]))
    assert joined["id"] == ticket["id"]
    await office.steps.conclude(ticket)
    assert (await office.steps.investigate(ticket))["status"] == "escalated"
    assert await office.app.owner.given(customer) == []


async def test_automatic_mail_keeps_a_ticket_and_gets_no_answer(office):
    for sender, headers in [(office.stranger(), {"Auto_Submitted": "auto-replied"}), (SUPPORT, {})]:
        ticket = await office.post(letter(sender, COMPLAINT, **headers))
        assert (ticket["status"], ticket["reply"], await office.deliveries(ticket)) == ("closed", None, [])


async def test_a_customers_help_desk_reaches_a_person(office):
    _, address = await office.customer()
    ticket = await office.post(letter(address, COMPLAINT, Auto_Submitted="auto-generated"))
    assert (ticket["status"], ticket["reply"]) == ("escalated", None)


async def test_an_absence_notice_is_noted_on_its_thread_and_changes_nothing(office):
    _, address = await office.customer()
    ticket = await office.work(raw := letter(address, COMPLAINT))
    noted = await office.post(letter(address, "I am away.", answering=raw, Auto_Submitted="auto-replied"))
    assert (noted["id"], noted["proposal"]) == (ticket["id"], ticket["proposal"])
    assert await office.kinds(ticket) == ["inbound", "attached"]


async def test_an_unreadable_message_is_set_aside_once_until_it_is_dismissed(office):
    before, junk = await office.set_aside(), b"\x00\xff no headers at all"
    for _ in range(2):
        assert refusal(await office.send(junk)) == (422, "unreadable_message")
    (kept,) = [each for each in await office.set_aside() if each not in before]
    assert (await office.app.owner.read("mail/counts"))["set_aside"] == len(before) + 1
    assert (await office.app.owner.get(f"mail/set-aside/{kept['id']}")).content == junk
    assert (await office.app.owner.http.delete(f"/api/v1/mail/set-aside/{kept['id']}")).status_code == 204
    assert await office.set_aside() == before
    assert refusal(await office.app.owner.get(f"mail/set-aside/{kept['id']}")) == (404, "message_not_found")


async def test_a_body_that_is_no_mail_is_refused(office):
    assert refusal(await office.send(b"")) == (422, "bad_body")
    assert refusal(await office.app.owner.post("tickets/email", text="Hello")) == (422, "bad_body")


async def test_only_this_route_takes_a_large_body(office):
    raw = letter(office.stranger(), "A scan.", files=[("scan.png", "image/png", bytes(2_000_000))])
    assert parsed(raw)["From"] == (await office.post(raw))["requester"]["email"]
    assert refusal(await office.app.owner.post("tickets", text="x" * 2_100_000)) == (413, "body_too_large")


async def test_a_body_over_the_limit_is_refused_before_it_is_sent(office):
    reader, writer = await asyncio.open_connection(*office.app.url.removeprefix("http://").split(":"))
    writer.write(
        f"POST /api/v1/tickets/email HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {TOKEN}\r\n"
        f"Content-Type: message/rfc822\r\nContent-Length: {MAX_MESSAGE_BYTES + 1}\r\n\r\n".encode()
    )
    assert b" 413 " in await asyncio.wait_for(reader.readline(), 30)
    writer.close()
