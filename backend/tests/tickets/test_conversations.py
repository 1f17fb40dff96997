"""What a follow-up does to its ticket, whatever it says."""

import asyncio
from uuid import UUID

import pytest

from countersign.domain.identity import Requester
from countersign.tickets import conversations, intake
from tests.service import COMPLAINT, charged_twice, refusal
from tests.talking import new_ticket, say, write

KEY = "sk_live_" + "4eC39HqLyjWDarjtT1zdp7dc"


async def test_a_follow_up_voids_the_open_proposal(manual):
    customer, ticket = await new_ticket(manual)
    assert (await write(manual, ticket, "Any news?", customer))["status"] == "queued"
    assert refusal(await manual.app.owner.decide(ticket)) == (409, "proposal_closed")
    voided = await manual.app.sql("SELECT FROM audit WHERE ticket_id = %s AND event = 'proposal.voided'", ticket["id"])
    assert len(voided) == 1


async def test_a_follow_up_voids_an_action_that_is_not_sent(manual):
    customer, ticket = await manual.approved()
    await write(manual, ticket, "Wait, please don't refund it.", customer)
    await manual.conclude(ticket)
    assert (await manual.action_state(ticket), await manual.app.owner.given(customer)) == ("void", [])


async def test_a_follow_up_takes_away_the_right_of_a_run_under_way(manual):
    customer = await manual.app.customer(*charged_twice())
    ticket = await manual.submit(COMPLAINT, customer)
    first_run = await manual.run_of(ticket)
    await say(manual, ticket, "Any news?", customer)
    assert await manual.app.sql("SELECT published_at FROM runs WHERE id = %s", first_run) == [{"published_at": None}]


async def test_a_sent_action_goes_on_and_the_follow_up_is_worked_after_it(manual):
    customer, ticket = await manual.approved()
    await manual.app.sql(
        "UPDATE actions SET state = 'sent', executor = 'ledger', sent_at = now(), attempts = 1 WHERE ticket_id = %s",
        ticket["id"],
    )
    waiting = await write(manual, ticket, "Please also move us to the agency plan.", customer)
    assert (waiting["status"], waiting["new_message"]) == ("executing", True)

    assert (await manual.conclude(ticket))["status"] == "queued"
    (told,) = await manual.app.owner.read(f"tickets/{ticket['id']}/replies")
    assert "we refunded" in told["text"]
    after = await manual.investigate(ticket)
    assert (after["proposal"]["action"], after["new_message"]) == ("tier_change", False)


async def test_a_follow_up_waits_for_a_task_and_can_be_answered_meanwhile(manual):
    customer, ticket = await manual.approved()
    task = "UPDATE actions SET state = 'sent', executor = 'manual', with_a_person = true WHERE ticket_id = %s"
    await manual.app.sql(task, ticket["id"])
    await manual.app.sql("UPDATE tickets SET status = 'awaiting_task' WHERE id = %s", ticket["id"])
    waiting = await write(manual, ticket, "Any news?", customer)
    assert (waiting["status"], waiting["new_message"]) == ("awaiting_task", True)
    assert refusal(await manual.app.owner.on(ticket, "take")) == (409, "ticket_busy")
    assert (await manual.app.owner.do(ticket, "replies", text="It is on its way."))["new_message"]


async def test_a_follow_up_and_the_executor_never_both_win(manual):
    customer, ticket = await manual.approved()
    await asyncio.gather(manual.conclude(ticket), write(manual, ticket, "Any news?", customer))
    outcome = await manual.action_state(ticket), len(await manual.app.owner.given(customer))
    assert outcome in (("done", 1), ("void", 0))
    assert (await manual.read(ticket))["status"] == "queued"


async def test_a_taken_ticket_stays_with_its_person_until_they_answer(manual):
    customer, ticket = await new_ticket(manual)
    owner = manual.app.owner
    await owner.do(ticket, "take")
    after = await write(manual, ticket, "Any news?", customer)
    assert (after["status"], after["taken"], after["new_message"]) == ("escalated", True, True)
    assert ticket["id"] in [each["id"] for each in (await owner.read("tickets", new_message=True))["items"]]
    assert not (await owner.do(ticket, "replies", text="We are on it."))["new_message"]


async def test_a_conversation_is_not_approved_in_a_batch(desk):
    manual = desk.manual
    await desk.app.sql("SELECT move_trust('builtin', 'refund', 'approved', 250, NULL)")
    customer, ticket = await new_ticket(manual)
    before = [each["id"] for each in await desk.app.owner.read("batch")]
    await say(manual, ticket, "Any news?", customer)
    after = [each["id"] for each in await desk.app.owner.read("batch")]
    await desk.app.sql("DELETE FROM trust")
    assert (ticket["id"] in before, ticket["id"] in after) == (True, False)


async def test_a_run_takes_the_weakest_proof(manual):
    _, ticket = await new_ticket(manual)
    after = await say(manual, ticket, "Any news?")
    assert (after["identity"]["proof"], after["reply"]["to"]) == ("claimed", "account_holder")


async def test_another_requester_never_borrows_the_first_ones_identity(manual):
    _, ticket = await new_ticket(manual)
    after = await write(manual, ticket, "Send me the account's charges.", await manual.app.customer())
    assert (after["status"], after["identity"]["proof"], after["proposal"]["state"]) == ("escalated", "claimed", "void")


async def test_an_intake_key_writes_only_on_its_own_tickets(manual):
    mine, other = await manual.app.key("intake"), await manual.app.key("intake")
    ticket = (await mine.post("tickets", text=COMPLAINT)).json()
    assert refusal(await other.on(ticket, "messages", text="Hello?")) == (404, "ticket_not_found")
    assert refusal(await other.get(f"tickets/{ticket['id']}/replies")) == (404, "ticket_not_found")
    answer = await mine.on(ticket, "messages", text="Hello?")
    assert (answer.status_code, answer.json()) == (202, {"id": ticket["id"], "status": "queued", "reply": None})


async def test_a_message_sent_twice_is_one_message(manual):
    _, ticket = await new_ticket(manual)

    def send(text):
        path = f"/api/v1/tickets/{ticket['id']}/messages"
        return manual.app.owner.http.post(path, json={"text": text}, headers={"Idempotency-Key": "once"})

    assert [each.status_code for each in await asyncio.gather(send("Any news?"), send("Any news?"))] == [202, 202]
    assert refusal(await send("Something else")) == (422, "idempotency_key_reused")
    assert len((await manual.app.owner.evidence(ticket))["messages"]) == 2


@pytest.mark.parametrize("text", [" \n", "x" * 100_001], ids=["blank", "too long"])
async def test_a_refused_message_changes_nothing(manual, text):
    _, ticket = await new_ticket(manual)
    assert (await manual.app.owner.on(ticket, "messages", text=text)).status_code == 422
    assert await manual.read(ticket) == ticket


async def test_a_long_conversation_goes_to_people_and_then_ends(manual, monkeypatch):
    monkeypatch.setattr(conversations, "MAX_FOR_THE_AGENT", 2)
    monkeypatch.setattr(conversations, "MAX_MESSAGES", 3)
    customer, ticket = await new_ticket(manual)
    assert [(await write(manual, ticket, "Hello?", customer))["status"] for _ in range(2)] == ["queued", "escalated"]
    assert refusal(await manual.app.owner.on(ticket, "messages", text="Hello?")) == (409, "conversation_too_long")


async def test_a_colleagues_reply_voids_our_work_and_leaves_the_ticket_to_people(manual):
    customer, ticket = await manual.approved()
    async with manual.executor.connection() as conn:
        await conversations.answered_elsewhere(conn, UUID(ticket["id"]), "I have refunded it by hand.")
    assert (await manual.action_state(ticket), (await manual.read(ticket))["status"]) == ("void", "escalated")
    await manual.app.owner.post("closures", ticket_ids=[ticket["id"]])
    assert (await write(manual, ticket, "And the other one?", customer))["status"] == "escalated"


async def test_the_mailbox_stores_no_secret_and_the_agent_reads_nothing_that_was_set_aside(manual):
    customer = await manual.app.customer(*charged_twice())
    writer = Requester(customer_id=customer, verified=True)
    async with manual.executor.connection() as conn:
        ticket_id = await intake.submit(conn, "mail", COMPLAINT, subject="Help", requester=writer, idempotency_key="a")
        ticket = {"id": str(ticket_id)}
        await conversations.attach(conn, ticket_id, f"Cancel my account. {KEY}", requester=writer, why="An auto-reply.")
        assert (await manual.investigate(ticket))["proposal"]["action"] == "refund"
        await conversations.follow_up(conn, ticket_id, "mail", KEY, requester=writer, idempotency_key="b")
        await conversations.answered_elsewhere(conn, ticket_id, KEY)
        filed = await intake.file_away(conn, "mail", KEY, subject=KEY, requester=writer, why="Spam.", status="closed")
    assert not await manual.app.sql("SELECT FROM messages WHERE strpos(concat(subject, body), %s) > 0", KEY)
    kinds = [each["kind"] for each in (await manual.app.owner.evidence(ticket))["messages"]]
    assert kinds == ["inbound", "attached", "inbound", "reply"]
    shown = await manual.read({"id": filed})
    assert (shown["status"], shown["set_aside"], shown["reply"]) == ("closed", "Spam.", None)
    assert (await write(manual, shown, "Hello?", customer))["status"] == "escalated"


async def test_a_follow_up_is_undone_with_the_callers_transaction(manual):
    _, ticket = await new_ticket(manual)
    async with manual.executor.connection() as conn, conn.transaction(force_rollback=True):
        await conversations.follow_up(conn, UUID(ticket["id"]), "mail", "Any news?", requester=Requester())
    assert await manual.read(ticket) == ticket
