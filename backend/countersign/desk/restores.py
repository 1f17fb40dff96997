"""A restored database has forgotten whatever was done after its backup, and must not do it again."""

from countersign.desk import audit, connections, halting, modes
from countersign.desk.channels import deliveries
from countersign.domain.authority import Actor
from countersign.postgres.pools import Connection

_MAY_HAVE_GONE = "The database was restored from a backup. This may have been sent since that was made."


async def mark_restored(owner: Connection, actor: Actor) -> bool:
    """True if a channel is connected, and so waits for people too."""
    async with owner.transaction():
        # Someone who has signed out since, or used their link, must not be let in by it again.
        await owner.execute("DELETE FROM sessions")
        await owner.execute("DELETE FROM links")
        await deliveries.hold_all(owner, _MAY_HAVE_GONE)
        if has_channel := await connections.any_channel(owner):
            # Each is read again from where the backup left it. That loses nothing, but much has had its answer.
            await modes.change(owner, actor, review=True)
        await doubt_sent_actions(owner)
        await halting.set_stopped(owner, actor, stopped=True)
        await owner.execute("UPDATE stop_switch SET restored_at = now()")
        await audit.record(owner, actor.id, "database.restored")
    return has_channel


async def doubt_sent_actions(owner: Connection) -> None:
    """Each may have had an attempt since the backup, so none can be voided or undone as having had no effect."""
    await owner.execute("UPDATE actions SET attempts = attempts + 1 WHERE state = 'sent' AND has_had_no_effect")
