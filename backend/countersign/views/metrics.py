"""How the desk stands, for an operator's alerts. Every replica reads the same figures."""

from dataclasses import dataclass
from typing import get_args

from countersign.domain.lifecycles import TicketStatus
from countersign.postgres.pools import Connection, fetch_all, fetch_one
from countersign.records.jobs import Queue
from countersign.views.queue import TICKETS_BY_STATUS
from countersign.views.workers import DEAD_AFTER

_ACTION_STATES = ("approved", "sent", "done", "failed", "unknown", "void", "undone")


@dataclass(frozen=True)
class Figures:
    tickets: dict[str, float]
    actions: dict[str, float]
    waiting_jobs: dict[str, float]
    oldest_job_seconds: dict[str, float]
    workers: dict[str, float]
    connection_problems: dict[str, float]
    oldest_proposal_seconds: float
    held_actions: int
    stopped: bool
    unreconciled: bool


# A job waits from when it was first due, however often it has been tried since. The undo window is no wait.
_WAITING_JOBS = """
    SELECT queue_name, count(*), date_part('epoch', now() - min(due_at)) AS seconds
    FROM (
        SELECT j.queue_name, CASE WHEN j.attempts = 0 THEN greatest(e.at, j.scheduled_at) ELSE e.at END AS due_at
        FROM procrastinate_jobs j JOIN procrastinate_events e ON e.job_id = j.id AND e.type = 'deferred'
        WHERE j.status = 'todo'
    ) AS jobs
    WHERE due_at <= now() GROUP BY 1
"""
_WORKERS = """
    SELECT w.queue, count(*) FROM workers w JOIN procrastinate_workers p USING (id)
    WHERE p.last_heartbeat > now() - %s GROUP BY 1
"""
_SINGLE_FIGURES = """
    SELECT stopped_by IS NOT NULL AS stopped, restored_at IS NOT NULL AS unreconciled,
           (SELECT count(*) FROM actions WHERE state = 'approved' AND held_for IS NOT NULL) AS held_actions,
           (SELECT coalesce(date_part('epoch', now() - min(created_at)), 0) FROM proposals WHERE state = 'open')
               AS oldest_proposal_seconds
    FROM stop_switch
"""


async def read_figures(conn: Connection) -> Figures:
    async def by_name(names: tuple[str, ...], query: str, *params: object) -> dict[str, float]:
        """Zero where there is no row: an alert on a series that is absent never fires."""
        return dict.fromkeys(names, 0.0) | dict(tuple(row.values()) for row in await fetch_all(conn, query, params))

    queues = get_args(Queue)
    idle, jobs = dict.fromkeys(queues, 0.0), await fetch_all(conn, _WAITING_JOBS)
    return Figures(
        tickets=await by_name(get_args(TicketStatus), TICKETS_BY_STATUS),
        actions=await by_name(_ACTION_STATES, "SELECT state, count(*) FROM actions GROUP BY 1"),
        waiting_jobs=idle | {row["queue_name"]: row["count"] for row in jobs},
        oldest_job_seconds=idle | {row["queue_name"]: row["seconds"] for row in jobs},
        workers=await by_name(queues, _WORKERS, DEAD_AFTER),
        connection_problems=await by_name((), "SELECT name, (problem IS NOT NULL)::int FROM shown_connections"),
        **await fetch_one(conn, _SINGLE_FIGURES),
    )
