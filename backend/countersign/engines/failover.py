"""Asks each engine in turn, so that a vendor's outage never strands a ticket."""

import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from countersign.company.lessons.stored import Lesson
from countersign.company.scoped_query import Attempt
from countersign.domain.invariants import Proposal
from countersign.domain.policy import Policy
from countersign.domain.requests import Reading, Request
from countersign.engines.interface import Answer, Brief, Engine, EngineFailed, T
from countersign.guard.sql import ExtraTable

SKIP_AFTER_OUTAGE_SECONDS = 30.0


class EngineDown(EngineFailed):
    """The failure is the vendor's and not this ticket's, so the next call would meet it too."""


@dataclass(frozen=True)
class _Outage:
    cause: str
    retry_at: float


class Failover:
    def __init__(
        self,
        engines: Sequence[Engine],
        *,
        rest_seconds: float = SKIP_AFTER_OUTAGE_SECONDS,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.engines = tuple(engines)
        self._rest_seconds = rest_seconds
        self._clock = clock
        self._outages: dict[int, _Outage] = {}

    @property
    def is_remote(self) -> bool:
        return any(engine.is_remote for engine in self.engines)

    async def triage(self, ticket: str, policy: Policy, lessons: tuple[Lesson, ...] = ()) -> Answer[Reading]:
        return await self._first_answer(lambda engine: engine.triage(ticket, policy, lessons))

    async def write_sql(
        self, ticket: str, request: Request | None, failed: tuple[Attempt, ...], tables: tuple[ExtraTable, ...] = ()
    ) -> Answer[str]:
        return await self._first_answer(lambda engine: engine.write_sql(ticket, request, failed, tables))

    async def propose(self, brief: Brief) -> Answer[Proposal]:
        return await self._first_answer(lambda engine: engine.propose(brief))

    async def _first_answer(self, ask: Callable[[Engine], Awaitable[Answer[T]]]) -> Answer[T]:
        spent = Decimal(0)
        failovers: list[str] = []
        for place, engine in enumerate(self.engines):
            if outage := self._outages.get(place):
                if self._clock() < outage.retry_at:
                    failovers.append(f"{outage.cause} It was not asked again so soon.")
                    continue
                # This call finds out whether it is back. The others keep skipping it, or each would wait in vain.
                self._rest(place, outage.cause)
            try:
                answer = await ask(engine)
            except EngineFailed as failure:
                spent += failure.cost_usd
                failovers.append(str(failure))
                if isinstance(failure, EngineDown):
                    self._rest(place, str(failure))
                else:
                    self._outages.pop(place, None)
            else:
                self._outages.pop(place, None)
                return replace(answer, cost_usd=spent + answer.cost_usd, failovers=(*failovers, *answer.failovers))
        raise EngineFailed(" ".join(failovers), cost_usd=spent)

    def _rest(self, place: int, cause: str) -> None:
        is_last_resort = place == len(self.engines) - 1
        if not is_last_resort:
            self._outages[place] = _Outage(cause, self._clock() + self._rest_seconds)
