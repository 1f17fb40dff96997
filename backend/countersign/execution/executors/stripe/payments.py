"""Lists what Stripe says that we have paid, for reconciling after a restore."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import datetime

import stripe

from countersign.domain.money import Money
from countersign.execution.executors.stripe.calls import all_if_allowed, each_of
from countersign.execution.executors.stripe.refunds import outcome_of
from countersign.integrations.stripe_account import from_stripe
from countersign.integrations.stripe_marks import action_of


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


async def credits_of(client: stripe.StripeClient, customer: str) -> AsyncIterator[Payment]:
    """Reversals too, whose amount is negative. A customer whom Stripe has deleted, or never had, has none."""
    try:
        async for entry in each_of(client.v1.customers.balance_transactions.list_async, customer):
            if action_id := action_of(entry):
                amount = from_stripe(-entry["amount"], entry["currency"])
                yield Payment(action_id, entry["id"], amount, entry["created"], entry["description"] or "")
    except stripe.InvalidRequestError as error:
        if error.code != "resource_missing":
            raise


async def refunds_since(client: stripe.StripeClient, moment: datetime) -> AsyncIterator[Payment]:
    since = {"gte": int(moment.timestamp())}
    notes = await all_if_allowed(client.v1.credit_notes.list_async, created=since)
    through_notes = {each["refund"]: action_of(note) for note in notes or () for each in note["refunds"]}
    async for refund in each_of(client.v1.refunds.list_async, created=since):
        action_id = action_of(refund) or through_notes.get(refund["id"])
        if action_id and outcome_of(refund).result != "failed":
            amount = from_stripe(refund["amount"], refund["currency"])
            yield Payment(
                action_id, refund["id"], amount, refund["created"], "Refund", refund["charge"], refund["payment_intent"]
            )
