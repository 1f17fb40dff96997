"""What is not as it was approved, or is more than we can model, fails with a reason and no effect."""

from dataclasses import replace

import pytest

from countersign.domain.actions.cancel import Cancel
from countersign.domain.actions.reactivate import Reactivate
from countersign.domain.actions.subscription_change import SubscriptionChange as Change
from standins.stripe import DAY

AT_RENEWAL = Change("s", "studio", when="period_end")


def item_becomes(shop, **terms):
    made = shop.subscription
    shop.stripe.update_subscription(made["id"], items=[{"id": made["items"][0]["id"], "quantity": 4} | terms])


MEANWHILE = {
    "its quantity is 9": lambda shop, id: item_becomes(shop, quantity=9),
    "another price": lambda shop, id: item_becomes(shop, price=shop.stripe.add_price("Crew+", 1400)["id"]),
    "it has another price": lambda shop, id: item_becomes(shop, price=shop.stripe.add_price("Other", 1500)["id"]),
    "already ended": lambda shop, id: shop.stripe.cancel_subscription(id),
    "due to end": lambda shop, id: shop.stripe.update_subscription(id, cancel_at_period_end=True),
    "ends on another day": lambda shop, id: shop.renew(),
    "it is paused": lambda shop, id: shop.stripe.update_subscription(id, pause_collection={"behavior": "void"}),
    "did not make": lambda shop, id: shop.stripe.add_schedule(id, (shop.prices["agency"], 1)),
    "a schedule that": lambda shop, id: shop.stripe.post_new_schedule({"from_subscription": id}),
    "tiers": lambda shop, id: item_becomes(shop, price=shop.stripe.add_price("Crew+", None)["id"]),
    "waiting for a payment": lambda shop, id: shop.subscription.update(pending_update={"expires_at": 1}),
    "another customer's": lambda shop, id: shop.subscription.update(customer=shop.stripe.add_customer()["id"]),
}


@pytest.mark.parametrize("cause", MEANWHILE)
@pytest.mark.parametrize("action", [Cancel("s", "now"), Change("s", quantity=6), AT_RENEWAL], ids=str)
async def test_a_subscription_that_changed_since_the_approval_is_left_alone(shop, action, cause):
    made = shop.subscribe()
    order = shop.order(action)
    MEANWHILE[cause](shop, made["id"])
    assert cause in await shop.refusal(order)
    assert cause in (await shop.executor.rehearse(order, follows_others=False)).problem


async def test_a_plan_that_gained_an_add_on_is_not_cancelled(shop):
    made = shop.subscribe()
    shop.stripe.update_subscription(made["id"], items=[{"price": shop.prices["terrain"]}])
    assert "other add-ons" in await shop.refusal(shop.order(Cancel("s")))


@pytest.mark.parametrize("edit", [{"quantity": 2}, {"price": "agency"}])
async def test_our_schedule_is_not_overwritten_once_somebody_has_edited_it(shop, edit):
    made = shop.subscribe()
    await shop.do(AT_RENEWAL)
    coming = shop.stripe.subscription_schedules[made["schedule"]]["phases"][1]["items"][0]
    coming.update({name: shop.prices.get(value, value) for name, value in edit.items()})
    assert "something else at its renewal" in await shop.refusal(shop.order(Change("s")))


@pytest.mark.parametrize("mode", ["classic", "flexible"])
async def test_a_year_that_starts_today_would_be_charged_today(shop, mode):
    shop.subscribe(mode=mode)
    assert "charge the customer at once" in await shop.refusal(shop.order(Change("s", interval="year")))


async def test_classic_mode_would_charge_at_once_for_leaving_a_free_price(shop):
    shop.prices["studio"] = shop.stripe.add_price("Studio", 0)["id"]
    shop.subscribe(plan="studio", seats=1, mode="classic")
    assert "charge the customer at once" in await shop.refusal(shop.order(Change("s", "agency")))


async def test_classic_mode_cannot_mix_intervals(shop):
    shop.subscribe("terrain", mode="classic")
    assert "one interval" in await shop.refusal(shop.order(Change("s", interval="year", when="period_end")))


@pytest.mark.parametrize("wrong", [{"active": False}, {"unit_amount": 39900}, {"currency": "eur"}])
async def test_only_a_price_of_the_approved_amount_is_taken(shop, wrong):
    shop.subscribe()
    shop.stripe.prices[shop.prices["agency"]].update(wrong)
    assert "no active price for Agency at 400.00 USD a month" in await shop.refusal(shop.order(Change("s", "agency")))


async def test_of_two_like_prices_only_the_products_default_is_taken(shop):
    shop.subscribe()
    twin = shop.stripe.add_price("Agency", 40000)
    assert "2 prices" in await shop.refusal(shop.order(Change("s", "agency")))
    shop.prices["agency"] = shop.stripe.products[twin["product"]]["default_price"] = twin["id"]
    await shop.do(Change("s", "agency"))
    assert shop.items() == {"agency": 1}


@pytest.mark.parametrize("change", [Change("s", "agency"), AT_RENEWAL], ids=str)
async def test_a_discount_that_stripe_would_not_carry_on_is_not_promised(shop, change):
    shop.subscribe(percent=50)["discounts"].clear()
    assert "discount of 50%" in await shop.refusal(shop.order(change))


async def test_a_setting_that_a_schedule_would_erase_stops_it(shop):
    shop.subscribe(application_fee_percent=5.0)
    assert "would erase" in await shop.refusal(shop.order(AT_RENEWAL))


async def test_a_date_that_cut_the_period_short_is_not_withdrawn(shop):
    made = shop.subscribe()
    made["cancel_at"] = made["items"][0]["current_period_end"] = shop.now + 5 * DAY
    shop.read()
    assert "move its renewal" in await shop.refusal(shop.order(Reactivate("s")))


async def test_a_subscription_from_a_file_needs_stripes_id_and_is_then_found_by_its_plan(shop):
    made = shop.subscribe()
    bare = replace(shop.standing.subscriptions[0], reference=None, item_reference=None)
    shop.standing = replace(shop.standing, subscriptions=(bare,))
    assert "no Stripe id" in await shop.refusal(shop.order(Cancel("s")))
    shop.standing = replace(shop.standing, subscriptions=(replace(bare, id=made["id"]),))
    await shop.do(Change(made["id"], quantity=5))
    assert shop.items() == {"crew": 5}
