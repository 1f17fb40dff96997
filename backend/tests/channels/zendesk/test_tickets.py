"""What only Zendesk does to a ticket, with the whole service behind it."""

import pytest

from standins.zendesk.store import COLLEAGUE
from tests.helpdesks import ZendeskScene
from tests.service import COMPLAINT

pytestmark = pytest.mark.parametrize("helpdesk", [ZendeskScene], ids=["zendesk"], indirect=True)


async def test_a_follow_up_to_a_closed_ticket_joins_its_conversation(helpdesk):
    _, id, ticket = await helpdesk.waiting_refund()
    await helpdesk.approve(ticket)
    await helpdesk.settle()
    helpdesk.theirs.server.change(int(id), status="closed")
    follow_up = helpdesk.theirs.writes_again(id, "How many pixels wide can an exported map be?")
    await helpdesk.settle()
    joined = await helpdesk.ours(follow_up)
    await helpdesk.approve(joined)
    await helpdesk.settle()

    assert (follow_up != id, joined["id"]) == (True, ticket["id"])
    (reply,) = helpdesk.theirs.ours(follow_up, public=True)
    assert "8,000" in reply
    assert helpdesk.theirs.status(follow_up) == "solved"


@pytest.mark.parametrize("how", ["merge", "delete"])
async def test_merging_or_deleting_it_stops_an_approved_refund(helpdesk, how):
    customer, id, ticket = await helpdesk.waiting_refund()
    zendesk = helpdesk.theirs.server
    if how == "merge":
        zendesk.merge(int(id), zendesk.open_ticket("other@elsewhere.example", "Hello"))
    else:
        zendesk.delete(int(id))

    assert ((await helpdesk.approve(ticket))["status"], await helpdesk.app.owner.given(customer)) == ("closed", [])


async def test_a_required_field_keeps_it_open_but_the_reply_goes_out(helpdesk, monkeypatch):
    monkeypatch.setattr(helpdesk.theirs.server, "required_to_solve", "Product area")
    _, id, ticket = await helpdesk.waiting_refund()
    await helpdesk.approve(ticket)
    await helpdesk.settle()

    assert (len(helpdesk.theirs.ours(id, public=True)), helpdesk.theirs.status(id)) == (1, "open")
    assert "status in Zendesk was not changed" in (await helpdesk.app.owner.evidence(ticket))["steps"][-1]["message"]
    assert await helpdesk.banner() is None


async def test_an_out_of_office_reply_voids_nothing(helpdesk):
    _, id, ticket = await helpdesk.waiting_refund()
    helpdesk.theirs.tick()
    helpdesk.theirs.server.write_again(int(id), "I am away until Monday.", flags=[4])
    await helpdesk.settle()

    assert (await helpdesk.ours(id))["proposal"] == ticket["proposal"]


async def test_an_unverified_holder_is_answered_where_only_their_mailbox_gets_it(helpdesk):
    helpdesk.theirs.tick()
    id = str(helpdesk.theirs.server.open_ticket((await helpdesk.charged_twice())[1], COMPLAINT, channel="web"))
    await helpdesk.settle()
    ticket = await helpdesk.approve(await helpdesk.ours(id))
    await helpdesk.settle()

    (reply,) = helpdesk.theirs.ours(id, public=True)
    assert (ticket["identity"]["proof"], "40.00" in reply) == ("claimed", True)


async def test_a_message_with_only_a_file_goes_to_people(helpdesk):
    helpdesk.theirs.tick()
    id = str(helpdesk.theirs.server.open_ticket("other@elsewhere.example", "", files={"invoice.pdf": b"."}))
    await helpdesk.settle()

    (note,) = helpdesk.theirs.ours(id, public=False)
    assert "no text" in note
    assert "countersign_handover" in helpdesk.theirs.routing(id)[2]


async def test_merging_another_ticket_into_it_stops_an_approved_refund(helpdesk):
    customer, id, ticket = await helpdesk.waiting_refund()
    zendesk = helpdesk.theirs.server
    zendesk.merge(zendesk.open_ticket("other@elsewhere.example", "Please keep that payment as credit."), int(id))

    assert ((await helpdesk.approve(ticket))["status"], await helpdesk.app.owner.given(customer)) == ("escalated", [])


@pytest.mark.parametrize(("who", "state"), [("stranger", "held"), ("contact", "sent"), ("agent", "sent")])
async def test_a_reply_about_an_account_waits_while_a_stranger_is_in_copy(helpdesk, who, state):
    customer, id, ticket = await helpdesk.waiting_refund()
    zendesk, address = helpdesk.theirs.server, f"{who}@{customer}.example"
    if who == "contact":
        insert = "INSERT INTO contacts (customer_id, name, email) VALUES (%s, 'Ruta', %s)"
        await helpdesk.app.sql(insert, customer, address.upper())
    await helpdesk.approve(ticket)
    zendesk.tickets[int(id)]["email_cc_ids"] = [COLLEAGUE if who == "agent" else zendesk.user(address)]
    await helpdesk.settle()
    assert (await helpdesk.delivery(ticket))["state"] == state
    if state == "held":
        assert helpdesk.theirs.ours(id, public=True) == []
        await helpdesk.release(ticket)
        await helpdesk.settle()

    assert len(helpdesk.theirs.ours(id, public=True)) == 1


@pytest.mark.parametrize(("public", "state"), [(True, "held"), (False, "sent")])
async def test_what_an_agent_writes_between_our_reading_and_our_reply_is_seen(helpdesk, monkeypatch, public, state):
    _, id, ticket = await helpdesk.waiting_refund()
    await helpdesk.approve(ticket)
    post = helpdesk.channel.desk.post

    async def overtaken(*arguments, **named):
        monkeypatch.undo()
        helpdesk.theirs.agent_replies(id, "I am looking at it.", public=public)
        await post(*arguments, **named)

    monkeypatch.setattr(helpdesk.channel.desk, "post", overtaken)
    await helpdesk.deliver()

    assert ((await helpdesk.delivery(ticket))["state"], await helpdesk.banner()) == (state, None)
    assert len(helpdesk.theirs.ours(id, public=True)) == (state == "sent")
