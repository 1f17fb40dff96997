"""Finds which permissions a restricted key lacks.

Stripe checks the key before it looks for the object. So a write is tried on an id that cannot exist, and has no effect.
"""

from collections.abc import Awaitable, Callable, Set

import stripe

from countersign.execution.executors import INVOICES

Trial = Callable[[], Awaitable[object]]

_NONE = "countersign_preflight"
_ON_SUBSCRIPTIONS = ("Subscriptions (write)", "Products (read)")
# By the names of the key's form in Stripe's dashboard. To write includes to read.
# Every other kind of action that Stripe can do is on a subscription.
_NEEDED_FOR = {
    "refund": ("Charges and Refunds (write)",),
    "credit": ("Customers (write)",),
    "subscription_change": (*_ON_SUBSCRIPTIONS, "Prices (read)", "Invoices (read)"),
}
_READ_AFTER_A_RESTORE = ("Charges and Refunds", "Customers")
_FOR_CREDIT_NOTES = ("Invoices (read)", "Credit notes (write)", "Disputes (read)")


async def lacking(client: stripe.StripeClient, uses: Set[str]) -> list[str]:
    needed = {name for use in uses - {INVOICES} for name in _NEEDED_FOR.get(use, _ON_SUBSCRIPTIONS)}
    needed.update(_FOR_CREDIT_NOTES if {"refund", INVOICES} <= uses else ())
    needed.update(f"{name} (read)" for name in _READ_AFTER_A_RESTORE if f"{name} (write)" not in needed)
    trials = _trials(client)
    return [name for name in sorted(needed) if not await _is_allowed(trials[name])]


async def _is_allowed(trial: Trial) -> bool:
    try:
        await trial()
    except stripe.PermissionError:
        return False
    except stripe.InvalidRequestError:
        pass
    return True


def _trials(client: stripe.StripeClient) -> dict[str, Trial]:
    v1 = client.v1
    return {
        "Charges and Refunds (read)": lambda: v1.refunds.list_async({"limit": 1}),
        "Charges and Refunds (write)": lambda: v1.refunds.create_async({"charge": f"ch_{_NONE}", "amount": 1}),
        "Credit notes (write)": lambda: v1.credit_notes.create_async({"invoice": f"in_{_NONE}", "amount": 1}),
        "Customers (read)": lambda: v1.customers.list_async({"limit": 1}),
        "Customers (write)": lambda: v1.customers.balance_transactions.create_async(
            f"cus_{_NONE}", {"amount": 0, "currency": "usd"}
        ),
        "Disputes (read)": lambda: v1.disputes.list_async({"limit": 1}),
        "Invoices (read)": lambda: v1.invoices.list_async({"limit": 1}),
        "Prices (read)": lambda: v1.prices.list_async({"limit": 1}),
        "Products (read)": lambda: v1.products.list_async({"limit": 1}),
        "Subscriptions (write)": lambda: v1.subscriptions.update_async(f"sub_{_NONE}"),
    }
