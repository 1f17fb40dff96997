"""Takes a gap that needs no article off the list, until it is asked again."""

from countersign.domain.authority import Actor
from countersign.oversight import audit
from countersign.postgres.pools import Connection
from countersign.records import unanswered
from countersign.views.gaps import no_such_gap


async def dismiss(conn: Connection, gap_id: int, actor: Actor) -> None:
    async with conn.transaction():
        questions = await unanswered.dismiss(conn, gap_id)
        if not questions:
            raise no_such_gap()
        await audit.record(conn, actor.id, "gap.dismissed", gap_id=gap_id, questions=questions)
