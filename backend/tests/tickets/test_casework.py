import json
import uuid

from tests.service import COMPLAINT, charged_twice, refusal
from tests.talking import WHICH_ACCOUNT


async def test_taking_an_escalation_is_its_approval(app):
    agent = await app.person("agent")
    ticket = await agent.do(await app.owner.ask("Please cancel my subscription.", await app.customer()), "take")
    assert (ticket["status"], ticket["proposal"]["state"], ticket["assignee"]["id"]) == (
        "escalated",
        "approved",
        agent.id,
    )
    assert [item["id"] for item in (await agent.read("tickets", assignee=agent.id, taken=True))["items"]] == [
        ticket["id"]
    ]


async def test_taking_a_ticket_sets_a_waiting_refund_aside(app):
    customer, ticket = await app.waiting_refund()
    assert (await app.owner.do(ticket, "take"))["reply"] is None
    assert (await app.owner.decide(ticket)).status_code == 409
    assert await app.owner.given(customer) == []


async def test_take_and_close_refuse_when_what_waits_is_not_what_was_seen(app):
    _, ticket = await app.waiting_refund()
    for seen in (str(uuid.uuid4()), None):
        assert refusal(await app.owner.on(ticket, "take", proposal_id=seen)) == (409, "proposal_changed")
        closing = await app.owner.post("closures", ticket_ids=[ticket["id"]], proposal_ids={ticket["id"]: seen})
        assert list(closing.json()["refused"]) == [ticket["id"]]
    assert (await app.owner.do(ticket, "take", proposal_id=ticket["proposal"]["id"]))["taken"]
    closing = await app.owner.post("closures", ticket_ids=[ticket["id"]], proposal_ids={ticket["id"]: None})
    assert closing.json()["closed"] == [ticket["id"]]


async def test_a_denied_ticket_can_be_taken_noted_answered_and_closed(app):
    _, ticket = await app.waiting_refund()
    await app.owner.decide(ticket, "deny")
    await app.owner.do(ticket, "take")
    await app.owner.do(ticket, "notes", text="Rang them. Card 4242 4242 4242 4242.")
    await app.owner.do(ticket, "replies", text="As agreed on the phone.")
    await app.owner.post("closures", ticket_ids=[ticket["id"]])
    evidence = await app.owner.evidence(ticket)
    assert (evidence["ticket"]["status"], evidence["ticket"]["reply"]["text"]) == ("closed", "As agreed on the phone.")
    assert [message["kind"] for message in evidence["messages"]] == ["inbound", "reply", "note", "reply"]
    assert "4242 4242" not in evidence["messages"][2]["body"]


async def test_several_tickets_close_at_once_with_no_reply(app):
    tickets, missing = [(await app.waiting_refund())[1] for _ in range(2)], str(uuid.uuid4())
    ids = [ticket["id"] for ticket in tickets]
    result = (await app.owner.post("closures", ticket_ids=[missing, *ids])).json()
    assert (result["closed"], list(result["refused"])) == (ids, [missing])
    closed = await app.owner.settled(tickets[0])
    assert (closed["status"], closed["reply"], (await app.owner.decide(closed)).status_code) == ("closed", None, 409)


async def test_a_ticket_being_carried_out_cannot_be_taken_or_closed(manual):
    _, ticket = await manual.approved()
    assert refusal(await manual.app.owner.on(ticket, "take")) == (409, "ticket_busy")
    assert (await manual.app.owner.post("closures", ticket_ids=[ticket["id"]])).json()["closed"] == []


async def test_only_someone_who_can_work_a_ticket_is_assigned_one(app):
    (_, ticket), viewer, agent = await app.waiting_refund(), await app.person("viewer"), await app.person("agent")
    assert refusal(await app.owner.on(ticket, "assignee", person_id=viewer.id)) == (422, "bad_assignee")
    assert (await app.owner.do(ticket, "assignee", person_id=agent.id))["assignee"]["id"] == agent.id
    assert (await app.owner.do(ticket, "assignee", person_id=None))["assignee"] is None


async def test_picking_a_customer_carries_the_ticket_on_and_proves_nothing(app):
    twins = [await app.customer(*charged_twice(), name="Wanda Okafor") for _ in range(2)]
    ticket = await app.owner.ask(f"{COMPLAINT}\n\nWanda Okafor")
    assert (ticket["status"], sorted(ticket["identity"]["candidates"])) == ("needs_identity", sorted(twins))
    assert refusal(await app.owner.on(ticket, "customer", customer_id="nobody")) == (404, "customer_not_found")

    ticket = await app.owner.settled(await app.owner.do(ticket, "customer", customer_id=twins[1]))

    assert (ticket["proposal"]["customer_id"], ticket["identity"]["proof"]) == (twins[1], "claimed")
    assert "only claimed" in ticket["proposal"]["warnings"][0]
    assert (await app.owner.approve(ticket))["reply"]["to"] == "account_holder"


async def test_a_vouch_is_audited_and_does_not_follow_the_ticket_to_another_account(app):
    first, second = [await app.customer(*charged_twice()) for _ in range(2)]
    ticket = await app.owner.ask(f"{COMPLAINT} Customer id {first}")
    assert refusal(await app.owner.on(ticket, "vouch", customer_id=second)) == (409, "customer_changed")
    vouched = await app.owner.do(ticket, "vouch", customer_id=first)
    assert (vouched["identity"]["proof"], vouched["reply"]["to"]) == ("verified", "requester")
    assert (await app.owner.read("audit", ticket_id=ticket["id"]))["items"][0]["event"] == "identity.vouched"
    moved = await app.owner.settled(await app.owner.do(ticket, "customer", customer_id=second))
    assert moved["identity"]["proof"] == "claimed"


async def test_a_reply_to_one_accounts_holder_is_not_shown_as_being_to_the_next_ones(app):
    ticket = await app.owner.ask(f"Which plan am I on? Customer id {await app.customer()}")
    assert ticket["reply"]["to"] == "account_holder"
    assert (await app.owner.do(ticket, "customer", customer_id="bystander"))["reply"]["text"] == WHICH_ACCOUNT


async def test_a_saved_contact_writes_for_the_account_until_removed(app):
    customer, sender = await app.customer(*charged_twice()), {"email": "Books@Outside.example", "verified": True}
    ticket = await app.owner.ask(f"{COMPLAINT} Customer id {customer}", requester=sender)
    await app.owner.do(ticket, "vouch", customer_id=customer, save_as_contact="Bea Books")
    identity = (await app.owner.ask(COMPLAINT, requester=sender))["identity"]
    assert (identity["customer_id"], identity["proof"]) == (customer, "verified")
    await app.owner.http.delete("/api/v1/contacts", params={"customer_id": customer, "email": "books@outside.example"})
    assert (await app.owner.ask(COMPLAINT, requester=sender))["identity"]["result"] == "not_found"


async def test_a_ticket_is_saved_as_an_eval_case_with_the_corrected_decision(app):
    customer, ticket = await app.waiting_refund()
    assert refusal(await app.owner.on(ticket, "eval-case")) == (409, "no_decision")
    await app.owner.approve(ticket, amount="20.00")
    case = await app.owner.do(ticket, "eval-case")
    assert case["expect"] == {
        "customer_id": customer,
        "outcome": ["hitl"],
        "action": ["refund"],
        "amount_range": ["20.00", "20.00"],
        "charge_id": [f"{customer}-again"],
    }
    assert case in map(json.loads, (await app.owner.get("eval-cases")).text.splitlines())
