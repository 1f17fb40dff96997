import asyncio
import uuid

import pytest

from tests.builders import POLICY_TEXT, refund
from tests.service import COMPLAINT, refusal, running, write_company


async def test_nothing_moves_before_the_approval_and_then_it_moves_once(app):
    customer, ticket = await app.waiting_refund()
    assert (await app.owner.given(customer), ticket["reply"]["sent"]) == ([], False)

    done = await app.owner.approve(ticket)

    assert (done["status"], done["reply"]["sent"], done["reply"]["to"]) == ("executed", True, "requester")
    assert "we refunded 40.00 USD" in done["reply"]["text"]
    assert refusal(await app.owner.decide(ticket)) == (409, "proposal_closed")
    assert await app.owner.given(customer) == [("refund", "40.00", f"{customer}-again")]


async def test_a_denial_moves_nothing_and_its_reply_comes_with_it(app):
    customer, ticket = await app.waiting_refund()
    denied = (await app.owner.decide(ticket, "deny", note="Two real purchases")).json()
    assert (denied["status"], denied["reply"]["sent"]) == ("denied", True)
    assert "refunded" not in denied["reply"]["text"]
    assert (await app.owner.decide(ticket)).status_code == 409
    assert await app.owner.given(customer) == []


async def test_a_lower_amount_is_all_that_the_ledger_and_the_reply_show(app):
    customer, ticket = await app.waiting_refund()
    done = await app.owner.approve(ticket, amount="12.5")
    assert await app.owner.given(customer) == [("refund", "12.50", f"{customer}-again")]
    assert ("12.50" in done["reply"]["text"], "40.00" in done["reply"]["text"]) == (True, False)
    assert (done["proposal"]["amount"], done["proposal"]["proposed_amount"]) == ("12.50", "40.00")


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"amount": "40.01"}, "amount_too_high"),
        ({"amount": "0"}, "amount_not_positive"),
        ({"amount": "-5"}, "bad_amount"),
        ({"amount": "1.001"}, "amount_too_fine"),
        ({"amount": 5}, "invalid_request"),
        ({"amount": ""}, "invalid_request"),
        ({"ammount": "5.00"}, "invalid_request"),
        ({"reply": " "}, "invalid_request"),
    ],
)
async def test_a_bad_edit_is_refused_and_decides_nothing(app, fields, code):
    _, ticket = await app.waiting_refund()
    assert refusal(await app.owner.decide(ticket, **fields)) == (422, code)
    assert (await app.owner.settled(ticket))["status"] == "awaiting_approval"


async def test_an_edited_reply_is_sent_with_a_warning_but_code_still_says_what_was_done(app):
    _, ticket = await app.waiting_refund()
    edits = {"reply": "Sorry! Write to help@elsewhere.example.", "amount": "30.00"}
    preview = await app.owner.do(ticket, "preview", proposal_id=ticket["proposal"]["id"], **edits)
    assert "link or an address" in preview["warnings"][0]
    done = await app.owner.approve(ticket, **edits)
    assert done["reply"]["text"] == f"{edits['reply']}\n\n{preview['outcome']}"


async def test_a_decision_names_this_tickets_own_proposal(app):
    (_, ticket), (_, other) = await app.waiting_refund(), await app.waiting_refund()
    for proposal_id in (other["proposal"]["id"], str(uuid.uuid4())):
        response = await app.owner.on(ticket, "decision", proposal_id=proposal_id, decision="approve")
        assert refusal(response) == (409, "wrong_proposal")


async def test_one_of_many_racing_decisions_wins(app):
    customer, ticket = await app.waiting_refund()
    decisions = ["approve", "deny"] * 6
    statuses = [each.status_code for each in await asyncio.gather(*(app.owner.decide(ticket, d) for d in decisions))]
    assert sorted(statuses) == [200] + [409] * 11
    await app.owner.settled(ticket)
    assert len(await app.owner.given(customer)) == (decisions[statuses.index(200)] == "approve")


async def test_tickets_that_race_for_one_charge_refund_it_once_and_the_losers_are_worked_afresh(app):
    customer, first = await app.waiting_refund()
    tickets = [first, *[await app.owner.ask(COMPLAINT, customer) for _ in range(3)]]
    responses = await asyncio.gather(*map(app.owner.decide, tickets))
    assert sorted(each.status_code for each in responses) == [200, 409, 409, 409]
    # One that is worked afresh before the refund is made cannot report it as done, and goes to a person.
    ends = [(await app.owner.settled(each))["proposal"]["action"] for each in tickets]
    assert (ends.count("refund"), set(ends) <= {"refund", "resolve", "escalate"}) == (1, True)
    assert len(await app.owner.given(customer)) == 1


async def test_an_approval_is_refused_once_the_facts_have_changed_even_if_the_amount_still_fits(app):
    customer, ticket = await app.waiting_refund()
    await app.record(customer, refund("elsewhere", "1.00", of="again"))
    assert refusal(await app.owner.decide(ticket, amount="5.00")) == (409, "proposal_void")
    assert (await app.owner.settled(ticket))["proposal"]["action"] == "escalate"


async def test_an_expired_proposal_cannot_be_approved(manual):
    _, first = await manual.approved(decision="deny")
    ticket = await manual.ask(COMPLAINT, first["customer"]["id"])
    await manual.app.sql("UPDATE proposals SET expires_at = now() WHERE ticket_id = %s", ticket["id"])
    assert refusal(await manual.app.owner.decide(ticket)) == (409, "proposal_void")
    assert (await manual.read(ticket))["status"] == "queued"


async def test_an_expired_proposal_is_worked_out_afresh_unasked(app):
    _, ticket = await app.waiting_refund()
    await app.sql("UPDATE proposals SET expires_at = now() WHERE ticket_id = %s", ticket["id"])
    await app.until(
        "SELECT 1 FROM tickets WHERE id = %s AND revision = 2 AND status = 'awaiting_approval'", ticket["id"]
    )
    assert [item["proposal"]["state"] for item in (await app.owner.evidence(ticket))["history"]] == ["void", "open"]


async def test_above_an_agents_limit_a_lead_approves_and_the_console_is_told_why(app):
    agent, lead = await app.person("agent"), await app.person("lead")
    _, ticket = await app.waiting_refund("100.01")
    assert "agent's limit of 100.00 USD" in (await agent.evidence(ticket))["preview"]["approve"]["why_not"]
    assert refusal(await agent.decide(ticket)) == (403, "cannot_approve")
    assert (await lead.approve(ticket))["status"] == "executed"


async def test_above_the_threshold_two_different_people_approve_and_the_owner_is_neither(app):
    first, second = await app.person("lead"), await app.person("admin")
    customer, ticket = await app.waiting_refund("400.00")
    assert refusal(await app.owner.decide(ticket)) == (403, "cannot_approve")
    assert (await first.approve(ticket, amount="300.00"))["status"] == "awaiting_approval"
    for caller in (first, app.owner):
        assert refusal(await caller.decide(ticket)) == (403, "cannot_approve")
    assert await app.owner.given(customer) == []
    assert (await second.approve(ticket))["status"] == "executed"
    assert await app.owner.given(customer) == [("refund", "300.00", f"{customer}-again")]


async def test_two_approvers_must_sign_the_same_amount(app):
    first, second = await app.person("lead"), await app.person("lead")
    customer, ticket = await app.waiting_refund("400.00")
    await first.approve(ticket, amount="300.00")
    assert (await second.approve(ticket, amount="400.00"))["status"] == "awaiting_approval"
    assert (await first.approve(ticket))["status"] == "executed"
    assert await app.owner.given(customer) == [("refund", "400.00", f"{customer}-again")]


async def test_nobody_signs_terms_that_another_approver_changed_after_they_read_them(app):
    first, second = await app.person("lead"), await app.person("lead")
    _, ticket = await app.waiting_refund("400.00")
    read = (await second.evidence(ticket))["preview"]["terms"]
    await first.approve(ticket, reply="Other words.")
    assert refusal(await second.decide(ticket, terms=read)) == (409, "terms_changed")
    read_again = (await second.evidence(ticket))["preview"]["terms"]
    assert (await second.approve(ticket, terms=read_again))["status"] == "executed"


@pytest.mark.parametrize("change", [{"disabled": True}, {"role": "agent"}])
async def test_the_signature_of_someone_who_has_since_lost_the_authority_does_not_count(app, change):
    first, second = await app.person("lead"), await app.person("lead")
    _, ticket = await app.waiting_refund("400.00")
    await first.approve(ticket)
    await app.owner.http.patch(f"/api/v1/people/{first.id}", json=change)
    assert (await second.approve(ticket))["status"] == "awaiting_approval"


async def test_a_signature_that_its_author_corrected_does_not_count(app):
    first, second = await app.person("lead"), await app.person("lead")
    _, ticket = await app.waiting_refund("400.00")
    await first.approve(ticket)
    await first.approve(ticket, amount="260.00")
    assert (await second.approve(ticket, amount="400.00"))["status"] == "awaiting_approval"


async def test_an_approval_can_be_undone_inside_the_window_and_not_after(empty_database, engines, tmp_path):
    folder = write_company(tmp_path, POLICY_TEXT.replace("undo_seconds = 0", "undo_seconds = 600"))
    async with running(empty_database, folder, engines) as app:
        customer, ticket = await app.waiting_refund()
        assert (await app.owner.decide(ticket)).json()["status"] == "executing"
        again = await app.owner.do(ticket, "undo", proposal_id=ticket["proposal"]["id"])
        assert (again["status"], again["proposal"]["amount"]) == ("awaiting_approval", "40.00")
        assert (await app.owner.decide(ticket)).status_code == 409

        await app.owner.decide(again, amount="7.00")
        await app.sql("UPDATE actions SET not_before = now()")
        assert refusal(await app.owner.on(ticket, "undo", proposal_id=again["proposal"]["id"])) == (
            409,
            "too_late_to_undo",
        )
        await app.sql("UPDATE procrastinate_jobs SET scheduled_at = now()")
        assert (await app.owner.settled(ticket))["status"] == "executed"
        assert await app.owner.given(customer) == [("refund", "7.00", f"{customer}-again")]


async def test_the_audit_log_says_who_allowed_what_and_why_and_holds_no_text(app):
    lead = await app.person("lead")
    _, ticket = await app.waiting_refund()
    await lead.approve(ticket, note="Checked with the bank")
    done, approved = (await app.owner.read("audit", ticket_id=ticket["id"]))["items"]
    assert (approved["event"], approved["actor"], approved["note"]) == (
        "proposal.approved",
        "The lead",
        "Checked with the bank",
    )
    assert (done["event"], done["data"]["amount"]) == ("action.done", "40.00")
    assert not await app.sql("SELECT 1 FROM audit WHERE audit::text LIKE '%bank%'")
