"""Stripe forgets an idempotency key after a day, so every order is first looked for by the id that it leaves there."""

from collections.abc import AsyncIterator, Set
from dataclasses import dataclass
from datetime import datetime

import stripe

from countersign.domain.execution import Order, Outcome
from countersign.execution.executors.stripe import payments, permissions
from countersign.execution.executors.stripe.calls import NotWritten, Refused, in_our_words
from countersign.execution.executors.stripe.credits import Credits
from countersign.execution.executors.stripe.live import Differs
from countersign.execution.executors.stripe.refunds import Refunds
from countersign.execution.executors.stripe.subscriptions import Subscriptions

_NOT_FOUND = Outcome("no_effect", problem="Stripe has no record of it.")


@dataclass(frozen=True)
class StripeExecutor:
    client: stripe.StripeClient

    async def send(self, order: Order) -> Outcome:
        try:
            return await self._part_for(order).carry_out(order)
        except Refused as refusal:
            outcome = Outcome("failed", problem=str(refusal))
        except NotWritten as failure:
            outcome = failure.outcome
        except stripe.StripeError as error:
            # The order's own write cannot raise here. This says nothing of an earlier attempt.
            return Outcome("no_effect", problem=in_our_words(error))
        if outcome.result != "failed":
            return outcome
        # What stood in the way may be this very order, done by another worker since it was looked for.
        try:
            return await self._part_for(order).find(order) or outcome
        except Refused:
            return outcome
        except stripe.StripeError as error:
            return Outcome("no_effect", problem=in_our_words(error))

    async def look(self, order: Order) -> Outcome:
        try:
            return await self._part_for(order).find(order) or _NOT_FOUND
        except Refused as refusal:
            return Outcome("no_effect", problem=str(refusal))
        except stripe.StripeError as error:
            return Outcome("no_effect", problem=in_our_words(error))

    async def rehearse(self, order: Order, *, follows_others: bool) -> Outcome:
        try:
            return Outcome("done", proration=await Subscriptions(self.client).proration_of(order))
        except Refused as refusal:
            # It was approved on the subscription as the earlier actions leave it, which Stripe cannot show yet.
            is_too_early = follows_others and isinstance(refusal, Differs)
            return Outcome("done") if is_too_early else Outcome("failed", problem=str(refusal))
        except stripe.StripeError as error:
            is_lasting = error.http_status in (401, 403, 404)
            return Outcome("failed" if is_lasting else "no_effect", problem=in_our_words(error))

    async def probe(self, uses: Set[str]) -> str | None:
        try:
            lacking = await permissions.lacking(self.client, uses)
        except stripe.StripeError as error:
            return in_our_words(error)
        return f"The key lacks these permissions: {', '.join(lacking)}." if lacking else None

    def refunds_since(self, moment: datetime) -> AsyncIterator[payments.Payment]:
        return payments.refunds_since(self.client, moment)

    def credits_of(self, customer: str) -> AsyncIterator[payments.Payment]:
        return payments.credits_of(self.client, customer)

    def _part_for(self, order: Order) -> Refunds | Credits | Subscriptions:
        if order.amount is None:
            return Subscriptions(self.client)
        return Refunds(self.client) if order.kind == "refund" else Credits(self.client)
