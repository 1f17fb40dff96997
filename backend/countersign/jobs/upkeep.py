"""Keeps the database from growing without need: prunes spent checkpoints, and folds the tallies."""

import contextlib
from collections.abc import AsyncIterator
from functools import partial

from countersign.jobs.chores import repeating
from countersign.postgres.advisory import Lock, try_lock
from countersign.postgres.pools import Connection, Pool, fetch_all

_PRUNE_EVERY_SECONDS = 300
_FOLD_EVERY_SECONDS = 20
_THREADS_PER_BATCH = 500
_TABLES = ("checkpoints", "checkpoint_blobs", "checkpoint_writes")

# Walks the checkpoints and not the tickets, so a ticket that has been pruned costs nothing ever after.
# From all three tables, since a run that wakes late can write to one after the others were cleared.
_NEXT_THREADS = "{} ORDER BY 1 LIMIT %(batch)s".format(
    " UNION ".join(
        f"(SELECT DISTINCT thread_id FROM {table} WHERE thread_id > %(after)s ORDER BY 1 LIMIT %(batch)s)"
        for table in _TABLES
    )
)

# The threads that no run needs. One statement, so that a run which passes from one of the three needs below to the
# next is seen with one of them. A run that has none never gains one, so the deletion needs no lock on its ticket.
_SPENT = """
    SELECT thread_id FROM unnest(%s::text[]) AS thread_id
    LEFT JOIN LATERAL (
        SELECT true AS needed FROM runs r JOIN tickets t ON t.id = r.ticket_id
        WHERE r.id = CASE WHEN thread_id ~ '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$' THEN thread_id::uuid END
          AND (
            -- The checkpoint is written before the run publishes.
            (r.published_at IS NULL AND r.revision = t.revision)
            -- It waits for a person, or has an action under way. An undo would put that back at the gate.
            OR EXISTS (
                SELECT FROM proposals p LEFT JOIN actions a ON a.proposal_id = p.id
                WHERE p.ticket_id = t.id AND p.run_id = r.id
                  AND (p.state = 'open' OR a.state IN ('approved', 'sent', 'unknown'))
            )
            -- It is decided, and a job is about to resume it.
            OR 'execute:' || t.id IN (SELECT lock FROM procrastinate_jobs WHERE queue_name = 'execute')
          )
        LIMIT 1
    ) AS run ON true
    WHERE needed IS NULL
"""


@contextlib.asynccontextmanager
async def upkeep(pool: Pool) -> AsyncIterator[None]:
    async def fold() -> None:
        async with pool.connection() as conn:
            await conn.execute("SELECT fold_tallies()")

    async with (
        repeating(partial(prune_checkpoints, pool), interval=_PRUNE_EVERY_SECONDS),
        repeating(fold, interval=_FOLD_EVERY_SECONDS),
    ):
        yield


async def prune_checkpoints(pool: Pool, *, batch: int = _THREADS_PER_BATCH) -> None:
    after: str | None = ""
    while after is not None:
        async with pool.connection() as conn, conn.transaction():
            after = await _prune_batch(conn, after, batch)


async def _prune_batch(conn: Connection, after: str, batch: int) -> str | None:
    """The last thread that it looked at. None at the end, or if another worker is pruning."""
    if not await try_lock(conn, Lock.PRUNING_CHECKPOINTS):
        return None
    threads: list[str] = [
        row["thread_id"] for row in await fetch_all(conn, _NEXT_THREADS, {"after": after, "batch": batch})
    ]
    if spent := [row["thread_id"] for row in await fetch_all(conn, _SPENT, (threads,))]:
        for table in _TABLES:
            await conn.execute(f"DELETE FROM {table} WHERE thread_id = ANY(%s)", (spent,))
    return threads[-1] if len(threads) == batch else None
