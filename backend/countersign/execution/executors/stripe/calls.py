"""Calls to Stripe, with its objects as plain dicts, and what each of its errors says of an effect."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

import stripe

from countersign.domain.execution import Order, Outcome
from countersign.domain.money import Money
from countersign.integrations.stripe_account import to_stripe

Object = dict[str, Any]
# One of the SDK's `_async` methods.
Method = Callable[..., Awaitable[Any]]


class Refused(Exception):
    """The order cannot be right, whatever Stripe would say to it. The message is for staff."""


class NotWritten(Exception):
    """The write that carries the order out was refused, or its result is unknown."""

    def __init__(self, error: stripe.StripeError) -> None:
        self.is_forbidden = error.http_status == 403
        self.outcome = _outcome_of(error)


async def read(method: Method, *ids: str, **params: object) -> Object:
    found: Object = (await method(*ids, params=params)).to_dict()
    return found


async def each_of(method: Method, *ids: str, **params: object) -> AsyncIterator[Object]:
    async for each in (await method(*ids, params=params | {"limit": 100})).auto_paging_iter():
        yield each.to_dict()


async def all_of(method: Method, *ids: str, **params: object) -> list[Object]:
    return [each async for each in each_of(method, *ids, **params)]


async def all_if_allowed(method: Method, **params: object) -> list[Object] | None:
    """None if the key may not read them."""
    try:
        return await all_of(method, **params)
    except stripe.PermissionError:
        return None


async def write(order: Order, method: Method, *ids: str, **params: object) -> Object:
    """The one call that has the order's effect. Every way of doing it shares a key, so Stripe takes only one."""
    try:
        made: Object = (await method(*ids, params=params, options={"idempotency_key": order.id})).to_dict()
    except stripe.StripeError as error:
        raise NotWritten(error) from None
    return made


def _outcome_of(error: stripe.StripeError) -> Outcome:
    problem, status = in_our_words(error), error.http_status
    if status in (401, 403, 429):
        return Outcome("no_effect", problem=problem)
    if isinstance(error, stripe.InvalidRequestError | stripe.CardError):
        return Outcome("failed", problem=problem)
    # Stripe stores a 500 under the key, and may still finish the work. Once the key is gone it would work twice.
    if status == 500 or isinstance(error, stripe.IdempotencyError):
        return Outcome("undecided", problem=problem)
    return Outcome("unanswered", problem=problem)


def in_our_words(error: stripe.StripeError) -> str:
    """Stripe's own message can quote a part of the key."""
    match error.http_status:
        case None:
            return "Stripe gave no answer."
        case 401:
            return "Stripe refused the key."
        case 403:
            return "The Stripe key lacks a permission. `countersign preflight` names it."
        case 404:
            return (
                "Stripe does not know this charge, customer or subscription. Is the key for the right account and mode?"
            )
        case status:
            code = error.error and getattr(error.error, "code", None)
            return f"Stripe answered {status}{f': {spoken(code)}' if code else ''}."


def spoken(code: str) -> str:
    return code.replace("_", " ")[:80]


def is_anothers(found: Object, order: Order) -> bool:
    holder = order.customer_reference or order.customer_id
    return holder.startswith("cus_") and found["customer"] != holder


def money_of(order: Order) -> Money:
    assert order.amount, "Only an order that moves money has an amount."
    return order.amount


def amount_of(order: Order) -> int:
    if (amount := to_stripe(money_of(order))) is None:
        raise Refused(f"Stripe cannot be asked for exactly {order.amount}. A person must pay it.")
    return amount
