"""Asks a helpdesk what has changed, from a cursor that is stored together with what it found."""

from countersign.channels.helpdesk import links
from countersign.channels.helpdesk.protocol import Helpdesk, Trouble
from countersign.oversight import connections
from countersign.postgres.pools import Connection, Pool, fetch_one, fetch_optional


async def begin(conn: Connection, desk: Helpdesk) -> None:
    """Start from now, unless this account has been read before. Another account's ids mean nothing in this one."""
    async with conn.transaction():
        await conn.execute("DELETE FROM helpdesks WHERE name = %s AND account <> %s", (desk.name, desk.account))
        # A helpdesk gives times in whole seconds.
        now = (await fetch_one(conn, "SELECT date_trunc('second', now()) AS now"))["now"]
        await conn.execute(
            "INSERT INTO helpdesks (name, account, started_at, cursor) VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING",
            (desk.name, desk.account, now, desk.cursor_at(now)),
        )


async def poll(pool: Pool, desk: Helpdesk) -> None:
    """If it is time. However many workers there are, one of them asks in each interval."""
    while (cursor := await _take_turn(pool, desk)) is not None:
        try:
            page = await desk.changes(cursor)
        except Trouble as trouble:
            async with pool.connection() as conn:
                await conn.execute(
                    """UPDATE helpdesks SET problem = %s,
                              next_poll_at = greatest(next_poll_at, now() + make_interval(secs => %s))
                       WHERE name = %s""",
                    (str(trouble), trouble.retry_after or 0, desk.name),
                )
                return await report(conn, desk)
        async with pool.connection() as conn:
            async with conn.transaction():
                moved = await conn.execute(
                    """UPDATE helpdesks SET cursor = %s, problem = NULL,
                              next_poll_at = CASE WHEN %s THEN now() ELSE next_poll_at END
                       WHERE (name, cursor) = (%s, %s)""",
                    (page.cursor, page.has_more, desk.name, cursor),
                )
                if moved.rowcount and page.changed:
                    await links.note_changes(conn, desk.name, page.changed)
            await report(conn, desk)
        if not page.has_more:
            return


async def _take_turn(pool: Pool, desk: Helpdesk) -> str | None:
    async with pool.connection() as conn:
        row = await fetch_optional(
            conn,
            """UPDATE helpdesks SET next_poll_at = now() + make_interval(secs => %s)
               WHERE (name, account) = (%s, %s) AND next_poll_at <= now() RETURNING cursor""",
            (desk.poll_seconds, desk.name, desk.account),
        )
    return row["cursor"] if row else None


async def report(conn: Connection, desk: Helpdesk) -> None:
    """The banner stays for as long as anything waits because of a failure: a poll, a visit or a reply."""
    found = await fetch_one(
        conn,
        """SELECT coalesce(
               (SELECT problem FROM helpdesks WHERE name = %(name)s),
               (SELECT problem FROM helpdesk_tickets WHERE helpdesk = %(name)s AND problem IS NOT NULL LIMIT 1),
               (SELECT problem FROM deliveries
                WHERE state = 'queued' AND channel = %(name)s AND problem IS NOT NULL LIMIT 1)
           ) AS problem""",
        {"name": desk.name},
    )
    await connections.report(conn, desk.name, found["problem"])
