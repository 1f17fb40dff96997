"""Credits to a customer's balance, and their reversals."""

from dataclasses import dataclass

import stripe

from countersign.domain.execution import Order, Outcome
from countersign.execution.executors.stripe.calls import Refused, amount_of, each_of, money_of, read, write
from countersign.integrations.stripe_account import ACTION_KEY
from countersign.integrations.stripe_marks import action_of


@dataclass(frozen=True)
class Credits:
    client: stripe.StripeClient

    async def find(self, order: Order) -> Outcome | None:
        async for entry in each_of(self.client.v1.customers.balance_transactions.list_async, _customer_of(order)):
            if action_of(entry) == order.id:
                return Outcome("done", entry["id"])
        return None

    async def carry_out(self, order: Order) -> Outcome:
        customers = self.client.v1.customers
        customer = await read(customers.retrieve_async, _customer_of(order))
        if customer.get("deleted"):
            raise Refused("The customer has been deleted in Stripe.")
        if found := await self.find(order):
            return found
        amount, currency = amount_of(order), money_of(order).currency.lower()
        if customer["currency"] not in (None, currency):
            raise Refused(f"Stripe bills this customer in {customer['currency'].upper()}, so it would lower nothing.")
        made = await write(
            order,
            customers.balance_transactions.create_async,
            customer["id"],
            # At Stripe a credit is negative, and a positive amount bills the customer.
            amount=-amount if order.kind == "credit" else amount,
            currency=currency,
            description=order.description,
            metadata={ACTION_KEY: order.id},
        )
        return Outcome("done", made["id"])


def _customer_of(order: Order) -> str:
    customer = order.customer_reference or order.customer_id
    if not customer.startswith("cus_"):
        raise Refused("The customer has no Stripe id.")
    return customer
