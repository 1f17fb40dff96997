"""A proposal of the agent's does not outlive an article that it quotes."""

from collections.abc import Collection

from countersign.company.docs.articles import Doc
from countersign.postgres.pools import Connection, fetch_all
from countersign.records import tickets
from countersign.tickets import voiding

# Code gives the link with each quotation. A model may have used, in its own words, any passage that it was shown.
_QUOTING = """
    SELECT p.id, p.ticket_id FROM proposals p JOIN runs r ON r.id = p.run_id
    WHERE p.state = 'open' AND p.author_id IS NULL AND p.policy_version <= %(version)s AND (
        EXISTS (SELECT FROM unnest(%(urls)s::text[]) url WHERE strpos(concat(p.reply, p.handover), url) > 0)
        OR p.engine <> 'builtin'
           AND EXISTS (SELECT FROM jsonb_array_elements(r.passages) each WHERE each ->> 'source' = ANY(%(paths)s))
    )
"""


async def void_what_quotes(conn: Connection, docs: Collection[Doc], *, last_version: int) -> None:
    """`last_version` is the last one that held these docs."""
    named = {"paths": [doc.source for doc in docs], "urls": [doc.url for doc in docs], "version": last_version}
    for row in await fetch_all(conn, _QUOTING, named):
        async with conn.transaction():
            ticket = await tickets.lock(conn, row["ticket_id"])
            if (ticket.status, ticket.proposal_id) == ("awaiting_approval", row["id"]):
                why = "It draws on an article that is no longer public."
                await voiding.void_and_work_afresh(conn, ticket, "facts_changed", why)
