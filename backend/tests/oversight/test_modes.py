"""Review mode and shadow mode."""

import psycopg
import pytest

from countersign.execution import holds
from countersign.oversight import connections
from countersign.tickets import runs, voiding
from tests.service import COMPLAINT, charged_twice, refusal
from tests.talking import HANDED_OVER, WHICH_ACCOUNT, new_ticket, say, write

QUESTION = "How wide can an exported map be?"


@pytest.fixture
async def manual(desk):
    yield desk.manual
    await desk.app.sql("UPDATE modes SET review = NULL, shadow = false")
    await desk.app.sql("DELETE FROM connections")


async def switch(manual, **modes):
    return (await manual.app.owner.post("modes", **modes)).raise_for_status().json()


async def sent(manual, ticket):
    rows = await manual.app.sql("SELECT body FROM messages WHERE ticket_id = %s AND kind = 'reply'", ticket["id"])
    return [row["body"] for row in rows]


async def test_review_is_on_with_a_mailbox_until_an_admin_turns_it_off(manual):
    assert not (await manual.app.owner.read("modes"))["review"]
    async with manual.executor.connection() as conn:
        await connections.connect(conn, "imap")
        await connections.report(conn, "imap", "The password was refused.")
    modes = await manual.app.owner.read("modes")
    assert (modes["review"], modes["review_chosen"]) == (True, False)
    assert [(each["name"], each["problem"]) for each in modes["connections"]] == [("imap", "The password was refused.")]

    await switch(manual, review=False)
    await switch(manual, review=False)
    assert not (await manual.app.owner.read("status"))["review"]
    changes = await manual.app.sql("SELECT FROM audit WHERE event = 'modes.changed' AND data = '{\"review\": false}'")
    assert len(changes) == 1


async def test_in_review_an_answer_waits_for_a_person(manual):
    await switch(manual, review=True)
    _, ticket = await new_ticket(manual, QUESTION)
    assert (ticket["status"], ticket["proposal"]["action"]) == ("awaiting_approval", "resolve")
    assert await sent(manual, ticket) == []
    (await manual.app.owner.decide(ticket)).raise_for_status()
    assert (await manual.conclude(ticket))["status"] == "resolved"
    assert await sent(manual, ticket) == [ticket["reply"]["text"]]


async def test_a_denied_answer_leaves_the_question_to_people(manual):
    await switch(manual, review=True)
    _, ticket = await new_ticket(manual, QUESTION)
    assert (await manual.app.owner.decide(ticket, "deny")).json()["status"] == "escalated"
    assert await sent(manual, ticket) == []


async def test_in_review_a_person_sends_the_question_which_account(manual):
    await switch(manual, review=True)
    key, owner = await manual.app.key("intake"), manual.app.owner
    ticket = await manual.investigate((await key.post("tickets", text=COMPLAINT)).json())
    assert ticket["reply"] == {"text": WHICH_ACCOUNT, "to": "requester", "sent": False}
    assert (await key.read(f"tickets/{ticket['id']}"))["reply"] is None

    assert (await owner.do(ticket, "send-draft"))["status"] == "needs_identity"
    assert refusal(await owner.on(ticket, "send-draft")) == (409, "no_draft")
    assert await sent(manual, ticket) == [WHICH_ACCOUNT]
    after = await say(manual, ticket, await manual.app.customer(*charged_twice()))
    assert after["proposal"]["action"] == "refund"


async def test_in_review_the_agent_gives_up_without_a_word(manual):
    await switch(manual, review=True)
    ticket = await manual.submit(COMPLAINT, await manual.app.customer())
    async with manual.investigator.pool.connection() as conn:
        for _ in range(runs.MAX_FAILURES):
            await runs.count_failure(conn, await manual.run_of(ticket))
        with pytest.raises(psycopg.errors.CheckViolation, match="sends no reply by itself"):
            await conn.execute(
                "INSERT INTO messages (ticket_id, kind, body, recipient) VALUES (%s, 'reply', 'Hi', 'requester')",
                (ticket["id"],),
            )
    assert (await manual.read(ticket))["reply"] == {"text": HANDED_OVER, "to": "requester", "sent": False}


@pytest.mark.parametrize("text", [COMPLAINT, QUESTION, "Please cancel my account."])
@pytest.mark.parametrize("decision", ["approve", "deny"])
async def test_a_shadow_ticket_does_nothing_even_after_the_mode_has_ended(manual, text, decision):
    await switch(manual, shadow=True)
    _, ticket = await new_ticket(manual, text)
    await switch(manual, shadow=False)
    assert (ticket["shadow"], ticket["status"]) == (True, "awaiting_approval")
    (await manual.app.owner.decide(ticket, decision)).raise_for_status()
    after = await manual.conclude(ticket)
    assert (after["proposal"]["state"], await sent(manual, ticket)) == (
        {"approve": "approved"}.get(decision, "denied"),
        [],
    )
    for table in ("actions", "trust"):
        assert not await manual.app.sql(f"SELECT FROM {table} WHERE ticket_id = %s", ticket["id"])
    assert refusal(await manual.app.owner.on(ticket, "replies", text="Hello")) == (409, "shadow_ticket")


async def test_the_database_refuses_a_reply_on_a_shadow_ticket(manual):
    await switch(manual, shadow=True)
    _, ticket = await new_ticket(manual)
    with pytest.raises(psycopg.errors.CheckViolation, match="no reply and no action"):
        await manual.app.sql(
            "INSERT INTO messages (ticket_id, kind, body, recipient) VALUES (%s, 'reply', 'Hi', 'requester')",
            ticket["id"],
        )


async def test_a_message_marks_its_ticket_and_one_after_the_trial_goes_to_people(manual):
    customer, ticket = await new_ticket(manual)
    await switch(manual, shadow=True)
    assert (await say(manual, ticket, "Any news?", customer))["shadow"]
    await switch(manual, shadow=False)
    after = await write(manual, ticket, "Hello?", customer)
    assert (after["shadow"], after["status"], after["proposal"]["state"]) == (False, "escalated", "void")


async def test_a_trial_that_nobody_decides_is_closed(manual):
    await switch(manual, shadow=True)
    _, ticket = await new_ticket(manual)
    await manual.app.sql("UPDATE proposals SET expires_at = now() WHERE ticket_id = %s", ticket["id"])
    async with manual.executor.connection() as conn:
        await voiding.void_expired(conn)
    assert (await manual.read(ticket))["status"] == "closed"


async def test_shadow_mode_holds_what_was_approved_before(manual):
    customer, ticket = await manual.approved()
    await switch(manual, shadow=True)
    await manual.conclude(ticket)
    await manual.app.sql("DELETE FROM procrastinate_jobs")
    status = await manual.app.owner.read("status")
    assert (status["shadow"], status["held_actions"], await manual.app.owner.given(customer)) == (True, 1, [])

    for shadow, jobs in ((True, 0), (False, 1)):
        await switch(manual, shadow=shadow)
        async with manual.executor.connection() as conn:
            await holds.release(conn)
        assert len(await manual.app.sql("SELECT FROM procrastinate_jobs")) == jobs
    assert (await manual.conclude(ticket))["status"] == "executed"
