"""Subscription schedules, and the renewal, at which their next phase begins."""

import copy
from dataclasses import dataclass

from standins.stripe.billing import later
from standins.stripe.store import Object, Refused, one, with_metadata
from standins.stripe.subscriptions import Subscriptions, period_end, period_start

_SETTINGS = ("collection_method", "default_payment_method", "description")


@dataclass
class Schedules(Subscriptions):
    def add_schedule(self, subscription: str, *items: tuple[str, int]) -> Object:
        """As the portal makes one: from the renewal, the subscription has these prices and quantities."""
        with self.lock:
            schedule = self.post_new_schedule({"from_subscription": subscription})
            (present,) = schedule["phases"]
            asked = {"items": [{"price": price, "quantity": quantity} for price, quantity in items]}
            kept = {name: present[name] for name in ("discounts", "default_tax_rates")}
            schedule["phases"].append(self._phase(schedule, asked, present["end_date"]) | kept)
            return self.edit(schedule)

    def renew(self, id: str) -> Object | None:
        """Takes one subscription to its period's end, even if the clock is not there yet. Returns the invoice."""
        with self.lock:
            subscription = self.subscriptions[id]
            start, at = period_start(subscription), period_end(subscription)
            if (subscription["cancel_at"] or at + 1) <= at:
                self._end(subscription, subscription["cancel_at"])
                return None
            if schedule := self.subscription_schedules.get(subscription["schedule"]):
                self._advance(schedule, subscription, at)
            due = self._next_period(subscription)
            bill = self._bill(subscription, due, at, "subscription_cycle", period_start=start)
            self.edit(subscription)
            return bill

    def catch_up(self, id: str) -> list[Object]:
        """Renews one that started long ago until its period is the present one. Returns all its invoices."""
        subscription = self.subscriptions[id]
        while subscription["status"] != "canceled" and period_end(subscription) <= self.now():
            self.renew(id)
        bills = self._of(subscription["customer"], self.invoices)
        return [
            bill for bill in bills if bill["parent"] and bill["parent"]["subscription_details"]["subscription"] == id
        ]

    def post_new_schedule(self, params: Object) -> Object:
        if params.keys() - {"expand"} != {"from_subscription"}:
            raise Refused(400, "You cannot set other parameters if from_subscription is set.")
        subscription = one(self.subscriptions, params["from_subscription"])
        if subscription["schedule"] or subscription["status"] == "canceled":
            raise Refused(400, "The subscription is canceled, or is already attached to a schedule.")
        dates = {"start_date": period_start(subscription), "end_date": period_end(subscription)}
        settings = {name: subscription[name] for name in (*_SETTINGS, "automatic_tax", "invoice_settings")}
        fields: Object = dict.fromkeys(("canceled_at", "completed_at", "released_at", "released_subscription")) | {
            "customer": subscription["customer"],
            "subscription": subscription["id"],
            "billing_mode": subscription["billing_mode"],
            "status": "active",
            "end_behavior": "cancel" if subscription["cancel_at"] else "release",
            "current_phase": dates,
            "default_settings": settings | {"billing_cycle_anchor": "automatic"},
            "pause_schedules": [],
        }
        schedule = self._add(self.subscription_schedules, "subscription_schedule", "sub_sched", fields)
        present = _settings_of(subscription) | {
            "items": [_settings_of(item) | _terms_of(item) for item in subscription["items"]],
            "trial_end": subscription["trial_end"] if subscription["status"] == "trialing" else None,
            "end_date": dates["end_date"],
        }
        schedule["phases"] = [self._phase(schedule, present, dates["start_date"])]
        self._announce("subscription_schedule.created", schedule)
        self.edit(subscription, schedule=schedule["id"])
        return schedule

    def post_schedule(self, id: str, params: Object) -> Object:
        schedule = self._active(id)
        subscription, start = self.subscriptions[schedule["subscription"]], schedule["current_phase"]["start_date"]
        metadata = with_metadata(schedule["metadata"], params.get("metadata", {}))
        if asked := params.get("phases"):
            if asked[0].get("start_date") != start:
                raise Refused(400, "You cannot change the start_date of the current phase, or leave it out.")
            phases: list[Object] = []
            for each in asked:
                phases.append(self._phase(schedule, each, phases[-1]["end_date"] if phases else start))
            schedule["phases"] = [each for each in schedule["phases"] if each["end_date"] <= start] + phases
            before = copy.deepcopy(subscription)
            self._enter(schedule, subscription, phases[0])
            if params.get("proration_behavior") != "none":
                lines = self._prorations_between(before, subscription, self._time_of(subscription))
                self.prorations.setdefault(subscription["id"], []).extend(lines)
            if subscription["status"] == "trialing" and phases[0]["trial_end"] != subscription["trial_end"]:
                self.post_subscription(subscription["id"], {"trial_end": phases[0]["trial_end"] or "now"})
        self.edit(schedule, metadata=metadata, end_behavior=params.get("end_behavior", schedule["end_behavior"]))
        ends = schedule["end_behavior"] == "cancel"
        self.edit(subscription, cancel_at=schedule["phases"][-1]["end_date"] if ends else None)
        return schedule

    def release_schedule(self, id: str, params: Object) -> Object:
        schedule = self._active(id)
        subscription = self.subscriptions[schedule["subscription"]]
        schedule.update(status="released", released_at=self.now(), released_subscription=subscription["id"])
        schedule.update(subscription=None, current_phase=None)
        self._announce("subscription_schedule.released", schedule)
        if not params.get("preserve_cancel_date"):
            subscription.update(cancel_at=None, cancel_at_period_end=False)
        self.edit(subscription, schedule=None)
        return schedule

    def cancel_schedule(self, id: str, params: Object) -> Object:
        """It ends the subscription too."""
        self.delete_subscription(self._active(id)["subscription"], params)
        return self.subscription_schedules[id]

    def _active(self, id: str) -> Object:
        if (schedule := one(self.subscription_schedules, id))["status"] != "active":
            raise Refused(400, f"The schedule is {schedule['status']}.")
        return schedule

    def _advance(self, schedule: Object, subscription: Object, at: int) -> None:
        if at < schedule["current_phase"]["end_date"]:
            return
        if phase := next((each for each in schedule["phases"] if each["end_date"] > at), None):
            self._enter(schedule, subscription, phase)
            self.edit(schedule)
        else:
            self.release_schedule(schedule["id"], {})

    def _phase(self, schedule: Object, asked: Object, start: int) -> Object:
        """Whatever is not asked for is left unset."""
        prices = [one(self.prices, item["price"]) for item in asked["items"]]
        if len({price["id"] for price in prices}) < len(prices):
            raise Refused(400, "A phase cannot have one price twice.")
        if schedule["billing_mode"]["type"] == "classic" and len({p["recurring"]["interval"] for p in prices}) > 1:
            raise Refused(400, "All prices on a subscription must have the same interval.")
        length = asked.get("duration") or prices[0]["recurring"]
        items = [
            {
                "price": item["price"],
                "plan": item["price"],
                "quantity": item.get("quantity", 1),
                "metadata": item.get("metadata", {}),
                "discounts": _discounts_of(item),
                "tax_rates": [one(self.tax_rates, each) for each in item.get("tax_rates") or ()],
            }
            for item in asked["items"]
        ]
        return {
            **{name: asked.get(name) for name in (*_SETTINGS, "billing_cycle_anchor", "trial_end", "automatic_tax")},
            "start_date": start,
            "end_date": asked.get("end_date") or later(start, length["interval"], length.get("interval_count", 1)),
            "currency": prices[0]["currency"],
            "items": items,
            "add_invoice_items": [],
            "discounts": _discounts_of(asked),
            "default_tax_rates": [one(self.tax_rates, each) for each in asked.get("default_tax_rates") or ()],
            "metadata": asked.get("metadata", {}),
            "proration_behavior": asked.get("proration_behavior", "create_prorations"),
        }

    def _enter(self, schedule: Object, subscription: Object, phase: Object) -> None:
        """The phase overwrites the subscription. An item whose price changes is a new item."""
        present = {item["price"]: item for item in subscription["items"]}
        period = {"current_period_start": period_start(subscription), "current_period_end": period_end(subscription)}
        subscription["items"] = []
        for asked in phase["items"]:
            item = present.get(asked["price"]) or self._item(subscription, asked["price"], 1, self.now()) | period
            item.update(tax_rates=asked["tax_rates"], metadata=asked["metadata"])
            item.update({"quantity": asked["quantity"]} if "quantity" in item else {})
            item["discounts"] = self._granted(subscription, asked)
            subscription["items"].append(item)
        for name in (*_SETTINGS, "automatic_tax"):
            subscription[name] = phase[name] or schedule["default_settings"][name]
        subscription.update(discounts=self._granted(subscription, phase), default_tax_rates=phase["default_tax_rates"])
        subscription["metadata"] = with_metadata(subscription["metadata"], phase["metadata"])
        schedule["current_phase"] = {name: phase[name] for name in ("start_date", "end_date")}

    def _granted(self, subscription: Object, holder: Object) -> list[str]:
        """A coupon is redeemed anew, so its months start again. A discount carries on."""
        return [
            each["discount"] or self._redeem(each["coupon"], subscription["customer"], self._time_of(subscription))
            for each in holder["discounts"]
        ]


def _discounts_of(asked: Object) -> list[Object]:
    return [{"coupon": None, "discount": None, "promotion_code": None} | each for each in asked.get("discounts") or ()]


def _settings_of(holder: Object) -> Object:
    """A subscription's or an item's, as a phase is asked for them."""
    rates = "tax_rates" if "tax_rates" in holder else "default_tax_rates"
    return {
        "discounts": [{"discount": each} for each in holder["discounts"]],
        rates: [rate["id"] for rate in holder[rates]],
    }


def _terms_of(item: Object) -> Object:
    return {name: item[name] for name in ("price", "quantity", "metadata") if name in item}
