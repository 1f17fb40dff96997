import psycopg
import pytest

from countersign.oversight import trust
from countersign.postgres.pools import connect
from tests.approvals.test_staff_proposals import revert
from tests.builders import POLICY_TEXT, charge, credit
from tests.execution.test_dispatch import OUTAGE
from tests.service import COMPLAINT, charged_twice, running, write_company


@pytest.fixture(scope="module")
async def desk(new_database, engines, tmp_path_factory):
    folder = write_company(tmp_path_factory.mktemp("company"), f"{POLICY_TEXT}\n[guard]\nburst_tickets = 4\n")
    async with running(new_database(), folder, engines) as service:
        yield service


async def set_trust(desk, score, action="refund"):
    await desk.sql(
        "INSERT INTO trust (engine, action, reason, score) VALUES ('builtin', %s, 'approved', %s)", action, score
    )


async def score(desk, action="refund"):
    return next(each["score"] for each in await desk.owner.read("trust") if each["action"] == action)


async def flagged_refund(desk):
    customer = await desk.customer(*charged_twice(), credit("a", days=0.1), credit("b", days=0.2))
    ticket = await desk.owner.ask(COMPLAINT, customer)
    assert [(flag["layer"], flag["rule"]) for flag in ticket["flags"]] == [("anomaly", "repeated-money")]
    return ticket


@pytest.mark.parametrize(("decision", "expected"), [({}, 31), ({"amount": "1.00"}, 30), ({"decision": "deny"}, 20)])
async def test_trust_grows_only_with_unchanged_approvals_and_falls_on_a_denial(desk, decision, expected):
    await set_trust(desk, 30)
    await desk.owner.approve((await desk.waiting_refund())[1], **decision)
    assert await score(desk) == expected


async def test_a_revert_lowers_the_trust_of_the_engine_that_proposed_it_and_a_reset_ends_it(desk):
    await set_trust(desk, 30, "credit")
    ticket = await desk.owner.approve(await desk.owner.ask(OUTAGE, await desk.customer(charge("paid", days=20))))
    await desk.owner.approve((await revert(desk, ticket)).json())
    assert await score(desk, "credit") == 6
    await trust.reset(desk.db, "builtin", "credit", by="terminal")
    assert [(each.reason, each.score) for each in await trust.history(desk.db, None, "credit", 2)] == [
        ("reset", 0),
        ("reverted", 6),
    ]


async def test_the_investigator_can_lower_trust_and_never_raise_it(desk):
    await set_trust(desk, 30)
    async with await connect(desk.roles.investigator) as conn:
        await conn.execute("SELECT lower_trust('builtin', 'refund', 'violation', -5, NULL)")
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            await conn.execute("SELECT move_trust('builtin', 'refund', 'approved', 5, NULL)")
    assert await score(desk) == 25


async def test_one_flag_needs_a_lead_until_trust_covers_it_and_rewriting_the_proposal_does_not_help(desk):
    agent, ticket, other = await desk.person("agent"), await flagged_refund(desk), await flagged_refund(desk)
    await set_trust(desk, 199)
    assert "repeated-money" in (await agent.decide(ticket)).json()["detail"]
    await set_trust(desk, 200)
    assert (await agent.approve(ticket))["status"] == "executed"

    await set_trust(desk, 250)
    same = {"action": "refund", "charge_id": other["proposal"]["charge_id"], "replaces": other["proposal"]["id"]}
    assert (await agent.decide(await agent.do(other, "proposals", **same))).status_code == 403


async def test_repeated_money_is_caught_at_the_gate_when_the_proposals_were_made_side_by_side(desk):
    await set_trust(desk, 0)
    agent, amounts = await desk.person("agent"), ("11.00", "12.00", "13.00")
    customer = await desk.customer(*(charge(amount, amount) for amount in amounts))
    tickets = [await desk.owner.ask(f"Please refund the ${amount} charge.", customer) for amount in amounts]
    assert [ticket["flags"] for ticket in tickets] == [[]] * 3
    assert [(await agent.decide(ticket)).status_code for ticket in tickets] == [200, 200, 403]


async def test_a_burst_is_counted_by_requester_and_by_customer_and_never_across_strangers(desk):
    async def last_flags(text, **fields):
        tickets = [await desk.owner.ask(text, **fields) for _ in range(4)]
        return [[flag["rule"] for flag in ticket["flags"]] for ticket in tickets[-2:]]

    question = "How wide can an exported map be?"
    assert await last_flags(question, requester={"email": "keen@outside.example"}) == [[], ["ticket-burst"]]
    assert await last_flags(f"{question} Customer id {await desk.customer()}") == [[], ["ticket-burst"]]
    assert await last_flags(question) == [[], []]


async def test_a_day_far_above_the_usual_is_flagged_also_in_a_backlog(empty_database, engines, tmp_path):
    folder = write_company(tmp_path, POLICY_TEXT.replace('"500.00"', '"100.00"'))
    async with running(empty_database, folder, engines) as app:
        for _ in range(5):
            await app.owner.approve((await app.waiting_refund("10.00"))[1])
            await app.sql("UPDATE actions SET approved_at = approved_at - interval '1 day'")
        agent, backlog = await app.person("agent"), [(await app.waiting_refund("60.00"))[1] for _ in range(2)]
        assert [(await agent.decide(ticket)).status_code for ticket in backlog] == [200, 403]
        assert [flag["rule"] for flag in (await app.waiting_refund("60.00"))[1]["flags"]] == ["unusual-day"]


async def test_only_unflagged_proposals_of_a_trusted_kind_go_in_a_batch(desk):
    agent = await desk.person("agent")
    plain = [(await desk.waiting_refund())[1] for _ in range(2)]
    others = [
        await flagged_refund(desk),
        (await desk.waiting_refund("150.00"))[1],
        await desk.owner.ask(OUTAGE, await desk.customer(charge("paid", days=20))),
    ]
    ids = [ticket["proposal"]["id"] for ticket in plain + others]

    await set_trust(desk, 49)
    assert (await agent.post("batch", proposal_ids=ids)).json()["approved"] == []
    await set_trust(desk, 50)
    assert [ticket["proposal"]["id"] for ticket in await agent.read("batch") if ticket["proposal"]["id"] in ids] == ids[
        :2
    ]
    result = (await agent.post("batch", proposal_ids=ids)).json()

    assert (result["approved"], list(result["refused"])) == (ids[:2], ids[2:])
    assert [(await agent.settled(ticket))["status"] for ticket in plain] == ["executed"] * 2
