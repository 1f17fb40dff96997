"""Notes, replies and statuses in a helpdesk, also when it fails."""

import asyncio

import pytest

from tests.service import COMPLAINT

BREACH = "Someone has broken into our account and changed the password. We think our data was stolen."
QUESTION = "How many pixels wide can an exported map be?"


async def test_a_hand_over_has_its_draft_and_sets_team_priority_and_tag(helpdesk):
    (_, address), theirs = await helpdesk.charged_twice(), helpdesk.theirs
    id = theirs.opens(address, BREACH, tags=["vip"])
    await helpdesk.settle()
    ticket = await helpdesk.ours(id)
    await helpdesk.approve(ticket)
    await helpdesk.settle()

    (note,), handover = theirs.ours(id, public=False), ticket["proposal"]["handover"]
    assert handover["next_step"] in note
    assert handover["draft"].splitlines()[0] in note
    assert theirs.routing(id) == ("security", "urgent", {"vip", "countersign_handover"})
    assert (len(theirs.ours(id, public=True)), theirs.status(id)) == (1, "open")


@pytest.mark.parametrize(("review", "replies", "status"), [(True, 0, "open"), (False, 1, "solved")])
async def test_an_answer_goes_out_by_itself_only_without_review(helpdesk, review, replies, status):
    (_, address), theirs = await helpdesk.charged_twice(), helpdesk.theirs
    await helpdesk.app.owner.post("modes", review=review)
    id = theirs.opens(address, QUESTION)
    await helpdesk.settle()

    (note,) = theirs.ours(id, public=False)
    assert "8,000" in note
    assert (len(theirs.ours(id, public=True)), theirs.status(id)) == (replies, status)


async def test_asking_who_it_is_leaves_their_ticket_waiting(helpdesk):
    await helpdesk.app.owner.post("modes", review=False)
    id = helpdesk.theirs.opens("stranger@nowhere.example", COMPLAINT)
    await helpdesk.settle()

    assert (await helpdesk.ours(id))["status"] == "needs_identity"
    assert len(helpdesk.theirs.ours(id, public=True)) == 1
    assert helpdesk.theirs.status(id) == helpdesk.theirs.waiting


async def test_shadow_mode_writes_nothing_there(helpdesk):
    (_, address), theirs = await helpdesk.charged_twice(), helpdesk.theirs
    await helpdesk.app.owner.post("modes", shadow=True)
    id = theirs.opens(address, BREACH)
    await helpdesk.settle()
    await helpdesk.app.owner.post("modes", shadow=False)
    await helpdesk.approve(await helpdesk.ours(id))
    await helpdesk.settle()

    assert theirs.ours(id, public=False) == theirs.ours(id, public=True) == []
    assert theirs.routing(id) == (None, None, set())


async def test_a_replys_text_stays_text(helpdesk):
    _, id, ticket = await helpdesk.waiting_refund()
    await helpdesk.app.owner.do(ticket, "take")
    await helpdesk.app.owner.do(ticket, "replies", text="Type {{ticket.requester.email}} or {{contact.email}} <b>")
    await helpdesk.settle()

    (reply,) = helpdesk.theirs.ours(id, public=True)
    assert "@" not in reply
    assert "ticket.requester.email" in reply
    assert "contact.email" in reply
    assert "<b>" in reply


@pytest.mark.parametrize("fault", ["drop", "error_after", "hang_up"])
async def test_each_comment_is_posted_once_whatever_becomes_of_the_request(helpdesk, fault):
    (_, address), theirs = await helpdesk.charged_twice(), helpdesk.theirs
    theirs.server.faults.append(fault)
    id = theirs.opens(address, COMPLAINT)
    await helpdesk.settle()
    assert await helpdesk.banner()
    await helpdesk.settle()
    ticket = await helpdesk.approve(await helpdesk.ours(id))
    theirs.server.faults.append(fault)
    await helpdesk.deliver()
    assert await helpdesk.banner()
    await helpdesk.settle()

    assert (len(theirs.ours(id, public=False)), len(theirs.ours(id, public=True))) == (1, 1)
    assert ((await helpdesk.delivery(ticket))["state"], await helpdesk.banner()) == ("sent", None)


async def test_an_outage_holds_the_refund_shows_on_the_banner_and_loses_nothing(helpdesk):
    customer, id, ticket = await helpdesk.waiting_refund()
    theirs = helpdesk.theirs
    later = theirs.opens((await helpdesk.charged_twice())[1], COMPLAINT)
    theirs.server.down = True
    ticket = await helpdesk.approve(ticket)
    await helpdesk.settle()
    assert (ticket["delay"], await helpdesk.app.owner.given(customer)) == ("held", [])
    assert "answered with status 50" in await helpdesk.banner()

    theirs.server.down = False
    await helpdesk.conclude(ticket)
    await helpdesk.settle()
    assert (len(await helpdesk.app.owner.given(customer)), theirs.status(id)) == (1, "solved")
    assert (len(theirs.ours(later, public=False)), await helpdesk.banner()) == (1, None)


async def test_a_customer_who_writes_as_we_solve_it_is_heard(helpdesk, monkeypatch):
    _, id, ticket = await helpdesk.waiting_refund()
    desk, theirs = helpdesk.channel.desk, helpdesk.theirs
    set_status = desk.set_status

    async def overtaken(ticket_id, status):
        if status == "solved":
            theirs.writes_again(id, QUESTION)
        await set_status(ticket_id, status)

    await helpdesk.approve(ticket)
    with monkeypatch.context() as patch:
        patch.setattr(desk, "set_status", overtaken)
        await helpdesk.settle()
    await helpdesk.settle()

    assert (theirs.status(id), (await helpdesk.ours(id))["status"]) == ("open", "awaiting_approval")


async def test_no_note_is_posted_again_when_a_ticket_comes_back_from_needing_attention(helpdesk):
    _, id, ticket = await helpdesk.waiting_refund()
    helpdesk.backend.script.extend([None] * 12)
    await helpdesk.approve(ticket)
    while (await helpdesk.conclude(ticket))["status"] == "executing":
        pass
    helpdesk.backend.script.clear()
    await helpdesk.settle()
    await helpdesk.conclude(ticket)
    await helpdesk.settle()

    assert (await helpdesk.ours(id))["status"] == "executed"
    assert ["It needs a person" in note for note in helpdesk.theirs.ours(id, public=False)] == [False, True]


async def test_workers_that_look_at_once_post_one_note_and_one_reply(helpdesk):
    id = helpdesk.theirs.opens((await helpdesk.charged_twice())[1], COMPLAINT)
    await asyncio.gather(helpdesk.poll(), helpdesk.poll())
    ticket = await helpdesk.steps.investigate(await helpdesk.ours(id))
    await asyncio.gather(helpdesk.visit(), helpdesk.visit())
    await helpdesk.approve(ticket)
    await asyncio.gather(helpdesk.deliver(), helpdesk.deliver())

    assert (len(helpdesk.theirs.ours(id, public=False)), len(helpdesk.theirs.ours(id, public=True))) == (1, 1)


async def test_a_reply_that_waits_does_not_hold_up_other_visitors_without_an_address(helpdesk):
    await helpdesk.app.owner.post("modes", review=False)
    ids = [helpdesk.theirs.opens(None, QUESTION) for _ in range(2)]
    await helpdesk.poll()
    for id in ids:
        await helpdesk.steps.investigate(await helpdesk.ours(id))
    helpdesk.theirs.server.faults.append("hang_up")
    await helpdesk.deliver()

    assert [len(helpdesk.theirs.ours(id, public=True)) for id in ids] == [0, 1]


async def test_shadow_mode_says_nothing_of_a_message_that_was_set_aside(helpdesk):
    await helpdesk.app.owner.post("modes", shadow=True)
    id = helpdesk.theirs.opens("other@elsewhere.example", " ")
    await helpdesk.settle()
    await helpdesk.app.owner.post("modes", shadow=False)
    await helpdesk.settle()

    assert (await helpdesk.ours(id))["status"] == "escalated"
    assert (helpdesk.theirs.ours(id, public=False), helpdesk.theirs.routing(id)) == ([], (None, None, set()))
