"""How objects are shown: lists and their filters, embedded lists that are cut short, and `expand`."""

import copy
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from standins.stripe.schedules import Schedules
from standins.stripe.store import DAY, Object, Objects, Refused, one

# Where the id in an expandable field is found.
_EXPANDABLE = {
    "charge": "charges",
    "coupon": "coupons",
    "credit_note": "credit_notes",
    "customer": "customers",
    "customer_balance_transaction": "balance_transactions",
    "default_price": "prices",
    "discount": "discounts",
    "discounts": "discounts",
    "invoice": "invoices",
    "latest_charge": "charges",
    "latest_invoice": "invoices",
    "payment_intent": "payment_intents",
    "price": "prices",
    "product": "products",
    "refund": "refunds",
    "schedule": "subscription_schedules",
    "subscription": "subscriptions",
}
# Lists that an object has only when they are asked for.
_INCLUDABLE = {
    ("customer", "subscriptions"): "subscriptions",
    ("charge", "refunds"): "refunds",
    ("invoice", "payments"): "invoice_payments",
}
_ON_REQUEST = ("applies_to", "currency_options")
# The permission of a restricted key that covers a store, where its name is another.
_COVERED_BY = {
    "balance_transactions": "customers",
    "discounts": "customers",
    "invoice_payments": "invoices",
    "refunds": "charges",
    "subscription_items": "subscriptions",
    "subscription_schedules": "subscriptions",
}
_PAGING = ("limit", "starting_after", "ending_before", "expand")
_COMPARISONS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
_GONE = ("canceled", "incomplete_expired")


@dataclass
class Reading(Schedules):
    embedded: int = 10  # How many entries a list inside an object shows.
    # None is a secret key. A restricted one is such as {"charges": "write", "customers": "read"}.
    permissions: dict[str, str] | None = None

    def shown(self, stored: Object) -> Object:
        kind = stored["object"]
        if kind == "subscription_item":
            price = self.prices[stored["price"]]
            plan = {name: price[name] for name in "id active billing_scheme created currency livemode product".split()}
            plan |= price["recurring"] | {"object": "plan", "amount": price["unit_amount"]}
            return copy.deepcopy(stored) | {"price": self.shown(price), "plan": plan}
        stored = {name: value for name, value in stored.items() if name not in _ON_REQUEST}
        inner = {"subscription": "items", "invoice": "lines", "credit_note": "lines"}.get(kind)
        shown = copy.deepcopy({name: value for name, value in stored.items() if name != inner})
        if inner:
            id = stored["id"]
            url = f"/v1/subscription_items?subscription={id}" if inner == "items" else f"/v1/{kind}s/{id}/lines"
            shown[inner] = self._list(stored[inner], self.embedded, url)
        return shown

    def _require(self, access: str, store: str) -> None:
        name = _COVERED_BY.get(store, store)
        if self.permissions is not None and self.permissions.get(name) not in (access, "write"):
            raise Refused(403, f"The provided key does not have the required permissions: {name} ({access}).")

    def _list(self, entries: list[Object], limit: int, url: str = "") -> Object:
        data = [self.shown(each) for each in entries[:limit]]
        return {"object": "list", "url": url, "data": data, "has_more": len(entries) > limit}

    def _page(self, entries: list[Object], params: Object) -> Object:
        """The entries are in the list's order, and not yet filtered: a page may start after one that is left out."""
        if not 1 <= (limit := params.get("limit", 10)) <= 100:
            raise Refused(400, "The limit must be between 1 and 100.")
        if cursor := params.get("starting_after") or params.get("ending_before"):
            place = one({each["id"]: {"place": n} for n, each in enumerate(entries)}, cursor)["place"]
            entries = entries[place + 1 :] if "starting_after" in params else entries[:place][::-1]
        wanted = {name: value for name, value in params.items() if name not in _PAGING}
        page = self._list([each for each in entries if _is_listed(each, wanted)], limit)
        if "ending_before" in params:
            page["data"].reverse()
        return page

    def _page_of(self, name: str, params: Object) -> Object:
        store: Objects = getattr(self, name)
        owner = params.get("customer") or params.get("charge") or params.get("invoice")
        if "customer" in params:
            one(self.customers, params["customer"])
        if len(params.get("types", ())) > 20:
            raise Refused(400, "At most 20 types can be given.")
        entries = [each for each in (self._of(owner, store) if owner else store.values()) if not each.get("deleted")]
        if name == "events":
            entries = [each for each in entries if each["created"] > self.now() - 30 * DAY]
        return self._page(_newest_first(entries), params)

    def _expanded(self, shown: Object, paths: list[str]) -> Object:
        for path in paths:
            if len(steps := path.split(".")) > 4:
                raise Refused(
                    400, "You cannot expand more than 4 levels of a property.", "property_expansion_max_depth"
                )
            # Even where there is nothing to expand.
            if store := (_EXPANDABLE | {name: each for (_, name), each in _INCLUDABLE.items()}).get(steps[-1]):
                self._require("read", store)
            self._expand(shown, steps)
        return shown

    def _expand(self, holder: Any, steps: list[str]) -> None:
        if isinstance(holder, list):
            for each in holder:
                self._expand(each, steps)
        elif holder is not None and steps and not holder.get("deleted"):
            name = steps[0]
            if (store := _INCLUDABLE.get((holder.get("object"), name))) and name not in holder:
                entries = _newest_first(self._of(holder["id"], getattr(self, store)))
                url = f"/v1/{store}?{holder['object']}={holder['id']}"
                holder[name] = self._list([each for each in entries if _is_listed(each, {})], self.embedded, url)
            if name in _ON_REQUEST:
                stored = {"coupon": self.coupons, "price": self.prices}[holder["object"]][holder["id"]]
                holder[name] = copy.deepcopy(stored.get(name))
            if name not in holder and name not in _EXPANDABLE:
                raise Refused(400, f"This property cannot be expanded ({name}).")
            value = holder.get(name)
            if isinstance(value, str | list) and name in holder:
                many = [self._fetched(name, each) for each in (value if isinstance(value, list) else [value])]
                holder[name] = many if isinstance(value, list) else many[0]
            self._expand(holder.get(name), steps[1:])

    def _fetched(self, name: str, value: Object | str) -> Object:
        if not isinstance(value, str):
            return value
        if name not in _EXPANDABLE:
            raise Refused(400, f"This property cannot be expanded ({name}).")
        self._require("read", _EXPANDABLE[name])
        return self.shown(one(getattr(self, _EXPANDABLE[name]), value))


def _newest_first(entries: Iterable[Object]) -> list[Object]:
    return sorted(entries, key=lambda each: each["created"])[::-1]


def _is_listed(entry: Object, wanted: Object) -> bool:
    if entry["object"] == "subscription" and "status" not in wanted and entry["status"] in _GONE:
        return False
    return all(_matches(entry, name, value) for name, value in wanted.items())


def _matches(entry: Object, name: str, value: Any) -> bool:
    match entry["object"], name, value:
        case "subscription", "status", "all":
            return True
        case "subscription", "status", "ended":
            return entry["status"] in _GONE
        case "invoice", "subscription", _:
            return bool(entry["parent"] and entry["parent"]["subscription_details"]["subscription"] == value)
        case "event", "type" | "types", _:
            # Only `type` takes a wildcard.
            wild = name == "type" and value.endswith("*") and entry["type"].startswith(value[:-1])
            return bool(wild or entry["type"] in (value if name == "types" else [value]))
        case _, "lookup_keys", _:
            return entry["lookup_key"] in value
        case _, "created", dict():
            return all(_COMPARISONS[how](entry["created"], moment) for how, moment in value.items())
        case _, _, dict():
            return bool(value.items() <= (entry[name] or {}).items())
    return bool(entry[name] == value)
