"""What an agent does in the helpdesk stops what we have not yet done."""

from dataclasses import dataclass, field

import pytest

from countersign.channels import routes
from countersign.channels.helpdesk import reading
from countersign.channels.protocol import Outcome, Outlet
from tests.service import COMPLAINT

STEPPING_IN = {
    "reply": (lambda theirs, id: theirs.agent_replies(id, "I am looking at it."), "escalated"),
    "solve": (lambda theirs, id: theirs.agent_solves(id), "closed"),
    "requester": (lambda theirs, id: theirs.agent_changes_the_requester(id, "other@elsewhere.example"), "escalated"),
}
each_way = pytest.mark.parametrize(("step_in", "status"), STEPPING_IN.values(), ids=STEPPING_IN)


@each_way
async def test_a_waiting_proposal_is_void(helpdesk, step_in, status):
    _, id, _ = await helpdesk.waiting_refund()
    step_in(helpdesk.theirs, id)
    await helpdesk.settle()

    ticket = await helpdesk.ours(id)
    assert (ticket["status"], ticket["proposal"]["state"]) == (status, "void")
    assert len(helpdesk.theirs.ours(id, public=False)) == 1


@each_way
async def test_an_approved_refund_is_not_paid_though_no_poll_has_run(helpdesk, step_in, status):
    customer, id, ticket = await helpdesk.waiting_refund()
    step_in(helpdesk.theirs, id)

    assert (await helpdesk.approve(ticket))["status"] == status
    assert await helpdesk.app.owner.given(customer) == []


@each_way
async def test_the_reply_about_a_paid_refund_waits_for_a_person(helpdesk, step_in, status):
    _, id, ticket = await helpdesk.waiting_refund()
    await helpdesk.approve(ticket)
    step_in(helpdesk.theirs, id)
    await helpdesk.deliver()
    await helpdesk.settle()

    assert helpdesk.theirs.ours(id, public=True) == []
    assert ((await helpdesk.delivery(ticket))["state"], (await helpdesk.ours(id))["status"]) == (
        "held",
        "needs_attention",
    )
    assert "40.00" in helpdesk.theirs.ours(id, public=False)[1]


@pytest.mark.parametrize(("way", "state"), [("reply", "sent"), ("requester", "failed")])
async def test_a_person_can_send_a_held_reply_but_not_to_another_requester(helpdesk, way, state):
    _, id, ticket = await helpdesk.waiting_refund()
    await helpdesk.approve(ticket)
    STEPPING_IN[way][0](helpdesk.theirs, id)
    await helpdesk.deliver()
    await helpdesk.release(ticket)
    await helpdesk.deliver()

    assert (await helpdesk.delivery(ticket))["state"] == state
    assert len(helpdesk.theirs.ours(id, public=True)) == (state == "sent")


async def test_solving_it_there_ends_a_held_reply_here(helpdesk):
    _, id, ticket = await helpdesk.waiting_refund()
    await helpdesk.approve(ticket)
    helpdesk.theirs.agent_replies(id, "Your refund is on its way.")
    await helpdesk.deliver()
    helpdesk.theirs.agent_solves(id)
    await helpdesk.settle()

    assert ((await helpdesk.delivery(ticket))["state"], (await helpdesk.ours(id))["status"]) == ("dismissed", "closed")


async def test_a_denial_is_dropped_if_they_have_solved_the_ticket(helpdesk):
    _, id, ticket = await helpdesk.waiting_refund()
    await helpdesk.app.owner.decide(ticket, "deny")
    helpdesk.theirs.agent_solves(id)
    await helpdesk.deliver()

    assert ((await helpdesk.delivery(ticket))["state"], (await helpdesk.ours(id))["status"]) == ("dismissed", "denied")


async def test_a_ticket_that_an_agent_answered_first_gets_no_note(helpdesk):
    id = helpdesk.theirs.opens((await helpdesk.charged_twice())[1], COMPLAINT)
    helpdesk.theirs.agent_replies(id, "I am looking at it.")
    await helpdesk.settle()

    assert ((await helpdesk.ours(id))["status"], helpdesk.theirs.ours(id, public=False)) == ("escalated", [])


async def test_a_reply_is_held_if_an_agent_answered_while_the_refund_was_unconfirmed(helpdesk):
    customer, id, ticket = await helpdesk.waiting_refund()
    helpdesk.backend.script.append(None)
    assert (await helpdesk.approve(ticket))["delay"] == "unconfirmed"
    helpdesk.theirs.agent_replies(id, "We will not be refunding this.")
    await helpdesk.settle()
    await helpdesk.conclude(ticket)
    await helpdesk.settle()

    assert len(await helpdesk.app.owner.given(customer)) == 1
    assert ((await helpdesk.delivery(ticket))["state"], helpdesk.theirs.ours(id, public=True)) == ("held", [])


async def test_an_agent_who_replies_after_a_held_reply_was_released_holds_it_again(helpdesk):
    _, id, ticket = await helpdesk.waiting_refund()
    await helpdesk.approve(ticket)
    helpdesk.theirs.agent_replies(id, "I am looking at it.")
    await helpdesk.deliver()
    await helpdesk.release(ticket)
    helpdesk.theirs.agent_replies(id, "Your refund is on its way.")
    await helpdesk.settle()

    assert ((await helpdesk.delivery(ticket))["state"], helpdesk.theirs.ours(id, public=True)) == ("held", [])


async def test_a_requester_who_was_changed_back_is_watched_again(helpdesk):
    customer, id, ticket = await helpdesk.waiting_refund()
    for address in ("other@elsewhere.example", ticket["requester"]["email"]):
        helpdesk.theirs.agent_changes_the_requester(id, address)
        await helpdesk.poll()
    refund = {"action": "refund", "charge_id": f"{customer}-again", "amount": "40.00"}
    await helpdesk.app.owner.do(ticket, "proposals", **refund)
    ticket = await helpdesk.ours(id)
    helpdesk.theirs.agent_changes_the_requester(id, "other@elsewhere.example")

    assert ((await helpdesk.approve(ticket))["status"], await helpdesk.app.owner.given(customer)) == ("escalated", [])


@dataclass
class Post:
    """A channel that can reach an account's holder who has not written by it."""

    name, outlet = "post", Outlet("post", writes_first=True)
    sent: list = field(default_factory=list)

    async def why_held(self, conn, reply):
        return None

    async def deliver(self, pool, reply, hand_over):
        self.sent.append(reply.text)
        return dict.fromkeys(reply.due, Outcome("sent"))


@pytest.fixture
async def post(helpdesk):
    async with helpdesk.steps.executor.connection() as conn:
        await routes.open_outlet(conn, Post.name, Post.outlet)
    yield Post()
    await helpdesk.app.sql("DELETE FROM connections WHERE name = 'post'")


@pytest.mark.parametrize(("meanwhile", "state"), [("nothing", "sent"), ("reply", "held"), ("outage", "queued")])
async def test_their_ticket_is_read_before_a_reply_that_leaves_by_another_channel(helpdesk, post, meanwhile, state):
    id = helpdesk.theirs.opens((await helpdesk.charged_twice())[1], COMPLAINT, verified=False)
    await helpdesk.settle()
    ticket = await helpdesk.approve(await helpdesk.ours(id))
    if meanwhile == "reply":
        helpdesk.theirs.agent_replies(id, "I have told them by phone.")
    helpdesk.theirs.server.down = meanwhile == "outage"
    await helpdesk.deliver(post)

    assert ((await helpdesk.delivery(ticket))["state"], len(post.sent)) == (state, state == "sent")
    await helpdesk.app.sql("UPDATE deliveries SET state = 'dismissed' WHERE channel = 'post'")


async def test_a_reading_that_had_to_wait_is_made_again_before_a_refund(helpdesk, monkeypatch):
    customer, id, ticket = await helpdesk.waiting_refund()
    desk, read = helpdesk.channel.desk, helpdesk.channel.desk.read

    async def slowly(ticket_id):
        monkeypatch.setattr(desk, "read", read)
        theirs = await read(ticket_id)
        helpdesk.theirs.agent_replies(id, "I have refunded this by hand.")
        return theirs

    monkeypatch.setattr(reading, "FRESH_SECONDS", 0)
    monkeypatch.setattr(desk, "read", slowly)

    assert ((await helpdesk.approve(ticket))["status"], await helpdesk.app.owner.given(customer)) == ("escalated", [])
