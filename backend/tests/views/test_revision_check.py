"""What a revision would come to, before it is made."""

from tests.service import refusal


async def test_it_gives_the_steps_and_their_obstacles_and_changes_nothing(app):
    customer, ticket = await app.waiting_refund("40.00")
    refund = {"action": "refund", "charge_id": ticket["proposal"]["charge_id"]}
    ticket = await app.owner.do(ticket, "proposals", action="suspend", then=[refund], replaces=ticket["proposal"]["id"])
    proposal = {"proposal_id": ticket["proposal"]["id"]}

    async def steps(**revision):
        answer = await app.owner.on(ticket, "revision-check", **proposal, **revision)
        return [(each["action"], each["amount"], each["obstacle"]) for each in answer.json()["steps"]]

    assert await steps(place=0, drop=True) == [("refund", "40.00", None)]
    assert await steps(place=1, terms={"amount": "5"}) == [("suspend", None, None), ("refund", "5.00", None)]
    assert (await steps(place=1, terms={"amount": "41"}))[1] == ("refund", "41.00", "too_much")
    assert (await app.owner.evidence(ticket))["ticket"]["proposal"] == ticket["proposal"]
    assert await app.owner.given(customer) == []


async def test_it_refuses_another_tickets_proposal_and_one_that_no_longer_waits(app):
    (_, ticket), (_, other) = await app.waiting_refund(), await app.waiting_refund()
    revision = {"proposal_id": ticket["proposal"]["id"], "place": 0, "terms": {"amount": "5"}}
    assert refusal(await app.owner.on(other, "revision-check", **revision))[0] == 409
    await app.owner.do(ticket, "revision", **revision)
    assert refusal(await app.owner.on(ticket, "revision-check", **revision))[0] == 409
