"""An action of which no attempt can have had an effect can still be stopped."""

import psycopg
import pytest

from standins.http import Reply
from tests.talking import write

UPGRADE = "Please upgrade us to the Agency plan."
SUSPEND = "Please suspend my account for now."
WITHDRAWAL = "Never mind, leave it as it is."


async def turned_away(pay):
    customer, ticket = await pay.approved(UPGRADE)
    pay.backend.script.append(Reply(429, {}))
    await pay.manual.conclude(ticket)
    assert await pay.manual.action_state(ticket) == "sent"
    return customer, ticket


@pytest.mark.parametrize("how", ["follow-up", "new ticket", "undo"])
async def test_an_action_that_the_backend_never_took_is_not_sent_after_it_is_withdrawn(pay, how):
    customer, ticket = await turned_away(pay)
    if how == "follow-up":
        await write(pay.manual, ticket, WITHDRAWAL, customer)
    elif how == "new ticket":
        await pay.manual.submit(WITHDRAWAL, customer)
    else:
        assert (await pay.app.owner.evidence(ticket))["history"][0]["action"]["undo"]["allowed"]
        await pay.app.owner.do(ticket, "undo", proposal_id=ticket["proposal"]["id"])
    await pay.manual.conclude(ticket)
    assert await pay.manual.action_state(ticket) == ("undone" if how == "undo" else "void")
    assert len(pay.backend.asked) == 1
    assert (await pay.app.owner.read(f"customers/{customer}"))["plan"] == "studio"


async def test_an_action_that_may_have_happened_is_only_looked_for_after_a_withdrawal(pay):
    customer, ticket = await pay.approved(UPGRADE)
    pay.backend.script.append(Reply(500, {}))
    await pay.manual.conclude(ticket)
    with pytest.raises(psycopg.errors.CheckViolation):
        await pay.app.sql("UPDATE actions SET state = 'void' WHERE ticket_id = %s", ticket["id"])
    await write(pay.manual, ticket, WITHDRAWAL, customer)
    assert (await pay.until_it_rests(ticket))["status"] == "needs_attention"
    assert [kind for kind, _ in pay.backend.asked].count("action.requested") == 1


async def test_a_request_that_comes_during_a_task_is_worked_though_staff_have_replied(pay):
    customer, ticket = await pay.approved(SUSPEND)
    assert (await pay.manual.conclude(ticket))["status"] == "awaiting_task"
    await write(pay.manual, ticket, "Please also refund the duplicate charge from this week.", customer)
    assert len((await pay.app.owner.evidence(ticket))["written_since"]) == 1
    assert (await pay.app.owner.do(ticket, "replies", text="On it."))["new_message"]
    (await pay.settle(ticket, done=True)).raise_for_status()
    await pay.manual.conclude(ticket)
    assert (await pay.manual.investigate(ticket))["proposal"]["action"] == "refund"


async def test_the_reason_that_a_task_could_not_be_done_is_kept(pay):
    _, ticket = await pay.approved(SUSPEND)
    await pay.manual.conclude(ticket)
    (await pay.settle(ticket, done=False, reason="The back office is locked.")).raise_for_status()
    notes = [each["body"] for each in (await pay.app.owner.evidence(ticket))["messages"] if each["kind"] == "note"]
    assert notes == ["The back office is locked."]
