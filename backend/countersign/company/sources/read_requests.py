"""How the investigator, which has no credentials, asks the execute workers for a fresh read."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from countersign.company.sources.refresher import SourceDown
from countersign.postgres.pools import Connection, Pool, fetch_optional

CHANNEL = "read_requests"

_POLL_SECONDS = 0.03
_ASK = """
    WITH asked AS (
        INSERT INTO read_requests (customer_ids, email)
        SELECT %s, %s FROM runs WHERE id = %s AND published_at IS NULL RETURNING id
    )
    SELECT id, pg_notify(%s, '') FROM asked
"""
_TAKE = """
    UPDATE read_requests SET taken = true
    WHERE id = (SELECT id FROM read_requests WHERE NOT taken ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
    RETURNING id, customer_ids, email
"""


@dataclass(frozen=True)
class ReadRequest:
    id: int
    customer_ids: list[str]
    email: str | None


async def ask(pool: Pool, run_id: str, customer_ids: Sequence[str], email: str | None, *, until: float) -> list[str]:
    """Returns who was read, or raises `SourceDown`. `until` is on the event loop's clock.

    A dry run or a replay is no stored run, so it asks nothing and takes the mirror as it is.
    """
    async with pool.connection() as conn:
        asked = await fetch_optional(conn, _ASK, (list(customer_ids), email, run_id, CHANNEL))
    if asked is None:
        return list(customer_ids)
    while True:
        await asyncio.sleep(_POLL_SECONDS)
        is_late = asyncio.get_running_loop().time() >= until
        async with pool.connection() as conn:
            row = await fetch_optional(
                conn,
                "DELETE FROM read_requests WHERE id = %s AND (read_ids IS NOT NULL OR %s) RETURNING read_ids, problem",
                (asked["id"], is_late),
            )
        if row and row["problem"]:
            raise SourceDown(row["problem"])
        if row and row["read_ids"] is not None:
            return list(row["read_ids"])
        if is_late:
            raise SourceDown("No answer came in time.")


async def take(conn: Connection) -> ReadRequest | None:
    row = await fetch_optional(conn, _TAKE)
    return ReadRequest(**row) if row else None


async def answer(conn: Connection, request: ReadRequest, read_ids: Sequence[str], problem: str | None = None) -> None:
    await conn.execute(
        "UPDATE read_requests SET read_ids = %s, problem = %s WHERE id = %s", (list(read_ids), problem, request.id)
    )


async def sweep(conn: Connection) -> None:
    """Removes those whose asker died."""
    await conn.execute("DELETE FROM read_requests WHERE asked_at < now() - interval '1 minute'")
