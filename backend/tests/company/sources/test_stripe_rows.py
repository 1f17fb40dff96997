"""What Stripe's objects become. These need no database: each ends at the checked snapshot."""

import random
from datetime import UTC, datetime
from decimal import Decimal
from uuid import uuid4

import pytest
from pydantic import SecretStr

from countersign.company.files.policy_file import parse_policy
from countersign.company.files.source_file import parse_source
from countersign.company.sources.snapshots import Reader
from countersign.company.sources.spool import Spool
from countersign.company.sources.systems import Systems
from countersign.settings import Settings
from standins.stripe import DAY, KEY, running_stripe
from tests.builders import POLICY_TEXT
from tests.stripe_company import NARROW_KEY, STRIPE_ALONE

POLICY = parse_policy(f'{POLICY_TEXT}\n[plans.tiles]\nprice = "9.00"\naddon = true\n')
SOURCE = parse_source(f"{STRIPE_ALONE}subscriptions = true")
WHO = "cus_one"


@pytest.fixture(scope="module")
def server():
    with running_stripe() as stripe:
        yield stripe


@pytest.fixture
def stripe(server):
    server.clear()
    server.add_customer(WHO)
    for name, amount in (("studio", 4000), ("agency", 40000), ("tiles", 900)):
        server.add_price(name.title(), amount, id=name)
    return server


@pytest.fixture
def systems(stripe):
    return Systems(SOURCE, POLICY, Settings.model_construct(stripe_key=SecretStr(KEY), stripe_url=stripe.url))


@pytest.fixture
def read(systems):
    async def snapshot():
        """A pass and a fresh read must agree."""
        spool, reader = Spool(), Reader(SOURCE, POLICY)
        await systems.stripe.read_all(spool)
        passed = reader.snapshot(WHO, systems.spooled(spool, WHO, with_stripe=True))
        spool.close()
        fresh = reader.snapshot(WHO, (await systems.read_one(WHO))[0])
        assert (fresh, fresh.problem) == (passed, None)
        return fresh

    return snapshot


def when(seconds):
    return datetime.fromtimestamp(seconds, UTC)


def returned(found):
    return [(row.kind, row.amount_minor, row.refunds_id) for row in found.entries if row.kind != "charge"]


async def test_each_item_is_a_row_and_add_ons_hang_on_the_plan(stripe, read):
    made = stripe.add_subscription(WHO, "tiles", ("studio", 6), coupon=stripe.add_coupon(20)["id"])
    stripe.discount_item(made["id"], 0, stripe.add_coupon(12.5)["id"])
    tiles, studio = made["items"]
    found = await read()
    assert {
        (row.id, row.plan, row.quantity, row.unit_minor, row.discount_percent, row.parent_id, row.item_reference)
        for row in found.subscriptions
    } == {
        (made["id"], "studio", 6, 4000, Decimal(20), None, studio["id"]),
        (tiles["id"], "tiles", 1, 900, Decimal(30), made["id"], tiles["id"]),
    }
    shared = {(row.reference, row.period_end, row.unsupported) for row in found.subscriptions}
    assert shared == {(made["id"], when(studio["current_period_end"]), None)}
    assert found.standing.plan == "studio"


async def test_a_plan_is_known_by_its_product_and_priced_in_the_subscriptions_currency(stripe, read):
    price = stripe.add_price(
        "Studio", 48000, "month", interval_count=12, currency_options={"eur": {"unit_amount": 45000}}
    )
    stripe.add_subscription(WHO, price["id"], currency="eur")
    (row,) = (await read()).subscriptions
    assert (row.plan, row.interval, row.unit_minor, row.currency) == ("studio", "year", 45000, "EUR")


async def test_a_customers_discount_counts_where_the_subscription_has_none_and_only_for_its_products(stripe, read):
    only_tiles = stripe.add_coupon(50, applies_to={"products": [stripe.prices["tiles"]["product"]]})
    stripe.discount_customer(WHO, only_tiles["id"])
    stripe.add_subscription(WHO, "studio", "tiles")
    stripe.add_subscription(
        WHO, "agency", coupon=stripe.add_coupon(10, duration="repeating", duration_in_months=6)["id"]
    )
    percents = {row.plan: row.discount_percent for row in (await read()).subscriptions}
    assert percents == {"studio": 0, "tiles": 50, "agency": 10}


async def test_trials_ends_and_pauses_are_kept(stripe, read):
    trial, by_portal = stripe.add_subscription(WHO, "studio", trial_days=9), stripe.add_subscription(WHO, "studio")
    stripe.update_subscription(by_portal["id"], cancel_at="min_period_end")
    paused = stripe.add_subscription(WHO, "studio", pause_collection={"behavior": "void"})
    ended = stripe.cancel_subscription(stripe.add_subscription(WHO, "studio")["id"])
    stripe.add_subscription(WHO, "studio", status="incomplete_expired")
    assert {row.id: (row.status, row.trial_end, row.cancel_at) for row in (await read()).subscriptions} == {
        trial["id"]: ("trialing", when(trial["trial_end"]), None),
        by_portal["id"]: ("active", None, when(by_portal["cancel_at"])),
        paused["id"]: ("paused", None, None),
        ended["id"]: ("cancelled", None, when(ended["ended_at"])),
    }


@pytest.mark.parametrize(
    ("price", "coupon", "fields", "reason"),
    [
        ({"unit_amount": None}, None, {}, "tiers"),
        ({"transform_quantity": {"divide_by": 5, "round": "up"}}, None, {}, "packages"),
        ({"usage_type": "metered"}, None, {}, "by usage"),
        ({"interval_count": 3}, None, {}, "every 3 months"),
        ({"interval": "week"}, None, {}, "every week"),
        ({}, {"amount_off": 500}, {}, "fixed amount"),
        ({}, {"percent_off": 50, "duration": "repeating", "duration_in_months": 1}, {}, "about to end"),
        ({}, {"percent_off": 50, "duration": "once"}, {"trial_days": 7}, "about to end"),
        ({}, None, {"pending_update": {"expires_at": 1}}, "waiting for a payment"),
        ({}, None, {"status": "incomplete"}, "first payment"),
    ],
)
async def test_what_cannot_be_modelled_says_why_on_every_row(stripe, read, price, coupon, fields, reason):
    odd = stripe.add_price("Tiles", **{"unit_amount": 900} | price)["id"]
    # January is longer than the stand-in's month of a coupon.
    start = int(datetime(2024, 1, 5, tzinfo=UTC).timestamp())
    made = stripe.add_subscription(
        WHO, "studio", odd, start=start, coupon=coupon and stripe.add_coupon(**coupon)["id"], **fields
    )
    assert [reason in row.unsupported for row in (await read()).subscriptions] == [True, True]
    stripe.cancel_subscription(made["id"])
    assert [row.unsupported for row in (await read()).subscriptions] == [None, None]


async def test_only_a_schedule_of_ours_gives_what_is_scheduled(stripe, read):
    made = stripe.add_subscription(WHO, ("agency", 2), "tiles")
    schedule = stripe.add_schedule(made["id"], ("studio", 5))
    assert {(row.scheduled, "schedule" in row.unsupported) for row in (await read()).subscriptions} == {(None, True)}
    schedule["metadata"] = {"countersign_action": str(uuid4())}
    rows = {row.plan: row for row in (await read()).subscriptions}
    assert rows["agency"].scheduled == {"plan": "studio", "quantity": 5, "interval": "month", "unit_minor": 4000}
    assert (rows["agency"].cancel_at, rows["tiles"].cancel_at) == (None, rows["tiles"].period_end)
    stripe.renew(made["id"])
    found = await read()
    assert [(row.id, row.plan, row.scheduled, row.unsupported) for row in found.subscriptions] == [
        (made["id"], "studio", None, None)
    ]
    assert sorted(line.kind for line in found.lines) == ["addon", "plan", "plan"]


@pytest.mark.parametrize(
    ("inclusive", "automatic", "unit", "amounts"),
    [
        (False, False, 4000, [12000, -1200, 2700]),
        (True, False, 3200, [9840, -1200, 2160]),
        (True, True, 3200, [9840, -1200, 2160]),
    ],
)
async def test_discount_and_tax_are_lines_and_a_price_is_before_tax(stripe, read, inclusive, automatic, unit, amounts):
    rates, coupon = [stripe.add_tax_rate(25, inclusive=inclusive)["id"]], stripe.add_coupon(10)["id"]
    made = stripe.add_subscription(WHO, ("studio", 3), coupon=coupon, tax_rates=rates)
    if automatic:
        made.update(automatic_tax={"enabled": True}, default_tax_rates=[])
    found = await read()
    assert [(line.kind, line.amount_minor) for line in found.lines] == [
        *zip(("plan", "discount", "tax"), amounts, strict=True)
    ]
    assert (found.invoices[0].total_minor, found.subscriptions[0].unit_minor) == (sum(amounts), unit)


async def test_an_invoice_has_its_service_period_its_payments_and_why_it_failed(stripe, read):
    made = stripe.add_subscription(WHO, "studio", start=stripe.now() - 40 * DAY)
    stripe.declining.add(WHO)
    renewal = stripe.renew(made["id"])
    found = await read()
    row, item = next(each for each in found.invoices if each.id == renewal["id"]), made["items"][0]
    assert (row.period_start, row.period_end) == (when(item["current_period_start"]), when(item["current_period_end"]))
    assert (row.status, row.subscription_id, row.failure_reason) == (
        "open",
        made["id"],
        "Your card has insufficient funds.",
    )
    assert (row.next_attempt_at, row.url) == (when(renewal["next_payment_attempt"]), renewal["hosted_invoice_url"])
    stripe.declining.clear()
    stripe.pay_invoice(renewal["id"])
    found = await read()
    assert [each.status for each in found.entries if each.invoice_id == renewal["id"]] == ["failed", "completed"]
    assert {each.failure_reason for each in found.invoices} == {None}


async def test_lines_that_do_not_add_up_are_left_out_and_stop_refunds(stripe, read):
    stripe.add_invoice(WHO, ("Training", 5000))["total"] += 1
    found = await read()
    assert (found.lines, [doubt["stops"] for doubt in found.doubts]) == ([], ["refunds"])


async def test_a_credit_note_counts_once_whichever_ways_its_money_went(stripe, read):
    bill, action = stripe.invoices[stripe.add_subscription(WHO, ("studio", 5))["latest_invoice"]], uuid4()
    line, charge = bill["lines"][0]["id"], stripe.charges_of(bill["id"])[0]["id"]
    stripe.add_credit_note(
        bill["id"],
        lines=[{"type": "invoice_line_item", "invoice_line_item": line, "quantity": 2}],
        metadata={"countersign_action": str(action)},
        refund_amount=5000,
        credit_amount=2000,
        out_of_band_amount=1000,
    )
    found = await read()
    assert sorted(returned(found)) == [("credit", 2000, charge), ("refund", 1000, charge), ("refund", 5000, charge)]
    assert {row.claims_action for row in found.entries if row.kind != "charge"} == {action}
    assert [row.part for row in found.entries if row.part] == [{"lines": [{"line_id": line, "units": 2}], "tax": False}]


async def test_a_credit_note_on_an_invoice_that_the_balance_paid_touches_no_other_charge(stripe, read):
    stripe.add_charge(WHO, 4000)
    stripe.add_balance_transaction(WHO, -4000, type="initial")
    bill = stripe.add_invoice(WHO, ("Training", 4000))
    stripe.add_credit_note(bill["id"], 4000, credit_amount=2500, out_of_band_amount=1500)
    assert returned(await read()) == [("credit", 2500, None)]


async def test_an_overpayment_that_went_to_the_balance_has_returned_the_second_charge(stripe, read):
    bill = stripe.add_invoice(WHO, ("Training", 4000), at=stripe.now() - DAY)["id"]
    again = stripe.pay_invoice(bill)["id"]
    stripe.add_balance_transaction(WHO, -4000, type="invoice_overpaid", invoice=bill)
    assert returned(await read()) == [("credit", 4000, again)]
    stripe.permissions = NARROW_KEY
    assert [doubt["stops"] for doubt in (await read()).doubts if "overpayment" in doubt["why"]] == ["refunds"]


async def test_a_debit_takes_back_the_credit_of_its_amount_or_else_what_is_unspent(stripe, read):
    first, second = (stripe.add_balance_transaction(WHO, amount)["id"] for amount in (-700, -300))
    stripe.add_balance_transaction(WHO, 700)
    stripe.add_balance_transaction(WHO, 200, type="applied_to_invoice")
    stripe.add_balance_transaction(WHO, 5000)
    assert returned(await read())[2:] == [("credit_reversal", 700, first), ("credit_reversal", 100, second)]


@pytest.mark.parametrize(
    ("outcome", "status"),
    [("won", "completed"), ("warning_closed", "completed"), ("lost", "disputed"), ("under_review", "disputed")],
)
async def test_a_charge_is_disputed_until_the_company_has_won(stripe, read, outcome, status):
    stripe.add_dispute(stripe.add_charge(WHO, 4000)["id"], outcome)
    assert [row.status for row in (await read()).entries] == [status]


async def test_a_released_hold_is_not_pending_for_ever(stripe, read):
    held = stripe.add_hold(WHO, 4000)
    assert [row.status for row in (await read()).entries] == ["pending"]
    stripe.release_hold(held["id"])
    assert [row.status for row in (await read()).entries] == ["failed"]
    stripe.permissions = NARROW_KEY
    assert [doubt["stops"] for doubt in (await read()).doubts] == ["answers"]
    held["payment_method_details"] = {"card": {"capture_before": stripe.now() - DAY}}
    found = await read()
    assert ([row.status for row in found.entries], found.doubts) == (["failed"], [])


async def test_a_fresh_read_takes_four_requests_and_remembers_prices(stripe, systems):
    stripe.catch_up(
        stripe.add_subscription(WHO, stripe.add_price("Studio", 4000)["id"], start=stripe.now() - 700 * DAY)["id"]
    )
    for expected in (5, 4):
        stripe.requests.clear()
        rows, _ = await systems.read_one(WHO)
        assert (stripe.reads, rows["customers"][0]["plan"]) == (expected, "studio")


@pytest.mark.parametrize("seed", range(8))
async def test_any_history_adds_up_to_what_stripe_billed_and_returned(stripe, read, seed):
    chance, stripe.embedded = random.Random(seed), 2
    rates = [
        stripe.add_tax_rate(chance.choice([7.7, 19, 25]), inclusive=bool(each % 2))["id"] for each in range(seed % 3)
    ]
    coupon = stripe.add_coupon(**chance.choice([{"percent_off": 33.3}, {"amount_off": 777}]))["id"]
    metered = stripe.add_price("Calls", 2, usage_type="metered")["id"]
    made = stripe.add_subscription(
        WHO, ("studio", chance.randint(1, 9)), "tiles", metered, coupon=coupon, tax_rates=rates
    )
    for _ in range(4):
        stripe.update_subscription(made["id"], items=[{"id": made["items"][0]["id"], "quantity": chance.randint(1, 9)}])
        bill = stripe.renew(made["id"])
        if bill["amount_paid"] > 3000:
            ways = {way: chance.randint(1, 1000) for way in ("refund_amount", "credit_amount", "out_of_band_amount")}
            stripe.add_credit_note(bill["id"], sum(ways.values()), **ways)
    found = await read()
    for bill in stripe.invoices.values():
        assert sum(line.amount_minor for line in found.lines if line.invoice_id == bill["id"]) == bill["total"]
        charges = {row.id for row in found.entries if row.invoice_id == bill["id"]}
        assert sum(row.amount_minor for row in found.entries if row.id in charges) == bill["amount_paid"]
        back = sum(row.amount_minor for row in found.entries if row.refunds_id in charges)
        assert back == bill["post_payment_credit_notes_amount"]
    assert {"plan", "addon", "usage", "discount"} <= {line.kind for line in found.lines}
