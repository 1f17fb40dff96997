import pytest

from tests.builders import charge
from tests.execution.test_dispatch import OUTAGE, UPGRADE
from tests.service import refusal

CANCEL = "Please cancel my subscription."


async def taken(app, *entries):
    customer = await app.customer(*entries)
    return customer, await app.owner.do(await app.owner.ask(CANCEL, customer), "take")


async def test_a_replaced_proposal_cannot_be_approved_and_its_replacement_waits_at_the_gate(app):
    customer, ticket = await app.waiting_refund()
    assert refusal(await app.owner.on(ticket, "proposals", action="credit", amount="5")) == (409, "proposal_changed")
    replaced = await app.owner.do(ticket, "proposals", action="credit", amount="5", replaces=ticket["proposal"]["id"])
    assert (replaced["status"], await app.owner.given(customer)) == ("awaiting_approval", [])
    assert (await app.owner.decide(ticket)).status_code == 409
    await app.owner.approve(replaced)
    assert await app.owner.given(customer) == [("credit", "5.00", None)]


async def test_a_person_proposes_one_action_after_another(app):
    customer, ticket = await taken(app, charge("a"))
    for wish in ({"action": "refund", "charge_id": f"{customer}-a"}, {"action": "suspend"}):
        assert (await app.owner.approve(await app.owner.do(ticket, "proposals", **wish)))["status"] == "executed"
    assert (await app.owner.read(f"customers/{customer}"))["status"] == "suspended"
    assert len(await app.owner.given(customer)) == 1


@pytest.mark.parametrize(
    ("row", "wish", "obstacle"),
    [
        (charge("a", days=90), {"action": "refund"}, "outside_window"),
        (charge("a"), {"action": "credit", "amount": "60.00"}, "above_goodwill_max"),
    ],
)
async def test_only_a_lead_overrides_and_only_with_a_reason(app, row, wish, obstacle):
    agent, lead = await app.person("agent"), await app.person("lead")
    customer, ticket = await taken(app, row)
    wish = wish | {"charge_id": f"{customer}-a"}
    assert refusal(await lead.on(ticket, "proposals", **wish, override_reason=" ")) == (422, obstacle)
    assert refusal(await agent.on(ticket, "proposals", **wish, override_reason="Please")) == (403, "role_too_low")
    proposed = await lead.do(ticket, "proposals", **wish, override_reason="Our mistake")
    assert (await agent.decide(proposed)).status_code == 403
    assert (await lead.approve(proposed))["status"] == "executed"
    assert (await app.owner.read("audit", ticket_id=ticket["id"]))["items"][0]["override_reason"] == "Our mistake"


async def test_no_override_refunds_more_than_was_paid_or_anothers_charge(app):
    customer, ticket = await taken(app, charge("a"))
    for wish, obstacle in (
        ({"charge_id": f"{customer}-a", "amount": "40.01"}, "too_much"),
        ({"charge_id": "bystander-1"}, "unknown_charge"),
    ):
        response = await app.owner.on(ticket, "proposals", action="refund", override_reason="Because", **wish)
        assert refusal(response) == (422, obstacle)


async def revert(app, ticket):
    action = (await app.owner.evidence(ticket))["history"][0]["action"]
    response = await app.owner.on(ticket, f"actions/{action['id']}/revert")
    assert action["revert"]["allowed"] is response.is_success
    return response


async def test_a_revert_passes_the_gate_and_restores_the_plan_and_its_special_price(app):
    customer = await app.customer()
    await app.sql("UPDATE customers SET monthly_minor = 3300, monthly_currency = 'USD' WHERE id = %s", customer)
    ticket = await app.owner.approve(await app.owner.ask(UPGRADE, customer))
    waiting = (await revert(app, ticket)).json()
    assert (await app.owner.read(f"customers/{customer}"))["monthly_amount"] == "400.00"
    await app.owner.approve(waiting)
    account = await app.owner.read(f"customers/{customer}")
    assert (account["plan"], account["monthly_amount"]) == ("studio", "33.00")


async def test_a_credit_is_reverted_once(app):
    customer = await app.customer(charge("paid", days=20))
    ticket = await app.owner.approve(await app.owner.ask(OUTAGE, customer), amount="9.00")
    await app.owner.approve((await revert(app, ticket)).json())
    assert [row[:2] for row in await app.owner.given(customer)] == [("credit", "9.00"), ("credit_reversal", "9.00")]
    assert refusal(await revert(app, ticket)) == (409, "not_revertible")


async def test_a_refund_cannot_be_reverted_and_says_so_beforehand(app):
    _, ticket = await app.waiting_refund()
    assert ticket["proposal"]["reversible"] is False
    assert refusal(await revert(app, await app.owner.approve(ticket))) == (409, "not_revertible")


async def test_an_account_that_has_changed_since_is_not_reverted(app):
    customer = await app.customer()
    ticket = await app.owner.approve(await app.owner.ask(UPGRADE, customer))
    await app.sql("UPDATE customers SET plan = 'hobby' WHERE id = %s", customer)
    assert refusal(await revert(app, ticket)) == (409, "not_revertible")
