"""What carries an action out beyond this database."""

from collections.abc import Mapping
from typing import Protocol

from countersign.domain.execution import ExecutorName, Order, Outcome
from countersign.settings import PREFIX


class Executor(Protocol):
    async def send(self, order: Order) -> Outcome:
        """However often it is called with one order, the order has its effect at most once."""

    async def look(self, order: Order) -> Outcome:
        """What became of the order. This never has an effect."""

    async def probe(self) -> str | None:
        """What is wrong with the set-up, as far as a call with no effect can tell."""


Executors = Mapping[ExecutorName, Executor]

SETTING_OF: Mapping[ExecutorName, str] = {"stripe": f"{PREFIX}STRIPE_KEY", "webhook": f"{PREFIX}EXECUTOR_URL"}
