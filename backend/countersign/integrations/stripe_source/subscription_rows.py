"""Makes a row of each item of a Stripe subscription, and the account's row from how its subscriptions stand."""

import json
from dataclasses import dataclass

from countersign.integrations.source_rows import Row
from countersign.integrations.stripe_marks import is_ours
from countersign.integrations.stripe_source.item_terms import Unsupported, discount_percent, interval_of, unit_amount
from countersign.integrations.stripe_source.reads import Object
from countersign.integrations.stripe_source.records import Plans, Records, is_metered, time_cell

# A customer with several subscriptions stands as their best one does.
_BEST_FIRST = ("active", "trialing", "past_due", "paused", "unpaid", "incomplete", "canceled")
_STATUSES = {"canceled": "cancelled", "unpaid": "past_due", "incomplete": "past_due"}


def customer_row(records: Records, plans: Plans) -> Row:
    customer = records.customer
    metadata = customer.get("metadata") or {}
    best_first = sorted(_begun(records), key=lambda each: (_rank(each), -each["created"]))
    status = _status(best_first[0]) if best_first else "active"
    # An add-on can be a subscription of its own, and is never the account's plan.
    alike = [each for each in best_first if (each["status"] == "canceled") == (status == "canceled")]
    prices = [records.price_of(item) for each in alike for item in each["items"]]
    names = [plans.name_for(price) for price in prices if not plans.is_an_add_on(price)]
    names += filter(None, [metadata.get("plan")])
    return {
        "id": customer["id"],
        "stripe_id": customer["id"],
        "name": customer.get("name") or customer.get("description"),
        "email": customer.get("email"),
        "company": customer.get("business_name") or metadata.get("company"),
        "plan": next(filter(plans.named, names), names[0] if names else None),
        "status": status,
        "monthly_amount": metadata.get("monthly_amount"),
        "currency": customer.get("currency"),
    }


def subscription_rows(records: Records, plans: Plans) -> list[Row]:
    return [row for each in _begun(records) for row in _Subscription(records, plans, each).rows()]


def _begun(records: Records) -> list[Object]:
    """One whose first payment never came was no subscription."""
    return [each for each in records.subscriptions if each["status"] != "incomplete_expired"]


def _status(subscription: Object) -> str:
    """Pausing the collection of payments leaves Stripe's status as it was."""
    is_paused = subscription["pause_collection"] and subscription["status"] in ("active", "trialing", "past_due")
    return "paused" if is_paused else str(subscription["status"])


def _rank(subscription: Object) -> int:
    status = _status(subscription)
    return _BEST_FIRST.index(status) if status in _BEST_FIRST else -1


@dataclass(frozen=True)
class _Subscription:
    records: Records
    plans: Plans
    stripes: Object

    def rows(self) -> list[Row]:
        """The plan's row has the subscription's id, since a schedule replaces an item when it changes its price."""
        items = sorted(self.stripes["items"], key=self._how_unlike_the_plan)
        rows, reasons = [self._row(item, is_the_plan=item is items[0]) for item in items], []
        for item, row in zip(items, rows, strict=True):
            try:
                row["unit_amount"] = unit_amount(self.records, self.stripes, item, self.records.price_of(item)).decimal
                row["discount_percent"] = f"{discount_percent(self.records, self.stripes, item).normalize():f}"
            except Unsupported as reason:
                reasons.append(str(reason))
        # Nothing more can be done to one that has ended, and its charges may still be refunded.
        if self.stripes["status"] == "canceled":
            return rows
        try:
            self._require_it_settled()
            if phase := self._next_phase():
                for row, cells in zip(rows, self._at_renewal(items, phase), strict=True):
                    row.update(cells)
        except Unsupported as reason:
            reasons.append(str(reason))
        return [row | {"unsupported": " ".join(dict.fromkeys(reasons)) or None} for row in rows]

    def _how_unlike_the_plan(self, item: Object) -> tuple[bool, bool, bool, int]:
        price = self.records.price_of(item)
        return self.plans.is_an_add_on(price), self.plans.of(price) is None, is_metered(price), item["created"]

    def _row(self, item: Object, *, is_the_plan: bool) -> Row:
        stripes, price, status = self.stripes, self.records.price_of(item), _status(self.stripes)
        ends_at = stripes["ended_at"] or stripes["cancel_at"]
        if not ends_at and stripes["cancel_at_period_end"]:
            ends_at = min(each["current_period_end"] for each in stripes["items"])
        return {
            "id": stripes["id"] if is_the_plan else item["id"],
            "customer_id": stripes["customer"],
            "plan": self.plans.name_for(price),
            "status": _STATUSES.get(status, status),
            "interval": interval_of(price) or ("year" if price["recurring"]["interval"] == "year" else "month"),
            "period_start": time_cell(item["current_period_start"]),
            "period_end": time_cell(item["current_period_end"]),
            "quantity": str(_quantity(item)),
            "currency": stripes["currency"].upper(),
            "trial_end": time_cell(stripes["trial_end"]),
            "cancel_at": time_cell(ends_at),
            "parent_id": None if is_the_plan else stripes["id"],
            "scheduled": None,
            "reference": stripes["id"],
            "item_reference": item["id"],
        }

    def _require_it_settled(self) -> None:
        if self.stripes["pending_update"]:
            raise Unsupported("A change to it is waiting for a payment.")
        if self.stripes["status"] == "incomplete":
            raise Unsupported("Its first payment is not complete.")
        if any(item.get("current_trial") for item in self.stripes["items"]):
            raise Unsupported("One of its items has a trial offer.")

    def _next_phase(self) -> Object | None:
        if not self.stripes["schedule"]:
            return None
        schedule = self.records.schedules.get(self.stripes["schedule"])
        if schedule is None or not is_ours(schedule, self.stripes):
            raise Unsupported("It has a schedule that Countersign did not make.")
        current = schedule["current_phase"]
        to_come = [phase for phase in schedule["phases"] if current and phase["start_date"] >= current["end_date"]]
        if len(to_come) > 1:
            raise Unsupported("Its schedule has been edited in Stripe.")
        return to_come[0] if to_come else None

    def _at_renewal(self, items: list[Object], phase: Object) -> list[Row]:
        """The cells that the schedule's next phase gives each item."""
        held = {item["price"]["id"]: self.records.price_of(item) for item in items}
        prices = self.records.prices | held
        if any(each["price"] not in prices for each in phase["items"]):
            raise Unsupported("The price that it changes to cannot be read. Let the Stripe key read Prices.")
        coming = {each["price"]: each for each in phase["items"]}
        successors = {item["id"]: coming.pop(item["price"]["id"], None) for item in items}
        for price_id, each in coming.items():
            name = self.plans.name_for(prices[price_id])
            open_ones = [item for item in items if successors[item["id"]] is None]
            of_its_plan = [item for item in open_ones if self.plans.name_for(held[item["price"]["id"]]) == name]
            if not open_ones:
                raise Unsupported("Its schedule has been edited in Stripe.")
            successors[(of_its_plan or open_ones)[0]["id"]] = each
        return [self._change(item, successors[item["id"]], prices, phase["start_date"]) for item in items]

    def _change(self, item: Object, successor: Object | None, prices: dict[str, Object], at: int) -> Row:
        if successor is None:
            return {"cancel_at": time_cell(at)}
        if (successor["price"], _quantity(successor)) == (item["price"]["id"], _quantity(item)):
            return {}
        if at != item["current_period_end"]:
            raise Unsupported("Its schedule changes it at another time than its renewal.")
        price = prices[successor["price"]]
        scheduled = {
            "plan": self.plans.name_for(price),
            "quantity": _quantity(successor),
            "interval": interval_of(price),
            "unit_minor": unit_amount(self.records, self.stripes, item, price).minor,
        }
        return {"scheduled": json.dumps(scheduled)}


def _quantity(item: Object) -> int:
    """A metered item has none."""
    return 1 if item.get("quantity") is None else int(item["quantity"])
