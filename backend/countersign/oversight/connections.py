"""What this deployment is connected to, and whether that works.

A connection outlives the worker that made it: otherwise a worker that starts without the settings would make a live
deployment look like a trial.
"""

from typing import Literal

from countersign.postgres.pools import Connection, fetch_all

Name = Literal["source", "imap", "smtp"]


async def connect(conn: Connection, name: Name) -> None:
    await conn.execute("INSERT INTO connections (name) VALUES (%s) ON CONFLICT DO NOTHING", (name,))


async def report(conn: Connection, name: Name, problem: str | None = None) -> None:
    """`problem` is shown to staff, so it is in our words and holds no credential."""
    await conn.execute(
        """UPDATE connections SET problem = %(problem)s,
                  worked_at = CASE WHEN %(problem)s::text IS NULL THEN now() ELSE worked_at END
           WHERE name = %(name)s""",
        {"name": name, "problem": problem},
    )


async def connected(conn: Connection) -> frozenset[Name]:
    return frozenset(row["name"] for row in await fetch_all(conn, "SELECT name FROM connections"))
