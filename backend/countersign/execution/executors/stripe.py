"""Refunds and balance credits through Stripe.

Stripe forgets an idempotency key after a day, so every order is first looked for by the id in its metadata.
"""

from collections.abc import AsyncIterator, Awaitable
from dataclasses import dataclass
from datetime import datetime

import stripe

from countersign.domain.execution import Order, Outcome
from countersign.domain.money import Money
from countersign.integrations.stripe_account import ACTION_KEY, from_stripe, to_stripe

_NOT_FOUND = Outcome("no_effect", problem="Stripe has no record of it.")


class _Refused(Exception):
    """The order cannot be right, whatever Stripe would say to it."""


@dataclass(frozen=True)
class Payment:
    """A refund or a credit that Stripe says an action of ours made."""

    action_id: str
    reference: str
    amount: Money | None
    created: int
    description: str = ""
    charge: str | None = None
    payment_intent: str | None = None


@dataclass(frozen=True)
class StripeExecutor:
    client: stripe.StripeClient

    async def look(self, order: Order) -> Outcome:
        try:
            if order.kind == "refund":
                return await self._find_refund(order, (await self._charge(order)).id) or _NOT_FOUND
            return await self._find_credit(order) or _NOT_FOUND
        except _Refused as refusal:
            return Outcome("no_effect", problem=str(refusal))
        except stripe.StripeError as error:
            return Outcome("no_effect", problem=in_our_words(error))

    async def probe(self) -> str | None:
        try:
            for listing in (self.client.v1.charges, self.client.v1.refunds, self.client.v1.customers):
                await listing.list_async({"limit": 1})
        except stripe.StripeError as error:
            return f"{in_our_words(error)} The key must read charges, and write refunds and customers."
        return None

    async def send(self, order: Order) -> Outcome:
        try:
            if order.kind == "refund":
                return await self._refund(order)
            if order.kind in ("credit", "credit_reversal"):
                return await self._credit(order)
            return Outcome("failed", problem=f"Stripe cannot carry out a {order.kind}.")
        except _Refused as refusal:
            return Outcome("failed", problem=str(refusal))
        except stripe.StripeError as error:
            # Only a read can raise here. It says nothing of an earlier attempt, even if the thing read is missing.
            return Outcome("no_effect", problem=in_our_words(error))

    async def _refund(self, order: Order) -> Outcome:
        # In this order, so that a refund of ours that shows in the charge's total is always found.
        charge = await self._charge(order)
        if found := await self._find_refund(order, charge.id):
            return found
        amount = _amount(order)
        _require_refundable(charge, order, amount)
        return await _create(
            self.client.v1.refunds.create_async(
                {"charge": charge.id, "amount": amount, "metadata": {ACTION_KEY: order.id}},
                {"idempotency_key": order.id},
            )
        )

    async def _credit(self, order: Order) -> Outcome:
        customer = await self.client.v1.customers.retrieve_async(_customer_of(order))
        if getattr(customer, "deleted", False):
            raise _Refused("The customer has been deleted in Stripe.")
        if found := await self._find_credit(order):
            return found
        amount, currency = _amount(order), _money(order).currency.lower()
        if customer.currency not in (None, currency):
            raise _Refused(
                f"Stripe bills this customer in {str(customer.currency).upper()}, so it would lower nothing."
            )
        return await _create(
            self.client.v1.customers.balance_transactions.create_async(
                customer.id,
                {
                    # At Stripe a credit is negative, and a positive amount bills the customer.
                    "amount": -amount if order.kind == "credit" else amount,
                    "currency": currency,
                    "description": order.description,
                    "metadata": {ACTION_KEY: order.id},
                },
                {"idempotency_key": order.id},
            )
        )

    async def _charge(self, order: Order) -> stripe.Charge:
        wanted = order.charge_reference or str(order.charge_id)
        if wanted.startswith(("ch_", "py_")):
            return await self.client.v1.charges.retrieve_async(wanted)
        if not wanted.startswith("pi_"):
            raise _Refused("The charge has no Stripe id. It needs one that starts with ch_, py_ or pi_.")
        tries = await self.client.v1.charges.list_async({"payment_intent": wanted, "limit": 100})
        async for charge in tries.auto_paging_iter():
            if charge.status == "succeeded":
                return charge
        raise _Refused("Stripe has no successful charge for this payment.")

    async def _find_refund(self, order: Order, charge_id: str) -> Outcome | None:
        refunds = await self.client.v1.refunds.list_async({"charge": charge_id, "limit": 100})
        async for refund in refunds.auto_paging_iter():
            if _action_of(refund) == order.id:
                return _outcome_of(refund)
        return None

    async def _find_credit(self, order: Order) -> Outcome | None:
        async for credit in self.credits_of(_customer_of(order)):
            if credit.action_id == order.id:
                return Outcome("done", credit.reference)
        return None

    async def credits_of(self, customer: str) -> AsyncIterator[Payment]:
        """Reversals too, whose amount is negative."""
        entries = await self.client.v1.customers.balance_transactions.list_async(customer, {"limit": 100})
        async for entry in entries.auto_paging_iter():
            if action_id := _action_of(entry):
                amount = from_stripe(-entry.amount, entry.currency)
                yield Payment(action_id, entry.id, amount, entry.created, entry.description or "")

    async def credits_if_known(self, customer: str) -> AsyncIterator[Payment]:
        """A customer whom Stripe has deleted, or never had, has none."""
        try:
            async for credit in self.credits_of(customer):
                yield credit
        except stripe.InvalidRequestError as error:
            if error.code != "resource_missing":
                raise

    async def refunds_since(self, moment: datetime) -> AsyncIterator[Payment]:
        refunds = await self.client.v1.refunds.list_async({"created": {"gte": int(moment.timestamp())}, "limit": 100})
        async for refund in refunds.auto_paging_iter():
            if (action_id := _action_of(refund)) and _outcome_of(refund).result != "failed":
                amount, intent = from_stripe(refund.amount, refund.currency), refund.payment_intent
                yield Payment(
                    action_id,
                    refund.id,
                    amount,
                    refund.created,
                    "Refund",
                    str(refund.charge),
                    str(intent or "") or None,
                )


async def _create(call: Awaitable[stripe.Refund | stripe.CustomerBalanceTransaction]) -> Outcome:
    try:
        made = await call
    except stripe.StripeError as error:
        problem, status = in_our_words(error), error.http_status
        if status in (401, 403, 429):
            return Outcome("no_effect", problem=problem)
        if isinstance(error, stripe.InvalidRequestError | stripe.CardError):
            return Outcome("failed", problem=problem)
        # Stripe stores a 500 under the key, and may still finish the work. Once the key is gone it would work twice.
        if status == 500 or isinstance(error, stripe.IdempotencyError):
            return Outcome("undecided", problem=problem)
        return Outcome("unanswered", problem=problem)
    return _outcome_of(made) if isinstance(made, stripe.Refund) else Outcome("done", made.id)


def _outcome_of(refund: stripe.Refund) -> Outcome:
    if refund.status == "succeeded":
        return Outcome("done", refund.id)
    if refund.status in ("failed", "canceled"):
        why = getattr(refund, "failure_reason", None) or refund.status
        return Outcome("failed", refund.id, f"Stripe could not pay it: {_spoken(why)}.")
    why = "the customer must act" if refund.status == "requires_action" else getattr(refund, "pending_reason", None)
    return Outcome("pending", refund.id, f"Stripe has not paid it yet: {_spoken(why or 'processing')}.")


def _require_refundable(charge: stripe.Charge, order: Order, amount: int) -> None:
    holder = order.customer_reference or order.customer_id
    if holder.startswith("cus_") and charge.customer != holder:
        raise _Refused("In Stripe, this charge is another customer's.")
    if charge.currency.upper() != _money(order).currency:
        raise _Refused(f"In Stripe, this charge is in {charge.currency.upper()}.")
    if charge.status != "succeeded" or not charge.captured:
        raise _Refused("In Stripe, this charge has not been paid.")
    if charge.disputed:
        raise _Refused("In Stripe, this charge is disputed.")
    if amount > (left := charge.amount_captured - charge.amount_refunded):
        raise _Refused(f"In Stripe, only {from_stripe(left, charge.currency)} of this charge is left.")


def _customer_of(order: Order) -> str:
    customer = order.customer_reference or order.customer_id
    if not customer.startswith("cus_"):
        raise _Refused("The customer has no Stripe id.")
    return customer


def _money(order: Order) -> Money:
    if order.amount is None:
        raise _Refused("Stripe carries out only refunds and credits.")
    return order.amount


def _amount(order: Order) -> int:
    if (amount := to_stripe(_money(order))) is None:
        raise _Refused(f"Stripe cannot be asked for exactly {order.amount}. A person must pay it.")
    return amount


def _action_of(made: stripe.Refund | stripe.CustomerBalanceTransaction) -> str | None:
    return getattr(made.metadata, ACTION_KEY, None)


def _spoken(code: str) -> str:
    return code.replace("_", " ")[:80]


def in_our_words(error: stripe.StripeError) -> str:
    """Stripe's own message can quote a part of the key."""
    match error.http_status:
        case None:
            return "Stripe gave no answer."
        case 401:
            return "Stripe refused the key."
        case 403:
            return "The Stripe key lacks a permission."
        case 404:
            return "Stripe does not know this charge or customer. Is the key for the right account and mode?"
        case status:
            code = error.error and getattr(error.error, "code", None)
            return f"Stripe answered {status}{f': {_spoken(code)}' if code else ''}."
