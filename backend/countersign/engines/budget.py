"""Hands over to the built-in engine once the day's money for models is spent."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from decimal import Decimal

from countersign.company.lessons.stored import Lesson
from countersign.company.scoped_query import Attempt
from countersign.domain.invariants import Proposal
from countersign.domain.policy import Policy
from countersign.domain.requests import Reading, Request
from countersign.engines.interface import Answer, Brief, Engine, EngineFailed, T
from countersign.guard.sql import ExtraTable
from countersign.postgres.pools import Pool, fetch_optional

_TODAY = "SELECT usd FROM model_spending WHERE day = (now() AT TIME ZONE 'UTC')::date"
_ADD = "INSERT INTO model_spending AS s (usd) VALUES (%s) ON CONFLICT (day) DO UPDATE SET usd = s.usd + excluded.usd"


class Budgeted:
    """A call's cost is known only when it ends, so the calls under way can take a day a little past its budget."""

    def __init__(self, paid: Engine, free: Engine, pool: Pool, daily_usd: Decimal) -> None:
        self._paid = paid
        self._free = free
        self._pool = pool
        self._daily_usd = daily_usd
        self._unrecorded = Decimal(0)

    @property
    def is_remote(self) -> bool:
        return self._paid.is_remote

    async def triage(self, ticket: str, policy: Policy, lessons: tuple[Lesson, ...] = ()) -> Answer[Reading]:
        return await self._within_budget(lambda engine: engine.triage(ticket, policy, lessons))

    async def write_sql(
        self, ticket: str, request: Request | None, failed: tuple[Attempt, ...], tables: tuple[ExtraTable, ...] = ()
    ) -> Answer[str]:
        return await self._within_budget(lambda engine: engine.write_sql(ticket, request, failed, tables))

    async def propose(self, brief: Brief) -> Answer[Proposal]:
        return await self._within_budget(lambda engine: engine.propose(brief))

    async def _within_budget(self, ask: Callable[[Engine], Awaitable[Answer[T]]]) -> Answer[T]:
        if await self._spent_today() >= self._daily_usd:
            why = f"The daily model budget of {self._daily_usd:,f} USD is spent. No model is asked until midnight UTC."
            return replace(await ask(self._free), failovers=(why,))
        try:
            answer = await ask(self._paid)
        except EngineFailed as failure:
            await self._record(failure.cost_usd)
            raise
        await self._record(answer.cost_usd)
        return answer

    async def _spent_today(self) -> Decimal:
        await self._record(Decimal(0))
        async with self._pool.connection() as conn:
            today = await fetch_optional(conn, _TODAY)
        return Decimal(today["usd"] if today else 0)

    async def _record(self, usd: Decimal) -> None:
        """What cannot be written now, with Postgres away, is written before the next call."""
        owed, self._unrecorded = self._unrecorded + usd, Decimal(0)
        if not owed:
            return
        try:
            async with self._pool.connection() as conn:
                await conn.execute(_ADD, (owed,))
        except BaseException:
            self._unrecorded += owed
            raise
