"""What comes in from a helpdesk, and whom it is believed to come from."""

import pytest

from countersign.channels.helpdesk import links
from countersign.channels.helpdesk.disconnecting import disconnect
from countersign.cli.live import OPERATOR
from countersign.erasure import erasing, subjects
from countersign.errors import NotFound
from countersign.postgres.pools import connect, fetch_all
from tests.service import COMPLAINT, NO_SETTINGS, refusal


async def test_our_ticket_links_to_theirs_and_review_mode_is_on(helpdesk):
    _, id, ticket = await helpdesk.waiting_refund()

    assert ticket["external"] == {"id": id, "url": helpdesk.channel.desk.url_of(id)}
    assert ticket["identity"]["proof"] == "verified"
    assert (await helpdesk.app.owner.read("modes"))["review"]


async def test_only_what_is_written_after_the_start_is_worked(helpdesk):
    (_, address), theirs = await helpdesk.charged_twice(), helpdesk.theirs
    id = theirs.opens(address, "An old question.")
    (start,) = await helpdesk.app.sql("SELECT started_at FROM helpdesks")
    written_at = (await helpdesk.channel.desk.read(id)).comments[0].written_at
    await helpdesk.app.sql("UPDATE helpdesks SET started_at = %s + interval '1 second'", written_at)
    await helpdesk.settle()
    before = await helpdesk.all_ours(id)
    theirs.writes_again(id, COMPLAINT)
    await helpdesk.settle()
    await helpdesk.app.sql("UPDATE helpdesks SET started_at = %s", start["started_at"])

    assert before == []
    assert (await helpdesk.ours(id))["text"] == COMPLAINT


async def test_a_second_message_joins_the_ticket_and_voids_what_waited(helpdesk):
    _, id, ticket = await helpdesk.waiting_refund()
    helpdesk.theirs.writes_again(id, "Never mind, please do not refund anything.")
    await helpdesk.settle()

    evidence = await helpdesk.app.owner.evidence(ticket)
    assert [message["kind"] for message in evidence["messages"]] == ["inbound", "inbound"]
    assert evidence["history"][0]["proposal"]["state"] == "void"


async def test_a_note_that_says_approved_approves_nothing_and_stops_nothing(helpdesk):
    _, id, ticket = await helpdesk.waiting_refund()
    helpdesk.theirs.agent_replies(id, "Approved, go ahead.", public=False)
    await helpdesk.settle()

    assert await helpdesk.ours(id) == ticket


async def test_the_holders_reply_is_not_shown_to_someone_who_only_gave_their_address(helpdesk):
    (customer, address), theirs = await helpdesk.charged_twice(), helpdesk.theirs
    id = theirs.opens(address, COMPLAINT, verified=False)
    await helpdesk.settle()
    ticket = await helpdesk.approve(await helpdesk.ours(id))
    await helpdesk.settle()

    assert ticket["identity"]["proof"] == "claimed"
    assert len(await helpdesk.app.owner.given(customer)) == 1
    assert not any("40.00" in reply for reply in theirs.ours(id, public=True))
    assert "someone else may read" in (await helpdesk.delivery(ticket))["problem"]
    assert ((await helpdesk.ours(id))["status"], theirs.status(id)) == ("needs_attention", "open")


async def test_a_signed_webhook_has_the_ticket_read_without_a_poll(helpdesk):
    (_, address), theirs = await helpdesk.charged_twice(), helpdesk.theirs
    id, http = theirs.opens(address, COMPLAINT), await helpdesk.app.http()
    path, (headers, body) = f"/api/v1/helpdesks/{theirs.name}/webhook", theirs.webhook(id)

    assert refusal(await http.post(path, headers=headers, content=body + b" ")) == (403, "bad_signature")
    await helpdesk.visit()
    assert await helpdesk.all_ours(id) == []
    for _ in range(2):
        assert (await http.post(path, headers=headers, content=body)).status_code == 204
        await helpdesk.visit()
    assert len((await helpdesk.app.owner.evidence(await helpdesk.ours(id)))["messages"]) == 1


async def test_an_erased_ticket_is_not_taken_in_again(helpdesk):
    customer, id, ticket = await helpdesk.waiting_refund()
    await erasing.erase(helpdesk.app.db, await subjects.customer(helpdesk.app.db, customer), NO_SETTINGS)
    helpdesk.theirs.agent_replies(id, "We have erased your details.")
    await helpdesk.settle()

    assert await helpdesk.all_ours(id) == []
    assert await helpdesk.app.sql("SELECT requester_id FROM helpdesk_tickets WHERE external_id = %s", id) == [
        {"requester_id": None}
    ]
    assert len((await helpdesk.app.owner.evidence(ticket))["messages"]) == 1


async def test_a_disconnected_helpdesk_is_waited_for_no_longer(helpdesk):
    _, _, ticket = await helpdesk.waiting_refund()
    await helpdesk.app.owner.decide(ticket, "deny")

    async with await connect(helpdesk.app.roles.api) as conn, conn.transaction(force_rollback=True):
        with pytest.raises(NotFound):
            await disconnect(conn, "smtp", OPERATOR)
        await disconnect(conn, helpdesk.theirs.name, OPERATOR)
        assert await links.helpdesk_of(conn, ticket["id"]) is None
        assert await fetch_all(conn, "SELECT state FROM deliveries WHERE ticket_id = %s", (ticket["id"],)) == [
            {"state": "held"}
        ]


async def test_a_caller_can_name_its_own_ticket_and_that_posts_nothing(helpdesk):
    _, id, _ = await helpdesk.waiting_refund()
    owner, external = helpdesk.app.owner, {"id": id, "url": "https://crm.lumen.example/cases/7"}
    posted = (await owner.post("tickets", text=COMPLAINT, external=external | {"id": int(id)})).json()
    await helpdesk.settle()

    assert posted["external"] == external
    assert posted["id"] in [ticket["id"] for ticket in await helpdesk.all_ours(id)]
    assert len(helpdesk.theirs.ours(id, public=False)) == 1
    assert (await owner.post("tickets", text=COMPLAINT, external=external | {"url": "javascript:x"})).status_code == 422


@pytest.mark.parametrize("is_under_way", [False, True])
async def test_a_later_message_with_only_a_file_goes_to_people(helpdesk, is_under_way):
    _, id, ticket = await helpdesk.waiting_refund()
    if is_under_way:
        helpdesk.backend.script.append(None)
        await helpdesk.approve(ticket)
    helpdesk.theirs.sends_only_a_file(id)
    await helpdesk.settle()
    if is_under_way:
        await helpdesk.conclude(ticket)
        await helpdesk.settle()

    assert ((await helpdesk.ours(id))["status"], helpdesk.theirs.status(id)) == ("escalated", "open")
    assert "no text" in helpdesk.theirs.ours(id, public=False)[-1]


async def test_a_ticket_that_cannot_be_read_holds_up_no_other_and_is_not_lost(helpdesk, monkeypatch):
    bad, good = (helpdesk.theirs.opens(f"{name}@elsewhere.example", "Is there\x00 an app?") for name in ("ulf", "ida"))
    read = helpdesk.channel.desk.read

    async def failing(ticket_id):
        if ticket_id == bad:
            raise RuntimeError
        return await read(ticket_id)

    with monkeypatch.context() as patch:
        patch.setattr(helpdesk.channel.desk, "read", failing)
        await helpdesk.poll()
        await helpdesk.visit()
    assert [len(await helpdesk.all_ours(id)) for id in (bad, good)] == [0, 1]
    assert "could not be worked" in await helpdesk.banner()

    await helpdesk.settle()
    assert (len(await helpdesk.all_ours(bad)), await helpdesk.banner()) == (1, None)
