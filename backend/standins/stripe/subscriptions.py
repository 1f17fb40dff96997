"""Subscriptions and their items: starting, changing, previewing and cancelling."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from standins.stripe.billing import Billing, later
from standins.stripe.store import DAY, Object, Refused, one, with_metadata

_UNSET = """cancel_at canceled_at ended_at trial_start trial_end schedule pending_update pause_collection latest_invoice
description default_payment_method days_until_due application_fee_percent billing_thresholds on_behalf_of transfer_data
pending_invoice_item_interval"""


@dataclass
class Subscriptions(Billing):
    def add_subscription(
        self,
        customer: str,
        *items: str | tuple[str, int],
        id: str | None = None,
        start: int | None = None,
        trial_days: int = 0,
        coupon: str | None = None,
        tax_rates: Sequence[str] = (),
        mode: str = "flexible",
        **fields: object,
    ) -> Object:
        """Each item is a price, or a price and a quantity. Its first period is billed: `renew` bills the next."""
        at, wanted = start or self.now(), [(each, 1) if isinstance(each, str) else each for each in items]
        usual = dict.fromkeys(_UNSET.split()) | {
            "customer": customer,
            "currency": self.prices[wanted[0][0]]["currency"],
            "created": at,
            "start_date": at,
            "billing_cycle_anchor": at,
            "billing_mode": {"type": mode},
            "billing_schedules": [],
            "status": "active",
            "cancel_at_period_end": False,
            "cancellation_details": {"comment": None, "feedback": None, "reason": None},
            "collection_method": "charge_automatically",
            "automatic_tax": {"enabled": False},
            "invoice_settings": {"issuer": {"type": "self"}},
            "default_tax_rates": [self.tax_rates[each] for each in tax_rates],
            "discounts": [],
            "items": [],
        }
        with self.lock:
            made = self._add(self.subscriptions, "subscription", "sub", usual, id)
            made["items"] = [self._item(made, price, quantity, at) for price, quantity in wanted]
            made["discounts"] = [self._redeem(coupon, customer, at, subscription=made["id"])] if coupon else []
            if trial_days:
                _start_trial(made, at, at + trial_days * DAY)
            made.update({name: value for name, value in fields.items() if name != "status"})
            self._bill(made, made["items"], at, "subscription_create")
            made["status"] = fields.get("status", made["status"])
            self._announce("customer.subscription.created", made)
        return made

    def update_subscription(self, id: str, **params: Any) -> Object:
        """As someone else would, with the API's parameters."""
        with self.lock:
            return self.post_subscription(id, params)

    def cancel_subscription(self, id: str, **params: Any) -> Object:
        """At once."""
        with self.lock:
            return self.delete_subscription(id, params)

    def discount_item(self, subscription: str, place: int, coupon: str) -> None:
        holder = self.subscriptions[subscription]
        item = holder["items"][place]
        item["discounts"].append(self._redeem(coupon, holder["customer"], self.now(), subscription_item=item["id"]))
        self.edit(holder)

    def post_subscription(self, id: str, params: Object) -> Object:
        subscription = one(self.subscriptions, id)
        changed, prorations, begun = self._changed(subscription, params)
        at = self._time_of(subscription)
        bills_now = bool(begun or (prorations and params.get("proration_behavior") == "always_invoice"))
        if bills_now and subscription["customer"] in self.declining:
            if params.get("payment_behavior") == "error_if_incomplete":
                raise Refused(402, "Your card was declined.", "card_declined", "card_error")
            if params.get("payment_behavior") == "pending_if_incomplete":
                return self.edit(subscription, pending_update={"expires_at": at + DAY, "metadata": changed["metadata"]})
        subscription.update(changed)
        self.prorations.setdefault(id, []).extend(prorations)
        if bills_now:
            self._bill(subscription, begun, at, "subscription_update")
        return self.edit(subscription)

    def delete_subscription(self, id: str, params: Object) -> Object:
        subscription = one(self.subscriptions, id)
        if subscription["status"] == "canceled":
            raise Refused(404, f"No such subscription: {id}", "resource_missing")
        at = self._time_of(subscription)
        if params.get("prorate"):
            for item in subscription["items"]:
                self.prorations.setdefault(id, []).extend(self._proration(subscription, item, at, -1))
        if params.get("invoice_now") and self.prorations.get(id):
            self._bill(subscription, [], at, "subscription_update")
        subscription["cancellation_details"] |= params.get("cancellation_details", {})
        subscription.update(canceled_at=at, cancel_at=None, cancel_at_period_end=False)
        return self._end(subscription, at)

    def preview_invoice(self, params: Object) -> Object:
        """The next invoice. Unless the change is billed at once, that is the renewal, with every waiting proration."""
        subscription = one(self.subscriptions, params.get("subscription", ""))
        details = params.get("subscription_details", {})
        changed, prorations, begun = self._changed(subscription, details)
        at = self._time_of(subscription)
        if not begun and details.get("proration_behavior") != "always_invoice":
            at = period_end(changed)
            begun = [] if changed["cancel_at"] else self._next_period(changed)
        lines = self.prorations.get(subscription["id"], []) + prorations + self._recurring_lines(changed, begun)
        if not lines:
            raise Refused(404, "No upcoming invoices for this subscription.", "invoice_upcoming_none")
        draft = self._subscription_draft(changed, lines, at, "upcoming")
        return draft | {"id": f"upcoming_{draft['id']}"}

    def _time_of(self, subscription: Object) -> int:
        """One that was renewed ahead of the clock lives at the start of that period."""
        return max(self.now(), *(int(item["current_period_start"]) for item in subscription["items"]))

    def _next_period(self, subscription: Object) -> list[Object]:
        """Returns the items whose period has begun."""
        at = period_end(subscription)
        due = [item for item in subscription["items"] if item["current_period_end"] == at]
        for item in due:
            self._start_period(item, at)
        for holder in (subscription, *due):
            holder["discounts"] = [each for each in holder["discounts"] if (self.discounts[each]["end"] or at + 1) > at]
        if subscription["status"] == "trialing":
            subscription["status"] = "active"
        return due

    def _end(self, subscription: Object, at: int) -> Object:
        self.prorations.pop(subscription["id"], None)
        if schedule := self.subscription_schedules.get(subscription["schedule"]):
            schedule.update(status="canceled", canceled_at=at, current_phase=None)
            self._announce("subscription_schedule.canceled", schedule)
        subscription["cancellation_details"]["reason"] = "cancellation_requested"
        subscription.update(status="canceled", ended_at=at)
        self._announce("customer.subscription.deleted", subscription)
        return subscription

    def _item(self, subscription: Object, price: str, quantity: int, at: int) -> Object:
        item = {
            "id": self._id("si"),
            "object": "subscription_item",
            "created": at,
            "metadata": {},
            "subscription": subscription["id"],
            "price": price,
            "billing_thresholds": None,
            "discounts": [],
            "tax_rates": [],
        }
        if self.prices[price]["recurring"]["usage_type"] != "metered":
            item["quantity"] = quantity
        self._start_period(item, at)
        return item

    def _changed(self, subscription: Object, params: Object) -> tuple[Object, list[Object], list[Object]]:
        """A changed copy, its prorations, and the items whose period begins now."""
        if subscription["status"] == "canceled" and params.keys() - {"metadata", "cancellation_details"}:
            raise Refused(400, "A canceled subscription can only update its cancellation_details and metadata.")
        changed, now = copy.deepcopy(subscription), self._time_of(subscription)
        changed["metadata"] = with_metadata(changed["metadata"], params.get("metadata", {}))
        changed["cancellation_details"] |= params.get("cancellation_details", {})
        if "pause_collection" in params:
            changed["pause_collection"] = params["pause_collection"] or None
        at = params.get("proration_date", now)
        if "proration_date" in params and not period_start(changed) <= at <= period_end(changed):
            raise Refused(400, "The proration_date must be within the current period.")
        for asked in params.get("items", ()):
            self._change_item(changed, asked, now)
        begun = self._restarted(subscription, changed, params, now)
        self._change_cancellation(changed, params, now)
        if params.get("proration_behavior") == "none":
            return changed, [], begun
        # A period that begins now is billed in full, so only the old one is prorated.
        return changed, self._prorations_between(subscription, changed | ({"items": []} if begun else {}), at), begun

    def _prorations_between(self, was: Object, now: Object, at: int) -> list[Object]:
        old, new = ({(i["id"], i["price"], i.get("quantity")): i for i in each["items"]} for each in (was, now))
        unused = [line for terms in old if terms not in new for line in self._proration(was, old[terms], at, -1)]
        return unused + [line for terms in new if terms not in old for line in self._proration(now, new[terms], at, 1)]

    def _change_item(self, subscription: Object, asked: Object, at: int) -> None:
        items = subscription["items"]
        if "price" in asked:
            price = one(self.prices, asked["price"])
            if not price["active"] or price["currency"] != subscription["currency"]:
                raise Refused(400, "The price must be active, and in the subscription's currency.")
            if any(each["price"] == price["id"] and each["id"] != asked.get("id") for each in items):
                raise Refused(400, "Cannot add multiple subscription items with the same price.")
        if "id" not in asked:
            period = {name: items[0][name] for name in ("current_period_start", "current_period_end")}
            items.append(self._item(subscription, asked["price"], asked.get("quantity", 1), at) | period)
            return
        item = one({each["id"]: each for each in items}, asked["id"])
        if asked.get("deleted"):
            if len(items) == 1:
                raise Refused(400, "A subscription must have at least one item.")
            items.remove(item)
        elif asked.get("price", item["price"]) != item["price"]:
            item.update(price=asked["price"], quantity=asked.get("quantity", 1))
        elif "quantity" in asked:
            item["quantity"] = asked["quantity"]

    def _restarted(self, was: Object, changed: Object, params: Object, at: int) -> list[Object]:
        """Starts a new period wherever Stripe would, and returns those items."""
        items: list[Object] = changed["items"]
        classic = changed["billing_mode"]["type"] == "classic"
        if classic and len({self._interval(item) for item in items}) > 1:
            raise Refused(400, "All prices on a subscription must have the same interval.")
        if isinstance(trial_end := params.get("trial_end"), int):
            if not at < trial_end <= later(changed["billing_cycle_anchor"], "year", 2):
                raise Refused(400, "The trial_end must be in the future, and within two years of the anchor.")
            _start_trial(changed, at, trial_end)
            return items
        if trial_end == "now":
            changed.update(status="active", trial_end=at)
        elif changed["status"] == "trialing":
            return []
        intervals = {item["id"]: self._interval(item) for item in was["items"]}
        moved = [item for item in items if intervals.get(item["id"], self._interval(item)) != self._interval(item)]
        was_free, is_free = (
            all(self.prices[i["price"]]["unit_amount"] == 0 for i in s["items"]) for s in (was, changed)
        )
        asked = trial_end == "now" or params.get("billing_cycle_anchor") == {"type": "now"}
        if asked or (classic and (moved or (was_free and not is_free))):
            changed["billing_cycle_anchor"] = at
            for item in items:
                self._start_period(item, at)
            return items
        for item in moved:
            self._start_period(item, item["current_period_start"])
        return []

    def _interval(self, item: Object) -> tuple[str, int]:
        recurring = self.prices[item["price"]]["recurring"]
        return recurring["interval"], recurring["interval_count"]

    def _change_cancellation(self, subscription: Object, params: Object, at: int) -> None:
        if not params.keys() & {"cancel_at", "cancel_at_period_end"}:
            if subscription["cancel_at_period_end"]:
                subscription["cancel_at"] = period_end(subscription)
            return
        if subscription["schedule"]:
            raise Refused(400, "The subscription is managed by a schedule, so its cancellation cannot be changed.")
        ends = [item["current_period_end"] for item in subscription["items"]]
        if "cancel_at" in params:
            date = {"min_period_end": min(ends), "max_period_end": max(ends), "": None}
            subscription.update(
                cancel_at=date.get(params["cancel_at"], params["cancel_at"]), cancel_at_period_end=False
            )
        elif params["cancel_at_period_end"]:
            subscription.update(cancel_at=min(ends), cancel_at_period_end=True)
        elif subscription["cancel_at_period_end"]:
            # A date that was set by itself, as the portal does, stays.
            subscription.update(cancel_at=None, cancel_at_period_end=False)
        subscription["canceled_at"] = subscription["cancel_at"] and at


def _start_trial(subscription: Object, at: int, end: int) -> None:
    start = subscription["trial_start"] if subscription["status"] == "trialing" else at
    subscription.update(status="trialing", trial_start=start, trial_end=end, billing_cycle_anchor=end)
    for item in subscription["items"]:
        item.update(current_period_start=at, current_period_end=end)


def period_start(subscription: Object) -> int:
    return int(max(item["current_period_start"] for item in subscription["items"]))


def period_end(subscription: Object) -> int:
    return int(min(item["current_period_end"] for item in subscription["items"]))
