import asyncio

from countersign.cli import wiring
from countersign.execution import holds
from tests.builders import charge, refund
from tests.service import COMPLAINT, NO_SETTINGS, refusal


async def limit_to(desk, amount):
    await desk.enact("undo_seconds = 0", f'undo_seconds = 0\ndaily_limit = "{amount}"')


async def released(desk):
    """The tickets that the executor's chore queues again."""
    await desk.app.sql("DELETE FROM procrastinate_jobs")
    async with desk.manual.executor.connection() as conn:
        for _ in range(2):
            await holds.release(conn)
    return [row["lock"].removeprefix("execute:") for row in await desk.app.sql("SELECT lock FROM procrastinate_jobs")]


async def test_a_lead_may_stop_and_only_an_admin_may_start(desk):
    lead = await desk.app.person("lead")
    for _ in range(2):
        status = (await lead.post("execution", stopped=True)).json()
    assert (status["stopped"], status["stopped_by"]) == (True, "The lead")
    assert refusal(await lead.post("execution", stopped=False)) == (403, "role_too_low")
    assert (await desk.app.owner.post("execution", stopped=False)).json()["stopped"] is False
    entries = await desk.app.sql("SELECT event FROM audit WHERE actor_id = %s AND event ^@ 'execution'", lead.id)
    assert entries == [{"event": "execution.stopped"}]


async def test_while_stopped_an_approval_waits_and_says_why_once(desk):
    await desk.app.owner.post("execution", stopped=True)
    customer, ticket = await desk.manual.approved()
    for _ in range(3):
        assert (await desk.manual.conclude(ticket))["status"] == "executing"
    assert (await desk.manual.action_state(ticket), await desk.app.owner.given(customer)) == ("approved", [])
    assert await desk.held_steps(ticket) == ["Waiting. Execution is stopped. This goes on once an admin starts it."]
    assert (await released(desk), (await desk.status())["held_actions"]) == ([], 1)


async def test_a_held_action_says_so_when_it_comes_to_wait_for_something_else(desk):
    owner = desk.app.owner
    await owner.post("execution", stopped=True)
    _, ticket = await desk.manual.approved()
    await desk.manual.conclude(ticket)
    await owner.post("modes", shadow=True)
    try:
        await owner.post("execution", stopped=False)
        assert await released(desk) == [ticket["id"]]
        await desk.manual.conclude(ticket)
        assert ("Shadow mode is on" in (await desk.held_steps(ticket))[-1], await released(desk)) == (True, [])
    finally:
        await owner.post("modes", shadow=False)


async def test_after_a_start_the_workers_carry_on_by_themselves_and_check_the_facts_again(desk):
    await desk.app.owner.post("execution", stopped=True)
    (paid, first), (refunded, second) = await desk.manual.approved(), await desk.manual.approved()
    async with wiring.executing(desk.app.roles.executor, NO_SETTINGS):
        for ticket in (first, second):
            await desk.app.until("SELECT FROM actions WHERE ticket_id = %s AND held_for = 'stopped'", ticket["id"])
        await desk.app.record(refunded, refund("elsewhere", of="again"))
        await desk.app.owner.post("execution", stopped=False)
        assert (await desk.app.owner.settled(first))["status"] == "executed"
        await desk.app.until("SELECT FROM actions WHERE ticket_id = %s AND state = 'void'", second["id"])
    assert [len(await desk.app.owner.given(customer)) for customer in (paid, refunded)] == [1, 1]


async def test_workers_at_once_do_not_pass_the_daily_limit_and_the_rest_goes_on_the_next_day(desk):
    await limit_to(desk, "100.00")
    tickets = [(await desk.manual.approved())[1] for _ in range(6)]
    after = await asyncio.gather(*map(desk.manual.conclude, tickets))
    assert sorted(ticket["status"] for ticket in after) == ["executed"] * 2 + ["executing"] * 4
    status = await desk.status()
    assert (status["daily_limit"]["moved"], status["daily_limit_reached"]) == ("80.00", True)
    assert await released(desk) == []

    await desk.app.sql("UPDATE actions SET sent_at = sent_at - interval '1 day'")
    oldest = [ticket for ticket in after if ticket["status"] == "executing"][:2]
    assert await released(desk) == [ticket["id"] for ticket in oldest]
    assert [(await desk.manual.conclude(ticket))["status"] for ticket in oldest] == ["executed"] * 2


async def test_an_action_above_the_whole_limit_waits_for_it_to_be_raised_and_holds_up_no_other(desk):
    await limit_to(desk, "10.00")
    _, large = await desk.manual.approved()
    _, upgrade = await desk.manual.approved("Please upgrade us to the Agency plan.", await desk.app.customer())
    assert [(await desk.manual.conclude(ticket))["status"] for ticket in (large, upgrade)] == ["executing", "executed"]
    assert (await desk.held_steps(large))[0].endswith("10.00 USD. This goes on once the limit is raised.")
    await desk.enact('daily_limit = "10.00"', 'daily_limit = "40.00"')
    assert await released(desk) == [large["id"]]
    assert (await desk.manual.conclude(large))["status"] == "executed"


RATES = '[rates]\nEUR = "1.25"\n\n[approval]'


async def euros_twice(desk, amount):
    twice = [charge(id, amount, days=days, currency="EUR") for id, days in (("first", 3), ("again", 2))]
    return await desk.app.customer(*twice)


async def test_another_currency_counts_against_the_daily_limit_at_its_rate(desk):
    await limit_to(desk, "100.00")
    await desk.enact("[approval]", RATES)
    _, euros = await desk.manual.approved(COMPLAINT, await euros_twice(desk, "50.00"))
    _, dollars = await desk.manual.approved()
    assert [(await desk.manual.conclude(ticket))["status"] for ticket in (euros, dollars)] == ["executed", "executing"]
    assert (await desk.status())["daily_limit"]["moved"] == "62.50"


async def test_a_duplicate_in_a_currency_with_no_rate_goes_to_a_person_who_is_told_to_add_it(desk):
    ticket = await desk.manual.ask(COMPLAINT, await euros_twice(desk, "5.00"))
    assert ticket["proposal"]["action"] == "escalate"
    assert "Add EUR under [rates]" in " ".join(ticket["proposal"]["reasons"])


async def test_an_approved_refund_waits_for_its_rate_and_then_goes_on(desk):
    await desk.enact("[approval]", RATES)
    _, ticket = await desk.manual.approved(COMPLAINT, await euros_twice(desk, "50.00"))
    await desk.enact('EUR = "1.25"', "")
    assert (await desk.manual.conclude(ticket))["status"] == "executing"
    assert "Add EUR under [rates]" in (await desk.held_steps(ticket))[0]
    assert ticket["id"] not in await released(desk)
    await desk.enact("[rates]", '[rates]\nEUR = "1.25"')
    assert ticket["id"] in await released(desk)
    assert (await desk.manual.conclude(ticket))["status"] == "executed"


async def test_an_override_does_not_take_an_amount_with_no_rate_past_the_daily_limit(desk):
    await desk.enact('second_approver_above = "250.00"', 'daily_limit = "100000.00"')
    customer = await euros_twice(desk, "5.00")
    ticket = await desk.manual.ask(COMPLAINT, customer)
    wish = {"action": "refund", "charge_id": f"{customer}-again", "override_reason": "It is small."}
    ticket = await desk.app.owner.do(ticket, "proposals", replaces=ticket["proposal"]["id"], **wish)
    (await desk.app.owner.decide(ticket)).raise_for_status()
    assert (await desk.manual.conclude(ticket))["status"] == "executing"
    assert "Add EUR under [rates]" in (await desk.held_steps(ticket))[0]
    assert ticket["id"] not in await released(desk)


async def test_a_waiting_refund_whose_currency_has_no_rate_is_kept_and_can_be_approved_once_it_has(desk):
    await desk.enact("[approval]", RATES)
    ticket = await desk.manual.ask(COMPLAINT, await euros_twice(desk, "50.00"))
    await desk.enact('EUR = "1.25"', "")
    assert "Add EUR under [rates]" in (await desk.app.owner.evidence(ticket))["preview"]["approve"]["why_not"]
    assert refusal(await desk.app.owner.decide(ticket)) == (403, "cannot_approve")
    await desk.enact("[rates]", '[rates]\nEUR = "1.25"')
    (await (await desk.app.person("agent")).decide(ticket)).raise_for_status()
    assert (await desk.manual.conclude(ticket))["status"] == "executed"
