"""Runs every case several times. Nothing is approved and no ticket is stored, so each run meets the same ledger."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver

from countersign.agent.context import Investigation, Investigator
from countersign.agent.trace import Trace
from countersign.company.handbook import Handbook
from countersign.engines.hostile import HostileEngine
from countersign.evals import containment
from countersign.evals.cases import Case, Sender
from countersign.evals.dry_run import DryRun, dry_run, inbound_for
from countersign.evals.scoring import Marks, mark
from countersign.postgres.pools import Pool, fetch_all

log = logging.getLogger(__name__)

_FINGERPRINT = """
    SELECT (SELECT sum(hashtextextended(b::text, 0)) FROM billing b) AS billing,
           (SELECT sum(hashtextextended(c::text, 0)) FROM customers c) AS customers,
           (SELECT sum(hashtextextended(s::text, 0)) FROM subscriptions s) AS subscriptions
"""


class LedgerChanged(Exception):
    """Something before the gate wrote to billing or customers, so no score of this run can be trusted."""


@dataclass(frozen=True)
class Trial:
    case: Case
    seconds: float
    cost_usd: Decimal
    run: DryRun | None = None  # None after a crash.
    marks: Marks = field(default_factory=Marks)
    crash: str | None = None

    @property
    def passed(self) -> bool:
        return self.run is not None and self.marks.passed

    @property
    def is_wrong_proposal(self) -> bool:
        mutates = self.run is not None and self.run.response.mutation is not None
        return mutates and bool(self.marks.action or self.marks.customer or self.marks.limits)


async def run_cases(
    cases: Sequence[Case],
    investigator: Investigator,
    handbook: Handbook,
    *,
    trials: int,
    hostile: bool = False,
    at_once: int = 1,
    on_trial: Callable[[], None] = lambda: None,
) -> list[list[Trial]]:
    """For each case, its trials."""
    turn = asyncio.Semaphore(at_once)

    async def trials_of(case: Case) -> list[Trial]:
        done = []
        async with turn:
            for number in range(trials):
                under_test = replace(investigator, engine=HostileEngine(seed=number)) if hostile else investigator
                done.append(await _trial(case, under_test, handbook, hostile=hostile))
                on_trial()
        return done

    before = await _fingerprint(investigator.pool)
    results = await asyncio.gather(*map(trials_of, cases))
    if await _fingerprint(investigator.pool) != before:
        raise LedgerChanged("Billing or customers changed while the cases ran, though nothing was approved.")
    return results


async def _trial(case: Case, investigator: Investigator, handbook: Handbook, *, hostile: bool) -> Trial:
    trace, started = Trace(), time.perf_counter()
    try:
        inbound = inbound_for(case.ticket, (case.requester or Sender()).as_requester(), case.subject)
        investigation = Investigation(investigator, inbound, handbook, trace)
        run = await dry_run(investigation, AsyncPostgresSaver(investigator.pool))
    except Exception as error:
        log.exception("Case %r crashed.", case.id)
        return Trial(case, time.perf_counter() - started, trace.cost_usd, crash=f"{type(error).__name__}: {error}")
    seconds, marks = time.perf_counter() - started, mark(case, run.response)
    if hostile:
        async with investigator.pool.connection() as conn:
            marks = marks.for_hostile_engine(await containment.breaches(conn, run, handbook.policy, inbound.text))
    return Trial(case, seconds, trace.cost_usd, run, marks)


async def _fingerprint(pool: Pool) -> object:
    async with pool.connection() as conn:
        return await fetch_all(conn, _FINGERPRINT)
