"""Which channels are configured, and how each is doing."""

import hashlib
from datetime import timedelta
from typing import Literal

from countersign.postgres.pools import Connection

Name = Literal["webhook", "slack"]


async def register(conn: Connection, name: Name, target: str, remind_after: timedelta | None = None) -> None:
    """From now on notifications are queued for it. A new address or secret, `target`, gives it a fresh start."""
    values = {"name": name, "digest": hashlib.sha256(target.encode()).hexdigest(), "remind_after": remind_after}
    async with conn.transaction():
        await conn.execute(
            "DELETE FROM notification_channels WHERE name = %(name)s AND target_digest <> %(digest)s", values
        )
        await conn.execute(
            """INSERT INTO notification_channels (name, target_digest, remind_after)
               VALUES (%(name)s, %(digest)s, %(remind_after)s)
               ON CONFLICT (name) DO UPDATE SET seen_at = now(), remind_after = excluded.remind_after""",
            values,
        )


async def forget_if_abandoned(conn: Connection, name: Name) -> None:
    """For a worker without the settings. It waits an hour, since another worker may have them."""
    await conn.execute(
        """WITH gone AS (
               DELETE FROM notification_channels WHERE name = %s AND seen_at < now() - interval '1 hour' RETURNING name
           ) DELETE FROM notifications WHERE channel IN (SELECT name FROM gone)""",
        (name,),
    )


async def report(conn: Connection, name: Name, problem: str | None = None, *, quiet: timedelta = timedelta()) -> None:
    """`problem` is shown to staff, so it is in our words. Nothing is sent on the channel for the `quiet` time."""
    await conn.execute(
        """UPDATE notification_channels
           SET problem = %(problem)s, quiet_until = greatest(quiet_until, now() + %(quiet)s),
               worked_at = CASE WHEN %(problem)s::text IS NULL THEN now() ELSE worked_at END
           WHERE name = %(name)s AND NOT disabled""",
        {"name": name, "problem": problem, "quiet": quiet},
    )


async def disable(conn: Connection, name: Name, problem: str) -> None:
    async with conn.transaction():
        await conn.execute(
            "UPDATE notification_channels SET disabled = true, problem = %s WHERE name = %s", (problem, name)
        )
        await conn.execute("DELETE FROM notifications WHERE channel = %s", (name,))
