"""A proposal's actions are signed together, and carried out in order, each exactly once."""

import asyncio
from decimal import Decimal

import psycopg
import pytest

from standins.http import Reply
from tests.builders import charge
from tests.service import refusal
from tests.talking import write

HOW_TO = "How wide can an exported map be?"
UPGRADE, SUSPEND = {"action": "tier_change", "plan": "agency"}, {"action": "suspend"}
MOVED, REFUNDED = "we moved your account to the agency plan", "we refunded 40.00 USD"


async def proposed(pay, first, *between):
    """These actions, and last a refund of the duplicate."""
    customer = await pay.customer()
    then = [*between, {"action": "refund", "charge_id": f"{customer}-again"}]
    return customer, await pay.app.owner.do(await pay.manual.ask(HOW_TO, customer), "proposals", **first, then=then)


async def approved(pay, *actions, **edits):
    customer, ticket = await proposed(pay, *actions)
    return customer, (await pay.app.owner.decide(ticket, **edits)).raise_for_status().json()


async def actions_of(pay, ticket):
    return (await pay.app.owner.evidence(ticket))["history"][1]["actions"]


async def states(pay, ticket):
    return [each["state"] for each in await actions_of(pay, ticket)]


async def net_approved(pay, ticket):
    entries = (await pay.app.owner.read("audit", ticket_id=ticket["id"]))["items"]
    return sum(Decimal(each["net_approved"] or 0) for each in entries)


async def test_each_is_done_once_under_its_own_id_and_the_customer_is_told_once(pay):
    customer, ticket = await approved(pay, UPGRADE, amount="10.00")
    assert [(each["action"], each["plan"], each["amount"]) for each in ticket["proposal"]["actions"]] == [
        ("tier_change", "agency", None),
        ("refund", None, "10.00"),
    ]
    pay.stripe.faults.append("drop")
    await asyncio.gather(pay.manual.conclude(ticket), pay.manual.conclude(ticket))
    assert (await pay.until_it_rests(ticket))["status"] == "executed"

    change, refund = await actions_of(pay, ticket)
    assert pay.backend.done[change["id"]]["plan"] == "agency"
    assert [(each["amount"], each["metadata"]["countersign_action"]) for each in pay.refunds_of(customer)] == [
        (1000, refund["id"])
    ]
    _, told = await pay.replies(ticket)
    assert told.index(MOVED) < told.index("we refunded 10.00 USD")
    assert (await pay.app.owner.read(f"actions/{refund['id']}/receipt"))["facts"]["proposed_amount"] == "40.00"
    assert await net_approved(pay, ticket) == 10


async def test_a_failure_stops_the_rest(pay):
    customer, ticket = await approved(pay, UPGRADE)
    pay.backend.script.append({"status": "failed"})
    assert (await pay.until_it_rests(ticket))["status"] == "needs_attention"
    assert (await states(pay, ticket), pay.refunds_of(customer)) == (["failed", "void"], [])
    assert await net_approved(pay, ticket) == 0


async def test_the_customer_is_told_exactly_what_was_done_before_a_failure(pay):
    customer, ticket = await approved(pay, UPGRADE)
    pay.charge_of(customer)["disputed"] = True
    assert (await pay.until_it_rests(ticket))["status"] == "needs_attention"
    assert await states(pay, ticket) == ["done", "failed"]
    _, told = await pay.replies(ticket)
    assert (MOVED in told, "refunded" in told, "will look into this" in told) == (True, False, True)


async def test_the_next_waits_for_a_task_and_postgres_keeps_the_order(pay):
    customer, ticket = await approved(pay, SUSPEND)
    assert (await pay.manual.conclude(ticket))["status"] == "awaiting_task"
    assert (await states(pay, ticket), pay.refunds_of(customer)) == (["sent", "approved"], [])
    with pytest.raises(psycopg.errors.CheckViolation, match="those before it"):
        await pay.app.sql("UPDATE actions SET state = 'sent' WHERE ticket_id = %s AND place = 1", ticket["id"])
    (await pay.settle(ticket, done=True)).raise_for_status()
    assert (await pay.until_it_rests(ticket))["status"] == "executed"
    assert REFUNDED in (await pay.replies(ticket))[-1]


async def test_a_withdrawal_between_two_actions_stops_the_second(pay):
    customer, ticket = await approved(pay, SUSPEND)
    await pay.manual.conclude(ticket)
    await write(pay.manual, ticket, "Please do not refund anything.", customer)
    (await pay.settle(ticket, done=True)).raise_for_status()
    after = await pay.until_it_rests(ticket)
    assert (after["status"], after["new_message"]) == ("needs_attention", True)
    assert (await states(pay, ticket), pay.refunds_of(customer)) == (["done", "void"], [])


async def test_an_unknown_outcome_stops_the_rest(pay):
    customer, ticket = await approved(pay, UPGRADE)
    pay.backend.script.extend([Reply(500, {})] * 9)
    assert (await pay.until_it_rests(ticket))["status"] == "needs_attention"
    (await pay.settle(ticket, done=True)).raise_for_status()
    assert (await pay.until_it_rests(ticket))["status"] == "needs_attention"
    assert (await states(pay, ticket), pay.refunds_of(customer)) == (["done", "void"], [])
    assert MOVED in (await pay.replies(ticket))[-1]


@pytest.mark.parametrize("done", [True, False])
async def test_what_was_done_before_an_unknown_outcome_is_said_once(pay, done):
    ticket = await pay.manual.ask(HOW_TO, await pay.customer())
    ticket = await pay.app.owner.do(ticket, "proposals", action="credit", amount="5.00", then=[UPGRADE])
    (await pay.app.owner.decide(ticket)).raise_for_status()
    pay.stripe.faults.extend(["error"] * 9)
    assert (await pay.until_it_rests(ticket))["status"] == "needs_attention"
    _, unknown = await actions_of(pay, ticket)
    (await pay.app.owner.post(f"actions/{unknown['id']}/settlement", done=done)).raise_for_status()
    await pay.until_it_rests(ticket)
    told = " ".join(await pay.replies(ticket))
    assert (told.count("we added a credit of 5.00 USD"), told.count(MOVED)) == (int(done), 1)


async def test_the_customer_hears_of_each_refund_that_is_returned(pay):
    customer = await pay.customer()
    await pay.app.sql("UPDATE billing SET description = 'Icons' WHERE id = %s", f"{customer}-again")
    first, second = (
        {"action": "refund", "charge_id": f"{customer}-{name}", "amount": amount}
        for name, amount in (("first", "5.00"), ("again", "10.00"))
    )
    ticket = await pay.app.owner.do(await pay.manual.ask(HOW_TO, customer), "proposals", **first, then=[second])
    (await pay.app.owner.decide(ticket)).raise_for_status()
    assert (await pay.until_it_rests(ticket))["status"] == "executed"
    for refund in pay.refunds_of(customer):
        pay.stripe.settle_refund(refund["id"], "failed")
    assert (await pay.manual.conclude(ticket))["status"] == "needs_attention"
    returned = [each for each in await pay.replies(ticket) if "did not go through" in each]
    assert [("5.00 USD" in each, "10.00 USD" in each) for each in returned] == [(True, False), (False, True)]


@pytest.mark.parametrize("how", ["undo", "follow-up"])
async def test_until_one_has_had_an_effect_all_can_be_taken_back(pay, how):
    customer, ticket = await approved(pay, UPGRADE)
    pay.backend.script.append(Reply(429, {}))
    await pay.manual.conclude(ticket)
    if how == "undo":
        await pay.app.owner.do(ticket, "undo", proposal_id=ticket["proposal"]["id"])
    else:
        await write(pay.manual, ticket, "Never mind.", customer)
    await pay.manual.conclude(ticket)
    assert await states(pay, ticket) == ["undone" if how == "undo" else "void"] * 2
    assert (pay.refunds_of(customer), await net_approved(pay, ticket)) == ([], 0)


async def test_limits_count_the_sum_and_one_amount_cannot_lower_two(pay):
    customer = await pay.app.customer(charge("a", "60.00"), charge("b", "60.00", description="Icons"))
    first, second = ({"action": "refund", "charge_id": f"{customer}-{name}"} for name in "ab")
    ticket = await pay.app.owner.do(await pay.manual.ask(HOW_TO, customer), "proposals", **first, then=[second])
    assert refusal(await (await pay.app.person("agent")).decide(ticket)) == (403, "cannot_approve")
    assert refusal(await pay.app.owner.decide(ticket, amount="5.00")) == (422, "several_amounts")


@pytest.mark.parametrize(
    ("first", "then", "code"),
    [
        (SUSPEND, [UPGRADE], "wrong_status"),
        (SUSPEND, [SUSPEND], "repeated_action"),
        ({"action": "resolve"}, [SUSPEND], "no_first_action"),
        (UPGRADE, [SUSPEND] * 3, "invalid_request"),
        (UPGRADE | {"ammount": "5"}, [], "invalid_request"),
        ({"action": "credit_reversal", "charge_id": "x"}, [], "not_proposable"),
    ],
)
async def test_actions_that_do_not_hold_together_are_refused(pay, first, then, code):
    ticket = await pay.manual.ask(HOW_TO, await pay.customer())
    assert refusal(await pay.app.owner.on(ticket, "proposals", **first, then=then)) == (422, code)


async def test_each_choice_can_be_proposed_as_the_api_describes_it(pay):
    ticket = await pay.manual.ask(HOW_TO, await pay.customer())
    possible = [each for each in await pay.app.owner.read(f"tickets/{ticket['id']}/choices") if not each["obstacle"]]
    kinds = {each["kind"] for each in await pay.app.owner.read("action-kinds")}
    assert {"refund", "credit", "tier_change", "suspend"} <= {each["action"] for each in possible} <= kinds
    waiting = None
    for choice in possible:
        filled = {field["name"]: field["value"] for field in choice["form"]}
        proposal = (await pay.app.owner.do(ticket, "proposals", **choice["proposes"], **filled, replaces=waiting))[
            "proposal"
        ]
        assert (proposal["label"], proposal["target"]) == (choice["label"], choice["target"])
        waiting = proposal["id"]
