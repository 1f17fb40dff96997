"""Review mode and shadow mode."""

from dataclasses import dataclass

from countersign.domain.authority import Actor
from countersign.errors import Forbidden
from countersign.oversight import audit
from countersign.postgres.advisory import Lock, take_lock
from countersign.postgres.pools import Connection, fetch_one


@dataclass(frozen=True)
class Modes:
    review: bool
    shadow: bool


async def read(conn: Connection) -> Modes:
    return Modes(**await fetch_one(conn, "SELECT review_mode_is_on() AS review, shadow_mode_is_on() AS shadow"))


async def change(conn: Connection, actor: Actor, *, review: bool | None = None, shadow: bool | None = None) -> None:
    """A mode that is not given stays as it is."""
    if not actor.is_at_least("admin"):
        raise Forbidden("role_too_low", "Only an admin can change a mode.")
    async with conn.transaction():
        # The stop switch's lock, so that no action is sent after shadow mode has begun.
        await take_lock(conn, Lock.STOP_SWITCH)
        moved = await conn.execute(
            """UPDATE modes SET review = coalesce(%(review)s, review), shadow = coalesce(%(shadow)s, shadow)
               WHERE review IS DISTINCT FROM coalesce(%(review)s, review) OR shadow <> %(shadow)s""",
            {"review": review, "shadow": shadow},
        )
        if moved.rowcount:
            await audit.record(conn, actor.id, "modes.changed", review=review, shadow=shadow)
