import asyncio
import threading
from decimal import Decimal
from uuid import UUID

import psycopg
import pytest

from countersign.cli.live import OPERATOR
from countersign.company.sources.own_entries import merge_mirrored_copies
from countersign.company.sources.refresher import SourceDown
from countersign.evals.preflight.executors import check_executors
from countersign.execution import dispatch, holds, reconciling, restores, watching
from countersign.execution.executors.registry import open_executors
from standins.http import Reply, serving
from tests.service import COMPLAINT, NO_SETTINGS, refusal
from tests.talking import say
from tests.views.test_payments_export import rows_for

OUTAGE = "Your maps were down for nine hours (INC-1). Please give us a credit for the outage."
UPGRADE = "Please upgrade us to the Agency plan."
SUSPEND = "Please suspend my account for now."
REFUNDED = [("refund", "completed", 4000)]


class Away:
    async def refresh(self, customer_id):
        raise SourceDown("The source did not answer.")


async def test_a_refund_is_made_at_stripe_under_the_actions_id(pay):
    customer, ticket = await pay.approved()
    done = await pay.manual.conclude(ticket)
    (refund,), action = pay.refunds_of(customer), await pay.action(ticket)
    assert (refund["charge"], refund["amount"]) == (pay.charge_of(customer)["id"], 4000)
    assert refund["metadata"] == {"countersign_action": str(action["id"])}
    assert str(action["id"]) in pay.stripe.keys
    assert (done["status"], await pay.ledger(customer)) == ("executed", REFUNDED)
    assert "we refunded 40.00 USD" in done["reply"]["text"]
    assert (await pay.app.owner.read(f"actions/{action['id']}/receipt"))["reference"] == refund["id"]


@pytest.mark.parametrize("keys_expire", [False, True])
@pytest.mark.parametrize(
    "faults", [["drop"], ["hang_up"], ["error_after"], ["busy", "busy"], ["hang_up", "busy", "drop"]], ids=str
)
async def test_whatever_happens_to_the_answer_there_is_one_refund_and_one_reply(pay, faults, keys_expire):
    customer = await pay.customer()
    # A part of the charge, so that Stripe's own limit cannot hide a second refund.
    _, ticket = await pay.manual.approved(COMPLAINT, customer, amount="10.00")
    pay.stripe.faults.extend(faults)
    assert (await pay.manual.conclude(ticket))["status"] == "executing"
    assert await pay.replies(ticket) == []
    if keys_expire:
        pay.stripe.keys.clear()
    assert (await pay.until_it_rests(ticket))["status"] == "executed"
    assert [refund["amount"] for refund in pay.refunds_of(customer)] == [1000]
    assert (await pay.ledger(customer), len(await pay.replies(ticket))) == ([("refund", "completed", 1000)], 1)


async def test_many_workers_at_once_make_one_refund(pay):
    customer = await pay.customer()
    _, ticket = await pay.manual.approved(COMPLAINT, customer, amount="5.00")
    await asyncio.gather(*(pay.manual.conclude(ticket) for _ in range(6)))
    assert (len(pay.refunds_of(customer)), len(await pay.ledger(customer)), len(await pay.replies(ticket))) == (1, 1, 1)


async def test_a_500_is_never_sent_again_and_goes_to_a_lead_with_its_money_reserved(pay):
    customer, ticket = await pay.approved()
    pay.stripe.faults.append("error")
    await pay.manual.conclude(ticket)
    pay.stripe.keys.clear()
    stuck = await pay.until_it_rests(ticket)
    assert (stuck["status"], pay.refunds_of(customer)) == ("needs_attention", [])
    assert "refunded" not in stuck["reply"]["text"]
    assert (await pay.manual.ask(COMPLAINT, customer))["proposal"]["action"] != "refund"
    listed = {each["ticket_id"]: each["waits_for"] for each in await pay.app.owner.read("open-actions")}
    assert listed[ticket["id"]] == "settlement"

    assert refusal(await pay.settle(ticket, await pay.app.person("agent"), done=False)) == (403, "role_too_low")
    (await pay.settle(ticket, done=False)).raise_for_status()
    assert refusal(await pay.settle(ticket, done=True)) == (409, "nothing_to_settle")
    assert (await pay.manual.conclude(ticket))["status"] == "needs_attention"
    assert len(await pay.replies(ticket)) == 1
    assert (await pay.manual.ask(COMPLAINT, customer))["proposal"]["action"] == "refund"


@pytest.mark.parametrize("a_lead_denies_it", [False, True])
async def test_a_refund_that_stripe_finishes_later_is_found_and_told(pay, a_lead_denies_it):
    customer, ticket = await pay.approved()
    pay.stripe.faults.append("error")
    await pay.until_it_rests(ticket)
    metadata = {"countersign_action": str((await pay.action(ticket))["id"])}
    pay.stripe.add_refund(pay.charge_of(customer)["id"], 4000, metadata=metadata)
    if a_lead_denies_it:
        await pay.settle(ticket, done=False)
    found = await pay.manual.conclude(ticket)
    assert (found["status"], await pay.ledger(customer)) == ("executed", REFUNDED)
    assert "we refunded 40.00 USD" in found["reply"]["text"]


async def test_while_stripe_is_away_it_fails_only_if_no_attempt_can_have_worked(pay):
    (_, never_sent), (customer, sent_once) = await pay.approved(), await pay.approved()
    pay.stripe.faults.append("drop")
    await pay.manual.conclude(sent_once)
    pay.stripe.down = True
    for ticket in (never_sent, sent_once):
        assert (await pay.until_it_rests(ticket))["status"] == "needs_attention"
    assert [(await pay.action(ticket))["state"] for ticket in (never_sent, sent_once)] == ["failed", "unknown"]
    pay.stripe.down = False
    assert ((await pay.manual.conclude(sent_once))["status"], len(pay.refunds_of(customer))) == ("executed", 1)


async def test_an_attempt_that_a_crash_cut_short_is_never_taken_for_harmless(pay):
    _, ticket = await pay.approved()
    pay.stripe.down = True
    await pay.manual.conclude(ticket)
    await pay.app.sql("UPDATE actions SET attempts = attempts + 1 WHERE ticket_id = %s", ticket["id"])
    await pay.until_it_rests(ticket)
    assert (await pay.action(ticket))["state"] == "unknown"


async def test_giving_up_on_our_own_errors_keeps_the_money_of_a_call_reserved(pay):
    _, ticket = await pay.approved()
    pay.stripe.faults.append("drop")
    await pay.manual.conclude(ticket)
    async with pay.manual.executor.connection() as conn:
        await dispatch.give_up(conn, UUID(ticket["proposal"]["id"]))
    action = await pay.action(ticket)
    assert (action["state"], action["with_a_person"]) == ("unknown", True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"disputed": True}, "disputed"),
        ({"captured": False}, "not been paid"),
        ({"customer": "cus_other"}, "another customer's"),
        ({"currency": "eur"}, "in EUR"),
        ({"amount_refunded": 100}, "only 39.00 USD"),
    ],
)
async def test_a_charge_that_stripe_sees_otherwise_is_not_refunded(pay, change, cause):
    customer, ticket = await pay.approved()
    pay.charge_of(customer).update(change)
    before = len(pay.stripe.refunds)
    assert (await pay.manual.conclude(ticket))["status"] == "needs_attention"
    assert cause in (await pay.action(ticket))["problem"]
    assert (len(pay.stripe.refunds), await pay.ledger(customer)) == (before, [])


async def test_a_pending_refund_is_told_as_pending_and_followed_until_it_is_paid(pay):
    customer, ticket = await pay.approved()
    pay.stripe.refund_status = "pending"
    told = (await pay.manual.conclude(ticket))["reply"]["text"]
    assert "we started a refund of 40.00 USD" in told
    assert "we refunded" not in told
    assert await pay.ledger(customer) == [("refund", "pending", 4000)]
    pay.stripe.settle_refund(pay.refunds_of(customer)[0]["id"], "succeeded")
    await pay.manual.conclude(ticket)
    assert (await pay.ledger(customer), await pay.replies(ticket)) == (REFUNDED, [told])


@pytest.mark.parametrize("at_first", ["pending", "succeeded"])
async def test_a_refund_that_fails_late_reopens_its_ticket_and_is_owed_again(pay, at_first):
    customer, ticket = await pay.approved()
    pay.stripe.refund_status = at_first
    await pay.manual.conclude(ticket)
    await pay.app.owner.post("closures", ticket_ids=[ticket["id"]])
    pay.stripe.settle_refund(pay.refunds_of(customer)[0]["id"], "failed", failure_reason="expired_or_canceled_card")
    await pay.manual.conclude(ticket)
    assert (await pay.manual.conclude(ticket))["status"] == "needs_attention"
    assert ["did not go through" in reply for reply in await pay.replies(ticket)] == [False, True]
    assert "expired or canceled card" in (await pay.action(ticket))["problem"]
    assert (await pay.manual.ask(COMPLAINT, customer))["proposal"]["action"] == "refund"


async def test_a_ticket_says_why_its_action_is_not_done_yet(pay):
    (_, unanswered), (customer, pending) = await pay.approved(), await pay.approved()
    await pay.app.owner.post("execution", stopped=True)
    try:
        assert (await pay.manual.conclude(unanswered))["delay"] == "held"
    finally:
        await pay.app.owner.post("execution", stopped=False)
    pay.stripe.faults.append("drop")
    assert (await pay.manual.conclude(unanswered))["delay"] == "unconfirmed"

    pay.stripe.refund_status = "pending"
    assert (await pay.manual.conclude(pending))["delay"] == "pending"
    pay.stripe.settle_refund(pay.refunds_of(customer)[0]["id"], "succeeded")
    assert (await pay.manual.conclude(pending))["delay"] is None


async def test_an_action_that_is_due_again_gets_one_job(pay):
    _, ticket = await pay.approved()
    await pay.manual.conclude(ticket)
    assert (await pay.action(ticket))["check_at"] is not None
    await pay.app.sql("DELETE FROM procrastinate_jobs")
    await pay.app.sql("UPDATE actions SET check_at = now() WHERE ticket_id = %s", ticket["id"])
    async with pay.manual.executor.connection() as conn:
        for _ in range(2):
            await watching.queue_due(conn)
    query = "SELECT id FROM procrastinate_jobs WHERE args ->> 'proposal_id' = %s"
    assert len(await pay.app.sql(query, ticket["proposal"]["id"])) == 1


async def test_nothing_is_sent_again_while_execution_is_stopped(pay):
    customer, ticket = await pay.approved()
    pay.stripe.faults.append("hang_up")
    await pay.manual.conclude(ticket)
    await pay.app.owner.post("execution", stopped=True)
    try:
        await pay.manual.conclude(ticket)
        assert pay.refunds_of(customer) == []
    finally:
        await pay.app.owner.post("execution", stopped=False)
    assert (await pay.manual.conclude(ticket))["status"] == "executed"


async def test_a_credit_is_negative_at_stripe_and_its_reversal_positive(pay):
    customer, ticket = await pay.approved(OUTAGE)
    pay.stripe.faults.append("drop")
    await pay.manual.conclude(ticket)
    pay.stripe.keys.clear()
    await pay.manual.conclude(ticket)
    assert pay.stripe.customers[customer]["balance"] == -2000
    reversal = await pay.app.owner.do(ticket, f"actions/{(await pay.action(ticket))['id']}/revert")
    await pay.manual.conclude((await pay.app.owner.decide(reversal)).raise_for_status().json())
    assert pay.stripe.customers[customer]["balance"] == 0
    await mirror(pay, customer, f"{customer}-back", 2000, claims=(await pay.action(reversal))["id"], kind="charge")
    assert await pay.app.sql("SELECT id FROM billing WHERE id = %s", f"{customer}-back") == []


async def test_a_credit_in_a_currency_that_stripe_does_not_bill_is_refused(pay):
    customer, ticket = await pay.approved(OUTAGE)
    pay.stripe.customers[customer]["currency"] = "eur"
    assert (await pay.manual.conclude(ticket))["status"] == "needs_attention"
    assert pay.stripe.customers[customer]["balance"] == 0


async def test_the_backend_is_asked_under_one_id_until_it_answers(pay):
    customer, ticket = await pay.approved(UPGRADE)
    pay.backend.script.extend([Reply(503), Reply(200, "<html>"), None])
    assert (await pay.until_it_rests(ticket))["status"] == "executed"
    action_id = str((await pay.action(ticket))["id"])
    assert pay.backend.asked == [("action.requested", action_id)] * 4
    asked = pay.backend.done[action_id]
    assert (asked["customer_id"], asked["before"]["plan"], asked["after"]["plan"]) == (customer, "studio", "agency")
    assert (await pay.app.owner.read(f"customers/{customer}"))["plan"] == "agency"


async def test_a_backend_that_hangs_is_named_in_the_log_and_on_the_ticket(pay, caplog):
    _, ticket = await pay.approved(UPGRADE)
    over = threading.Event()
    with serving(lambda _: over.wait() and None) as url:
        hanging = pay.settings.model_copy(update={"executor_url": url, "executor_timeout": 0.5})
        async with open_executors(hanging) as executors:
            await pay.having(executors=executors).manual.conclude(ticket)
        over.set()
    action = await pay.action(ticket)
    assert "gave no answer within 0.5 s" in action["problem"]
    assert f"The webhook executor has not confirmed action {action['id']}. {action['problem']}" in caplog.text


@pytest.mark.parametrize(
    ("script", "state"),
    [
        ([{"status": "failed", "detail": "The plan is\x00 closed."}], "failed"),
        ([Reply(404)] * 9, "failed"),
        ([Reply(500), *[Reply(404)] * 8], "unknown"),
        ([Reply(302, headers={"Location": "/"})] * 9, "unknown"),
        ([{"status": "done", "id": "another"}] * 9, "unknown"),
        ([{"status": "pending"}] * 9, "unknown"),
    ],
)
async def test_a_backend_that_does_not_say_done_changes_no_account(pay, script, state):
    customer, ticket = await pay.approved(UPGRADE)
    pay.backend.script.extend(script)
    ended = await pay.until_it_rests(ticket)
    assert (ended["status"], (await pay.action(ticket))["state"]) == ("needs_attention", state)
    assert "agency" not in ended["reply"]["text"]
    assert (await pay.app.owner.read(f"customers/{customer}"))["plan"] == "studio"


@pytest.mark.parametrize(
    ("done", "status", "account"), [(True, "executed", "suspended"), (False, "needs_attention", "active")]
)
async def test_an_action_with_no_executor_is_a_task_and_the_customer_hears_only_afterwards(pay, done, status, account):
    customer, ticket = await pay.approved(SUSPEND)
    for _ in range(2):
        assert (await pay.manual.conclude(ticket))["status"] == "awaiting_task"
    assert await pay.replies(ticket) == []
    assert refusal(await pay.app.owner.on(ticket, "take")) == (409, "ticket_busy")
    (await pay.settle(ticket, await pay.app.person("agent"), done=done, reference="Admin panel")).raise_for_status()
    assert (await pay.manual.conclude(ticket))["status"] == status
    assert (await pay.app.owner.read(f"customers/{customer}"))["status"] == account
    assert ["suspended" in reply for reply in await pay.replies(ticket)] == [done]


async def test_a_message_that_comes_while_a_task_is_open_waits_for_it(pay):
    customer, ticket = await pay.approved(SUSPEND)
    await pay.manual.conclude(ticket)
    requester = {"customer_id": customer, "verified": True}
    later = await pay.app.owner.on(ticket, "messages", text="How wide can an exported map be?", requester=requester)
    assert later.json()["status"] == "awaiting_task"
    await pay.settle(ticket, done=True)
    assert (await pay.manual.conclude(ticket))["status"] == "queued"
    assert "suspended" in (await pay.replies(ticket))[0]


async def test_an_action_waits_for_a_worker_that_has_the_key_and_for_the_source(pay):
    customer, ticket = await pay.approved()
    for lacking, cause in ((pay.having(executors={}), "no_executor"), (pay.having(source=Away()), "source_down")):
        await lacking.manual.conclude(ticket)
        action = await pay.action(ticket)
        assert (action["state"], action["held_for"], pay.refunds_of(customer)) == ("approved", cause, [])
    assert (await pay.manual.conclude(ticket))["status"] == "executed"


async def test_a_source_that_stays_down_is_asked_ever_less_often(pay):
    _, ticket = await pay.approved()
    await pay.app.sql("UPDATE actions SET not_before = now() - interval '1 day' WHERE ticket_id = %s", ticket["id"])
    await pay.having(source=Away()).manual.conclude(ticket)
    await pay.app.sql("DELETE FROM procrastinate_jobs")
    async with pay.manual.executor.connection() as conn:
        await holds.release(conn)
    assert (await pay.app.sql("SELECT id FROM procrastinate_jobs"), await is_due(pay, ticket)) == ([], False)
    assert (await pay.manual.conclude(ticket))["status"] == "executed"


async def their_row(pay, customer, id, amount=4000, status="completed", claims=None, kind="refund", of="again"):
    await pay.app.sql(
        """INSERT INTO billing (
               id, customer_id, kind, status, amount_minor, currency, description, occurred_at, refunds_id,
               claims_action
           ) VALUES (%s, %s, %s, %s, %s, 'USD', '', now(), %s, %s)""",
        *(id, customer, kind, status, amount, f"{customer}-{of}" if kind == "refund" else None, claims),
    )


async def mirror(pay, customer, *row, **cells):
    await their_row(pay, customer, *row, **cells)
    async with pay.manual.executor.connection() as conn:
        await merge_mirrored_copies(conn, [customer])


@pytest.mark.parametrize("marked", [False, True])
@pytest.mark.parametrize("early", [False, True])
async def test_our_refund_counts_once_whenever_the_mirror_brings_it(pay, early, marked):
    customer = await pay.customer()
    _, ticket = await pay.manual.approved(COMPLAINT, customer, amount="10.00")
    pay.stripe.faults.extend(["drop"] if early else [])
    await pay.manual.conclude(ticket)
    claims = (await pay.action(ticket))["id"] if marked else None
    await mirror(pay, customer, pay.refunds_of(customer)[0]["id"], 1000, claims=claims)
    await pay.manual.conclude(ticket)
    assert await pay.ledger(customer) == [("refund", "completed", 1000)]
    await mirror(pay, customer, f"{customer}-theirs", 1000)
    assert len(await pay.ledger(customer)) == 2


async def test_a_refund_on_a_persons_word_takes_one_later_row_for_its_own_and_fails_with_it(pay):
    customer = await pay.customer()
    await mirror(pay, customer, f"{customer}-earlier", 1000)
    _, ticket = await pay.manual.approved("Please refund my last payment.", customer, amount="10.00")
    pay.stripe.faults.append("error")
    await pay.until_it_rests(ticket)
    await mirror(pay, customer, f"{customer}-by-hand", 1000)
    await pay.settle(ticket, done=True, reference="in the dashboard")
    assert (await pay.manual.conclude(ticket))["status"] == "executed"
    assert await pay.ledger(customer) == [("refund", "completed", 1000)] * 2
    await mirror(pay, customer, f"{customer}-by-hand", 1000, "failed")
    assert (await pay.manual.conclude(ticket))["status"] == "needs_attention"


async def test_after_a_restore_a_forgotten_refund_is_not_paid_again(pay):
    customer, other = await pay.customer(), await pay.customer()
    waiting, untouched = await pay.manual.ask(COMPLAINT, customer), await pay.manual.ask(COMPLAINT, other)
    by_hand = await pay.manual.ask(SUSPEND, other)
    lost = pay.stripe.add_refund(pay.charge_of(customer)["id"], 4000, metadata={"countersign_action": "forgotten"})
    await restores.mark_restored(pay.app.db, OPERATOR)
    assert refusal(await pay.app.owner.post("execution", stopped=False)) == (409, "not_reconciled")
    async with pay.manual.executor.connection() as conn:
        for _ in range(2):
            found = await reconciling.recover_payments(conn, pay.manual.executors["stripe"])
        assert found == [reconciling.Forgotten(customer, f"a refund of 40.00 USD ({lost['id']})")]
        unsure = await reconciling.beyond_reach(conn)
        await reconciling.declare_reconciled(conn, len(found))
    (await pay.app.owner.post("execution", stopped=False)).raise_for_status()
    assert (by_hand["number"] in unsure, untouched["number"] in unsure) == (True, False)
    assert [(await pay.manual.read(each))["status"] for each in (waiting, untouched)] == [
        "escalated",
        "awaiting_approval",
    ]
    assert await pay.ledger(customer) == REFUNDED


@pytest.fixture
def refunds_by(monkeypatch):
    """Stands for another `[executors]` in the policy."""
    return lambda executor: monkeypatch.setattr(dispatch, "executor_of", lambda *_, **__: executor)


def refunding_elsewhere(pay):
    """A desk whose next fresh read shows a refund of ten dollars that a colleague made."""

    class Source:
        async def refresh(self, customer_id):
            await pay.app.sql("DELETE FROM billing WHERE id = %s", f"{customer_id}-elsewhere")
            await mirror(pay, customer_id, f"{customer_id}-elsewhere", 1000)

    return pay.having(source=Source())


async def ten_dollars(pay, customer=None):
    return await pay.manual.approved(COMPLAINT, customer or await pay.customer(), amount="10.00")


async def is_due(pay, ticket):
    query = "SELECT check_at <= now() AS due FROM actions WHERE proposal_id = %s"
    return (await pay.app.sql(query, ticket["proposal"]["id"]))[0]["due"]


@pytest.mark.parametrize(
    ("fault", "state", "status"), [("busy", "void", "queued"), ("hang_up", "unknown", "needs_attention")]
)
async def test_a_refund_made_elsewhere_between_two_attempts_stops_the_second(pay, fault, state, status):
    customer, ticket = await ten_dollars(pay)
    pay.stripe.faults.append(fault)
    await pay.manual.conclude(ticket)
    assert (await refunding_elsewhere(pay).until_it_rests(ticket))["status"] == status
    assert ((await pay.action(ticket))["state"], pay.refunds_of(customer)) == (state, [])


@pytest.mark.parametrize(("fault", "status"), [("busy", "executing"), ("drop", "executed")])
async def test_while_the_source_is_down_an_action_is_looked_for_and_not_sent_again(pay, fault, status):
    customer, ticket = await pay.approved()
    pay.stripe.faults.append(fault)
    await pay.manual.conclude(ticket)
    assert (await pay.having(source=Away()).manual.conclude(ticket))["status"] == status
    assert ((await pay.manual.conclude(ticket))["status"], len(pay.refunds_of(customer))) == ("executed", 1)


async def test_a_refund_that_a_restored_row_knows_nothing_of_is_found_and_not_failed(pay):
    customer, ticket = await pay.approved()
    pay.stripe.faults.append("busy")
    await pay.manual.conclude(ticket)
    await restores.doubt_sent_actions(pay.app.db)
    metadata = {"countersign_action": str((await pay.action(ticket))["id"])}
    await mirror(pay, customer, pay.stripe.add_refund(pay.charge_of(customer)["id"], 4000, metadata=metadata)["id"])
    assert ((await pay.manual.conclude(ticket))["status"], await pay.ledger(customer)) == ("executed", REFUNDED)


async def test_a_task_warns_of_a_refund_that_was_made_meanwhile(pay, refunds_by):
    refunds_by("manual")
    customer, ticket = await ten_dollars(pay)
    await pay.manual.conclude(ticket)
    action = await pay.action(ticket)
    assert (action["check_at"] is not None, action["problem"]) == (True, None)
    assert (await refunding_elsewhere(pay).manual.conclude(ticket))["status"] == "awaiting_task"
    (task,) = [each for each in await pay.app.owner.read("open-actions") if each["ticket_id"] == ticket["id"]]
    assert "10.00 refunded" in task["problem"]
    await pay.settle(ticket, done=True)
    assert (await pay.manual.conclude(ticket))["status"] == "executed"
    assert await pay.ledger(customer) == [("refund", "completed", 1000)]


@pytest.mark.parametrize("marked", [False, True])
async def test_a_failure_that_only_the_mirror_shows_is_told_at_once_and_owed_again(pay, refunds_by, marked):
    refunds_by("webhook")
    customer, ticket = await pay.approved()
    await pay.manual.conclude(ticket)
    action = await pay.action(ticket)
    await mirror(pay, customer, action["reference"], status="failed", claims=action["id"] if marked else None)
    assert await is_due(pay, ticket)
    assert (await pay.manual.approved(COMPLAINT, customer))[1]["status"] == "executing"
    assert (await pay.manual.conclude(ticket))["status"] == "needs_attention"
    assert "did not go through" in (await pay.replies(ticket))[-1]


async def test_a_failed_refund_that_their_system_pays_after_all_counts(pay, refunds_by):
    refunds_by("webhook")
    customer, ticket = await pay.approved()
    await pay.manual.conclude(ticket)
    reference = (await pay.action(ticket))["reference"]
    await mirror(pay, customer, reference, status="failed")
    await pay.manual.conclude(ticket)
    await mirror(pay, customer, reference)
    assert (await pay.manual.ask(COMPLAINT, customer))["proposal"]["action"] != "refund"


@pytest.mark.parametrize(("at_stripe", "mirrored"), [("succeeded", "failed"), ("failed", "completed")])
async def test_stripe_has_the_last_word_on_a_refund_that_it_made(pay, at_stripe, mirrored):
    customer, ticket = await pay.approved()
    await pay.manual.conclude(ticket)
    refund = pay.refunds_of(customer)[0]["id"]
    pay.stripe.settle_refund(refund, at_stripe)
    for _ in range(2):
        await pay.manual.conclude(ticket)
        await mirror(pay, customer, refund, status=mirrored)
    assert await pay.ledger(customer) == [("refund", "failed" if at_stripe == "failed" else "completed", 4000)]


async def test_our_refund_follows_its_charge_to_the_id_that_a_source_gives_it(pay):
    customer, ticket = await pay.approved()
    await pay.manual.conclude(ticket)
    await pay.app.sql("UPDATE billing SET id = %s WHERE id = %s", f"{customer}-new", f"{customer}-again")
    too_early = await pay.manual.ask(COMPLAINT, customer)
    await mirror(pay, customer, pay.refunds_of(customer)[0]["id"], of="new")
    assert (await pay.manual.ask(COMPLAINT, customer))["proposal"]["action"] != "refund"
    with pytest.raises(psycopg.errors.CheckViolation, match="cannot exceed"):
        await approve_unchecked(pay, too_early["proposal"]["id"])


async def approve_unchecked(pay, proposal_id):
    async with pay.app.db.transaction():
        await pay.app.sql("UPDATE proposals SET state = 'approved' WHERE id = %s", proposal_id)
        await pay.app.sql(
            """INSERT INTO approvals (proposal_id, person_id, decision, actions, edited, final)
               SELECT id, (SELECT min(id) FROM people), 'approve', actions, false, true
               FROM proposals WHERE id = %s""",
            proposal_id,
        )
        await pay.app.sql(
            """INSERT INTO actions (
                   proposal_id, ticket_id, customer_id, terms, description, standing_before, not_before
               ) SELECT id, ticket_id, customer_id, actions -> 0, '', '{}', now()
                 FROM proposals WHERE id = %s""",
            proposal_id,
        )


async def test_a_charge_that_an_action_caused_stays_in_the_ledger(pay):
    customer, ticket = await pay.approved(UPGRADE)
    await pay.manual.conclude(ticket)
    await mirror(pay, customer, f"{customer}-prorated", claims=(await pay.action(ticket))["id"], kind="charge")
    assert await pay.app.sql("SELECT kind FROM billing WHERE id = %s", f"{customer}-prorated") == [{"kind": "charge"}]


@pytest.mark.parametrize(("first_try", "counted"), [("completed", 2000), ("failed", 1000)])
async def test_all_that_a_backend_paid_for_one_action_counts(pay, refunds_by, first_try, counted):
    refunds_by("webhook")
    customer, ticket = await ten_dollars(pay)
    await pay.manual.conclude(ticket)
    action_id = (await pay.action(ticket))["id"]
    await their_row(pay, customer, f"{customer}-1", 1000, first_try, action_id)
    await mirror(pay, customer, f"{customer}-2", 1000, claims=action_id)
    assert await pay.ledger(customer) == [("refund", "completed", counted)]


async def test_a_row_that_names_its_action_leaves_a_colleagues_equal_refund_alone(pay, refunds_by):
    refunds_by("webhook")
    customer, ticket = await ten_dollars(pay)
    pay.backend.script.append({"status": "done"})
    await pay.manual.conclude(ticket)
    await their_row(pay, customer, f"{customer}-elsewhere", 1000)
    await mirror(pay, customer, f"{customer}-ours", 1000, claims=(await pay.action(ticket))["id"])
    assert await pay.ledger(customer) == [("refund", "completed", 1000)] * 2


async def test_two_tasks_that_are_alike_each_take_their_own_row(pay, refunds_by):
    refunds_by("manual")
    customer = await pay.customer()
    for _ in range(2):
        _, ticket = await pay.manual.approved("Please refund my last payment.", customer, amount="10.00")
        await pay.manual.conclude(ticket)
        await pay.settle(ticket, done=True)
        await pay.manual.conclude(ticket)
    await their_row(pay, customer, f"{customer}-1", 1000)
    await mirror(pay, customer, f"{customer}-2", 1000)
    assert await pay.ledger(customer) == [("refund", "completed", 1000)] * 2


async def test_a_reference_that_comes_only_with_the_payment_is_kept(pay, refunds_by):
    refunds_by("webhook")
    customer, ticket = await pay.approved()
    pay.backend.script.extend([{"status": "pending"}, {"status": "done", "reference": f"{customer}-paid"}])
    await pay.manual.conclude(ticket)
    await pay.app.sql("UPDATE billing SET occurred_at = now() - interval '5 days' WHERE customer_id = %s", customer)
    await mirror(pay, customer, f"{customer}-paid")
    await pay.manual.conclude(ticket)
    assert await pay.ledger(customer) == REFUNDED


async def test_a_credit_stays_given_whatever_status_the_mirror_shows(pay):
    customer, ticket = await pay.approved(OUTAGE)
    await pay.manual.conclude(ticket)
    await mirror(pay, customer, (await pay.action(ticket))["reference"], 2000, "failed", kind="credit")
    assert (await pay.manual.ask(OUTAGE, customer))["proposal"]["action"] != "credit"


async def test_a_frozen_workers_refund_counts_though_a_lead_said_it_was_not_made(pay):
    customer, ticket = await pay.approved()
    frozen, thawed, stripe = asyncio.Event(), asyncio.Event(), pay.manual.executors["stripe"]

    class Freezing:
        async def send(self, order):
            frozen.set()
            await thawed.wait()
            return await stripe.send(order)

    worker = asyncio.create_task(pay.having(executors={"stripe": Freezing()}).manual.conclude(ticket))
    await frozen.wait()
    pay.stripe.down = True
    await pay.until_it_rests(ticket)
    pay.stripe.down = False
    await pay.settle(ticket, done=False)
    await pay.manual.conclude(ticket)

    async def net():
        return sum(Decimal(total["net"]) for total in (await pay.app.owner.read("insights"))["totals"])

    before = await net()
    assert await rows_for(pay.app.owner, customer) == []
    thawed.set()
    assert ((await worker)["status"], await pay.ledger(customer)) == ("needs_attention", REFUNDED)
    (row,), (refund,) = await rows_for(pay.app.owner, customer), pay.refunds_of(customer)
    assert (row["amount"], row["status"], row["reference"]) == ("40.00", "late", refund["id"])
    assert await net() - before == 40


async def test_giving_up_on_our_own_errors_ends_no_watch_and_loses_no_settlement(pay):
    (_, watched), (_, task) = await pay.approved(), await pay.approved(SUSPEND)
    for ticket in (watched, task):
        await pay.manual.conclude(ticket)
    await pay.settle(task, done=True)
    for ticket in (watched, task):
        await pay.app.sql("UPDATE actions SET check_at = NULL WHERE ticket_id = %s", ticket["id"])
        async with pay.manual.executor.connection() as conn:
            await dispatch.give_up(conn, UUID(ticket["proposal"]["id"]))
        assert (await pay.action(ticket))["check_at"] is not None


@pytest.mark.parametrize("as_a_task", [False, True])
async def test_a_late_failure_calls_a_person_though_the_ticket_has_other_business(pay, as_a_task):
    customer, refund = await pay.approved()
    await pay.manual.conclude(refund)
    other = await say(pay.manual, refund, SUSPEND, customer)
    assert other["status"] == "awaiting_approval"
    if as_a_task:
        await pay.app.owner.decide(other)
        await pay.manual.conclude(other)
    pay.stripe.settle_refund(pay.refunds_of(customer)[0]["id"], "failed")
    await pay.manual.conclude(refund)
    if as_a_task:
        await pay.settle(other, done=True)
        await pay.manual.conclude(other)
    assert (await pay.manual.conclude(refund))["status"] == "needs_attention"
    assert sum("did not go through" in reply for reply in await pay.replies(refund)) == 1


async def test_a_late_failure_on_an_erased_ticket_tells_nobody(pay):
    customer, ticket = await pay.approved()
    await pay.manual.conclude(ticket)
    await pay.app.sql("UPDATE tickets SET erased_at = now() WHERE id = %s", ticket["id"])
    pay.stripe.settle_refund(pay.refunds_of(customer)[0]["id"], "failed")
    assert ((await pay.manual.conclude(ticket))["status"], len(await pay.replies(ticket))) == ("needs_attention", 1)


async def test_a_credit_is_found_however_many_pages_back_it_is(pay):
    customer, ticket = await pay.approved(OUTAGE)
    pay.stripe.faults.append("drop")
    await pay.manual.conclude(ticket)
    pay.stripe.keys.clear()
    for _ in range(101):
        pay.stripe.add_balance_transaction(customer, 0)
    assert (await pay.manual.conclude(ticket))["status"] == "executed"
    assert pay.stripe.customers[customer]["balance"] == -2000


async def reconcile(pay):
    await restores.mark_restored(pay.app.db, OPERATOR)
    async with pay.manual.executor.connection() as conn:
        try:
            return await reconciling.recover_payments(conn, pay.manual.executors["stripe"])
        finally:
            await reconciling.declare_reconciled(conn, 0)
            await pay.app.owner.post("execution", stopped=False)


@pytest.mark.parametrize("under_its_own_id", [False, True])
async def test_after_a_restore_an_approval_that_was_paid_since_is_over(pay, under_its_own_id):
    customer, ticket = await pay.approved(OUTAGE)
    action = await pay.action(ticket)
    metadata = {"countersign_action": str(action["id"]) if under_its_own_id else "approved again"}
    paid = pay.stripe.add_balance_transaction(customer, -2000, description=action["description"], metadata=metadata)
    await reconcile(pay)
    del pay.stripe.balance_transactions[paid["id"]]
    assert await pay.ledger(customer) == [("credit", "completed", 2000)]
    assert ((await pay.manual.conclude(ticket))["status"], (await pay.action(ticket))["state"]) == ("escalated", "void")


async def test_a_customer_whom_stripe_does_not_know_does_not_block_reconciling(pay):
    customer = await pay.customer()
    await pay.manual.ask(COMPLAINT, customer)
    del pay.stripe.customers[customer]
    assert customer not in [each.customer_id for each in await reconcile(pay)]


async def test_preflight_tries_each_executor_and_moves_nothing(pay):
    async def statuses(settings):
        return [check.status for check in await check_executors(settings, pay.app.conninfo)]

    before = len(pay.stripe.refunds), len(pay.backend.done)
    assert await statuses(pay.settings) == ["ok", "ok"]
    assert await statuses(NO_SETTINGS) == ["FAIL", "FAIL"]
    pay.stripe.down = True
    pay.backend.script.append({"status": "done"})
    assert await statuses(pay.settings) == ["FAIL", "FAIL"]
    assert (len(pay.stripe.refunds), len(pay.backend.done)) == before
