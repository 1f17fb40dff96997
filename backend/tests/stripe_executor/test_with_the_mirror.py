"""From a person's proposal, past Stripe's preview, to Stripe and back through the mirror."""

from dataclasses import dataclass
from uuid import UUID

import psycopg
import pytest

from countersign.agent.context import Conclusion
from countersign.evals.preflight.executors import check_executors
from countersign.execution import quoting
from countersign.jobs.workers import execute_worker
from tests.domain.subscribed import POLICY_TEXT
from tests.service import refusal
from tests.stepwise import Stepwise
from tests.stripe_company import STRIPE_ALONE, Company, stripe_company
from tests.stripe_executor.shop import PRICES

KINDS = ("refund", "cancel", "subscription_change", "extend_trial")
POLICY = POLICY_TEXT + "[executors]\n" + "".join(f'{kind} = "stripe"\n' for kind in KINDS)
MORE_SEATS = {"action": "subscription_change", "quantity": 6}
DOWNGRADE = {"action": "subscription_change", "plan": "studio"}


@dataclass(frozen=True)
class Desk:
    company: Company
    manual: Stepwise
    prices: dict

    async def subscriber(self, **fields):
        """With four seats and an add-on, and a ticket."""
        customer = self.company.stripe.add_customer(name="Odile Marsh")["id"]
        made = self.company.subscribe(customer, (self.prices["crew"], 4), self.prices["terrain"], **fields)
        await self.company.mirror.refresh(customer)
        return made, await self.manual.ask("How wide can an exported map be?", customer)

    async def propose(self, made, ticket, **terms):
        usual = {"subscription_id": made["id"], "replaces": ticket["proposal"]["id"]}
        return await self.manual.app.owner.do(ticket, "proposals", **usual | terms)

    async def quote(self, ticket):
        await quoting.quote(self.manual.executor, self.manual.executors, UUID(ticket["proposal"]["id"]))
        return await self.preview(ticket)

    async def preview(self, ticket):
        return (await self.manual.app.owner.evidence(ticket))["preview"]

    async def carry_out(self, ticket):
        (await self.manual.app.owner.decide(ticket)).raise_for_status()
        for _ in range(3):
            if (now := await self.manual.conclude(ticket))["status"] != "executing":
                break
        return now

    async def rows(self, made):
        """As Countersign has them, which a fresh read of Stripe must not change."""
        query = """SELECT plan, quantity, status, cancel_at::date, period_end::date, scheduled ->> 'plan' AS coming,
                          unsupported
                   FROM subscriptions WHERE customer_id = %s AND status <> 'cancelled' ORDER BY plan"""
        rows = await self.manual.app.sql(query, made["customer"])
        await self.company.mirror.refresh(made["customer"])
        assert await self.manual.app.sql(query, made["customer"]) == rows
        return [(row["plan"], row["quantity"], row["coming"], bool(row["cancel_at"])) for row in rows]


@pytest.fixture(scope="module")
async def _desk(new_database, engines, tmp_path_factory):
    source, folder = f"{STRIPE_ALONE}subscriptions = true\n", tmp_path_factory.mktemp("company")
    async with stripe_company(new_database, folder, source, POLICY) as company, company.desk(engines) as manual:
        prices = {name: company.stripe.add_price(*price)["id"] for name, price in PRICES.items()}
        company.stripe.add_customer()
        await company.sync()
        yield Desk(company, manual, prices)


@pytest.fixture
def desk(_desk):
    stripe = _desk.company.stripe
    stripe.faults.clear()
    stripe.down, stripe.permissions = False, None
    return _desk


PLAN, ADD_ON = ("crew", 4, None, False), ("terrain", 1, None, False)


@pytest.mark.parametrize(
    ("terms", "faults", "rows"),
    [
        ({"action": "cancel"}, ["drop"], [("crew", 4, None, True), ("terrain", 1, None, True)]),
        ({"action": "cancel", "add_on": True}, ["none", "none", "drop"], [PLAN, ("terrain", 1, None, True)]),
        (MORE_SEATS, ["drop"], [("crew", 6, None, False), ADD_ON]),
        (DOWNGRADE, ["none", "drop"], [("crew", 4, "studio", False), ADD_ON]),
        (DOWNGRADE, ["none", "none", "hang_up"], [("crew", 4, "studio", False), ADD_ON]),
        ({"action": "extend_trial", "days": 5}, ["error_after"], [PLAN, ADD_ON]),
    ],
)
async def test_an_action_outlasts_a_lost_answer_agrees_with_the_mirror_and_can_be_reverted(desk, terms, faults, rows):
    made, ticket = await desk.subscriber(trial_days=14 if "days" in terms else 0)
    terms, end = dict(terms), made["items"][0]["current_period_end"]
    terms |= {"subscription_id": made["items"][1]["id"]} if terms.pop("add_on", False) else {}
    ticket = await desk.propose(made, ticket, **terms)
    desk.company.stripe.faults.extend(faults)
    assert ((await desk.carry_out(ticket))["status"], await desk.rows(made)) == ("executed", rows)

    (action,) = await desk.manual.app.sql("SELECT id FROM actions WHERE ticket_id = %s", ticket["id"])
    reverting = await desk.manual.app.owner.do(ticket, f"actions/{action['id']}/revert")
    assert ((await desk.carry_out(reverting))["status"], await desk.rows(made)) == ("executed", [PLAN, ADD_ON])
    assert (made["schedule"], made["items"][0]["current_period_end"]) == (None, end)


async def test_a_forgotten_renewal_is_one_cancellation_and_one_credit_note_counted_once(desk):
    (made, ticket), stripe = await desk.subscriber(), desk.company.stripe
    charge = stripe.charges_of(made["latest_invoice"])[0]["id"]
    ticket = await desk.propose(made, ticket, action="cancel", then=[{"action": "refund", "charge_id": charge}])
    stripe.faults.extend(["drop", "drop"])
    assert ((await desk.carry_out(ticket))["status"], await desk.rows(made)) == ("executed", [])
    assert [note["total"] for note in stripe.credit_notes.values() if note["customer"] == made["customer"]] == [6900]
    assert await desk.manual.app.owner.given(made["customer"]) == [("refund", "69.00", charge)]


async def test_the_approver_is_shown_stripes_figure_and_the_customer_is_told_it(desk):
    made, ticket = await desk.subscriber()
    ticket = await desk.propose(made, ticket, **MORE_SEATS)
    ours = await desk.preview(ticket)
    assert ours["steps"][0]["effect"]["previewed_at"] is None
    assert "Stripe has not yet previewed this" in ours["warnings"][0]

    # Stripe prorates over a longer period than the one that we have read.
    made["items"][0]["current_period_start"] -= 20 * 86_400
    theirs = await desk.quote(ticket)
    effect = theirs["steps"][0]["effect"]
    assert (bool(effect["previewed_at"]), theirs["warnings"], theirs["terms"]) == (True, [], ours["terms"])
    assert float(effect["proration"]["amount"]) < float(ours["steps"][0]["effect"]["proration"]["amount"]) - 5

    await desk.carry_out(ticket)
    figure = sum(line["amount"] for line in desk.company.stripe.prorations[made["id"]]) / 100
    replies = await desk.manual.app.sql("SELECT body FROM messages WHERE ticket_id = %s ORDER BY id", ticket["id"])
    assert f"{figure:.2f}" in replies[-1]["body"]
    assert figure == pytest.approx(float(effect["proration"]["amount"]), abs=0.02)


async def test_what_stripe_cannot_do_is_shown_before_it_is_signed_and_then_fails_with_no_effect(desk):
    made, ticket = await desk.subscriber()
    ticket = await desk.propose(made, ticket, action="subscription_change", interval="year")
    unwarned = await desk.preview(ticket)
    (warning,) = (await desk.quote(ticket))["warnings"]
    assert "would charge the customer at once" in warning
    assert refusal(await desk.manual.app.owner.decide(ticket, terms=unwarned["terms"])) == (409, "terms_changed")
    assert ((await desk.carry_out(ticket))["status"], await desk.rows(made)) == ("needs_attention", [PLAN, ADD_ON])


async def test_a_later_action_is_not_blamed_for_what_an_earlier_one_has_yet_to_do(desk):
    made, ticket = await desk.subscriber()
    desk.company.stripe.update_subscription(made["id"], cancel_at_period_end=True)
    await desk.company.mirror.refresh(made["customer"])
    then = [{"action": "cancel", "subscription_id": made["items"][1]["id"]}]
    ticket = await desk.propose(made, ticket, action="reactivate", then=then)
    assert (await desk.quote(ticket))["warnings"] == []
    assert (await desk.carry_out(ticket))["status"] == "executed"
    assert await desk.rows(made) == [PLAN, ("terrain", 1, None, True)]


async def test_a_worker_asks_by_itself_and_asks_again_after_an_outage(desk):
    (made, ticket), app = await desk.subscriber(), desk.manual.app
    await app.sql("DELETE FROM procrastinate_jobs")
    proposal = (await desk.propose(made, ticket, **MORE_SEATS))["proposal"]["id"]
    desk.company.stripe.down = True
    async with execute_worker(Conclusion(desk.manual.executor, desk.manual.source, desk.manual.executors)):
        await app.until("SELECT WHERE NOT EXISTS (SELECT FROM procrastinate_jobs)")
        desk.company.stripe.down = False
        due = "UPDATE quotes SET ask_again_at = now() WHERE proposal_id = %s AND ask_again_at > now() RETURNING *"
        assert [row["answered_at"] for row in await app.sql(due, proposal)] == [None]
        await app.until("SELECT FROM quotes WHERE proposal_id = %s AND proration IS NOT NULL", proposal)


@pytest.mark.parametrize("role", ["api", "investigator"])
async def test_only_the_executor_can_say_what_stripe_answered(desk, role):
    async with await psycopg.AsyncConnection.connect(getattr(desk.manual.app.roles, role)) as conn:
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            await conn.execute("UPDATE countersign.quotes SET problem = NULL")


async def test_preflight_asks_for_what_this_set_up_needs(desk):
    desk.company.stripe.permissions = dict.fromkeys("charges customers subscriptions invoices products".split(), "read")
    check, _ = await check_executors(desk.company.mirror.settings, desk.manual.app.conninfo)
    lacking = "Charges and Refunds (write), Credit notes (write), Disputes (read), Prices (read), Subscriptions (write)"
    assert (check.status, check.detail) == ("FAIL", f"The key lacks these permissions: {lacking}.")
