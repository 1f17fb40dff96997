"""The executor for a trial: it writes a row here, and pays nobody."""

from countersign.company.trial import is_a_trial
from countersign.domain.execution import Outcome
from countersign.execution import rechecks, results
from countersign.postgres.pools import Connection
from countersign.records import actions
from countersign.records.actions import ActionRecord


async def apply(conn: Connection, record: ActionRecord) -> None:
    """The effect and `done` commit together."""
    async with conn.transaction():
        if sent := await actions.lock(conn, record, "sent"):
            await results.finish(conn, sent, await _outcome(conn, sent))


async def _outcome(conn: Connection, record: ActionRecord) -> Outcome:
    if not await is_a_trial(conn):
        return Outcome("failed", problem="The local ledger was switched off first, so nothing was done.")
    if record.action.money:
        return Outcome("done", results.entry_id_of(record))
    if await rechecks.why_no_longer_valid(conn, record):
        return Outcome("failed", problem="The account changed at the last moment, so nothing was done.")
    return Outcome("done")
