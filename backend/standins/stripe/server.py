"""The API: its routes, its keys, its idempotency, and the ways in which a test can make it fail."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Literal
from urllib.parse import urlsplit

from standins.http import Reply, Request, serving
from standins.stripe.parameters import read_parameters
from standins.stripe.reading import Reading
from standins.stripe.store import Object, Refused, one

KEY = "sk_test_standin"

# `drop` and `error_after` come after the effect, the others in its place. `none` lets one write pass.
Fault = Literal["drop", "error_after", "error", "busy", "hang_up", "none"]
# The SDK's type for the parameters, and what answers them.
Route = tuple[str, Callable[[Object], Object]]

_SERVER_ERROR = Refused(500, "Something went wrong on our end.", kind="api_error").reply
_PREVIEW = "/v1/invoices/create_preview"
_LISTS = """charges coupons credit_notes customers disputes events invoice_payments invoices payment_intents prices
products refunds subscription_schedules subscriptions tax_rates""".split()


@dataclass
class Stripe(Reading):
    url: str = ""
    keys: dict[str, tuple[object, Reply]] = field(default_factory=dict)  # Clear it to let them expire.
    requests: list[str] = field(default_factory=list)  # Such as "POST /v1/refunds".
    previews: dict[str, Object] = field(default_factory=dict)

    faults: deque[Fault] = field(default_factory=deque)  # One for each of the next writes. A preview is no write.
    down: bool = False  # Every request gets a 503.
    after_effect: Callable[[Object], None] | None = None  # Called between an effect and its answer.

    @property
    def reads(self) -> int:
        """Those that count against Stripe's ration, since `requests` was cleared."""
        return sum(request.startswith("GET") for request in self.requests)

    def clear(self) -> None:
        """An empty account at the same address. Ids are not used again."""
        with self.lock:
            fresh = Stripe(url=self.url, lock=self.lock, _numbers=self._numbers)
            for each in fields(self):
                setattr(self, each.name, getattr(fresh, each.name))

    def answer(self, request: Request) -> Reply | None:
        """None hangs up."""
        method, address = request.method, urlsplit(request.path)
        self.requests.append(f"{method} {address.path}")
        if self.down:
            return Reply(503, _SERVER_ERROR.json)
        if request.headers.get("authorization") != f"Bearer {KEY}":
            return Refused(401, "Invalid API Key provided.").reply
        only_reads, path = method == "GET" or address.path == _PREVIEW, address.path.split("/")[2:]
        try:
            type_name, handle = self._route(method, path)
            self._require("read" if only_reads else "write", path[0])
            params = read_parameters(request.body.decode() or address.query, f"{type_name}Params")
            if only_reads:
                with self.lock:
                    found = self._expanded(handle(params), params.get("expand", []))
                return Reply(200, found | ({"url": address.path} if found["object"] == "list" else {}))
            # Only a POST has its key remembered.
            key = request.headers.get("idempotency-key") if method == "POST" else None
            return self._write(partial(handle, params), key, address.path, params)
        except Refused as refusal:
            return refusal.reply

    def _write(self, act: Callable[[], Object], key: str | None, path: str, params: Object) -> Reply | None:
        made = None
        with self.lock:
            fault = self.faults.popleft() if self.faults else None
            if fault == "hang_up":
                return None
            if fault == "busy":
                raise Refused(429, "Too many requests.", "rate_limit")
            if key and key in self.keys:
                asked, reply = self.keys[key]
                if asked != (path, params):
                    raise Refused(400, "This key was used with other parameters.", kind="idempotency_error")
                return None if fault == "drop" else Reply(reply.status, reply.json, {"Idempotent-Replayed": "true"})
            self._idempotency_key = key
            try:
                made = None if fault == "error" else self._expanded(self.shown(act()), params.get("expand", []))
                reply = _SERVER_ERROR if fault in ("error", "error_after") else Reply(200, made)
            except Refused as refusal:
                reply = refusal.reply
            finally:
                self._idempotency_key = None
            if key:
                self.keys[key] = (path, params), reply
        if made and self.after_effect:
            self.after_effect(made)
        return None if fault == "drop" else reply

    def _route(self, method: str, path: list[str]) -> Route:
        match method, path:
            case "GET", _:
                return self._reading_route(path)
            case "POST", ["refunds"]:
                return "RefundCreate", self.post_refund
            case "POST", ["customers", id, "balance_transactions"]:
                return "CustomerBalanceTransactionCreate", partial(self.post_balance_transaction, id)
            case "POST", ["credit_notes"]:
                return "CreditNoteCreate", self.post_credit_note
            case "POST", ["invoices", "create_preview"]:
                return "InvoiceCreatePreview", self._preview
            case "POST", ["subscriptions", id]:
                return "SubscriptionUpdate", partial(self.post_subscription, id)
            case "DELETE", ["subscriptions", id]:
                return "SubscriptionCancel", partial(self.delete_subscription, id)
            case "POST", ["subscription_schedules"]:
                return "SubscriptionScheduleCreate", self.post_new_schedule
            case "POST", ["subscription_schedules", id]:
                return "SubscriptionScheduleUpdate", partial(self.post_schedule, id)
            case "POST", ["subscription_schedules", id, "release"]:
                return "SubscriptionScheduleRelease", partial(self.release_schedule, id)
            case "POST", ["subscription_schedules", id, "cancel"]:
                return "SubscriptionScheduleCancel", partial(self.cancel_schedule, id)
        raise Refused(404, "Unrecognized request URL.")

    def _reading_route(self, path: list[str]) -> Route:
        noun = path[0].removesuffix("s").title().replace("_", "")
        match path:
            case ["credit_notes", "preview"]:
                return "CreditNotePreview", lambda params: self.shown(self.preview_credit_note(params))
            case [name] if name in _LISTS:
                return f"{noun}List", partial(self._page_of, name)
            case [name, id] if name in _LISTS:
                return f"{noun}Retrieve", lambda _: self.shown(one(getattr(self, name), id))
            case ["customers", id, "balance_transactions"]:
                listing = partial(self._page_of, "balance_transactions")
                return "CustomerBalanceTransactionList", lambda params: listing(params | {"customer": id})
            case ["invoices" | "credit_notes" as name, id, "lines"]:
                store = self.previews if id in self.previews else getattr(self, name)
                return f"{noun}LineItemList", lambda params: self._page(one(store, id)["lines"], params)
            case ["subscription_items"]:
                return f"{noun}List", lambda p: self._page(one(self.subscriptions, p["subscription"])["items"], p)
        raise Refused(404, "Unrecognized request URL.")

    def _preview(self, params: Object) -> Object:
        """It is kept, so that its lines can be paged through."""
        preview = self.preview_invoice(params)
        self.previews[preview["id"]] = preview
        return self.shown(preview)


@contextlib.contextmanager
def running_stripe() -> Iterator[Stripe]:
    stripe = Stripe()
    with serving(stripe.answer) as stripe.url:
        yield stripe
