"""The tasks. A job can run twice, or twice at once, so each is idempotent."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from uuid import UUID

import psycopg
from procrastinate import App, PsycopgConnector, RetryStrategy

from countersign.agent import runner
from countersign.agent.context import Conclusion, Investigator
from countersign.agent.identifying import NotYetKnown
from countersign.backtests import stored
from countersign.backtests.helpdesk_range import read_range
from countersign.backtests.working import Backtester
from countersign.company.handbook import Tampered
from countersign.execution import dispatch, quoting, reporting
from countersign.gaps import trials
from countersign.postgres.pools import Pool
from countersign.tickets import runs

logger = logging.getLogger(__name__)

_EXECUTE_ATTEMPTS = 8
_RETRY_PAUSE_SECONDS = 1
# For ever: the tasks themselves decide when a ticket goes to a person.
_RETRY = RetryStrategy(wait=_RETRY_PAUSE_SECONDS)
# Not the ticket's fault, so these never count against it.
_TRANSIENT = (psycopg.OperationalError, dispatch.NotDue, NotYetKnown, Tampered)


def investigating(investigator: Investigator, gaps_are_wanted: asyncio.Event, backtester: Backtester) -> App:
    app = App(connector=PsycopgConnector())

    @app.task(name="investigate", queue="investigate", retry=_RETRY)
    async def investigate(run_id: str) -> None:
        try:
            await runner.investigate(investigator, UUID(run_id))
        except _TRANSIENT:
            raise
        except Exception:
            async with investigator.pool.connection() as conn:
                if await runs.count_failure(conn, UUID(run_id)):
                    raise
            logger.exception("Gave up on run %s", run_id)

    @app.task(name="group_questions", queue="investigate")
    async def group_questions() -> None:
        # The work can take minutes, so a chore does it, which does not hold up a worker that is stopping.
        gaps_are_wanted.set()

    @app.task(name="try_article", queue="investigate")
    async def try_article(trial_id: str) -> None:
        await trials.make(investigator, UUID(trial_id))

    @app.task(name="judge_backtest", queue="investigate", retry=_RETRY)
    async def judge_backtest(backtest_id: str) -> None:
        await _pause_if_it_fails(investigator.pool, UUID(backtest_id), backtester.advance)

    return app


def executing(conclusion: Conclusion, *, pause_seconds: float = _RETRY_PAUSE_SECONDS) -> App:
    app = App(connector=PsycopgConnector())

    @app.task(name="execute", queue="execute", retry=_RETRY)
    async def execute(proposal_id: str) -> None:
        # Counted here, since the job's own count also goes up with every crash and every outage.
        for _ in range(_EXECUTE_ATTEMPTS):
            try:
                return await runner.conclude(conclusion, UUID(proposal_id))
            except _TRANSIENT:
                raise
            except Exception:
                logger.exception("Could not conclude proposal %s", proposal_id)
                await asyncio.sleep(pause_seconds)
        async with conclusion.executor.connection() as conn:
            await dispatch.give_up(conn, UUID(proposal_id))
            await reporting.report(conn, UUID(proposal_id))

    @app.task(name="quote", queue="execute", retry=_RETRY)
    async def quote(open_proposal_id: str) -> None:
        try:
            await quoting.quote(conclusion.executor, conclusion.executors, UUID(open_proposal_id))
        except _TRANSIENT:
            raise
        except Exception:
            logger.exception("Could not ask Stripe about proposal %s", open_proposal_id)

    @app.task(name="read_backtest", queue="execute", retry=_RETRY)
    async def read_backtest(backtest_id: str) -> None:
        read = partial(read_range, conclusion.executor, conclusion.helpdesks)
        await _pause_if_it_fails(conclusion.executor, UUID(backtest_id), read)

    return app


async def _pause_if_it_fails(pool: Pool, backtest_id: UUID, work: Callable[[UUID], Awaitable[None]]) -> None:
    try:
        await work(backtest_id)
    except _TRANSIENT:
        raise
    except Exception:
        logger.exception("Could not go on with backtest %s", backtest_id)
        async with pool.connection() as conn:
            await stored.pause(conn, backtest_id, "Something went wrong. The workers' log has the cause.")
