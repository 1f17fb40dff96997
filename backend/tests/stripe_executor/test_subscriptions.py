"""What each action leaves at Stripe, and what Stripe then bills."""

import pytest

from countersign.domain.actions.cancel import Cancel
from countersign.domain.actions.extend_trial import ExtendTrial
from countersign.domain.actions.reactivate import Reactivate
from countersign.domain.actions.subscription_change import SubscriptionChange as Change
from standins.stripe import DAY

DOWNGRADE = Change("s", "studio", when="period_end")
in_both_modes = pytest.mark.parametrize("mode", ["classic", "flexible"])


@in_both_modes
async def test_cancelling_now_ends_the_plan_with_its_add_ons_and_bills_nothing(shop, mode):
    made = shop.subscribe("terrain", mode=mode)
    assert (await shop.do(Cancel("s", "now"))).reference == made["id"]
    assert (made["status"], len(shop.stripe.invoices), shop.stripe.balance_transactions) == ("canceled", 1, {})


@pytest.mark.parametrize(
    ("actions", "items", "billed"),
    [
        ([Cancel("s")], None, None),
        ([Cancel("s"), Reactivate("s")], {"crew": 4, "terrain": 1}, 6900),
        ([Cancel("terrain")], {"crew": 4}, 6000),
        ([Cancel("terrain", "now")], {"crew": 4}, 6000),
        ([Cancel("terrain"), Reactivate("terrain")], {"crew": 4, "terrain": 1}, 6900),
        ([Cancel("terrain"), Cancel("terrain", "now")], {"crew": 4}, 6000),
        ([Cancel("terrain"), Cancel("s")], None, None),
        ([Cancel("s"), Cancel("terrain", "now")], None, None),
        ([Change("s", quantity=3, when="period_end")], {"crew": 3, "terrain": 1}, 5400),
        ([DOWNGRADE], {"studio": 1, "terrain": 1}, 3900),
        ([DOWNGRADE, Change("s")], {"crew": 4, "terrain": 1}, 6900),
        ([DOWNGRADE, Cancel("terrain")], {"studio": 1}, 3000),
        ([DOWNGRADE, Cancel("terrain", "now")], {"studio": 1}, 3000),
        ([DOWNGRADE, Cancel("s")], None, None),
        ([DOWNGRADE, Cancel("s"), Cancel("terrain", "now")], None, None),
        ([DOWNGRADE, Cancel("s"), Reactivate("s")], {"crew": 4, "terrain": 1}, 6900),
        ([DOWNGRADE, Change("s", "agency", when="period_end")], {"agency": 1, "terrain": 1}, 40900),
        ([Cancel("terrain"), Change("s", quantity=3, when="period_end"), Change("s")], {"crew": 4}, 6000),
        ([Change("terrain", "traffic", when="period_end")], {"crew": 4, "traffic": 1}, 6600),
    ],
)
@in_both_modes
async def test_the_renewal_bills_what_was_approved_and_keeps_the_discount_and_the_tax(
    shop, mode, actions, items, billed
):
    shop.subscribe("terrain", percent=50, tax_rates=[shop.stripe.add_tax_rate(20)["id"]], mode=mode)
    for action in actions:
        await shop.do(action)
    assert len(shop.stripe.invoices) == 1
    for _ in range(2 if items else 1):
        assert shop.renew() == (billed and billed * 6 // 10)
    assert items is None or (shop.items(), shop.subscription["schedule"]) == (items, None)


async def test_a_change_that_waits_leaves_this_period_as_it_is(shop):
    made = shop.subscribe("terrain", percent=50, collection_method="send_invoice", description="Head office")
    shop.stripe.discount_item(made["id"], 1, shop.stripe.add_coupon(10)["id"])
    kept = [made["discounts"], made["items"][1]["discounts"], "send_invoice", "Head office", {"crew": 4, "terrain": 1}]
    await shop.do(Change("s", quantity=3, when="period_end"))
    now = [made["discounts"], made["items"][1]["discounts"], made["collection_method"], made["description"]]
    assert ([*now, shop.items()], shop.stripe.prorations.get(made["id"], [])) == (kept, [])


async def test_withdrawing_the_only_change_releases_the_schedule(shop):
    made = shop.subscribe()
    await shop.do(DOWNGRADE)
    await shop.do(Change("s"))
    assert (made["schedule"], made["status"]) == (None, "active")


@in_both_modes
async def test_a_year_starts_at_the_renewal_and_can_be_changed_again(shop, mode):
    made = shop.subscribe(mode=mode)
    await shop.do(Change("s", interval="year", when="period_end"))
    assert (shop.renew(), shop.items()) == (60000, {"crew yearly": 4})
    shop.read()
    await shop.do(Change("s", interval="month"))
    assert shop.renew() == 6000
    shop.read()
    await shop.do(Cancel("s"))
    assert (made["cancel_at_period_end"], made["schedule"], shop.renew()) == (True, None, None)


@pytest.mark.parametrize(
    ("change", "items", "renewal"),
    [
        (Change("s", quantity=7), {"crew": 7, "terrain": 1}, 11400),
        (Change("s", quantity=3), {"crew": 3, "terrain": 1}, 5400),
        (Change("s", "agency"), {"agency": 1, "terrain": 1}, 40900),
    ],
)
@in_both_modes
async def test_a_change_now_charges_nothing_and_its_proration_is_on_the_next_invoice(
    shop, mode, change, items, renewal
):
    shop.subscribe("terrain", percent=50, mode=mode)
    order = shop.order(change)
    proration = (await shop.do(change)).proration.minor
    assert abs(proration - order.action.proration(order.at).minor) <= 1
    assert (shop.items(), len(shop.stripe.charges)) == (items, 1)
    assert shop.renew() == renewal // 2 + proration


async def test_the_figure_is_before_tax_and_leaves_out_earlier_prorations_however_many(shop):
    shop.subscribe(tax_rates=[shop.stripe.add_tax_rate(25, inclusive=True)["id"]])
    shop.stripe.embedded = 2
    figures = [(await shop.do(Change("s", quantity=seats))).proration.minor for seats in (5, 6, 7)]
    seat = 1200 * shop.standing.subscriptions[0].period.share_left(shop.order(Cancel("s")).at)
    assert figures == [pytest.approx(float(seat), abs=2)] * 3


async def test_a_change_now_outlasts_the_add_on_that_is_due_to_end(shop):
    shop.subscribe("terrain")
    await shop.do(Cancel("terrain"))
    proration = (await shop.do(Change("s", "agency"))).proration.minor
    assert shop.items() == {"agency": 1, "terrain": 1}
    # The plan's item has been replaced, and our view still has its old id.
    await shop.do(Reactivate("terrain"))
    await shop.do(Cancel("s"))
    await shop.do(Reactivate("s"))
    assert shop.renew() == pytest.approx(40900 + proration, abs=1)


async def test_more_seats_keep_the_customers_own_price(shop):
    shop.prices["crew"] = shop.stripe.add_price("Crew+", 1100)["id"]
    shop.subscribe()
    await shop.do(Change("s", quantity=6, when="period_end"))
    assert shop.renew() == 6600


@in_both_modes
async def test_a_trial_is_extended_changed_and_shortened_again_without_a_charge(shop, mode):
    made = shop.subscribe(trial_days=14, mode=mode)
    end = made["trial_end"]
    await shop.do(ExtendTrial("s", 7))
    assert (await shop.do(Change("s", interval="year"))).proration is None
    assert (made["status"], made["trial_end"]) == ("trialing", end + 7 * DAY)
    await shop.do(ExtendTrial("s", -7, takes_back=True))
    assert (made["trial_end"], len(shop.stripe.charges), shop.renew()) == (end, 0, 60000)


async def test_a_change_that_waits_for_the_trials_end_moves_with_it(shop):
    made = shop.subscribe(trial_days=14)
    end = made["trial_end"]
    await shop.do(DOWNGRADE)
    await shop.do(ExtendTrial("s", 7))
    assert (made["status"], made["trial_end"], shop.items()) == ("trialing", end + 7 * DAY, {"crew": 4})
    assert (len(shop.stripe.charges), shop.renew()) == (0, 3000)


async def test_a_cancellation_from_the_portal_which_is_only_a_date_is_withdrawn(shop):
    made = shop.subscribe()
    shop.stripe.update_subscription(made["id"], cancel_at="max_period_end")
    shop.read()
    await shop.do(Reactivate("s"))
    assert shop.renew() == 6000


async def test_a_yearly_plan_with_a_monthly_add_on_ends_with_its_year(shop):
    made = shop.subscribe("terrain", plan="crew yearly")
    await shop.do(Cancel("s"))
    assert made["cancel_at"] == made["items"][0]["current_period_end"]


async def test_old_marks_make_way_and_the_companys_metadata_stays(shop):
    theirs = {f"theirs_{n}": "kept" for n in range(39)}
    made = shop.subscribe(metadata=dict(theirs))
    for _ in range(7):
        await shop.do(Cancel("s"))
        await shop.do(Reactivate("s"))
    assert (len(made["metadata"]), theirs.items() <= made["metadata"].items()) == (49, True)
