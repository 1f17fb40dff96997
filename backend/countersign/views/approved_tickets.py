"""Tickets that people found to be genuine, on which a new rule can be tried."""

from countersign.postgres.pools import Connection, fetch_all

MAX_TICKETS = 5_000


async def approved_ticket_texts(conn: Connection) -> list[str]:
    """The newest ones. Approving an escalation says nothing for a ticket, and an undone approval no longer does."""
    rows = await fetch_all(
        conn,
        """SELECT (
               SELECT string_agg(concat_ws(E'\\n\\n', subject, body), E'\\n\\n' ORDER BY id)
               FROM messages WHERE ticket_id = t.id AND kind = 'inbound'
           ) AS text
           FROM tickets t
           WHERE EXISTS (SELECT FROM proposals WHERE ticket_id = t.id AND state = 'approved' AND kind <> 'escalate')
           ORDER BY number DESC LIMIT %s""",
        (MAX_TICKETS,),
    )
    return [row["text"] for row in rows]
