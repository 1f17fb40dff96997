"""Puts jobs on their queues inside the caller's transaction, so that a row and its job exist together or not at all."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from procrastinate import PsycopgConnector
from procrastinate.jobs import Job
from procrastinate.manager import JobManager

from countersign.postgres.pools import Connection

# Each queue has one task, of the same name. The names and the arguments are a stored format.
Queue = Literal["investigate", "execute"]

# Never opened: every job goes through the caller's connection.
_manager = JobManager(PsycopgConnector())


async def investigation(conn: Connection, ticket_id: UUID, run_id: UUID) -> None:
    await _defer(conn, "investigate", ticket_id, None, run_id=str(run_id))


async def conclusion(conn: Connection, ticket_id: UUID, proposal_id: UUID, not_before: datetime | None = None) -> None:
    await _defer(conn, "execute", ticket_id, not_before, proposal_id=str(proposal_id))


async def _defer(conn: Connection, queue: Queue, ticket_id: UUID, at: datetime | None, **arguments: str) -> None:
    lock = f"{queue}:{ticket_id}"
    job = Job(queue=queue, task_name=queue, lock=lock, queueing_lock=None, scheduled_at=at, task_kwargs={**arguments})
    await _manager.defer_job_async(job, connection=conn)
