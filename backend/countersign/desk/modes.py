"""Review mode and shadow mode."""

from dataclasses import dataclass

from countersign.postgres.pools import Connection, fetch_one


@dataclass(frozen=True)
class Modes:
    review: bool
    shadow: bool


async def read(conn: Connection) -> Modes:
    row = await fetch_one(
        conn,
        """SELECT coalesce(review, EXISTS (SELECT FROM connections WHERE name IN ('imap', 'smtp'))) AS review, shadow
           FROM modes""",
    )
    return Modes(**row)
