"""The local ledger pays nobody, so it must be asked for, and what it wrote is never passed off as paid."""

import pytest

from countersign.cli import wiring
from countersign.company.trial import allow_local_ledger
from tests.builders import charge
from tests.overseen import overseen
from tests.service import COMPLAINT, charged_twice, refusal

OUTAGE = "Your maps were down for nine hours (INC-1). Please give us a credit for the outage."


@pytest.fixture(scope="module")
async def _own(new_database, engines, tmp_path_factory):
    async with overseen(new_database(), tmp_path_factory.mktemp("company"), engines) as desk:
        yield desk


@pytest.fixture
async def desk(_own):
    await _own.app.sql("DELETE FROM connections")
    await allow_local_ledger(_own.app.db, allowed=True)
    return _own


async def switch_off(desk):
    await wiring.prepare(desk.app.conninfo, wiring.Company.read(desk.folder), local_ledger=False)


async def connect(desk):
    await desk.app.sql("INSERT INTO connections (name) VALUES ('source')")


async def given_in_a_trial(desk, text, *entries):
    customer, ticket = await desk.manual.approved(text, await desk.app.customer(*entries))
    assert (await desk.manual.conclude(ticket))["status"] == "executed"
    return customer


async def test_unless_it_is_asked_for_an_action_is_a_task_and_the_customer_is_told_nothing(desk):
    await switch_off(desk)
    customer, ticket = await desk.manual.approved()
    ticket = await desk.manual.conclude(ticket)
    (item,) = (await desk.app.owner.evidence(ticket))["history"]
    assert (item["action"]["waits_for"], ticket["reply"]["sent"]) == ("task", False)
    assert await desk.app.owner.given(customer) == []
    assert (await desk.status())["local_ledger"] is False


@pytest.mark.parametrize("end_the_trial", [switch_off, connect])
async def test_after_the_trial_its_rows_count_and_are_marked(desk, end_the_trial):
    customer = await given_in_a_trial(desk, COMPLAINT, *charged_twice())

    async def newest_rows():
        refund, again, _ = (await desk.app.owner.read(f"customers/{customer}"))["billing"]
        return refund["paid_nobody"], again["refunded"]

    assert await newest_rows() == (False, "40.00")
    await end_the_trial(desk)
    assert await newest_rows() == (True, "40.00")


@pytest.mark.parametrize(
    ("first", "then"),
    [
        (COMPLAINT, COMPLAINT),
        (COMPLAINT, "Where is my refund? It has not arrived yet."),
        (COMPLAINT, "What was the charge of $40 for?"),
        (OUTAGE, OUTAGE),
    ],
)
async def test_a_ticket_about_such_a_row_is_not_answered_and_goes_to_a_lead(desk, first, then):
    customer = await given_in_a_trial(desk, first, *charged_twice())
    await connect(desk)
    ticket = await desk.manual.ask(then, customer)
    assert (ticket["status"], ticket["proposal"]["action"]) == ("awaiting_approval", "escalate")
    assert "paid nobody" in " ".join(ticket["proposal"]["reasons"])
    assert refusal(await (await desk.app.person("agent")).decide(ticket)) == (403, "cannot_approve")


async def test_a_refund_of_another_charge_goes_on_as_usual(desk):
    customer = await given_in_a_trial(desk, COMPLAINT, *charged_twice(), charge("seats", "15.00", 5, "Extra seats"))
    await connect(desk)
    ticket = await desk.manual.ask("Please refund the $15 charge for extra seats.", customer)
    assert (ticket["proposal"]["charge_id"], ticket["proposal"]["warnings"]) == (f"{customer}-seats", [])


async def test_an_action_that_a_crash_left_with_the_ledger_is_not_done_there_once_it_is_off(desk):
    customer, ticket = await desk.manual.approved()
    crash = "UPDATE actions SET state = 'sent', sent_at = now(), executor = 'ledger' WHERE customer_id = %s"
    await desk.app.sql(crash, customer)
    await switch_off(desk)
    await desk.manual.conclude(ticket)
    assert (await desk.manual.action_state(ticket), await desk.app.owner.given(customer)) == ("failed", [])
