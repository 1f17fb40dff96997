"""A stand-in for Stripe that keeps state: customers, charges, refunds, balance transactions and idempotency keys.

It follows Stripe's documentation, and has never been compared with the real service.
"""

import contextlib
import itertools
import re
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import parse_qsl, urlsplit

from standins.http import Reply, Request, serving

KEY = "sk_test_standin"

Object = dict[str, Any]
Params = dict[str, str]
# `drop` and `error_after` come after the effect, the others in its place.
Fault = Literal["drop", "error_after", "error", "busy", "hang_up"]


class _Refused(Exception):
    def __init__(self, status: int, message: str, code: str | None = None, kind: str = "invalid_request_error") -> None:
        self.reply = Reply(status, {"error": {"type": kind, "message": message} | ({"code": code} if code else {})})


_SERVER_ERROR = _Refused(500, "Something went wrong on our end.", kind="api_error").reply


@dataclass
class Stripe:
    url: str = ""
    customers: dict[str, Object] = field(default_factory=dict)
    charges: dict[str, Object] = field(default_factory=dict)
    refunds: dict[str, Object] = field(default_factory=dict)
    balance_transactions: dict[str, Object] = field(default_factory=dict)
    keys: dict[str, tuple[object, Reply]] = field(default_factory=dict)  # Clear it to let them expire.
    requests: list[str] = field(default_factory=list)  # Such as "POST /v1/refunds".

    faults: deque[Fault] = field(default_factory=deque)  # One for each of the next POSTs.
    down: bool = False  # Every request gets a 503.
    refund_status: str = "succeeded"
    after_effect: Callable[[Object], None] | None = None  # Called between an effect and its answer.

    _numbers: Iterator[int] = field(default_factory=lambda: itertools.count(1))
    _lock: threading.RLock = field(default_factory=threading.RLock)

    def add_customer(self, id: str | None = None, **fields: object) -> Object:
        usual = {"name": None, "email": None, "description": None, "currency": None, "balance": 0}
        return self._add(self.customers, "customer", "cus", usual | fields, id)

    def add_charge(self, customer: str | None, amount: int, id: str | None = None, **fields: object) -> Object:
        usual = {
            "customer": customer,
            "amount": amount,
            "amount_captured": amount,
            "amount_refunded": 0,
            "currency": "usd",
            "description": None,
            "payment_intent": None,
            "status": "succeeded",
            "paid": True,
            "captured": True,
            "disputed": False,
            "refunded": False,
        }
        return self._add(self.charges, "charge", "ch", usual | fields, id)

    def add_refund(self, charge: str, amount: int, **fields: object) -> Object:
        paid = self.charges[charge]
        usual = {"charge": charge, "amount": amount, "currency": paid["currency"], "status": self.refund_status}
        with self._lock:
            refund = self._add(
                self.refunds, "refund", "re", usual | {"payment_intent": paid["payment_intent"]} | fields
            )
            self._tally(charge)
        return refund

    def add_balance_transaction(self, customer: str, amount: int, **fields: object) -> Object:
        """Negative is a credit."""
        usual = {"customer": customer, "amount": amount, "currency": "usd", "type": "adjustment", "description": None}
        with self._lock:
            entry = self._add(self.balance_transactions, "customer_balance_transaction", "cbtxn", usual | fields)
            holder = self.customers[customer]
            holder.update(balance=holder["balance"] + amount, currency=holder["currency"] or entry["currency"])
        return entry

    def settle_refund(self, refund: str, status: str, **fields: object) -> None:
        with self._lock:
            self.refunds[refund].update(status=status, **fields)
            self._tally(self.refunds[refund]["charge"])

    def _add(self, store: dict[str, Object], kind: str, prefix: str, fields: Object, id: str | None = None) -> Object:
        with self._lock:
            id = id or f"{prefix}_{next(self._numbers):08}"
            store[id] = {"id": id, "object": kind, "created": int(time.time()), "metadata": {}, **fields}
            return store[id]

    def _tally(self, charge: str) -> None:
        live = [r for r in self.refunds.values() if r["charge"] == charge and r["status"] not in ("failed", "canceled")]
        total, paid = sum(refund["amount"] for refund in live), self.charges[charge]
        paid.update(amount_refunded=total, refunded=total == paid["amount_captured"])

    def answer(self, request: Request) -> Reply | None:
        """None hangs up."""
        address = urlsplit(request.path)
        self.requests.append(f"{request.method} {address.path}")
        if self.down:
            return Reply(503, _SERVER_ERROR.json)
        if request.headers.get("authorization") != f"Bearer {KEY}":
            return _Refused(401, "Invalid API Key provided.").reply
        try:
            if request.method == "POST":
                return self._post(address.path, dict(parse_qsl(request.body.decode())), request)
            with self._lock:
                return Reply(200, self._get(address.path, dict(parse_qsl(address.query))))
        except _Refused as refusal:
            return refusal.reply

    def _post(self, path: str, params: Params, request: Request) -> Reply | None:
        key, made = request.headers.get("idempotency-key", ""), None
        with self._lock:
            fault = self.faults.popleft() if self.faults else None
            if fault == "hang_up":
                return None
            if fault == "busy":
                raise _Refused(429, "Too many requests.", "rate_limit")
            if key in self.keys:
                asked, reply = self.keys[key]
                if asked != (path, params):
                    raise _Refused(400, "This key was used with other parameters.", kind="idempotency_error")
                return None if fault == "drop" else Reply(reply.status, reply.json, {"Idempotent-Replayed": "true"})
            try:
                made = None if fault == "error" else dict(self._create(path, params))
                reply = _SERVER_ERROR if fault in ("error", "error_after") else Reply(200, made)
            except _Refused as refusal:
                reply = refusal.reply
            if key:
                self.keys[key] = (path, params), reply
        if made and self.after_effect:
            self.after_effect(made)
        return None if fault == "drop" else reply

    def _create(self, path: str, params: Params) -> Object:
        metadata = {name[9:-1]: value for name, value in params.items() if name.startswith("metadata[")}
        if path == "/v1/refunds":
            charge = _one(self.charges, params.get("charge", ""))
            left = charge["amount_captured"] - charge["amount_refunded"]
            amount = int(params.get("amount", left))
            if charge["disputed"]:
                raise _Refused(400, "The charge is disputed.", "charge_disputed")
            if not left:
                raise _Refused(400, "The charge has already been refunded.", "charge_already_refunded")
            if not 0 < amount <= left:
                raise _Refused(400, "The amount is greater than what is left of the charge.")
            return self.add_refund(charge["id"], amount, metadata=metadata, reason=params.get("reason"))
        if found := re.fullmatch("/v1/customers/([^/]+)/balance_transactions", path):
            return self.add_balance_transaction(
                _one(self.customers, found[1])["id"],
                int(params["amount"]),
                currency=params["currency"],
                description=params.get("description"),
                metadata=metadata,
            )
        raise _Refused(404, "Unrecognized request URL.")

    def _get(self, path: str, params: Params) -> Object:
        stores = {"customers": self.customers, "charges": self.charges, "refunds": self.refunds}
        match path.split("/")[2:]:
            case [name] if name in stores:
                return _page(path, stores[name], params)
            case [name, id] if name in stores:
                return dict(_one(stores[name], id))
            case ["customers", id, "balance_transactions"]:
                return _page(path, self.balance_transactions, params | {"customer": _one(self.customers, id)["id"]})
        raise _Refused(404, "Unrecognized request URL.")


def _one(store: dict[str, Object], id: str) -> Object:
    if id not in store:
        raise _Refused(404, f"No such object: {id}", "resource_missing")
    return store[id]


def _page(path: str, store: dict[str, Object], params: Params) -> Object:
    wanted = {name: params[name] for name in ("customer", "charge", "payment_intent", "email") if name in params}
    since, limit = int(params.get("created[gte]", 0)), int(params.get("limit", 10))
    if not 1 <= limit <= 100:
        raise _Refused(400, "The limit must be between 1 and 100.")
    newest_first = sorted(store.values(), key=lambda each: each["created"])[::-1]
    if after := params.get("starting_after"):
        newest_first = newest_first[newest_first.index(_one(store, after)) + 1 :]
    found = [
        dict(each)
        for each in newest_first
        if each["created"] >= since and all(each.get(name) == value for name, value in wanted.items())
    ]
    return {"object": "list", "url": path, "data": found[:limit], "has_more": len(found) > limit}


@contextlib.contextmanager
def running_stripe() -> Iterator[Stripe]:
    stripe = Stripe()
    with serving(stripe.answer) as stripe.url:
        yield stripe
