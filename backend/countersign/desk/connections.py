"""What this deployment is connected to, and whether that works.

A connection outlives the worker that made it: one that starts without the settings must not make the desk believe
that no real customer is listening.
"""

from countersign.postgres.pools import Connection, fetch_one


async def connect(conn: Connection, name: str) -> None:
    await conn.execute("INSERT INTO connections (name) VALUES (%s) ON CONFLICT DO NOTHING", (name,))


async def report(conn: Connection, name: str, problem: str | None = None) -> None:
    """`problem` is shown to staff, so it is in our words and holds no credential."""
    await conn.execute(
        """UPDATE connections SET problem = %(problem)s,
                  worked_at = CASE WHEN %(problem)s::text IS NULL THEN now() ELSE worked_at END
           WHERE name = %(name)s""",
        {"name": name, "problem": problem},
    )


async def any_channel(conn: Connection) -> bool:
    """Whether any connection can reach customers. Every one counts but the data source."""
    return bool((await fetch_one(conn, "SELECT a_channel_is_connected() AS found"))["found"])
