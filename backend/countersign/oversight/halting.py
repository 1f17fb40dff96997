"""What halts all execution: the stop switch, shadow mode, and a stored policy that was tampered with."""

from dataclasses import dataclass

from countersign.company.handbook import is_tampered
from countersign.domain.authority import Actor
from countersign.errors import Conflict, Forbidden
from countersign.oversight import audit
from countersign.postgres.advisory import Lock, take_lock
from countersign.postgres.pools import Connection, fetch_one
from countersign.records.actions import HoldCause

TAMPERED = "The stored policy is not the one that was accepted. This goes on once an admin accepts the files again."


@dataclass(frozen=True)
class Hold:
    cause: HoldCause
    message: str


async def set_stopped(conn: Connection, actor: Actor, *, stopped: bool) -> None:
    if not actor.is_at_least("lead" if stopped else "admin"):
        raise Forbidden("role_too_low", "A lead or an admin can stop execution, and only an admin can start it.")
    async with conn.transaction():
        # Waits for senders that have already checked the switch, so that nothing is sent after this returns.
        await take_lock(conn, Lock.STOP_SWITCH)
        if not stopped and (await fetch_one(conn, "SELECT restored_at FROM stop_switch"))["restored_at"]:
            raise Conflict(
                "not_reconciled", "The database was restored. Run `countersign execution reconcile` before starting."
            )
        moved = await conn.execute(
            """UPDATE stop_switch SET stopped_by = %(by)s, stopped_at = CASE WHEN %(stopped)s THEN now() END
               WHERE (stopped_by IS NOT NULL) <> %(stopped)s""",
            {"by": actor.id if stopped else None, "stopped": stopped},
        )
        if moved.rowcount:
            await audit.record(conn, actor.id, "execution.stopped" if stopped else "execution.started")


async def current_halt(conn: Connection) -> Hold | None:
    switches = await fetch_one(conn, "SELECT stopped_by, shadow FROM stop_switch, modes")
    if switches["stopped_by"]:
        return Hold("stopped", "Execution is stopped. This goes on once an admin starts it.")
    if switches["shadow"]:
        return Hold("shadow", "Shadow mode is on. This goes on once an admin ends it.")
    return Hold("tampered", TAMPERED) if await is_tampered(conn) else None
