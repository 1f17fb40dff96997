"""What a company is offered whose source.toml has no `subscriptions = true`, with a full key and with a narrow one."""

from dataclasses import replace

import pytest

from countersign.company.accounts import read_facts
from countersign.company.files.source_file import parse_source
from countersign.company.sources import refreshing
from tests.service import COMPLAINT
from tests.stripe_company import NARROW_KEY, STRIPE_ALONE, stripe_company

REFUND = "Please refund my last payment."
OUTAGE = "The maps were down for hours during the outage. Can I have a credit?"
KEYS = pytest.mark.parametrize("permissions", [None, NARROW_KEY], ids=["full key", "narrow key"])


@pytest.fixture(scope="module")
async def shared(new_database, tmp_path_factory, engines):
    folder = tmp_path_factory.mktemp("company")
    (folder / "incidents.csv").write_text("id,title,started_at,ended_at\nINC-1,No maps,30 hours ago,21 hours ago\n")
    async with stripe_company(new_database, folder, STRIPE_ALONE) as company, company.desk(engines) as desk:
        yield company, desk


@pytest.fixture
async def company(shared):
    return await shared[0].emptied()


@pytest.fixture
def customer(company):
    return company.stripe.add_customer(name="Mina Okafor")["id"]


@pytest.fixture
def studio(company):
    return company.stripe.add_price("Maps", 4000, lookup_key="studio")["id"]


@pytest.fixture
def ask(shared, customer):
    async def proposal_for(text):
        return (await shared[1].ask(text, customer))["proposal"]

    return proposal_for


async def test_two_subscriptions_that_renew_a_day_apart_are_no_duplicates_and_a_person_sees_both(
    company, customer, studio, ask
):
    for days_ago in (33, 34):
        company.stripe.catch_up(company.subscribe(customer, studio, days_ago=days_ago)["id"])
    proposal = await ask(COMPLAINT)
    assert proposal["action"] == "escalate"
    assert [each in str(proposal["reasons"]) for each in company.stripe.subscriptions] == [True, True]
    facts = await read_facts(company.app.db, customer, (await company.mirror.systems()).policy)
    assert (len(facts.account.charges), facts.duplicates, len(facts.standing.running)) == (4, {}, 2)
    assert not facts.lists_subscriptions

    company.stripe.permissions = NARROW_KEY
    proposal = await ask(COMPLAINT)
    assert (proposal["action"], "key read Invoices" in str(proposal["warnings"])) == ("escalate", True)


async def test_two_seats_added_one_after_the_other_are_no_duplicates(company, customer, studio, ask):
    subscription = company.subscribe(customer, studio)
    for quantity in (2, 3):
        items = [{"id": subscription["items"][0]["id"], "quantity": quantity}]
        at = subscription["created"]
        company.stripe.update_subscription(
            subscription["id"], items=items, proration_behavior="always_invoice", proration_date=at
        )
    charges = [(each["amount"], each["description"]) for each in company.stripe.charges.values()]
    assert charges[1:] == [(4000, "Subscription update")] * 2
    assert (await ask(COMPLAINT))["action"] != "refund"


async def test_an_invoice_that_was_paid_twice_is_a_duplicate(company, customer, studio, ask):
    again = company.stripe.pay_invoice(company.subscribe(customer, studio)["latest_invoice"])
    proposal = await ask(COMPLAINT)
    assert (proposal["action"], proposal["charge_id"], proposal["warnings"]) == ("refund", again["id"], [])


async def test_a_narrow_key_still_refunds_and_says_what_it_could_not_see(company, customer, studio, ask):
    company.stripe.permissions = NARROW_KEY
    company.subscribe(customer, studio)
    proposal = await ask(REFUND)
    assert (proposal["action"], proposal["amount"]) == ("refund", "40.00")
    assert ["outside Stripe" in warning for warning in proposal["warnings"]] == [True]


@pytest.mark.parametrize("way", ["credit_amount", "out_of_band_amount", "refund_amount"])
async def test_what_a_credit_note_returned_is_not_refunded_again(company, customer, studio, ask, way):
    company.stripe.add_credit_note(company.subscribe(customer, studio)["latest_invoice"], 3000, **{way: 3000})
    proposal = await ask(REFUND)
    assert (proposal["action"], proposal["amount"]) == ("refund", "10.00")


@pytest.mark.parametrize("more", [{}, {"invoices": "read"}])
async def test_a_person_decides_where_the_key_cannot_read_the_credit_note(company, customer, studio, ask, more):
    company.stripe.permissions = NARROW_KEY | more
    company.stripe.add_credit_note(company.subscribe(customer, studio)["latest_invoice"], 4000, credit_amount=4000)
    proposal = await ask(REFUND)
    assert (proposal["action"], "Credit notes" in proposal["summary"]) == ("escalate", True)
    assert (await ask(OUTAGE))["action"] == "credit"


async def test_a_credit_note_that_comes_after_the_approval_stops_the_refund_whatever_the_key(
    shared, company, customer, studio
):
    desk, company.stripe.permissions = shared[1], NARROW_KEY
    invoice = company.subscribe(customer, studio)["latest_invoice"]
    _, ticket = await desk.approved(REFUND, customer)
    company.stripe.add_credit_note(invoice, 4000, credit_amount=4000)
    await desk.conclude(ticket)
    assert (await desk.action_state(ticket), company.stripe.refunds) == ("void", {})


@KEYS
@pytest.mark.parametrize(
    ("unit", "interval", "seats", "owed"), [(4000, "month", 25, "500.00"), (36000, "year", 2, "30.00")]
)
async def test_an_outage_credit_is_a_share_of_what_is_paid(
    company, customer, ask, permissions, unit, interval, seats, owed
):
    company.stripe.permissions = permissions
    company.subscribe(customer, (company.stripe.add_price("Maps", unit, interval, lookup_key="studio")["id"], seats))
    proposal = await ask(OUTAGE)
    assert (proposal["action"], proposal["amount"]) == ("credit", owed)


async def test_a_discount_lowers_an_outage_credit_or_leaves_it_to_a_person(company, customer, studio, ask):
    company.subscribe(customer, studio, coupon=company.stripe.add_coupon(25)["id"])
    company.stripe.permissions = NARROW_KEY
    assert (await ask(OUTAGE))["action"] == "escalate"
    company.stripe.permissions = None
    assert (await ask(OUTAGE))["amount"] == "15.00"


@KEYS
async def test_a_trial_earns_no_outage_credit(company, customer, ask, permissions):
    company.stripe.permissions = permissions
    company.stripe.add_charge(customer, 500, created=company.stripe.now() - 9_000_000)
    company.subscribe(customer, company.stripe.add_price("Maps", 40000, lookup_key="agency")["id"], trial_days=14)
    assert (await ask(OUTAGE))["action"] in ("resolve", "escalate")


async def test_a_stated_monthly_amount_still_counts(company, customer, studio, ask):
    company.stripe.customers[customer]["metadata"] = {"monthly_amount": "90.00"}
    company.subscribe(customer, studio)
    assert (await ask(OUTAGE))["amount"] == "45.00"


async def test_a_plan_is_still_changed_by_tier_change_at_its_list_price(company, customer, studio, ask):
    company.subscribe(customer, studio)
    proposal = await ask("Please upgrade us to the agency plan.")
    assert proposal["action"] == "tier_change"
    assert "400.00" in " ".join(proposal["reasons"])


@KEYS
async def test_a_customer_who_left_or_is_paused_is_not_active(company, customer, studio, permissions):
    async def status():
        await company.mirror.refresh(customer)
        return (await company.app.owner.read(f"customers/{customer}"))["status"]

    company.stripe.permissions = permissions
    subscription = company.subscribe(customer, studio)
    assert await status() == "active"
    company.stripe.edit(subscription, pause_collection={"behavior": "void", "resumes_at": None})
    assert await status() == "suspended"
    company.stripe.cancel_subscription(subscription["id"])
    assert await status() == "cancelled"


async def test_a_charge_whose_dispute_was_won_can_be_refunded_or_goes_to_a_person(company, customer, ask):
    charge = company.stripe.add_charge(customer, 4000)["id"]
    company.stripe.add_dispute(charge, "won")
    assert (await ask(REFUND))["charge_id"] == charge
    company.stripe.permissions = NARROW_KEY
    assert (await ask(REFUND))["action"] == "escalate"


async def test_only_subscriptions_true_gives_the_company_their_actions(company, customer, studio):
    subscription = company.subscribe(customer, (studio, 3))
    lists = "SELECT lists_subscriptions AS so FROM company"
    asked = parse_source(f"{STRIPE_ALONE}subscriptions = true")
    await company.sync(asked)
    assert await company.app.sql(lists) == [{"so": True}]
    await refreshing.refresh(company.mirror.pool, replace(await company.mirror.systems(), source=asked), customer)
    shown = await company.app.owner.read(f"customers/{customer}")
    assert [(each["id"], each["quantity"]) for each in shown["subscriptions"]] == [(subscription["id"], 3)]
    assert [[line["amount"] for line in each["lines"]] for each in shown["invoices"]] == [["120.00"]]
    await company.sync()
    assert await company.app.sql(lists) == [{"so": False}]
