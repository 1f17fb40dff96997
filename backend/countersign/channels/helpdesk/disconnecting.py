"""Forgets a helpdesk, so that actions and replies no longer wait for it."""

from countersign.channels import deliveries
from countersign.domain.authority import Actor
from countersign.errors import NotFound
from countersign.oversight import audit
from countersign.postgres.pools import Connection, fetch_all


async def disconnect(conn: Connection, name: str, actor: Actor) -> None:
    """Its cursor and its links go with the connection. If it is connected again, it starts from that moment."""
    async with conn.transaction():
        queued = "SELECT message_id FROM deliveries WHERE channel = %s AND state = 'queued' ORDER BY 1"
        for row in await fetch_all(conn, queued, (name,)):
            await deliveries.hold(conn, row["message_id"], "The helpdesk was disconnected.")
        gone = await conn.execute(
            "DELETE FROM connections WHERE name = %s AND name IN (SELECT name FROM helpdesks)", (name,)
        )
        if not gone.rowcount:
            raise NotFound("helpdesk_not_found", f"No helpdesk named {name} is connected.")
        await audit.record(conn, actor.id, "helpdesk.disconnected", helpdesk=name)
