"""Actions on subscriptions, from a person's proposal to the rows: on the local ledger, at a backend, and by hand."""

import contextlib

import psycopg
import pytest

from countersign.cli import wiring
from countersign.execution import accounts
from countersign.execution.executors.registry import open_executors
from countersign.postgres.pools import open_pool
from countersign.settings import Settings
from standins.backend import SECRET, Backend
from standins.http import serving
from tests.builders import charge, credit
from tests.domain.subscribed import POLICY_TEXT
from tests.service import refusal, running, write_company
from tests.stepwise import Stepwise

AT_THE_BACKEND = '[executors]\ncancel = "webhook"\nsubscription_change = "webhook"\nrefund = "webhook"\n'


@contextlib.asynccontextmanager
async def selling(conninfo, folder, engines, policy, settings):
    async with (
        running(conninfo, write_company(folder, policy)) as app,
        wiring.open_investigator(app.roles, engines) as investigator,
        open_pool(app.roles.executor, size=4) as pool,
        open_executors(settings) as executors,
    ):
        await app.sql("UPDATE company SET lists_subscriptions = true")
        yield Stepwise(app, investigator, pool, executors=executors)


@pytest.fixture(scope="module")
async def local(new_database, engines, tmp_path_factory):
    async with selling(new_database(), tmp_path_factory.mktemp("company"), engines, POLICY_TEXT, Settings()) as desk:
        yield desk


@pytest.fixture(scope="module")
def backend():
    return Backend()


@pytest.fixture(scope="module")
async def remote(new_database, engines, tmp_path_factory, backend):
    with serving(backend.answer) as url:
        settings, folder = Settings(executor_url=url, executor_secret=SECRET), tmp_path_factory.mktemp("company")
        async with selling(new_database(), folder, engines, POLICY_TEXT + AT_THE_BACKEND, settings) as desk:
            yield desk


async def subscriber(desk, status="active"):
    """With four seats and an add-on that were renewed two days ago, and a ticket. The plan has the customer's id."""
    customer = await desk.app.customer(charge("renewal", "82.80"), plan="crew")
    await desk.app.db.execute(
        """WITH plan AS (
               INSERT INTO subscriptions (
                   id, customer_id, plan, quantity, parent_id, status, "interval", period_start, period_end, currency
               )
               SELECT id, %(c)s, plan, quantity, parent, %(status)s, 'month',
                      now() - interval '48 hours', now() + interval '672 hours', 'USD'
               FROM (VALUES (%(c)s, 'crew', 4, NULL), (%(c)s || '-t', 'terrain', 1, %(c)s))
                   AS v (id, plan, quantity, parent)
           ), invoice AS (
               INSERT INTO invoices (id, customer_id, status, issued_at, total_minor, currency, subscription_id)
               VALUES (%(c)s, %(c)s, 'paid', now() - interval '48 hours', 8280, 'USD', %(c)s)
           ), lines AS (
               INSERT INTO invoice_lines (invoice_id, id, kind, description, amount_minor, quantity) VALUES
               (%(c)s, 'seats', 'plan', 'Crew+', 6000, 4), (%(c)s, 'extra', 'addon', 'Terrain', 900, 1),
               (%(c)s, 'vat', 'tax', 'VAT', 1380, NULL)
           )
           UPDATE billing SET invoice_id = %(c)s WHERE customer_id = %(c)s""",
        {"c": customer, "status": status},
    )
    return customer, await another_ticket(desk, customer)


async def another_ticket(desk, customer):
    return await desk.ask("How wide can an exported map be?", customer)


async def carry_out(desk, ticket):
    (await desk.app.owner.decide(ticket)).raise_for_status()
    return await desk.conclude(ticket)


async def done(desk, ticket, **terms):
    return await carry_out(desk, await desk.app.owner.do(ticket, "proposals", **terms))


async def rows(desk, customer, *columns):
    found = await desk.app.sql("SELECT * FROM subscriptions WHERE customer_id = %s ORDER BY id", customer)
    return [tuple(row[column] for column in columns) for row in found]


async def last_action(desk, ticket):
    return (await desk.app.sql("SELECT * FROM actions WHERE ticket_id = %s ORDER BY position", ticket["id"]))[-1]


async def revert(desk, ticket):
    return await desk.app.owner.on(ticket, f"actions/{(await last_action(desk, ticket))['id']}/revert")


async def forgot_to_cancel(desk):
    customer, ticket = await subscriber(desk)
    then = [{"action": "cancel", "subscription_id": customer}]
    return customer, await desk.app.owner.do(
        ticket, "proposals", action="refund", charge_id=f"{customer}-renewal", then=then
    )


def revising(desk, ticket, place, **body):
    return desk.app.owner.on(ticket, "revision", proposal_id=ticket["proposal"]["id"], place=place, **body)


def outline(ticket):
    return [(each["action"], each["when"], each["amount"]) for each in ticket["proposal"]["actions"]]


async def test_a_refunded_renewal_ends_the_subscription_now_and_the_money_goes_last(local):
    customer, ticket = await forgot_to_cancel(local)
    assert outline(ticket) == [("cancel", "now", None), ("refund", None, "82.80")]
    ticket = await carry_out(local, ticket)
    assert (ticket["status"], await rows(local, customer, "status")) == ("executed", [("cancelled",)] * 2)
    assert (await local.app.owner.read(f"customers/{customer}"))["status"] == "cancelled"
    told = ticket["reply"]["text"]
    assert told.index("and its add-ons, with immediate effect") < told.index("we refunded 82.80 USD")


async def test_a_subscription_does_not_end_for_a_refund_that_has_fallen_since_the_approval(local):
    customer, ticket = await forgot_to_cancel(local)
    (await local.app.owner.decide(ticket)).raise_for_status()
    await local.app.sql("UPDATE billing SET status = 'disputed' WHERE customer_id = %s", customer)
    await local.conclude(ticket)
    assert await rows(local, customer, "status") == [("active",)] * 2
    states = await local.app.sql("SELECT state FROM actions WHERE customer_id = %s", customer)
    assert [row["state"] for row in states] == ["void", "void"]


async def test_dropping_the_refund_puts_the_cancellation_back_to_the_periods_end(local):
    _, ticket = await forgot_to_cancel(local)
    revised = (await revising(local, ticket, 1, drop=True)).raise_for_status().json()
    assert (revised["status"], outline(revised)) == ("awaiting_approval", [("cancel", "period_end", None)])
    assert refusal(await local.app.owner.decide(ticket)) == (409, "proposal_closed")
    assert refusal(await revising(local, revised, 0, drop=True)) == (422, "last_action")


async def test_what_the_customer_asked_for_and_was_dropped_is_left_open(local):
    customer, _ = await subscriber(local)
    ticket = await local.ask("I forgot to cancel before it renewed. Please cancel and refund the renewal.", customer)
    revised = (await revising(local, ticket, 1, drop=True)).raise_for_status().json()
    *_, left_open = revised["proposal"]["left_open"]
    assert left_open.startswith("Tell the customer why this was dropped: Refund 82.80 USD")
    assert (await carry_out(local, revised))["status"] == "escalated"


async def test_a_lower_refund_does_not_leave_the_subscription_ending_now(local):
    _, ticket = await forgot_to_cancel(local)
    assert refusal(await local.app.owner.decide(ticket, amount="10.00")) == (422, "changes_the_others")
    revised = (await revising(local, ticket, 1, terms={"amount": "10.00"})).raise_for_status().json()
    assert outline(revised) == [("cancel", "period_end", None), ("refund", None, "10.00")]


@pytest.mark.parametrize(
    ("place", "body", "code"),
    [
        (1, {"terms": {"amount": "82.81"}}, "too_much"),
        (1, {"terms": {"charge_id": "another"}}, "bad_term"),
        (0, {"terms": {"when": "March"}}, "bad_term"),
        (2, {"drop": True}, "no_such_action"),
        (0, {}, "invalid_request"),
    ],
)
async def test_a_revision_outside_the_policy_leaves_the_proposal_waiting(local, place, body, code):
    _, ticket = await forgot_to_cancel(local)
    assert refusal(await revising(local, ticket, place, **body)) == (422, code)
    assert (await local.read(ticket))["proposal"] == ticket["proposal"]


async def test_a_revision_sets_aside_a_draft_that_was_written_for_other_terms(local):
    customer, ticket = await subscriber(local)
    terms = {"action": "subscription_change", "subscription_id": customer, "quantity": 6, "reply": "Enjoy the six."}
    ticket = await local.app.owner.do(ticket, "proposals", **terms)
    revised = (await revising(local, ticket, 0, terms={"quantity": "3"})).raise_for_status().json()
    assert (revised["proposal"]["when"], "six" in revised["reply"]["text"]) == ("period_end", False)
    assert "Enjoy the six." in revised["proposal"]["warnings"][0]


async def test_more_seats_are_previewed_prorated_and_reverted(local):
    customer, ticket = await subscriber(local)
    terms = {"action": "subscription_change", "subscription_id": customer, "quantity": 6}
    (step,) = (await local.app.owner.do(ticket, "proposal-check", **terms))["steps"]
    assert (step["effect"]["new_amount"]["amount"], step["effect"]["proration"]["amount"]) == ("90.00", "28.00")
    ticket = await done(local, ticket, **terms)
    assert "The prorated difference of 28.00 USD" in ticket["reply"]["text"]
    assert await rows(local, customer, "quantity") == [(6,), (1,)]
    await carry_out(local, (await revert(local, ticket)).raise_for_status().json())
    assert await rows(local, customer, "quantity") == [(4,), (1,)]


async def test_a_question_after_a_change_is_answered_from_the_account_as_it_now_is(local):
    customer, _ = await subscriber(local)
    ticket = await carry_out(local, await local.ask("Please add two more seats.", customer))
    requester = {"customer_id": customer, "verified": True}
    await local.app.owner.on(ticket, "messages", text="So what will the plan cost us next month?", requester=requester)
    ticket = await local.investigate(ticket)
    assert (ticket["status"], "99.00 USD" in ticket["reply"]["text"]) == ("resolved", True)


async def test_the_local_ledger_applies_a_change_and_an_end_when_their_time_comes(local):
    customer, ticket = await subscriber(local)
    then = [{"action": "cancel", "subscription_id": f"{customer}-t"}]
    ticket = await done(local, ticket, action="subscription_change", subscription_id=customer, plan="studio", then=then)
    shown = (await local.app.owner.read(f"customers/{customer}"))["subscriptions"][0]
    assert (shown["plan"], shown["scheduled"]) == ("crew", {"plan": "studio", "quantity": 1, "interval": "month"})

    async with local.executor.connection() as conn:
        await accounts.apply_what_is_due(conn)
        assert await rows(local, customer, "plan", "status") == [("crew", "active"), ("terrain", "active")]
        earlier = ", ".join(
            f"{each} = {each} - interval '29 days'" for each in ("period_start", "period_end", "cancel_at")
        )
        await local.app.sql(f"UPDATE subscriptions SET {earlier} WHERE customer_id = %s", customer)
        await accounts.apply_what_is_due(conn)
    assert await rows(local, customer, "plan", "status", "scheduled") == [
        ("studio", "active", None),
        ("terrain", "cancelled", None),
    ]
    assert (await local.app.owner.read(f"customers/{customer}"))["plan"] == "studio"
    assert refusal(await revert(local, ticket)) == (409, "not_revertible")


async def test_a_customer_can_withdraw_a_cancellation_that_was_made_here(local):
    customer, ticket = await subscriber(local)
    await done(local, ticket, action="cancel", subscription_id=customer)
    ticket = await local.ask("I changed my mind, please undo the cancellation.", customer)
    assert outline(ticket) == [("reactivate", None, None)]


async def test_a_trials_extensions_count_together_until_one_is_reverted(local):
    customer, ticket = await subscriber(local, "trialing")
    extend = {"action": "extend_trial", "subscription_id": customer, "days": 7}
    await done(local, ticket, **extend)
    ticket = await done(local, ticket, **extend)
    assert (ticket["proposal"]["days"], "the most that we can add" in ticket["reply"]["text"]) == (3, True)
    assert refusal(await local.app.owner.on(ticket, "proposals", **extend)) == (422, "no_days_left")
    await carry_out(local, (await revert(local, ticket)).raise_for_status().json())
    assert (await local.app.owner.do(ticket, "proposals", **extend))["proposal"]["days"] == 3


async def test_a_line_goes_back_once_even_from_two_tickets(local):
    customer, first = await subscriber(local)
    terms = {"action": "refund", "charge_id": f"{customer}-renewal", "part": {"lines": [{"line_id": "extra"}]}}
    second = await local.app.owner.do(await another_ticket(local, customer), "proposals", **terms)
    await done(local, first, **terms)
    assert (await local.app.owner.decide(second)).status_code == 409
    assert refusal(await local.app.owner.on(first, "proposals", **terms)) == (422, "part_returned")
    await done(local, first, **terms | {"part": {"tax": True}})
    assert [amount for _, amount, _ in await local.app.owner.given(customer)] == ["10.80", "12.00"]


async def test_a_term_of_another_kind_does_not_refund_the_whole_charge(local):
    customer, ticket = await subscriber(local)
    wrong = await local.app.owner.on(ticket, "proposals", action="refund", charge_id=f"{customer}-renewal", quantity=1)
    assert refusal(wrong) == (422, "invalid_request")


async def test_postgres_counts_a_credit_note_against_a_refund(local):
    customer, ticket = await subscriber(local)
    ticket = await local.app.owner.do(ticket, "proposals", action="refund", charge_id=f"{customer}-renewal")
    (await local.app.owner.decide(ticket)).raise_for_status()
    await local.app.record(customer, credit("note", "1.00", of="renewal"))
    with pytest.raises(psycopg.errors.CheckViolation, match="what is left"):
        await local.app.sql(
            """WITH gone AS (DELETE FROM actions WHERE ticket_id = %s RETURNING *)
               INSERT INTO actions
                   (proposal_id, ticket_id, customer_id, terms, description, standing_before, not_before)
               SELECT proposal_id, ticket_id, customer_id, terms, description, standing_before, not_before FROM gone""",
            ticket["id"],
        )


async def test_a_subscription_takes_one_change_at_a_time(local):
    customer, first = await subscriber(local)
    first = await local.app.owner.do(first, "proposals", action="cancel", subscription_id=customer)
    (await local.app.owner.decide(first)).raise_for_status()
    more = {"action": "subscription_change", "subscription_id": customer, "quantity": 9}
    assert refusal(await local.app.owner.on(await another_ticket(local, customer), "proposals", **more)) == (
        422,
        "being_changed",
    )
    assert (await local.conclude(first))["status"] == "executed"


async def test_the_companys_own_action_is_a_task_even_in_a_trial_and_its_fields_stay_out_of_the_audit_log(local):
    _, ticket = await subscriber(local)
    ticket = await done(local, ticket, action="custom", name="lock_login", fields={"email": "lee@firm.example"})
    assert (ticket["status"], ticket["proposal"]["fields"]) == ("awaiting_task", {"email": "lee@firm.example"})
    task = await last_action(local, ticket)
    (await local.app.owner.post(f"actions/{task['id']}/settlement", done=True)).raise_for_status()
    assert "We have locked lee@firm.example." in (await local.conclude(ticket))["reply"]["text"]
    assert not await local.app.sql(
        "SELECT FROM audit WHERE data::text LIKE '%%lee@%%' AND ticket_id = %s", ticket["id"]
    )


async def test_each_choice_that_is_open_can_be_proposed_as_the_api_describes_it(local):
    _, ticket = await subscriber(local, "trialing")
    choices = await local.app.owner.read(f"tickets/{ticket['id']}/choices")
    assert len({each["title"] for each in choices}) == len(choices)
    proposed = set()
    for choice in choices:
        filled = {field["name"]: field["value"] for field in choice["form"] if field["value"]}
        (step,) = (await local.app.owner.do(ticket, "proposal-check", **choice["proposes"], **filled))["steps"]
        if step["obstacle"] is None:
            assert step["label"] == choice["label"]
            proposed.add(step["action"])
    assert proposed == {"refund", "credit", "cancel", "extend_trial", "suspend"}


async def test_the_backend_is_given_each_subscription_before_and_after(remote, backend):
    customer, ticket = await subscriber(remote)
    backend.script.append(None)
    ticket = await done(remote, ticket, action="subscription_change", subscription_id=customer, quantity=6)
    assert (await remote.conclude(ticket))["status"] == "executed"
    (asked,) = [each for each in backend.done.values() if each["customer_id"] == customer]
    (changed,) = asked["subscriptions"]
    assert (asked["action"], asked["when"], asked["proration"]) == ("subscription_change", "now", "28.00")
    assert [(changed[side]["quantity"], changed[side]["unit_amount"]) for side in ("before", "after")] == [
        (4, "15.00"),
        (6, "15.00"),
    ]


async def test_a_failure_after_the_cancellation_is_told_as_it_is(remote, backend):
    customer, ticket = await forgot_to_cancel(remote)
    backend.script.extend([{"status": "done"}, {"status": "failed"}])
    ticket = await carry_out(remote, ticket)
    told = ticket["reply"]["text"]
    assert (ticket["status"], await remote.app.owner.given(customer)) == ("needs_attention", [])
    assert ("we cancelled" in told, "refunded" in told, "has not been carried out" in told) == (True, False, True)


async def test_a_person_extends_a_trial_by_hand_where_no_executor_is_named(remote):
    customer, ticket = await subscriber(remote, "trialing")
    ticket = await done(remote, ticket, action="extend_trial", subscription_id=customer, days=2)
    assert (ticket["status"], await rows(remote, customer, "trial_end")) == ("awaiting_task", [(None,)] * 2)
    task = await last_action(remote, ticket)
    (await remote.app.owner.post(f"actions/{task['id']}/settlement", done=True)).raise_for_status()
    assert (await remote.conclude(ticket))["status"] == "executed"
    assert all(end == trial_end for end, trial_end in await rows(remote, customer, "period_end", "trial_end"))
