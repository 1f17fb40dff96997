"""Writes out a schedule's phases. Stripe erases whatever a phase leaves out, so each repeats every setting."""

from countersign.domain.execution import Order
from countersign.domain.subscriptions import Subscription
from countersign.execution.executors.stripe.calls import Object, Refused
from countersign.execution.executors.stripe.live import Live
from countersign.execution.executors.stripe.writes import Reschedule

_REPEATED = ("collection_method", "currency", "default_payment_method", "description")
_NOT_REPEATED = ("application_fee_percent", "billing_thresholds", "on_behalf_of", "pause_collection", "transfer_data")


class Phases:
    """The items of this period and of the next, to be edited and then written."""

    def __init__(self, live: Live) -> None:
        subscription = live.subscription
        if len({item["current_period_end"] for item in live.items}) > 1:
            raise Refused("In Stripe, its items renew on different days. A person must do this there.")
        if any(subscription[name] for name in _NOT_REPEATED) or any(each["billing_thresholds"] for each in live.items):
            raise Refused("In Stripe, it has settings that a schedule would erase. A person must do this there.")
        self._live = live
        self._present = [_entry(item) for item in live.items]
        self._coming = [_entry(item) for item in live.next_phase["items"]] if live.next_phase else list(self._present)
        self._successor = live.successor if live.next_phase else live.item

    def set_now(self, terms: Object | None) -> None:
        """The item takes this price and quantity, for this period. None removes it."""
        self._present = self._replaced(self._present, self._live.item, terms)

    def set_next(self, terms: Object | None) -> None:
        self._coming = self._replaced(self._coming, self._successor, terms)

    def _replaced(self, entries: list[Object], old: Object | None, terms: Object | None) -> list[Object]:
        prices = [each["price"] for each in entries]
        place = prices.index(_entry(old)["price"]) if old else len(entries)
        new = [_entry(self._live.item) | terms] if terms else []
        entries = [*entries[:place], *new, *entries[place + 1 :]]
        if not entries or len({each["price"] for each in entries}) < len(entries):
            raise Refused("In Stripe, that would leave the subscription with no item, or with one price twice.")
        return entries

    def written(
        self, order: Order, was: Subscription, *, trial_end: int | None = None, proration: int | None = None
    ) -> Reschedule:
        present = self._present_phase(trial_end)
        if _quantities(self._coming) == _quantities(self._present):
            return Reschedule(present, None, proration=proration)
        plan = order.after.subscription(was.parent_id or was.id) or was
        family = order.after.with_add_ons(plan.id)
        coming = _settings(self._live.subscription) | {
            "items": self._coming,
            "duration": {"interval": (plan.scheduled or plan.item).interval, "interval_count": 1},
        }
        if any(each.scheduled and each.scheduled.interval != each.item.interval for each in family):
            coming["billing_cycle_anchor"] = "phase_start"
        return Reschedule(present, coming, proration=proration)

    def only_this_period(self, *, then_ends: bool) -> Reschedule:
        return Reschedule(self._present_phase(None), None, then_ends)

    def _present_phase(self, trial_end: int | None) -> Object:
        subscription, end = self._live.subscription, trial_end or self._live.period_end
        on_trial = {"trial_end": end} if subscription["status"] == "trialing" else {}
        return _settings(subscription) | on_trial | {"items": self._present, "end_date": end}


def terms_of(item: Object) -> Object:
    return {name: _entry(item)[name] for name in ("price", "quantity")}


def _quantities(entries: list[Object]) -> dict[str, int]:
    return {each["price"]: each["quantity"] for each in entries}


def _settings(subscription: Object) -> Object:
    settings = {name: subscription[name] for name in _REPEATED} | {
        "discounts": _discounts(subscription),
        "default_tax_rates": [rate["id"] for rate in subscription["default_tax_rates"] or ()],
        "automatic_tax": {"enabled": subscription["automatic_tax"]["enabled"]},
        "invoice_settings": {
            "days_until_due": subscription["days_until_due"],
            "account_tax_ids": subscription["invoice_settings"].get("account_tax_ids"),
        },
        "proration_behavior": "none",
    }
    return {name: value for name, value in settings.items() if value}


def _entry(item: Object) -> Object:
    """Of a subscription's item, or a phase's."""
    return {
        "price": item["price"] if isinstance(item["price"], str) else item["price"]["id"],
        "quantity": item["quantity"],
        "discounts": _discounts(item),
        "tax_rates": [rate["id"] for rate in item["tax_rates"] or ()],
        "metadata": item["metadata"] or {},
    }


def _discounts(holder: Object) -> list[Object]:
    """By the discount's id where it has one. By its coupon it would be redeemed again, and last longer."""
    given = [{"discount": each} if isinstance(each, str) else each for each in holder["discounts"]]
    return [next({n: each[n]} for n in ("discount", "promotion_code", "coupon") if each.get(n)) for each in given]
