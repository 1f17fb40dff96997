"""Whether actions are carried out on the local ledger, where they pay nobody."""

from countersign.company.handbook import in_force
from countersign.domain.execution import is_only_a_trial
from countersign.postgres.pools import Connection, fetch_one


async def allow_local_ledger(owner: Connection, *, allowed: bool) -> None:
    """It is stored, so that every worker and replica agrees on it."""
    await owner.execute("UPDATE company SET local_ledger = %s", (allowed,))


async def is_a_trial(conn: Connection) -> bool:
    """A source counts from the moment that it is accepted, before any worker has reached it."""
    handbook = (await in_force(conn)).handbook
    row = await fetch_one(conn, "SELECT local_ledger, EXISTS (SELECT FROM connections) AS connected FROM company")
    connected = row["connected"] or handbook.source is not None
    return is_only_a_trial(handbook.policy.executors, allowed=row["local_ledger"], connected=connected)
