"""Goes through the tickets that wait to be read or written to. One worker does, so that no note is posted twice."""

import logging
from dataclasses import replace

from psycopg import OperationalError

from countersign.channels.helpdesk import links, polling, reading, telling
from countersign.channels.helpdesk.links import Link
from countersign.channels.helpdesk.protocol import Helpdesk, Trouble
from countersign.oversight import modes
from countersign.postgres.advisory import Lock, if_free
from countersign.postgres.pools import Connection, Pool
from countersign.records import tickets

logger = logging.getLogger(__name__)

_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 5, 300
_WHILE_IN_SHADOW_SECONDS = 30
_OUR_FAULT = "A ticket could not be worked, through a fault on our side. The log has the cause."


async def visit_due(pool: Pool, desk: Helpdesk, console_url: str) -> None:
    """Until none is due, or one fails. That one waits, and the others are tried on the next call."""
    async with pool.connection() as conn:
        if await links.next_due(conn, desk.name) is None:
            return
        async with if_free(conn, Lock.VISITING_A_HELPDESK, about=desk.name) as is_our_turn:
            while is_our_turn and (link := await links.next_due(conn, desk.name)):
                if not await _visit_or_put_off(pool, conn, desk, link, console_url):
                    return


async def _visit_or_put_off(pool: Pool, conn: Connection, desk: Helpdesk, link: Link, console_url: str) -> bool:
    wait = min(_FIRST_WAIT_SECONDS * 2 ** min(link.failures, 16), _LONGEST_WAIT_SECONDS)
    try:
        await _visit(pool, conn, desk, link, console_url)
    except Trouble as trouble:
        await links.put_off(conn, link, max(wait, trouble.retry_after or 0), str(trouble))
    except OperationalError:
        raise
    except Exception:
        logger.exception("Could not work ticket %s of %s", link.external_id, desk.name)
        await links.put_off(conn, link, wait, _OUR_FAULT)
    else:
        if link.failures:
            await polling.report(conn, desk)
        return True
    await polling.report(conn, desk)
    return False


async def _visit(pool: Pool, conn: Connection, desk: Helpdesk, link: Link, console_url: str) -> None:
    if link.to_read:
        await reading.catch_up(pool, desk, link.external_id)
    if link.to_write and link.ticket_id:
        if (await modes.read(conn)).shadow and not (await tickets.read(conn, link.ticket_id)).shadow:
            # It came before shadow mode began, so it is told once that ends.
            await links.end_visit(conn, replace(link, to_write=0))
            return await links.put_off(conn, link, _WHILE_IN_SHADOW_SECONDS)
        await telling.tell(pool, conn, desk, link.ticket_id, console_url)
    await links.end_visit(conn, link)
