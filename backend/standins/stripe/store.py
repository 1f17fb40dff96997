"""What every noun shares: the objects by id, the clock, the events and Stripe's way of refusing."""

import itertools
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from standins.http import Reply

Object = dict[str, Any]
Objects = dict[str, Object]

DAY = 86_400
_OWNERS = ("customer", "charge", "invoice")


class Refused(Exception):
    def __init__(self, status: int, message: str, code: str | None = None, kind: str = "invalid_request_error") -> None:
        super().__init__(message)
        self.reply = Reply(status, {"error": {"type": kind, "message": message} | ({"code": code} if code else {})})


@dataclass
class Store:
    """An object names another by its id, and holds its own items or lines as a plain list."""

    customers: Objects = field(default_factory=dict)
    balance_transactions: Objects = field(default_factory=dict)
    products: Objects = field(default_factory=dict)
    prices: Objects = field(default_factory=dict)
    coupons: Objects = field(default_factory=dict)
    discounts: Objects = field(default_factory=dict)
    tax_rates: Objects = field(default_factory=dict)
    payment_intents: Objects = field(default_factory=dict)
    charges: Objects = field(default_factory=dict)
    refunds: Objects = field(default_factory=dict)
    disputes: Objects = field(default_factory=dict)
    invoices: Objects = field(default_factory=dict)
    invoice_payments: Objects = field(default_factory=dict)
    credit_notes: Objects = field(default_factory=dict)
    subscriptions: Objects = field(default_factory=dict)
    subscription_schedules: Objects = field(default_factory=dict)
    events: Objects = field(default_factory=dict)

    ahead: int = 0  # Seconds by which Stripe's clock leads ours. Events lapse after 30 days.
    keeps_events: bool = True  # Turn it off to set a large scene quickly.

    lock: threading.RLock = field(default_factory=threading.RLock)
    _numbers: Iterator[int] = field(default_factory=lambda: itertools.count(1))
    _owned: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    _idempotency_key: str | None = None  # Of the request that is being answered.

    def now(self) -> int:
        return int(time.time()) + self.ahead

    def edit(self, changed: Object, **fields: object) -> Object:
        """As in the dashboard. Changing the object directly raises no event."""
        kind = changed["object"]
        prefixes = {"subscription": "customer.", "dispute": "charge."}
        with self.lock:
            changed.update(fields)
            self._announce(f"{prefixes.get(kind, '')}{kind}.updated", changed)
        return changed

    def shown(self, stored: Object) -> Object:
        """The object as the API gives it."""
        raise NotImplementedError

    def _id(self, prefix: str) -> str:
        return f"{prefix}_{next(self._numbers):08}"

    def _add(self, store: Objects, kind: str, prefix: str, fields: Object, id: str | None = None) -> Object:
        with self.lock:
            id = id or self._id(prefix)
            store[id] = {"id": id, "object": kind, "created": self.now(), "livemode": False, "metadata": {}, **fields}
            for owner in _OWNERS:
                if fields.get(owner):
                    self._owned[fields[owner]].append(id)
            return store[id]

    def _of(self, owner: str, store: Objects) -> list[Object]:
        """What belongs to a customer, a charge or an invoice, oldest first."""
        return [store[id] for id in dict.fromkeys(self._owned.get(owner, ())) if id in store]

    def _announce(self, kind: str, about: Object) -> None:
        if not self.keeps_events:
            return
        event = {
            "type": kind,
            "api_version": None,
            "pending_webhooks": 0,
            "data": {"object": self.shown(about)},
            "request": {"id": None, "idempotency_key": self._idempotency_key},
        }
        del self._add(self.events, "event", "evt", event)["metadata"]


def one(store: Objects, id: str) -> Object:
    if id not in store:
        raise Refused(404, f"No such object: {id}", "resource_missing")
    return store[id]


def with_metadata(present: Object, sent: Object | str) -> Object:
    """An empty value removes its name, and an empty `metadata` removes all."""
    merged = {} if isinstance(sent, str) else {name: value for name, value in (present | sent).items() if value}
    if len(merged) > 50 or any(len(name) > 40 or len(value) > 500 for name, value in merged.items()):
        raise Refused(400, "Metadata can have 50 names of up to 40 characters, with values of up to 500.")
    return merged


def share(amount: float, part: float, whole: float) -> int:
    """Half is rounded away from zero."""
    exact = amount * part / whole if whole else 0
    return int(exact + (0.5 if exact > 0 else -0.5))
