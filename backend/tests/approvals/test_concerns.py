"""The approver sees all that bears on a decision, and no approval ends in silence."""

import asyncio

import psycopg
import pytest

from tests.builders import charge
from tests.service import COMPLAINT, charged_twice, refusal
from tests.talking import DECLINED, new_ticket, say, write

WITHDRAWAL = "Please leave things as they are, we have sorted it out between us."
HOW_TO = "How wide can an exported map be?"
UPGRADE = "Please upgrade us to the Agency plan."


def warned_of_writing(ticket, other):
    return any("has written" in each and f"#{other['number']}" in each for each in ticket["proposal"]["warnings"])


async def from_address(manual, email, text):
    return (await manual.app.owner.post("tickets", text=text, requester={"email": email})).json()


async def audit_of(manual, ticket, event):
    query = "SELECT data FROM audit WHERE ticket_id = %s AND event = %s"
    return [row["data"] for row in await manual.app.sql(query, ticket["id"], event)]


@pytest.mark.parametrize("writer", ["holder", "contact", "by id", "on the thread"])
async def test_what_the_customers_people_write_elsewhere_warns_the_approver_at_once(manual, writer):
    customer, ticket = await new_ticket(manual)
    before = await manual.app.owner.evidence(ticket)
    await manual.app.sql("INSERT INTO contacts VALUES (%s, 'Bo Lind', %s)", customer, f"bo@{customer}.example")
    holder = (await manual.app.owner.read(f"customers/{customer}"))["email"]
    addresses = {"holder": holder.upper(), "contact": f"bo@{customer}.example", "on the thread": "cc@else.example"}
    if writer == "by id":
        other = await manual.submit(WITHDRAWAL, customer)
    else:
        other = await from_address(manual, addresses[writer], WITHDRAWAL)
    if writer == "on the thread":
        await manual.app.sql("UPDATE tickets SET follows_ticket_id = %s WHERE id = %s", ticket["id"], other["id"])

    evidence = await manual.app.owner.evidence(ticket)
    assert (ticket["proposal"]["warnings"], warned_of_writing(evidence["ticket"], other)) == ([], True)
    assert [(each["ticket_id"], each["text"]) for each in evidence["written_since"]] == [(other["id"], WITHDRAWAL)]
    assert refusal(await manual.app.owner.decide(ticket, terms=before["preview"]["terms"])) == (409, "terms_changed")
    # The API only warns.
    approved = (await manual.app.owner.decide(ticket)).raise_for_status().json()
    assert (await manual.conclude(approved))["status"] == "executed"


async def customer_at(manual, address):
    customer = await manual.app.customer(*charged_twice())
    await manual.app.sql("INSERT INTO customer_keys VALUES (%s, 'email', %s)", address, customer)
    return customer


async def test_a_colleague_who_is_no_contact_stops_an_unsent_action(manual):
    _, ticket = await manual.approved(customer=await customer_at(manual, "ann@tidewater.example"))
    other = await manual.investigate(await from_address(manual, "CFO@Tidewater.example", "Never mind, thanks."))
    again = await manual.conclude(ticket)
    assert (again["status"], warned_of_writing(again, other)) == ("awaiting_approval", True)
    assert other["status"] == "escalated"


@pytest.mark.parametrize(
    ("holders", "writer"),
    [
        (["ann@gmx.example"], "bo@gmx.example"),
        (["ann@village-net.example", "cy@village-net.example"], "bo@village-net.example"),
        (["ann@water.example"], "bo@saltwater.example"),
    ],
)
async def test_a_domain_that_is_not_the_customers_alone_makes_nobody_a_colleague(manual, holders, writer):
    customers = [await customer_at(manual, address) for address in holders]
    _, ticket = await manual.approved(customer=customers[0])
    other = await manual.investigate(await from_address(manual, writer, "Never mind, thanks."))
    assert (other["status"], (await manual.conclude(ticket))["status"]) == ("resolved", "executed")


async def test_a_second_proposal_of_the_same_action_points_to_the_first(manual):
    customer, first = await new_ticket(manual)
    await manual.ask("Don't refund it.", customer)
    (warning,) = (await manual.ask(COMPLAINT, customer))["proposal"]["warnings"]
    assert f"already waits on #{first['number']}" in warning


async def test_another_customers_message_warns_nobody(manual):
    _, ticket = await new_ticket(manual)
    await manual.ask(WITHDRAWAL, await manual.app.customer())
    assert (await manual.read(ticket))["proposal"]["warnings"] == []


async def test_a_withdrawal_that_comes_before_the_request_is_read_still_warns(manual):
    customer = await manual.app.customer(*charged_twice())
    first, second = await manual.submit(COMPLAINT, customer), await manual.submit("Never mind, thanks.", customer)
    assert (await manual.investigate(second))["proposal"]["action"] == "escalate"
    assert warned_of_writing(await manual.investigate(first), second)


@pytest.mark.parametrize("text", [WITHDRAWAL, "Thanks, all good now.", "Don't refund it.", "How do I stop the refund?"])
async def test_a_message_that_may_bear_on_an_action_is_not_answered_unread(manual, text):
    customer, _ = await new_ticket(manual)
    other = await manual.ask(text, customer)
    assert (other["status"], other["proposal"]["action"]) == ("awaiting_approval", "escalate")


async def test_an_unrelated_question_is_answered_and_each_ticket_lists_the_other(manual):
    customer, ticket = await new_ticket(manual)
    other = await manual.ask(HOW_TO, customer)
    assert (other["status"], "8,000" in other["reply"]["text"]) == ("resolved", True)
    assert warned_of_writing(await manual.read(ticket), other)
    for one, another in ((ticket, other), (other, ticket)):
        assert [each["id"] for each in (await manual.app.owner.evidence(one))["other_tickets"]] == [another["id"]]


async def test_a_late_message_on_an_older_ticket_stops_an_unsent_action(manual):
    customer = await manual.app.customer(*charged_twice())
    older = await manual.ask(HOW_TO, customer)
    _, ticket = await manual.approved(customer=customer)
    await manual.app.sql("INSERT INTO messages (ticket_id, kind, body) VALUES (%s, 'inbound', 'Stop')", older["id"])
    again = await manual.conclude(ticket)
    assert (again["status"], warned_of_writing(again, older)) == ("awaiting_approval", True)


async def test_a_warning_names_five_tickets_and_the_check_before_sending_reads_them_all(manual):
    customer, ticket = await new_ticket(manual)
    others = [await manual.submit(WITHDRAWAL, customer) for _ in range(8)]
    evidence = await manual.app.owner.evidence(ticket)
    (listed,) = (await manual.app.owner.read("tickets", customer_id=customer, status="awaiting_approval"))["items"]
    (warning,) = listed["proposal"]["warnings"]
    assert warning.endswith(f"on {', '.join('#' + str(each['number']) for each in others[:5])} and more.")
    assert (evidence["ticket"]["proposal"]["warnings"], len(evidence["written_since"])) == ([warning], 8)

    approved = (await manual.app.owner.decide(ticket)).raise_for_status().json()
    unseen = await manual.submit("One more thing.", customer)
    assert (await manual.conclude(approved))["voided"].endswith(f"on #{unseen['number']}.")


async def test_automatic_mail_does_not_crowd_a_message_out_of_the_warning(manual):
    customer, ticket = await new_ticket(manual)
    automatic = [(await manual.submit("Out of office.", customer))["id"] for _ in range(7)]
    await manual.app.sql("UPDATE messages SET set_aside = 'Automatic.' WHERE ticket_id = ANY(%s::uuid[])", automatic)
    await manual.app.sql("UPDATE tickets SET status = 'closed' WHERE id = ANY(%s::uuid[])", automatic)
    other = await manual.submit(WITHDRAWAL, customer)
    (warning,) = (await manual.read(ticket))["proposal"]["warnings"]
    assert warning.endswith(f"on #{other['number']}.")


async def test_a_warned_proposal_is_kept_out_of_a_batch(desk):
    await desk.app.sql("INSERT INTO trust (engine, action, reason, score) VALUES ('builtin', 'refund', 'test', 250)")
    customer, ticket = await new_ticket(desk.manual)
    assert ticket["id"] in [each["id"] for each in await desk.app.owner.read("batch")]
    twin = await desk.manual.ask(COMPLAINT, customer)
    assert {ticket["id"], twin["id"]} & {each["id"] for each in await desk.app.owner.read("batch")} == set()
    (await desk.app.owner.decide(ticket)).raise_for_status()
    assert twin["id"] not in [each["id"] for each in await desk.app.owner.read("batch")]
    await desk.app.sql("DELETE FROM trust")


async def test_an_unsent_action_goes_back_to_the_gate_with_its_edits(manual):
    customer, ticket = await manual.approved(amount="10.00", reply="Sorry about that.")
    other = await manual.submit(WITHDRAWAL, customer)
    again = await manual.conclude(ticket)
    assert (again["status"], again["proposal"]["amount"]) == ("awaiting_approval", "10.00")
    assert again["reply"]["text"].startswith("Sorry about that.")
    assert f"#{other['number']}" in again["voided"]
    assert (await manual.action_state(ticket), await manual.app.owner.given(customer)) == ("void", [])
    (entry,) = await audit_of(manual, ticket, "proposal.voided")
    assert (entry["customer_id"], entry["amount"], entry["cause"]) == (customer, "10.00", "customer_wrote")

    done = await manual.conclude((await manual.app.owner.decide(again)).raise_for_status().json())
    assert (done["status"], done["voided"]) == ("executed", None)
    assert await manual.app.owner.given(customer) == [("refund", "10.00", f"{customer}-again")]


async def test_the_same_words_sent_twice_do_not_hold_an_action(manual):
    customer, ticket = await manual.approved()
    await manual.submit(COMPLAINT, customer)
    assert (await manual.conclude(ticket))["status"] == "executed"


async def test_edits_survive_an_undo_and_a_follow_up(desk):
    await desk.enact("undo_seconds = 0", "undo_seconds = 600")
    customer, ticket = await desk.manual.approved(amount="10.00", reply="Sorry about that.")
    again = await desk.app.owner.do(ticket, "undo", proposal_id=ticket["proposal"]["id"])
    preview = (await desk.app.owner.evidence(again))["preview"]
    assert (preview["amount"], preview["draft"]) == ("10.00", "Sorry about that.")
    assert (await audit_of(desk.manual, ticket, "action.undone"))[0]["amount"] == "10.00"

    third = await say(desk.manual, ticket, "Any news?", customer)
    assert (third["proposal"]["amount"], third["proposal"]["proposed_amount"]) == ("10.00", "40.00")
    assert (await desk.app.owner.decide(third, amount="40.00")).json()["proposal"]["amount"] == "40.00"


async def test_an_earlier_denial_is_shown_and_needs_a_lead(manual):
    customer, ticket = await new_ticket(manual)
    agent, lead = await manual.app.person("agent"), await manual.app.person("lead")
    denied = (await agent.decide(ticket, "deny", note="Two real orders.")).json()
    assert (denied["status"], denied["reply"]["text"]) == ("denied", DECLINED)

    again = await manual.ask("You billed us double this week, please refund one.", customer)
    (warning,) = again["proposal"]["warnings"]
    assert (f"#{ticket['number']}" in warning, warning.endswith("Two real orders.")) == (True, True)
    assert refusal(await agent.decide(again)) == (403, "cannot_approve")
    assert (await lead.decide(again)).status_code == 200
    assert (await manual.ask(UPGRADE, customer))["proposal"]["warnings"] == []


async def test_the_window_is_judged_as_of_the_request(manual):
    customer = await manual.app.customer(charge("only", days=29))
    _, ticket = await manual.approved("Please refund my last payment of $40.", customer)
    await manual.app.sql(
        "UPDATE billing SET occurred_at = occurred_at - interval '5 days' WHERE customer_id = %s", customer
    )
    await manual.app.sql(
        "UPDATE proposals SET asked_at = asked_at - interval '5 days' WHERE ticket_id = %s", ticket["id"]
    )
    assert (await manual.conclude(ticket))["status"] == "executed"


@pytest.mark.parametrize("found_by", ["approving", "denying", "opening", "sending"])
async def test_a_refusal_in_place_of_a_voided_refund_waits_for_a_person(desk, found_by):
    customer = await desk.app.customer(charge("only", days=20))
    ticket = await desk.manual.ask("Please refund my last payment of $40.", customer)
    if found_by == "sending":
        (await desk.app.owner.decide(ticket)).raise_for_status()
    await desk.enact("window_days = 30", "window_days = 14")
    if found_by == "sending":
        await desk.manual.conclude(ticket)
    elif found_by == "opening":
        assert (await desk.app.owner.evidence(ticket))["preview"] is None
    else:
        decision = {"approving": "approve", "denying": "deny"}[found_by]
        assert refusal(await desk.app.owner.decide(ticket, decision)) == (409, "proposal_void")

    afresh = await desk.manual.investigate(ticket)
    assert (afresh["status"], afresh["proposal"]["action"]) == ("awaiting_approval", "resolve")
    assert "outside the refund window of 14 days" in afresh["voided"]
    assert await desk.app.owner.read(f"tickets/{ticket['id']}/replies") == []


async def test_the_second_ticket_for_one_duplicate_is_worked_afresh_once_it_is_paid(manual):
    customer, first = await new_ticket(manual)
    second = await manual.ask(COMPLAINT, customer)
    approved = (await manual.app.owner.decide(first)).json()
    assert any("facts have changed" in each for each in (await manual.read(second))["proposal"]["warnings"])
    await manual.conclude(approved)
    assert refusal(await manual.app.owner.decide(second, "deny")) == (409, "proposal_closed")
    afresh = await manual.investigate(second)
    assert (afresh["status"], "refund of 40.00 USD" in afresh["reply"]["text"]) == ("resolved", True)
    assert "Nothing is left" in afresh["voided"]


@pytest.mark.parametrize("own_words", [None, "We are looking into it."])
async def test_denying_a_hand_over_sends_only_what_the_person_wrote(manual, own_words):
    ticket = await manual.ask("Someone has hacked our account and changed the password.", await manual.app.customer())
    assert (await manual.app.owner.evidence(ticket))["preview"]["denial_reply"] is None
    denied = (await manual.app.owner.decide(ticket, "deny", reply=own_words)).json()
    sent = await manual.app.owner.read(f"tickets/{ticket['id']}/replies")
    assert (denied["status"], [each["text"] for each in sent]) == ("escalated", [own_words] if own_words else [])


@pytest.mark.parametrize("same_ticket", [True, False])
@pytest.mark.parametrize(
    "text", ["Please put it back the way it was", "Actually don't", "Can we go back to what we had?"]
)
async def test_second_thoughts_after_a_plan_change_go_to_a_person(manual, text, same_ticket):
    customer, ticket = await manual.approved(UPGRADE)
    await manual.conclude(ticket)
    after = await (say(manual, ticket, text, customer) if same_ticket else manual.ask(text, customer))
    assert (after["status"], after["proposal"]["action"]) == ("awaiting_approval", "escalate")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Oops, sent in error.", "awaiting_approval"),
        (f"{HOW_TO} Also, drop what I asked for.", "awaiting_approval"),
        ("Thanks, that worked!", "resolved"),
        (HOW_TO, "resolved"),
    ],
)
async def test_after_an_action_only_thanks_and_new_questions_are_answered_on_a_new_ticket(manual, text, status):
    customer, ticket = await manual.approved(UPGRADE)
    await manual.conclude(ticket)
    assert (await manual.ask(text, customer))["status"] == status


async def test_a_follow_up_that_does_not_ask_again_is_not_taken_for_the_same_request(manual):
    customer, ticket = await new_ticket(manual)
    after = await say(manual, ticket, "The two charges turned out to be for two shops.", customer)
    assert after["proposal"]["action"] == "escalate"


async def test_a_new_question_after_a_plan_change_is_answered(manual):
    customer, ticket = await manual.approved(UPGRADE)
    await manual.conclude(ticket)
    assert (await say(manual, ticket, HOW_TO, customer))["status"] == "resolved"


@pytest.mark.parametrize(
    "text",
    [
        "You charged us twice this week. Please do not refund the second one, it is for our other office.",
        "I see a duplicate charge of $40, but no refund is needed.",
        "You charged us twice this week. No action is required.",
        "You charged us twice this week, I see the same charge two times. Bitte nichts zurückzahlen.",
    ],
)
async def test_no_refund_is_proposed_to_someone_who_declines_one(manual, text):
    _, ticket = await new_ticket(manual, text)
    assert ticket["proposal"]["action"] == "escalate"


async def test_a_credit_is_taken_back_in_parts(manual):
    customer, ticket = await new_ticket(manual, HOW_TO)
    owner = manual.app.owner

    async def carried_out(waiting, **edits):
        await manual.conclude((await owner.decide(waiting, **edits)).raise_for_status().json())
        return (await owner.evidence(ticket))["history"][1]["action"]

    credit = await carried_out(await owner.do(ticket, "proposals", action="credit", amount="15.00"))
    credit = await carried_out(await owner.do(ticket, f"actions/{credit['id']}/revert"), amount="5.00")
    assert (credit["reverted_amount"], credit["revert"]["allowed"]) == ("5.00", True)
    rest = await owner.do(ticket, f"actions/{credit['id']}/revert")
    assert rest["proposal"]["amount"] == "10.00"
    credit = await carried_out(rest)
    assert (credit["reverted_amount"], credit["revert"]["allowed"]) == ("15.00", False)

    one_cent_more = """INSERT INTO actions (proposal_id, ticket_id, customer_id, kind, amount_minor, currency,
                                            reverts_action_id, description, standing_before, not_before)
                       VALUES (%s, %s, %s, 'credit_reversal', 1, 'USD', %s, '', '{}', now())"""
    async with manual.app.db.transaction(force_rollback=True):
        await manual.app.sql("ALTER TABLE actions DISABLE TRIGGER check_new")
        with pytest.raises(psycopg.errors.CheckViolation, match="left of its credit"):
            await manual.app.sql(one_cent_more, ticket["proposal"]["id"], ticket["id"], customer, credit["id"])


async def test_a_staff_write_that_is_repeated_under_one_key_happens_once(manual):
    customer, ticket = await new_ticket(manual, HOW_TO)

    def post(verb, key, **body):
        path = f"/api/v1/tickets/{ticket['id']}/{verb}"
        return manual.app.owner.http.post(path, json=body, headers={"Idempotency-Key": f"{customer} {key}"})

    answers = await asyncio.gather(*(post("replies", "a", text="On it.") for _ in range(4)))
    sent = await manual.app.owner.read(f"tickets/{ticket['id']}/replies")
    assert ([each.status_code for each in answers], [each["text"] for each in sent][1:]) == ([200] * 4, ["On it."])
    assert refusal(await post("replies", "a", text="Other words.")) == (422, "idempotency_key_reused")

    await write(manual, ticket, COMPLAINT, customer)
    # A refusal does not use its key up.
    assert refusal(await post("replies", "b", text="On it.")) == (409, "ticket_busy")
    decision = {"proposal_id": (await manual.investigate(ticket))["proposal"]["id"], "decision": "approve"}
    assert [(await post("decision", "b", **decision)).status_code for _ in range(2)] == [200, 200]
