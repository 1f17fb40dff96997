"""The fields of a company's own action are somebody's words, wherever the action is kept."""

import pytest

from countersign.domain.actions.custom import Custom
from countersign.errors import Conflict
from tests.erased import erase, places_of

QUESTION = "How wide can an exported map be?"


async def proposed(office, customer, name, **fields):
    """Staff typed the fields, so the ticket's own text does not hold them."""
    ticket = await office.steps.ask(QUESTION, customer)
    waiting = ticket["proposal"]["id"] if ticket["status"] == "awaiting_approval" else None
    return await office.app.owner.do(ticket, "proposals", action="custom", name=name, fields=fields, replaces=waiting)


async def carried_out(office, ticket):
    (await office.app.owner.decide(ticket)).raise_for_status()
    return await office.steps.conclude(ticket)


async def open_everything(office, *held):
    owner = office.app.owner
    for ticket in held:
        actions = await office.app.sql("SELECT id FROM actions WHERE ticket_id = %s AND state = 'done'", ticket["id"])
        parts = (f"tickets/{ticket['id']}{part}" for part in ("", "/evidence", "/replies", "/events", "/choices"))
        for path in (*parts, *(f"actions/{action['id']}/receipt" for action in actions)):
            (await owner.get(path)).raise_for_status()
    for path in ("tickets", "open-actions", "batch", "insights", "audit/export"):
        (await owner.get(path)).raise_for_status()
    assert (await owner.read("audit/verification"))["intact"]


async def test_a_customers_erasure_takes_every_copy_and_the_audit_log_never_had_one(office):
    app, customer = office.app, await office.app.customer()
    fields = {"email": "lee@snarv.example", "why": "snarv has left", "desk": 7_654_321}
    done = await proposed(office, customer, "remove_member", **fields)
    office.backend.script.append({"status": "done", "reference": fields["email"]})
    assert (await carried_out(office, done))["status"] == "executed"
    await office.flush()
    task = await proposed(office, customer, "call_back", who="Lee Snarv")
    await carried_out(office, task)
    (action,) = await app.sql("SELECT id FROM actions WHERE ticket_id = %s", task["id"])
    (await app.owner.post(f"actions/{action['id']}/settlement", done=True)).raise_for_status()
    await office.steps.conclude(task)
    undone = await proposed(office, customer, "call_back", who="Bo Snarv")
    await app.sql(
        "UPDATE proposals SET kept_actions = actions, kept_reply = reply WHERE id = %s", undone["proposal"]["id"]
    )
    (await app.owner.decide(undone)).raise_for_status()
    target = Custom("remove_member", fields).subject

    before = await places_of(app, "snarv")
    assert before >= {
        *"proposals.actions proposals.kept_actions proposals.summary approvals.actions actions.terms".split(),
        *"actions.sent_order actions.reference events.data messages.body".split(),
    }
    assert await places_of(app, target) == {"proposals.targets"}
    assert "audit.data" not in before | await places_of(app, "7654321")

    await erase(app, customer)
    for marker in ("snarv", "7654321", target):
        assert await places_of(app, marker) == set()
    await open_everything(office, done, task, undone)
    (shown,) = (await office.steps.read(done))["proposal"]["actions"]
    assert (shown["name"], shown["fields"]) == ("remove_member", dict.fromkeys(fields, "[erased]"))


async def test_an_address_goes_from_the_actions_on_other_peoples_tickets(office):
    app, customer, address = office.app, await office.app.customer(), "lee@trokk.example"
    done = await proposed(office, customer, "remove_member", email=address, why="Has left", desk=4)
    await carried_out(office, done)
    waiting = await proposed(office, customer, "remove_member", email=address, why="Has left", desk=4)
    approved = await proposed(office, customer, "call_back", who=f"Lee, at {address.upper()}")
    (await app.owner.decide(approved)).raise_for_status()
    other = await proposed(office, customer, "call_back", who="Somebody Else")

    await erase(app, email=address)
    assert await places_of(app, "trokk") == set()
    await open_everything(office, done, waiting, approved)
    (shown,) = (await office.steps.read(done))["proposal"]["actions"]
    assert shown["fields"] == {"email": "[erased]", "why": "Has left", "desk": 4}
    await office.steps.conclude(approved)
    statuses = [await office.status(ticket) for ticket in (done, waiting, approved, other)]
    assert statuses == ["executed", "escalated", "escalated", "awaiting_approval"]
    assert await office.steps.action_state(approved) == "void"


async def test_it_refuses_while_a_task_on_another_ticket_names_them(office):
    task = await proposed(office, await office.app.customer(), "call_back", who="lee@wumpl.example")
    await carried_out(office, task)
    with pytest.raises(Conflict, match=f"ticket #{task['number']} is sent, and a person must settle it"):
        await erase(office.app, email="lee@wumpl.example")
    assert "actions.terms" in await places_of(office.app, "wumpl")
