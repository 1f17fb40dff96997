"""A customer writes in a helpdesk, and the whole service answers there."""

import asyncio
import contextlib

from countersign.cli import wiring
from countersign.settings import Settings
from tests.service import COMPLAINT


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


@contextlib.asynccontextmanager
async def working(helpdesk, engines):
    async with wiring.run_workers(helpdesk.app.roles, engines, Settings(**helpdesk.settings)):
        yield


async def test_a_message_gets_one_note_one_refund_and_one_reply_through_dropped_answers_and_restarts(helpdesk, engines):
    app, theirs = helpdesk.app, helpdesk.theirs
    customer, address = await helpdesk.charged_twice()
    async with working(helpdesk, engines):
        theirs.server.faults.append("drop")
        id = theirs.opens(address, COMPLAINT)
        await app.until("SELECT FROM helpdesk_tickets WHERE external_id = %s AND failures = 1", id)
    await helpdesk.end_pauses()

    async with working(helpdesk, engines):
        await app.until("SELECT FROM helpdesk_tickets WHERE external_id = %s AND notes_posted <> '{}'", id)
        ticket = await helpdesk.ours(id)
        (note,) = theirs.ours(id, public=False)
        assert customer in note
        assert "40.00" in note
        assert "a double charge" in note
        assert f"/tickets/{ticket['id']}" in note
        assert (await app.owner.given(customer), theirs.ours(id, public=True)) == ([], [])

        theirs.server.faults.append("drop")
        await app.owner.approve(ticket)
        await app.until("SELECT FROM deliveries WHERE ticket_id = %s AND problem IS NOT NULL", ticket["id"])
    await helpdesk.end_pauses()

    async with working(helpdesk, engines):
        await until(lambda: theirs.status(id) == "solved")
    await helpdesk.settle()

    (reply,) = theirs.ours(id, public=True)
    assert "40.00" in reply
    assert theirs.ours(id, public=False) == [note]
    assert await app.owner.given(customer) == [("refund", "40.00", f"{customer}-again")]
    assert len([each for each in helpdesk.backend.done.values() if customer in str(each)]) == 1
    evidence = await app.owner.evidence(ticket)
    assert evidence["ticket"]["status"] == "executed"
    assert [message["kind"] for message in evidence["messages"]] == ["inbound", "reply"]


async def test_an_agents_own_reply_stops_an_approved_refund_and_our_reply(helpdesk, engines):
    app, theirs = helpdesk.app, helpdesk.theirs
    customer, id, ticket = await helpdesk.waiting_refund()
    (await app.owner.decide(ticket)).raise_for_status()
    theirs.agent_replies(id, "I have sorted this out with you by phone.")

    # No poll is due, so only the reading just before the refund can find the reply.
    await app.sql("UPDATE helpdesks SET next_poll_at = now() + interval '1 hour'")
    async with working(helpdesk, engines):
        ticket = await app.owner.settled(ticket)
    await helpdesk.settle()

    assert (ticket["status"], ticket["proposal"]["state"]) == ("escalated", "void")
    assert (await app.owner.given(customer), theirs.ours(id, public=True)) == ([], [])
    assert len(theirs.ours(id, public=False)) == 1
