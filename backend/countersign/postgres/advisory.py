"""Postgres's advisory locks, by name. The migrations use the classes 1 to 3 and 17."""

import contextlib
from collections.abc import AsyncIterator
from enum import Enum

from countersign.postgres.pools import Connection, fetch_one


class Lock(Enum):
    """Each value is the lock's key, as SQL. Releases that run side by side must agree on them."""

    SET_UP = "0, 0"
    POLICY_CHANGE = "4, 0"
    STOP_SWITCH = "4, 1"
    DAILY_LIMIT = "4, 2"
    TAKING_IN_A_MAIL = "10, hashtext(%(about)s)"
    READING_THE_MAILBOX = "11, 0"
    TAKING_IN_A_HELPDESKS_TICKET = "37, hashtext(%(about)s)"
    VISITING_A_HELPDESK = "38, hashtext(%(about)s)"
    PRUNING_CHECKPOINTS = "13, 0"
    GROUPING_QUESTIONS = "45, 0"
    MIRROR_PASS = "hashtext('mirror')"


async def take_lock(
    conn: Connection, lock: Lock, *, about: str | None = None, shared: bool = False, for_the_session: bool = False
) -> None:
    """Wait for it, and hold it to the end of the transaction, or of the session. Some keys need `about`."""
    function = "pg_advisory_lock" if for_the_session else "pg_advisory_xact_lock"
    await conn.execute(f"SELECT {function}{'_shared' * shared}({lock.value})", {"about": about})


async def try_lock(conn: Connection, lock: Lock, *, about: str | None = None, for_the_session: bool = False) -> bool:
    function = "pg_try_advisory_lock" if for_the_session else "pg_try_advisory_xact_lock"
    return bool((await fetch_one(conn, f"SELECT {function}({lock.value}) AS taken", {"about": about}))["taken"])


@contextlib.asynccontextmanager
async def if_free(conn: Connection, lock: Lock, *, about: str | None = None) -> AsyncIterator[bool]:
    """Says whether it was taken. It is the session's, so it spans transactions and goes with a worker that dies."""
    try:
        yield await try_lock(conn, lock, about=about, for_the_session=True)
    finally:
        if not conn.closed:
            await conn.execute("SELECT pg_advisory_unlock_all()")
