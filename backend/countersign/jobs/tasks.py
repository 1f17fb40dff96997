"""The two tasks. A job can run twice, or twice at once, so both are idempotent."""

import logging
from uuid import UUID

import psycopg
from procrastinate import App, JobContext, PsycopgConnector, RetryStrategy

from countersign.agent import runner
from countersign.agent.context import Conclusion, Investigator
from countersign.company.handbook import Tampered
from countersign.desk import actions, outcomes, runs

logger = logging.getLogger(__name__)

_EXECUTE_ATTEMPTS = 8
# For ever: the tasks themselves decide when a ticket goes to a person.
_RETRY = RetryStrategy(wait=1)
# Not the ticket's fault, so these never count against it.
_TRANSIENT = (psycopg.OperationalError, actions.NotDue, Tampered)


def investigating(investigator: Investigator) -> App:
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

    return app


def executing(conclusion: Conclusion) -> App:
    app = App(connector=PsycopgConnector())

    @app.task(name="execute", queue="execute", retry=_RETRY, pass_context=True)
    async def execute(context: JobContext, proposal_id: str) -> None:
        try:
            await runner.conclude(conclusion, UUID(proposal_id))
        except _TRANSIENT:
            raise
        except Exception:
            if context.job.attempts < _EXECUTE_ATTEMPTS:
                raise
            logger.exception("Gave up on proposal %s", proposal_id)
            async with conclusion.executor.connection() as conn:
                await actions.give_up(conn, UUID(proposal_id))
                await outcomes.report_outcome(conn, UUID(proposal_id))

    return app
