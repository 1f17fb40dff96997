"""Where replies go. Postgres decides that in `route_of`, so that the role which runs a model has no say in it."""

from collections.abc import Sequence
from uuid import UUID

from countersign.desk import connections
from countersign.desk.channels.protocol import Outlet
from countersign.postgres.pools import Connection, fetch_one


async def open_outlet(conn: Connection, channel: str, outlet: Outlet) -> None:
    """From now on replies are queued for the channel."""
    await conn.execute(
        """INSERT INTO channels VALUES (%s, %s, %s)
           ON CONFLICT (name) DO UPDATE SET outlet = excluded.outlet, writes_first = excluded.writes_first""",
        (channel, outlet.connection, outlet.writes_first),
    )
    await connections.connect(conn, outlet.connection)


async def keep_return_address(
    conn: Connection, ticket_id: UUID, channel: str, address: str, *, others: Sequence[str], automatic: bool
) -> None:
    """For the message that this transaction has just put on the locked ticket."""
    await conn.execute(
        """INSERT INTO return_addresses (message_id, ticket_id, channel, address, others, automatic)
           SELECT max(id), %s, %s, %s, %s, %s FROM messages WHERE ticket_id = %s""",
        (ticket_id, channel, address.lower(), [each.lower() for each in others], automatic, ticket_id),
    )


async def copies_for(conn: Connection, ticket_id: UUID) -> list[str]:
    """Who would be in copy of a reply to the requester. A reply to the account holder has nobody in copy."""
    return list((await fetch_one(conn, "SELECT copies FROM route_of(%s, 'requester')", (ticket_id,)))["copies"])
