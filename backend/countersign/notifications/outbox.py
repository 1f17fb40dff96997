"""The queue of notifications. Any number of workers may take from it, and each is delivered at least once."""

import contextlib
import random
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from psycopg.rows import DictRow

from countersign.notifications.channels import Name
from countersign.postgres.pools import Connection, fetch_all

# The wait after each failed attempt, about three days in all.
WAITS = tuple(timedelta(seconds=s) for s in (5, 30, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400))
_JITTER = 0.2
# Longer than any call. What a dead worker had taken comes back after this.
_LEASE = timedelta(minutes=1)


async def take(conn: Connection, channel: Name, most: int) -> list[DictRow]:
    """Those that are due, oldest first. Nobody else gets them while the lease lasts."""
    rows = await fetch_all(
        conn,
        """WITH due AS MATERIALIZED (
               SELECT id FROM notifications WHERE channel = %(channel)s AND due_at <= now() AND EXISTS (
                   SELECT FROM notification_channels WHERE name = %(channel)s AND NOT disabled AND quiet_until <= now()
               ) ORDER BY due_at LIMIT %(most)s FOR UPDATE SKIP LOCKED
           )
           UPDATE notifications n SET due_at = now() + %(lease)s FROM due WHERE n.id = due.id RETURNING n.*""",
        {"channel": channel, "most": most, "lease": _LEASE},
    )
    return sorted(rows, key=lambda row: row["created_at"])


async def remove(conn: Connection, rows: Sequence[DictRow]) -> None:
    await conn.execute("DELETE FROM notifications WHERE id = ANY(%s)", ([row["id"] for row in rows],))


async def retry(conn: Connection, rows: Sequence[DictRow], *, at_least: timedelta = timedelta()) -> list[DictRow]:
    """Put failed ones back. Returns those that have had all their attempts, and are gone."""
    spent, again = [], []
    # One draw for all, so that those that failed together are sent together.
    jitter = random.uniform(1 - _JITTER, 1 + _JITTER)
    for row in rows:
        if row["attempts"] < len(WAITS):
            again.append((max(WAITS[row["attempts"]] * jitter, at_least), row["id"]))
        else:
            spent.append(row)
    await conn.cursor().executemany(
        "UPDATE notifications SET attempts = attempts + 1, due_at = now() + %s WHERE id = %s", again
    )
    await remove(conn, spent)
    return spent


def asked_to_wait(retry_after: str | None) -> timedelta:
    """`Retry-After`, in seconds or as a date. Nonsense counts as nothing, and more than a day as a day."""
    seconds, given = 0.0, (retry_after or "").strip()
    with contextlib.suppress(ValueError, TypeError, OverflowError):
        is_a_number = given.isascii() and given.isdigit()
        seconds = float(given) if is_a_number else (parsedate_to_datetime(given) - datetime.now(UTC)).total_seconds()
    return timedelta(seconds=min(max(seconds, 0), WAITS[-1].total_seconds()))
