"""Answers that lack headers, change the subject or write into the history, and mail from colleagues."""

import textwrap

import pytest

from tests.mail_servers import SUPPORT, letter
from tests.service import COMPLAINT

QUESTION = "How wide can an exported map be?"
COLLEAGUE = "noor@lumen.example"
OUTLOOK = f"{'_' * 32}\nFrom: Lumen <{SUPPORT}>\nSent: 3 March 2026 10:15\nTo: Ada\nSubject: Re: Help\n\n"


async def followed(office, ticket):
    (row,) = await office.app.sql("SELECT follows_ticket_id::text AS id FROM tickets WHERE id = %s", ticket["id"])
    return row["id"]


def is_with_a_person(ticket):
    return ticket["proposal"]["action"] == "escalate"


@pytest.mark.parametrize("headers", [{}, {"In_Reply_To": "<rewritten@relay.example>"}])
async def test_an_answer_is_found_by_its_subject(office, headers):
    _, address = await office.customer()
    ticket = await office.work(letter(address, COMPLAINT, subject="Two charges"))
    joined = await office.post(letter(address, "Forget it.", subject="[EXT] AW: two charges", **headers))
    assert (joined["id"], joined["proposal"]) == (ticket["id"], None)


async def test_a_subject_only_links_an_unverified_sender_and_does_nothing_for_a_stranger(office):
    _, address = await office.customer()
    ticket = await office.work(letter(address, COMPLAINT, subject="Two charges"))
    stranger = await office.post(letter(office.stranger(), "Forget it.", subject="Re: Two charges", Cc=address))
    unproven = await office.post(letter(address, "Forget it.", subject="Re: Two charges", verified=False))
    assert (await followed(office, stranger), await followed(office, unproven)) == (None, ticket["id"])
    assert (await office.steps.read(ticket))["proposal"]["warnings"]


@pytest.mark.parametrize("mark", ["", "Re: "])
async def test_a_request_in_a_changed_subject_is_worked(office, mark):
    _, address = await office.customer()
    await office.work(raw := letter(address, QUESTION))
    ticket = await office.work(letter(address, "Cheers", answering=raw, Subject=mark + COMPLAINT))
    assert ticket["proposal"]["action"] == "refund"


async def test_a_subject_on_a_thread_that_we_do_not_know_is_not_resolved_unread(office):
    _, address = await office.customer()
    old = {"In_Reply_To": "<old@lumen.example>"}
    assert is_with_a_person(await office.work(letter(address, "Thanks!", subject=f"Re: {COMPLAINT}", **old)))
    _, address = await office.customer()
    assert (await office.work(letter(address, "Thanks!", subject=COMPLAINT, **old)))["proposal"]["action"] == "refund"


@pytest.mark.parametrize(
    ("opening", "subject"),
    [("Good morning, thank you for this one:", "Hi"), (QUESTION, "Hi"), ("Lovely to hear from you all!", "Re: News")],
)
async def test_a_request_below_pasted_headers_is_not_resolved(office, opening, subject):
    _, address = await office.customer()
    text = f"{opening}\n\nFrom: news@lumen.example\nDate: 3 March 2026 10:15\nSubject: News\n\n{COMPLAINT}\n\nAda"
    raw = letter(address, text, subject=subject).replace(address.encode(), f"Ada <{address}>".encode(), 1)
    ticket = await office.post(raw)
    assert ticket["status"] == "escalated" or is_with_a_person(await office.steps.investigate(ticket))


async def test_only_the_new_question_above_an_old_request_is_worked(office):
    _, address = await office.customer()
    text = f"{QUESTION}\n\nOp 03-03-2026 10:15 heeft Ada <{address}> geschreven:\n\n  {COMPLAINT}"
    assert (await office.work(letter(address, text, subject="Re: Bill")))["status"] == "resolved"


QUOTINGS = {
    "outlook": lambda reply: OUTLOOK + reply,
    "banner": lambda reply: (
        f"{OUTLOOK}CAUTION: This email originated from outside. Do not click links.\n\n{reply}\n\n"
        "This message is confidential and meant only for the addressee."
    ),
    "rewrapped": lambda reply: (
        f"On Tue, 3 Mar 2026 at 10:15, Lumen <\n{SUPPORT}> wrote:\n"
        + textwrap.indent(textwrap.fill(reply, 31, break_on_hyphens=False), "> ")
    ),
}


@pytest.mark.parametrize("quoting", QUOTINGS)
@pytest.mark.parametrize(("typed", "status"), [("", "resolved"), ("\n\nMake ours the widest", "escalated")])
async def test_thanks_makes_work_only_if_the_history_was_written_in(office, quoting, typed, status):
    sender = office.stranger()
    reply = (await office.work(raw := letter(sender, QUESTION)))["reply"]["text"]
    thanks = letter(sender, f"Thanks!\n\n{QUOTINGS[quoting](reply + typed)}", answering=raw)
    assert (await office.work(thanks))["status"] == status


async def test_a_colleagues_forward_is_the_writers_ticket_and_the_colleague_is_sent_nothing(office):
    customer, address = await office.customer()
    forward = f"-------- Mesaj redirecționat --------\nSubiect: Bill\nDată: 3 Mar 2026 10:15\nDe la: Ada <{address}>"
    ticket = await office.post(letter(COLLEAGUE, f"One for you.\n\n{forward}\n\n{COMPLAINT}", subject="Fwd: Bill"))
    assert (ticket["status"], ticket["reply"]) == ("escalated", None)
    assert (ticket["requester"]["email"], ticket["requester"]["verified"]) == (address, False)
    (await office.app.owner.post(f"tickets/{ticket['id']}/customer", customer_id=customer)).raise_for_status()
    (await office.app.owner.post(f"tickets/{ticket['id']}/replies", text="We are on it.")).raise_for_status()
    mailed = await office.app.sql(
        "SELECT address FROM deliveries WHERE channel = 'mail' AND ticket_id = %s", ticket["id"]
    )
    assert {row["address"] for row in mailed} == {address}


async def test_a_colleagues_forward_with_no_writer_goes_to_a_person_and_their_own_question_is_answered(office):
    ticket = await office.post(letter(COLLEAGUE, "They want their money back.", subject="Fwd: Call"))
    assert (ticket["status"], ticket["reply"]) == ("escalated", None)
    assert (await office.work(letter(COLLEAGUE, QUESTION)))["status"] == "resolved"


@pytest.mark.parametrize("verified", [True, False])
async def test_a_colleague_who_answers_with_support_in_copy_stops_or_warns_of_the_refund(office, verified):
    _, address = await office.customer()
    ticket = await office.work(raw := letter(address, COMPLAINT))
    answer = letter(COLLEAGUE, "I have paid it by hand.", to=address, Cc=SUPPORT, answering=raw, verified=verified)
    theirs = await office.post(answer)
    assert (theirs["status"], (await office.post(answer))["id"]) == ("escalated", theirs["id"])
    if verified:
        assert (theirs["id"], await office.kinds(ticket)) == (ticket["id"], ["inbound", "reply"])
    else:
        assert await followed(office, theirs) == ticket["id"]
