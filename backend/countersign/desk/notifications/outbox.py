"""The queue of notifications. Any number of workers may take from it, and an attempt is counted before its call."""

import contextlib
import logging
import random
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from psycopg.rows import DictRow

from countersign.desk.notifications.channels import Name
from countersign.postgres.pools import Connection, fetch_all

logger = logging.getLogger(__name__)

# The wait after each failed attempt, about three days in all.
WAITS = tuple(timedelta(seconds=s) for s in (5, 30, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400))
_JITTER = 0.2
# Longer than any call. What a dead worker had taken comes back after this.
_LEASE = timedelta(minutes=1)
# A webhook's receiver knows a repeat by its id. Slack would show each one.
_MOST_UNKNOWN_ENDS_AT_SLACK = 2


async def take(conn: Connection, channel: Name, most: int) -> list[DictRow]:
    """Begin an attempt at those that are due, oldest first. Nobody else gets them while the lease lasts."""
    rows = await fetch_all(
        conn,
        """WITH due AS MATERIALIZED (
               SELECT id FROM notifications WHERE channel = %(channel)s AND due_at <= now() AND EXISTS (
                   SELECT FROM notification_channels WHERE name = %(channel)s AND NOT disabled AND quiet_until <= now()
               ) ORDER BY due_at LIMIT %(most)s FOR UPDATE SKIP LOCKED
           )
           UPDATE notifications n SET due_at = now() + %(lease)s, attempts = attempts + 1,
                  unknown_ends = unknown_ends + under_way::int, under_way = true
           FROM due WHERE n.id = due.id RETURNING n.*""",
        {"channel": channel, "most": most, "lease": _LEASE},
    )
    spent = [row for row in rows if _is_spent(row)]
    if spent:
        logger.warning("Gave up %d notifications by %s whose last attempt had no known end", len(spent), channel)
        await remove(conn, spent)
    return sorted((row for row in rows if not _is_spent(row)), key=lambda row: row["created_at"])


def _is_spent(row: DictRow) -> bool:
    is_repeated = row["channel"] == "slack" and row["unknown_ends"] >= _MOST_UNKNOWN_ENDS_AT_SLACK
    return bool(is_repeated or row["attempts"] > len(WAITS) + 1)


async def remove(conn: Connection, rows: Sequence[DictRow]) -> None:
    await conn.execute("DELETE FROM notifications WHERE id = ANY(%s)", ([row["id"] for row in rows],))


async def retry(
    conn: Connection, rows: Sequence[DictRow], *, at_least: timedelta = timedelta(), may_have_arrived: bool = False
) -> list[DictRow]:
    """Put failed ones back. Returns those that have had all their attempts, and are gone."""
    spent, again = [], []
    # One draw for all, so that those that failed together are sent together.
    jitter = random.uniform(1 - _JITTER, 1 + _JITTER)
    for row in rows:
        if row["attempts"] <= len(WAITS):
            again.append((max(WAITS[row["attempts"] - 1] * jitter, at_least), int(may_have_arrived), row["id"]))
        else:
            spent.append(row)
    await conn.cursor().executemany(
        """UPDATE notifications SET under_way = false, due_at = now() + %s, unknown_ends = unknown_ends + %s
           WHERE id = %s""",
        again,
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
