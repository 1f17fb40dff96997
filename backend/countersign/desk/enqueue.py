"""Puts jobs on their queues inside the caller's transaction, so that a row and its job exist together or not at all."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from countersign.postgres.pools import Connection

# Each queue has one task, of the same name. The names and the arguments are a stored format.
Queue = Literal["investigate", "execute"]

# As Procrastinate's own `defer` inserts them. In SQL, so that a ticket and its job can be one statement.
# A short ticket goes first, so that a backlog of long ones, which cost far more, does not hold it up.
FOR_EACH_RUN = """
    INSERT INTO procrastinate_jobs (queue_name, task_name, lock, args, priority)
    SELECT 'investigate', 'investigate', 'investigate:' || ticket_id, jsonb_build_object('run_id', id),
           CASE WHEN characters > 1000 THEN -1 ELSE 0 END
    FROM run
"""


async def investigation(conn: Connection, run_id: UUID) -> None:
    await conn.execute(
        f"""WITH run AS (
                SELECT id, ticket_id, (
                    SELECT sum(length(body)) FROM messages m WHERE m.ticket_id = r.ticket_id AND kind = 'inbound'
                ) AS characters FROM runs r WHERE id = %s
            ) {FOR_EACH_RUN}""",
        (run_id,),
    )


async def conclusion(conn: Connection, ticket_id: UUID, proposal_id: UUID, not_before: datetime | None = None) -> None:
    await conn.execute(
        """INSERT INTO procrastinate_jobs (queue_name, task_name, lock, args, scheduled_at)
           VALUES ('execute', 'execute', %s, jsonb_build_object('proposal_id', %s::uuid), %s)""",
        (f"execute:{ticket_id}", proposal_id, not_before),
    )
