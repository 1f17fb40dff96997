"""A restored database has forgotten whatever was done after its backup, and must not do it again."""

from countersign.desk import audit, halting
from countersign.domain.authority import Actor
from countersign.postgres.pools import Connection


async def mark_restored(owner: Connection, actor: Actor) -> None:
    async with owner.transaction():
        # Someone who has signed out since, or used their link, must not be let in by it again.
        await owner.execute("DELETE FROM sessions")
        await owner.execute("DELETE FROM links")
        await halting.set_stopped(owner, actor, stopped=True)
        await owner.execute("UPDATE stop_switch SET restored_at = now()")
        await audit.record(owner, actor.id, "database.restored")
