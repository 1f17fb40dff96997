import asyncio
from uuid import UUID

import pytest

from countersign.execution import dispatch, reporting
from tests.builders import charge, refund
from tests.service import COMPLAINT

OUTAGE = "Your maps were down for nine hours (INC-1). Please give us a credit for the outage."
UPGRADE = "Please upgrade us to the Agency plan."


@pytest.mark.parametrize(
    ("text", "before", "after", "told"),
    [
        (UPGRADE, "active", ("agency", "active"), "moved your account to the agency plan"),
        ("Please suspend my account for now.", "active", ("studio", "suspended"), "suspended your account"),
        ("Please reactivate my account.", "cancelled", ("studio", "active"), "reactivated your account"),
    ],
)
async def test_an_account_changes_only_once_approved(app, text, before, after, told):
    customer = await app.customer(status=before)

    async def standing():
        account = await app.owner.read(f"customers/{customer}")
        return account["plan"], account["status"]

    ticket = await app.owner.ask(text, customer)
    assert await standing() == ("studio", before)
    assert told in (await app.owner.approve(ticket))["reply"]["text"]
    assert await standing() == after


async def test_an_outage_is_credited_once(app):
    customer = await app.customer(charge("paid", days=20))
    first, second = [await app.owner.ask(OUTAGE, customer) for _ in range(2)]
    await app.owner.approve(first)
    assert (await app.owner.decide(second)).status_code == 409
    assert (await app.owner.settled(second))["status"] == "resolved"
    assert await app.owner.given(customer) == [("credit", "20.00", None)]


async def test_many_workers_on_one_action_carry_it_out_and_reply_once(manual):
    customer, ticket = await manual.approved()
    await asyncio.gather(*(manual.conclude(ticket) for _ in range(8)))
    await manual.conclude(ticket)
    assert len(await manual.app.owner.given(customer)) == 1
    steps = [step["step"] for step in (await manual.app.owner.evidence(ticket))["steps"]]
    assert steps[-3:] == ["decision", "execute", "reply"]


async def test_an_approved_action_reserves_its_money(manual):
    customer, _ = await manual.approved()
    assert (await manual.ask(COMPLAINT, customer))["proposal"]["action"] == "escalate"
    account = await manual.app.owner.read(f"customers/{customer}")
    assert ([row["amount"] for row in account["reserved"]], len(account["billing"])) == (["40.00"], 2)


async def test_a_crash_after_sent_is_finished_without_checking_again(manual):
    customer, ticket = await manual.approved()
    await manual.app.sql("UPDATE actions SET state = 'sent', executor = 'ledger' WHERE ticket_id = %s", ticket["id"])
    await manual.app.sql("UPDATE billing SET status = 'disputed' WHERE id = %s", f"{customer}-first")
    assert (await manual.conclude(ticket))["status"] == "executed"
    assert len(await manual.app.owner.given(customer)) == 1


async def test_a_refund_made_elsewhere_voids_the_approval(manual):
    customer, ticket = await manual.approved()
    await manual.app.record(customer, refund("elsewhere", of="again"))
    assert (await manual.conclude(ticket))["status"] == "queued"
    assert await manual.action_state(ticket) == "void"
    assert (await manual.investigate(ticket))["status"] == "resolved"
    assert len(await manual.app.owner.given(customer)) == 1


@pytest.mark.parametrize("order", [1, -1])
async def test_two_parts_of_one_charge_do_not_void_each_other(manual, order):
    customer, text = await manual.app.customer(charge("a")), "Please refund my last payment."
    tickets = [(await manual.approved(text, customer, **part))[1] for part in ({"amount": "15.00"}, {})]
    assert [(await manual.conclude(ticket))["status"] for ticket in tickets[::order]] == ["executed"] * 2
    assert sorted(amount for _, amount, _ in await manual.app.owner.given(customer)) == ["15.00", "25.00"]


async def test_an_action_that_fails_goes_to_a_person_and_the_customer_is_told_of_no_change(manual):
    customer, ticket = await manual.approved(UPGRADE, await manual.app.customer())
    await manual.app.sql("UPDATE actions SET state = 'sent', executor = 'ledger' WHERE ticket_id = %s", ticket["id"])
    await manual.app.sql("UPDATE customers SET status = 'cancelled' WHERE id = %s", customer)
    failed = await manual.conclude(ticket)
    assert (failed["status"], await manual.action_state(ticket)) == ("needs_attention", "failed")
    assert "agency" not in failed["reply"]["text"]


async def test_giving_up_frees_the_money(manual):
    customer, ticket = await manual.approved()
    async with manual.executor.connection() as conn:
        await dispatch.give_up(conn, UUID(ticket["proposal"]["id"]))
        await reporting.report(conn, UUID(ticket["proposal"]["id"]))
    assert (await manual.read(ticket))["status"] == "needs_attention"
    assert (await manual.ask(COMPLAINT, customer))["proposal"]["action"] == "refund"


async def test_a_job_for_a_proposal_that_nobody_approved_does_nothing(manual):
    customer, denied = await manual.approved(decision="deny")
    waiting = await manual.ask(COMPLAINT, customer)
    assert [(await manual.conclude(ticket))["status"] for ticket in (denied, waiting)] == [
        "denied",
        "awaiting_approval",
    ]
    assert await manual.app.owner.given(customer) == []


async def test_nothing_is_carried_out_inside_the_undo_window(manual):
    _, ticket = await manual.approved()
    await manual.app.sql("UPDATE actions SET not_before = now() + '1 hour' WHERE ticket_id = %s", ticket["id"])
    with pytest.raises(dispatch.NotDue):
        await manual.conclude(ticket)
    await manual.app.sql("UPDATE actions SET not_before = now() WHERE ticket_id = %s", ticket["id"])
    assert (await manual.conclude(ticket))["status"] == "executed"


async def test_an_approval_can_be_undone_while_execution_is_stopped(manual):
    (customer, ticket), owner = await manual.approved(), manual.app.owner
    await owner.post("execution", stopped=True)
    try:
        await manual.conclude(ticket)
        again = await owner.do(ticket, "undo", proposal_id=ticket["proposal"]["id"])
    finally:
        await owner.post("execution", stopped=False)
    await manual.conclude(ticket)
    assert (again["status"], await owner.given(customer)) == ("awaiting_approval", [])
