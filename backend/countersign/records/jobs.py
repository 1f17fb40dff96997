"""Puts jobs on their queues inside the caller's transaction, so that a row and its job exist together or not at all."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from countersign.postgres.pools import Connection

# Each queue has a task of the same name, and the few others that are queued below.
# The names and the arguments are a stored format.
Queue = Literal["investigate", "execute"]

# One for each row of `run`, as Procrastinate's `defer` inserts them. In SQL, so that a run and its job are one write.
# A short ticket goes first, so that a backlog of long ones, which cost far more, does not hold it up.
FOR_EACH_RUN = """
    INSERT INTO procrastinate_jobs (queue_name, task_name, lock, args, priority)
    SELECT 'investigate', 'investigate', 'investigate:' || ticket_id, jsonb_build_object('run_id', id),
           CASE WHEN characters > 1000 THEN -1 ELSE 0 END
    FROM run
"""


def for_each_run_of(statement: str) -> str:
    """`statement` inserts or updates `runs`. The whole also gives each of those runs a job, oldest first."""
    characters = "(SELECT sum(length(body)) FROM messages WHERE ticket_id = runs.ticket_id AND kind = 'inbound')"
    returning = f"RETURNING id, ticket_id, created_at, {characters} AS characters"
    return f"WITH run AS ({statement} {returning}) {FOR_EACH_RUN} ORDER BY created_at"


async def conclude(conn: Connection, ticket_id: UUID, proposal_id: UUID, not_before: datetime | None = None) -> None:
    """The job takes the proposal's actions as far as they can go, in order."""
    await conn.execute(
        """INSERT INTO procrastinate_jobs (queue_name, task_name, lock, args, scheduled_at)
           VALUES ('execute', 'execute', %s, jsonb_build_object('proposal_id', %s::uuid), %s)""",
        (f"execute:{ticket_id}", proposal_id, not_before),
    )


async def quote(conn: Connection, proposal_id: UUID) -> None:
    """Its argument is not named `proposal_id`, by which a job that carries a proposal out is known."""
    await conn.execute(
        """INSERT INTO procrastinate_jobs (queue_name, task_name, args)
           VALUES ('execute', 'quote', jsonb_build_object('open_proposal_id', %s::uuid))""",
        (proposal_id,),
    )


async def group_questions(conn: Connection) -> None:
    await conn.execute(
        """INSERT INTO procrastinate_jobs (queue_name, task_name, args)
           SELECT 'investigate', 'group_questions', '{}'
           WHERE NOT EXISTS (SELECT FROM procrastinate_jobs WHERE task_name = 'group_questions' AND status = 'todo')"""
    )


async def try_article(conn: Connection, trial_id: UUID) -> None:
    """One at a time, since each makes an index of the docs."""
    await conn.execute(
        """INSERT INTO procrastinate_jobs (queue_name, task_name, lock, args)
           VALUES ('investigate', 'try_article', 'try_article', jsonb_build_object('trial_id', %s::uuid))""",
        (trial_id,),
    )


async def judge_backtest(conn: Connection, backtest_id: UUID) -> None:
    await _for_a_backtest(conn, "investigate", "judge_backtest", backtest_id)


async def read_backtest(conn: Connection, backtest_id: UUID) -> None:
    await _for_a_backtest(conn, "execute", "read_backtest", backtest_id)


async def _for_a_backtest(conn: Connection, queue: Queue, task: str, backtest_id: UUID) -> None:
    """All backtests share one lock for each task, and come after every live ticket."""
    await conn.execute(
        """INSERT INTO procrastinate_jobs (queue_name, task_name, lock, args, priority)
           VALUES (%s, %s, %s, jsonb_build_object('backtest_id', %s::uuid), -2)""",
        (queue, task, task, backtest_id),
    )
