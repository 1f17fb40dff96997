"""A deployment with no customers.csv: accounts from its database or from Stripe, and money from Stripe."""

import time
from dataclasses import replace

import pytest
from pydantic import SecretStr

from countersign.company.files.source_file import parse_source
from countersign.company.sources import refreshing
from countersign.company.sources.refresher import SourceDown
from countersign.evals.preflight.sources import check_sources
from countersign.jobs.mirroring import Mirror
from standins.stripe import DAY
from tests.service import COMPLAINT
from tests.stripe_company import JOINED, NARROW_KEY, STRIPE_ALONE, stripe_company


@pytest.fixture(scope="module")
async def shared(new_database, tmp_path_factory):
    folder = tmp_path_factory.mktemp("company")
    (folder / "tickets.csv").write_text("id,customer_id,body,opened_at\nT-1,5000,Hello,2026-03-04\n")
    async with stripe_company(new_database, folder, JOINED) as company:
        yield company


@pytest.fixture
async def company(shared):
    return await shared.emptied()


async def test_past_tickets_wait_for_the_customer_that_the_source_brings(company):
    await company.theirs.account(no=5000, holder="Long Known")
    await company.sync()
    joined = "SELECT name, c.status FROM past_tickets t JOIN customers c ON c.id = t.customer_id"
    assert await company.app.sql(joined) == [{"name": "Long Known", "status": "active"}]


@pytest.mark.parametrize("whole", [True, False])
async def test_every_kind_of_payment_is_read_as_the_money_moved(company, whole):
    (customer, at_stripe), stripe = await company.account(), company.stripe
    stripe.add_charge(None, 999)
    stripe.add_charge(at_stripe, 4000, "py_bank")
    stripe.add_charge(at_stripe, 4000, "ch_held", captured=False, amount_captured=0)
    stripe.add_charge(at_stripe, 4000, "ch_released", captured=False, amount_captured=4000)
    stripe.add_refund("ch_released", 4000)
    stripe.add_charge(at_stripe, 4000, "ch_part", amount_captured=2500)
    stripe.add_charge(at_stripe, 4000, "ch_disputed", disputed=True)
    stripe.add_charge(at_stripe, 4000, "ch_declined", status="failed", captured=False, amount_captured=0)
    stripe.add_charge(at_stripe, 500_00, "ch_kronur", currency="isk")
    waiting = stripe.add_refund("py_bank", 1000, status="requires_action")["id"]
    dropped = stripe.add_refund("ch_part", 1000, status="canceled")["id"]
    credit = stripe.add_balance_transaction(at_stripe, -700)["id"]
    taken_back = stripe.add_balance_transaction(at_stripe, 300)["id"]
    stripe.add_balance_transaction(at_stripe, -50, type="unapplied_from_invoice")

    await (company.sync() if whole else company.mirror.refresh(customer))
    assert await company.ledger(customer) == {
        "py_bank": ("charge", "completed", 4000, None),
        "ch_held": ("charge", "pending", 4000, None),
        "ch_released": ("charge", "failed", 4000, None),
        "ch_part": ("charge", "completed", 2500, None),
        "ch_disputed": ("charge", "disputed", 4000, None),
        "ch_declined": ("charge", "failed", 4000, None),
        "ch_kronur": ("charge", "completed", 500, None),
        waiting: ("refund", "pending", 1000, "py_bank"),
        dropped: ("refund", "failed", 1000, "ch_part"),
        credit: ("credit", "completed", 700, None),
        taken_back: ("credit_reversal", "completed", 300, credit),
    }
    assert not any(request.startswith("POST") for request in stripe.requests)
    await company.app.sql("DELETE FROM billing WHERE customer_id = %s", customer)


async def test_a_refund_is_found_however_many_pages_back_its_charge_is(company):
    (customer, at_stripe), stripe = await company.account(), company.stripe
    old = stripe.add_charge(at_stripe, 4000, created=int(time.time()) - 400 * DAY)["id"]
    for _ in range(101):
        stripe.add_refund(old, 10)
        stripe.add_charge(at_stripe, 100)
    await company.mirror.refresh(customer)
    assert len(await company.ledger(customer)) == 203
    assert (stripe.requests.count("GET /v1/charges"), stripe.requests.count("GET /v1/refunds")) == (2, 2)


async def test_a_credit_that_is_used_up_comes_with_a_fresh_read_and_stays(company):
    (customer, at_stripe), stripe = await company.account(), company.stripe
    credit = stripe.add_balance_transaction(at_stripe, -700)["id"]
    stripe.add_balance_transaction(at_stripe, 700, type="applied_to_invoice")
    await company.mirror.refresh(customer)
    await company.sync()
    assert list(await company.ledger(customer)) == [credit]


async def test_a_ledger_that_stripe_cannot_give_whole_is_not_paid_on(company):
    short, at_stripe = await company.account()
    company.stripe.add_charge(at_stripe, 4000, amount_refunded=4000)
    unknown, free = await company.theirs.account(stripe="cus_of_test_mode"), await company.theirs.account()
    assert (await company.sync()).unreadable == 2
    await company.mirror.refresh(free)
    for customer, cause in [(short, "fewer refunds"), (unknown, "Stripe has no customer")]:
        with pytest.raises(SourceDown, match=cause):
            await company.mirror.refresh(customer)


async def test_stripe_down_or_a_wrong_key_stops_a_fresh_read_and_fails_preflight(company):
    async def preflight(settings):
        return next(c.status for c in await check_sources(settings, company.app.conninfo) if c.name == "Source: Stripe")

    customer, _ = await company.account()
    assert await preflight(company.mirror.settings) == "ok"
    wrong = company.mirror.settings.model_copy(update={"stripe_key": SecretStr("sk_test_other")})
    assert await preflight(wrong) == "FAIL"
    with pytest.raises(SourceDown, match="refused the key"):
        await Mirror(company.mirror.pool, wrong).refresh(customer)
    company.stripe.down = True
    company.stripe.requests.clear()
    with pytest.raises(SourceDown, match="status 503"):
        await company.mirror.refresh(customer)
    assert len(company.stripe.requests) == 2


def charge_twice(stripe, at_stripe):
    """Returns the second charge's id."""
    return [stripe.add_charge(at_stripe, 4000, created=int(time.time()) - age * DAY)["id"] for age in (3, 2)][-1]


async def test_a_person_decides_for_both_accounts_that_share_a_stripe_id(company, engines):
    first, at_stripe = await company.account()
    second = await company.theirs.account(stripe=at_stripe)
    charge_twice(company.stripe, at_stripe)
    await company.sync()
    async with company.desk(engines) as desk:
        for customer in (first, second):
            ticket = await desk.ask(COMPLAINT, customer)
            assert ticket["proposal"]["action"] == "escalate"
            assert "unreadable-records" in [flag["rule"] for flag in ticket["flags"]]
        await company.theirs.sql("DELETE FROM accounts WHERE no = %s", int(second))
        await company.sync()
        assert (await desk.ask(COMPLAINT, first))["proposal"]["action"] == "refund"


@pytest.mark.parametrize("ours_is_listed", [False, True])
async def test_a_person_decides_while_a_row_could_be_our_refund_under_another_id(company, engines, ours_is_listed):
    (customer, at_stripe), stripe = await company.account(), company.stripe
    again = charge_twice(stripe, at_stripe)
    async with company.desk(engines) as desk:
        _, ticket = await desk.approved(customer=customer, amount="10.00")
        await desk.conclude(ticket)
        if not ours_is_listed:
            stripe.refunds.clear()
            stripe.charges[again]["amount_refunded"] = 0
        stripe.add_refund(again, 1000)
        ticket = await desk.ask("Please refund my last payment.", customer)
    doubts = [flag["message"] for flag in ticket["flags"] if flag["rule"] == "unreadable-records"]
    assert ticket["proposal"]["action"] == ("refund" if ours_is_listed else "escalate")
    assert ["countersign_action" in doubt for doubt in doubts] == ([] if ours_is_listed else [True])


async def test_our_own_refund_comes_back_and_counts_once(company, engines):
    customer, at_stripe = await company.account()
    again = charge_twice(company.stripe, at_stripe)
    async with company.desk(engines) as desk:
        _, ticket = await desk.approved(customer=customer)
        assert (await desk.conclude(ticket))["status"] == "executed"
    for read in (company.sync, lambda: company.mirror.refresh(customer)):
        await read()
        assert await company.app.owner.given(customer) == [("refund", "40.00", again)]


async def test_customers_can_come_from_stripe_too(company):
    stripe, source = company.stripe, parse_source(STRIPE_ALONE)
    stripe.add_customer("cus_plain", description="Walk In")
    stripe.add_customer("cus_both", name="Two Plans")
    stripe.add_subscription("cus_both", stripe.add_price("Maps", 40000, id="agency")["id"], status="unpaid")
    stripe.add_subscription("cus_both", stripe.add_price("Maps", 4000, nickname="Team Plan")["id"], status="past_due")
    stripe.add_customer("cus_lapsed", name="Not Paying")
    stripe.add_subscription("cus_lapsed", stripe.add_price("Maps", 100, id="price_2")["id"], status="unpaid")
    await company.sync(source)
    rows = await company.app.sql("SELECT name, plan, status FROM customers WHERE id = stripe_id ORDER BY id")
    assert [tuple(row.values()) for row in rows] == [
        ("Two Plans", "studio", "active"),
        ("Not Paying", "price_2", "suspended"),
        ("Walk In", "hobby", "active"),
    ]

    systems, pool = replace(await company.mirror.systems(), source=source), company.mirror.pool
    stripe.add_customer("cus_new", email="new@comer.example")
    assert await refreshing.refresh_requester(pool, systems, ["../charges"], "New@Comer.example") == [
        "../charges",
        "cus_new",
    ]
    stripe.delete_customer("cus_new")
    with pytest.raises(SourceDown, match="no longer have"):
        await refreshing.refresh(pool, systems, "cus_new")


async def test_preflight_names_what_the_key_may_not_read_and_fails_only_where_that_is_needed(company):
    company.stripe.permissions = NARROW_KEY
    check = next(c for c in await check_sources(company.mirror.settings, company.app.conninfo) if "Stripe" in c.name)
    assert check.status == "ok"
    assert "Invoices, Credit notes, Disputes, Events, Coupons, Prices, Products, PaymentIntents." in check.detail
    company.stripe.permissions = {"customers": "read", "subscriptions": "read"}
    check = next(c for c in await check_sources(company.mirror.settings, company.app.conninfo) if "Stripe" in c.name)
    assert (check.status, "Charges and Refunds" in check.detail) == ("FAIL", True)


async def test_a_credit_of_ours_that_is_reversed_by_hand_shows_as_taken_back(company, engines):
    (customer, at_stripe), stripe = await company.account(), company.stripe
    async with company.desk(engines) as desk:
        ticket = await desk.ask("I would like to speak to a person about my account.", customer)
        terms = {"action": "credit", "amount": "12.00", "replaces": ticket["proposal"]["id"]}
        ticket = await company.app.owner.do(ticket, "proposals", **terms)
        ticket = (await company.app.owner.decide(ticket)).raise_for_status().json()
        assert (await desk.conclude(ticket))["status"] == "executed"
    by_hand = stripe.add_balance_transaction(at_stripe, 1200)["id"]
    for read in (lambda: company.mirror.refresh(customer), company.sync, lambda: company.mirror.refresh(customer)):
        await read()
        ledger = await company.ledger(customer)
        (ours,) = ledger.keys() - {by_hand}
        assert ledger == {
            ours: ("credit", "completed", 1200, None),
            by_hand: ("credit_reversal", "completed", 1200, ours),
        }
