"""Collects a run's steps, with what each cost, and passes them on while the run goes."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from decimal import Decimal
from typing import Any

from countersign.company.scoped_query import Attempt
from countersign.desk.steps import Step
from countersign.engines.interface import Answer
from countersign.telemetry import metrics

# Too short for an eye to notice.
_BATCH_SECONDS = 0.15
# A run that waits for no model is slow only when the process is busy, and reports would make it busier.
_LOCAL_BATCH_SECONDS = 2


class Trace:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.cost_usd = Decimal(0)
        self.failed_over = False
        self._reported = 0
        self._since = time.perf_counter()

    def count(self, answer: Answer[Any]) -> None:
        self.cost_usd += answer.cost_usd
        if answer.failovers:
            self.failed_over = True
            metrics.FAILOVERS.inc()

    def note(
        self,
        step: str,
        message: str,
        answer: Answer[Any] | None = None,
        query: Attempt | None = None,
        customer_id: str | None = None,
    ) -> None:
        now = time.perf_counter()
        noted = Step(
            step=step,
            message=message,
            duration_ms=round((now - self._since) * 1000, 1),
            query=query,
            customer_id=customer_id,
        )
        if answer:
            noted.engine, noted.model = answer.engine, answer.model
            noted.cost_usd, noted.failovers = answer.cost_usd, answer.failovers
        self.steps.append(noted)
        self._since = now

    def unreported(self) -> list[Step]:
        steps, self._reported = self.steps[self._reported :], len(self.steps)
        return steps

    @contextlib.asynccontextmanager
    async def reporting(
        self, report: Callable[[Sequence[Step]], Awaitable[None]], *, local: bool = False
    ) -> AsyncIterator[None]:
        """Stopped and not cancelled, so that a write under way is never cut in half."""
        finished: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        pause = _LOCAL_BATCH_SECONDS if local else _BATCH_SECONDS

        async def keep_reporting() -> None:
            while not (await asyncio.wait([finished], timeout=pause))[0]:
                if steps := self.unreported():
                    await report(steps)

        reporter = asyncio.create_task(keep_reporting())
        try:
            yield
        finally:
            finished.set_result(None)
            await reporter
