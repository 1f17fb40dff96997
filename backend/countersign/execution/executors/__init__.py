"""What carries an action out beyond this database."""

from collections.abc import Mapping, Set
from typing import Protocol, runtime_checkable

from countersign.domain.execution import ExecutorName, Order, Outcome
from countersign.settings import PREFIX


class Executor(Protocol):
    async def send(self, order: Order) -> Outcome:
        """However often it is called with one order, the order has its effect at most once."""

    async def look(self, order: Order) -> Outcome:
        """What became of the order. This never has an effect."""

    async def probe(self, uses: Set[str]) -> str | None:
        """What is wrong with the set-up, as far as a call with no effect can tell.

        `uses` are the kinds of action that the policy gives it, with `INVOICES` if those are read from Stripe.
        """


@runtime_checkable
class Rehearsing(Protocol):
    async def rehearse(self, order: Order, *, follows_others: bool) -> Outcome:
        """How an order for a subscription would end if it were sent now. This never has an effect."""


Executors = Mapping[ExecutorName, Executor]

INVOICES = "invoices"
SETTING_OF: Mapping[ExecutorName, str] = {"stripe": f"{PREFIX}STRIPE_KEY", "webhook": f"{PREFIX}EXECUTOR_URL"}
