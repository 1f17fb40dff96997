"""Works out the one write that does each action on a subscription. Nothing here has an effect."""

from dataclasses import replace
from datetime import UTC, datetime

import stripe

from countersign.domain.actions.cancel import Cancel
from countersign.domain.actions.extend_trial import ExtendTrial
from countersign.domain.actions.reactivate import Reactivate
from countersign.domain.actions.subscription_change import SubscriptionChange
from countersign.domain.execution import Order
from countersign.domain.subscriptions import Item, Subscription, intervals_after
from countersign.execution.executors.stripe import previews
from countersign.execution.executors.stripe.calls import Object, Refused
from countersign.execution.executors.stripe.live import Differs, Live, read_live
from countersign.execution.executors.stripe.phases import Phases, terms_of
from countersign.execution.executors.stripe.writes import End, Update, Write

Operation = Cancel | Reactivate | SubscriptionChange | ExtendTrial

_NO_PRORATION = {"proration_behavior": "none"}
_CHARGES_AT_ONCE = "Stripe would charge the customer at once. Make the change at the renewal, or by hand in Stripe."


def operation_of(order: Order) -> tuple[Operation, Subscription]:
    """With the subscription as it was approved."""
    action = order.action
    if not isinstance(action, Operation) or action.was is None:
        raise Refused(f"Stripe cannot carry out a {order.kind}.")
    return action, action.was


async def work_out(client: stripe.StripeClient, order: Order, subscription: Object) -> tuple[Live, Write]:
    action, was = operation_of(order)
    # A year that starts today is invoiced today, in either of Stripe's billing modes.
    if isinstance(action, SubscriptionChange) and action.starts_a_year:
        raise Refused(_CHARGES_AT_ONCE)
    live = await read_live(client, order, was, subscription)
    match action:
        case Cancel():
            return live, (_cancel_add_on if was.parent_id else _cancel_plan)(order, action, was, live)
        case Reactivate():
            return live, _withdraw_cancellation(order, was, live)
        case ExtendTrial():
            return live, _move_trial_end(order, was, live, int(action.new_end.timestamp()))
        case SubscriptionChange():
            change = _change_now if action.when == "now" else _change_at_renewal
            return live, await change(client, order, was, live, action.item or was.item)


def _cancel_plan(order: Order, action: Cancel, was: Subscription, live: Live) -> Write:
    if len(live.items) != 1 + len(action.add_ons):
        raise Differs("it has other add-ons")
    if action.when == "now":
        return End()
    if live.schedule_has_work:
        return Phases(live).only_this_period(then_ends=True)
    ends = {item["current_period_end"] for item in live.items}
    if len(ends) == 1:
        return Update({"cancel_at_period_end": True})
    if live.period_end != max(ends):
        raise Refused("In Stripe, an add-on is paid for beyond the plan's period. A person must do this there.")
    return Update({"cancel_at": "max_period_end"} | _NO_PRORATION)


def _cancel_add_on(order: Order, action: Cancel, was: Subscription, live: Live) -> Write:
    if action.when == "now" and not live.next_phase:
        return Update({"items": [{"id": live.item["id"], "deleted": True}]} | _NO_PRORATION)
    phases = Phases(live)
    phases.set_next(None)
    if action.when == "now":
        phases.set_now(None)
    return phases.written(order, was)


def _withdraw_cancellation(order: Order, was: Subscription, live: Live) -> Write:
    if was.parent_id:
        if not live.next_phase:
            raise Differs("the whole of it is due to end")
        phases = Phases(live)
        phases.set_next(terms_of(live.item))
        return phases.written(order, was)
    if live.schedule_has_work:
        return Phases(live).only_this_period(then_ends=False)
    if live.subscription["cancel_at_period_end"]:
        return Update({"cancel_at_period_end": False})
    # A date within the period has cut the period short, and the customer would be told the wrong renewal.
    full = intervals_after(datetime.fromtimestamp(live.item["current_period_start"], UTC), was.item.interval)
    if was.status != "trialing" and live.subscription["cancel_at"] == live.period_end < full.timestamp():
        raise Refused("In Stripe, withdrawing this would move its renewal. A person must do this there.")
    return Update({"cancel_at": ""} | _NO_PRORATION)


def _move_trial_end(order: Order, was: Subscription, live: Live, end: int) -> Write:
    if live.next_phase:
        return Phases(live).written(order, was, trial_end=end)
    return Update({"trial_end": end} | _NO_PRORATION)


async def _change_now(client: stripe.StripeClient, order: Order, was: Subscription, live: Live, wanted: Item) -> Write:
    terms, on_trial = await _terms(live, was, wanted), was.status == "trialing"
    is_free = not any(item["price"]["unit_amount"] and item["quantity"] for item in live.items)
    if live.is_classic and is_free and not on_trial and wanted.unit_amount and wanted.unit_amount.minor:
        raise Refused(_CHARGES_AT_ONCE)
    # Without the item's id Stripe adds a second one, and without the quantity it sets 1.
    change: Object = {"items": [{"id": live.item["id"]} | terms]}
    if on_trial:
        change, proration = change | _NO_PRORATION, None
        await previews.preview(client, live, was, change)
    else:
        assert order.at, "Every order for a subscription says when it was first sent."
        as_of = max(int(order.at.timestamp()), live.item["current_period_start"])
        change |= {"proration_behavior": "create_prorations", "proration_date": as_of}
        proration = await previews.proration_of(client, live, was, change)
    if not live.next_phase:
        return Update(change, proration)
    # The next phase would undo a change that was made to the subscription alone.
    phases = Phases(live)
    phases.set_now(terms)
    if live.successor:
        phases.set_next(terms)
    return phases.written(order, was, proration=proration)


async def _change_at_renewal(
    client: stripe.StripeClient, order: Order, was: Subscription, live: Live, wanted: Item
) -> Write:
    phases, terms = Phases(live), await _terms(live, was, wanted)
    if was.discount_percent and terms["price"] != live.item["price"]["id"]:
        await previews.preview(client, live, was, {"items": [{"id": live.item["id"]} | terms]} | _NO_PRORATION)
    phases.set_next(terms)
    return phases.written(order, was)


async def _terms(live: Live, was: Subscription, wanted: Item) -> Object:
    """The price and the quantity that the item takes."""
    if wanted.interval != was.item.interval and live.is_classic and len(live.items) > 1:
        raise Refused("In Stripe's classic billing mode, a plan and its add-ons must share one interval.")
    keeps_its_price = replace(wanted, quantity=was.item.quantity, title=was.item.title) == was.item
    price = live.item["price"] if keeps_its_price else await live.prices.find(wanted, live.item)
    return {"price": price["id"], "quantity": wanted.quantity}
