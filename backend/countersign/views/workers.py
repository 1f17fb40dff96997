"""The workers that are alive, and the tickets that each has in hand."""

from datetime import datetime, timedelta
from uuid import UUID

from countersign.postgres.pools import Connection, fetch_all
from countersign.records.jobs import Queue
from countersign.views.base import View

DEAD_AFTER = timedelta(seconds=10)


class TicketInHand(View):
    id: UUID
    number: int


class WorkerView(View):
    id: str
    queue: Queue
    host: str
    pid: int
    started_at: datetime
    last_heartbeat: datetime
    tickets: list[TicketInHand]


async def live_workers(conn: Connection) -> list[WorkerView]:
    # A job's lock is its queue and its ticket. A backtest's names no ticket.
    rows = await fetch_all(
        conn,
        """SELECT w.id::text, w.queue, w.host, w.pid, w.started_at, p.last_heartbeat, ARRAY(
                      SELECT jsonb_build_object('id', t.id, 'number', t.number)
                      FROM procrastinate_jobs j JOIN tickets t ON t.id = nullif(split_part(j.lock, ':', 2), '')::uuid
                      WHERE j.worker_id = w.id AND j.status = 'doing' ORDER BY t.number
                  ) AS tickets
           FROM workers w JOIN procrastinate_workers p USING (id)
           WHERE p.last_heartbeat > now() - %s ORDER BY w.queue DESC, w.id""",
        (DEAD_AFTER,),
    )
    return [WorkerView(**row) for row in rows]
