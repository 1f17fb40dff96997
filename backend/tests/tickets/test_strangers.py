"""An unverified writer cannot tell from our replies who is a customer."""

import pytest

from tests.service import COMPLAINT, charged_twice
from tests.talking import WHICH_ACCOUNT


async def sent_to_stranger(manual, key, text, *later, decision=None):
    requester = {"email": "stranger@elsewhere.example"}
    ticket = (await key.post("tickets", text=text, requester=requester)).json()
    seen = await manual.investigate(ticket)
    if decision and seen["status"] == "awaiting_approval":
        await manual.conclude((await manual.app.owner.decide(seen, decision)).raise_for_status().json())
    for more in later:
        (await key.on(ticket, "messages", text=more, requester=requester)).raise_for_status()
        await manual.investigate(ticket)
    replies = [each["text"] for each in await key.read(f"tickets/{ticket['id']}/replies")]
    return (replies, (await key.read(f"tickets/{ticket['id']}"))["reply"]), await manual.read(ticket)


@pytest.mark.parametrize(
    ("text", "later", "decision"),
    [
        ("What plan am I on? My customer id is {}.", (), None),
        ("What plan am I on? My customer id is {}.", ("Any news?", "Hello?", "How wide can a map be?"), None),
        ("Customer id {} was charged twice. Please refund the duplicate.", (), "approve"),
        ("Customer id {} was charged twice. Please refund the duplicate.", (), "deny"),
        ("Please cancel the subscription of customer id {}.", (), "approve"),
        ("Someone has hacked our account, customer id {}.", (), "approve"),
        ("How wide can an exported map be? My customer id is {}.\n\nRegards,\nQuentin Nobody", (), None),
    ],
)
async def test_a_stranger_is_sent_the_same_whether_or_not_the_account_exists(manual, text, later, decision):
    key, customer = await manual.app.key("intake"), await manual.app.customer(*charged_twice())
    known, _ = await sent_to_stranger(manual, key, text.format(customer), *later, decision=decision)
    unknown, _ = await sent_to_stranger(manual, key, text.format("K-98765432"), *later, decision=decision)
    assert known == unknown
    assert known[0]


@pytest.mark.parametrize("text", ["Thanks! Customer id {}.", "How wide can a map be, on our old id {}?"])
async def test_work_that_waits_on_an_account_does_not_give_it_away(manual, text):
    key, customer = await manual.app.key("intake"), await manual.app.customer(*charged_twice())
    await manual.ask(COMPLAINT, customer)
    known, ticket = await sent_to_stranger(manual, key, text.format(customer))
    unknown, _ = await sent_to_stranger(manual, key, text.format("K-98765432"))
    assert (known, ticket["status"]) == (unknown, "escalated")
    assert known[0]


async def test_the_tickets_reply_stays_the_holders(manual):
    key, customer = await manual.app.key("intake"), await manual.app.customer()
    (sent, _), ticket = await sent_to_stranger(manual, key, f"What plan am I on? My customer id is {customer}.")
    assert (sent, ticket["acknowledgement"]) == ([WHICH_ACCOUNT], WHICH_ACCOUNT)
    assert (ticket["reply"]["to"], "studio" in ticket["reply"]["text"]) == ("account_holder", True)


async def test_in_review_mode_the_acknowledgement_goes_with_the_holders_reply(desk):
    key, customer = await desk.app.key("intake"), await desk.app.customer()
    (await desk.app.owner.post("modes", review=True)).raise_for_status()
    try:
        text = f"What plan am I on? My customer id is {customer}."
        (before, _), _ = await sent_to_stranger(desk.manual, key, text)
        (after, _), _ = await sent_to_stranger(desk.manual, key, text, decision="approve")
    finally:
        await desk.app.sql("UPDATE modes SET review = NULL")
    assert (before, after) == ([], [WHICH_ACCOUNT])
