"""Puts jobs on their queues inside the caller's transaction, so that a row and its job exist together or not at all."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from countersign.postgres.pools import Connection

# Each queue has one task, of the same name. The names and the arguments are a stored format.
Queue = Literal["investigate", "execute"]

# One for each row of `run`, as Procrastinate's `defer` inserts them. In SQL, so that a run and its job are one write.
FOR_EACH_RUN = """
    INSERT INTO procrastinate_jobs (queue_name, task_name, lock, args)
    SELECT 'investigate', 'investigate', 'investigate:' || ticket_id, jsonb_build_object('run_id', id) FROM run
"""


async def conclude(conn: Connection, ticket_id: UUID, proposal_id: UUID, not_before: datetime | None = None) -> None:
    """The job takes the proposal's actions as far as they can go, in order."""
    await conn.execute(
        """INSERT INTO procrastinate_jobs (queue_name, task_name, lock, args, scheduled_at)
           VALUES ('execute', 'execute', %s, jsonb_build_object('proposal_id', %s::uuid), %s)""",
        (f"execute:{ticket_id}", proposal_id, not_before),
    )
