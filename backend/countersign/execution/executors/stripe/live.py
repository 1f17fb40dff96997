"""A subscription as Stripe has it now, and whether that is still what was approved."""

from dataclasses import dataclass
from datetime import datetime

import stripe

from countersign.domain.execution import Order
from countersign.domain.subscriptions import Subscription
from countersign.execution.executors.stripe.calls import Object, Refused, all_of, is_anothers, read
from countersign.execution.executors.stripe.prices import Prices, is_by_the_unit
from countersign.integrations.stripe_marks import is_ours

_STATUSES = {"canceled": "cancelled", "unpaid": "past_due"}
# A company's own records may give a date without its time.
_DAY_SECONDS = 86_400


class Differs(Refused):
    def __init__(self, how: str) -> None:
        super().__init__(f"In Stripe, the subscription is not as it was approved: {how}.")


@dataclass(frozen=True)
class Live:
    subscription: Object
    items: list[Object]
    item: Object  # The one that the action is about.
    next_phase: Object | None  # Of our schedule. It begins at the renewal.
    successor: Object | None  # What the next phase has in the item's place.
    prices: Prices

    @property
    def id(self) -> str:
        return str(self.subscription["id"])

    @property
    def schedule(self) -> Object | None:
        schedule: Object | None = self.subscription["schedule"]
        return schedule

    @property
    def schedule_has_work(self) -> bool:
        """One that has no change and no end ahead of it is spent."""
        return bool(self.next_phase or (self.schedule and self.schedule["end_behavior"] == "cancel"))

    @property
    def is_classic(self) -> bool:
        return bool(self.subscription["billing_mode"]["type"] == "classic")

    @property
    def period_end(self) -> int:
        return int(self.item["current_period_end"])


def id_at_stripe(order: Order, was: Subscription) -> str:
    reference = was.reference or order.before.plan_of(was).id
    if not reference.startswith("sub_"):
        raise Refused("The subscription has no Stripe id. It needs one that starts with sub_.")
    return reference


async def read_live(client: stripe.StripeClient, order: Order, was: Subscription, subscription: Object) -> Live:
    """`subscription` has its schedule expanded."""
    if is_anothers(subscription, order):
        raise Refused("In Stripe, this subscription is another customer's.")
    if subscription["status"] == "canceled":
        raise Differs("it has already ended")
    items = subscription["items"]["data"]
    if subscription["items"]["has_more"]:
        items = await all_of(client.v1.subscription_items.list_async, subscription=subscription["id"])
    _require_modelled(subscription, items)
    prices = Prices(client, order.plan_names, subscription)
    item = await _item(prices, items, was)
    next_phase = _next_phase(subscription, item)
    successor = await _successor(prices, next_phase, item, was) if next_phase else None
    live = Live(subscription, items, item, next_phase, successor, prices)
    await _require_as_approved(live, was)
    return live


def _require_modelled(subscription: Object, items: list[Object]) -> None:
    if not all(is_by_the_unit(item["price"]) for item in items):
        raise Refused("In Stripe, it has a price with tiers, packages or metered use. A person must do this there.")
    if subscription["pending_update"]:
        raise Refused("In Stripe, a change to it is waiting for a payment.")
    if subscription["billing_schedules"] or any(item.get("current_trial") for item in items):
        raise Refused("In Stripe, it is billed ahead or has a trial offer. A person must do this there.")
    if subscription["schedule"] and not is_ours(subscription["schedule"], subscription):
        raise Refused("In Stripe, it has a schedule that Countersign did not make. A person must do this there.")


async def _item(prices: Prices, items: list[Object], was: Subscription) -> Object:
    """By its plan where its id is not known, or a schedule has given it a new one."""
    found = [item for item in items if item["id"] in (was.item_reference, was.id)]
    found = found or [item for item in items if await prices.is_of_plan(item["price"], was.item.plan)]
    if len(found) != 1:
        raise Differs(f"it has {len(found) or 'no'} items for {was.item.title}")
    return found[0]


def _next_phase(subscription: Object, item: Object) -> Object | None:
    if not (schedule := subscription["schedule"]):
        return None
    to_come = [each for each in schedule["phases"] if each["start_date"] >= schedule["current_phase"]["end_date"]]
    if [phase["start_date"] for phase in to_come] not in ([], [item["current_period_end"]]):
        raise Refused("In Stripe, its schedule changes it at another time than its renewal. A person must do this.")
    return to_come[0] if to_come else None


async def _successor(prices: Prices, phase: Object, item: Object, was: Subscription) -> Object | None:
    bought = was.scheduled or was.item
    for each in phase["items"]:
        is_its_own = each["price"] == item["price"]["id"]
        if is_its_own and not was.scheduled:
            return dict(each)
        if was.scheduled and each["quantity"] == bought.quantity:
            price = item["price"] if is_its_own else await read(prices.client.v1.prices.retrieve_async, each["price"])
            if await prices.is_for(price, bought, item):
                return dict(each)
    return None


async def _require_as_approved(live: Live, was: Subscription) -> None:
    subscription, item = live.subscription, live.item
    status = "paused" if subscription["pause_collection"] else subscription["status"]
    if _STATUSES.get(status, status) != was.status:
        raise Differs(f"it is {status.replace('_', ' ')}")
    if item["quantity"] != was.item.quantity:
        raise Differs(f"its quantity is {item['quantity']}")
    if subscription["currency"].upper() != was.currency or not await live.prices.is_for(item["price"], was.item, item):
        raise Differs("it has another price")
    if not _is_about(live.period_end, was.period.end):
        raise Differs("its period ends on another day")
    is_dropped = live.next_phase and not live.successor
    is_unchanged = live.successor is None or live.successor["quantity"] == item["quantity"]
    if (not live.successor) if was.scheduled else (not is_unchanged or (is_dropped and not was.cancel_at)):
        raise Differs("it is to become something else at its renewal")
    ends = live.period_end if is_dropped or subscription["cancel_at_period_end"] else subscription["cancel_at"]
    if not _is_about(ends, was.cancel_at):
        raise Differs("it is due to end at another time" if ends else "it is not due to end")


def _is_about(theirs: int | None, ours: datetime | None) -> bool:
    if theirs is None or ours is None:
        return theirs is None and ours is None
    return abs(theirs - ours.timestamp()) < _DAY_SECONDS
