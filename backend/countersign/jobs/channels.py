"""Runs each channel: takes its messages in, and delivers its replies."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator
from functools import partial

from countersign.channels import attempts, routes
from countersign.channels.helpdesk.channel import HelpdeskChannel
from countersign.channels.helpdesk.protocol import Helpdesk
from countersign.channels.protocol import Channel
from countersign.channels.registry import all_channels
from countersign.jobs.chores import Chore, repeating
from countersign.postgres.pools import Pool
from countersign.settings import Settings

logger = logging.getLogger(__name__)

# Providers limit connections, so a second attempt begins only beside one that has taken this long.
_SLOW_SECONDS = 1
_MOST_AT_ONCE = 16
# How long a worker that is told to stop waits for its attempts, so that their ends are recorded.
_PATIENCE_SECONDS = 10


@contextlib.asynccontextmanager
async def running_channels(pool: Pool, settings: Settings) -> AsyncIterator[list[Helpdesk]]:
    """Yields the helpdesks that are configured, so that all who call one share its rate limits."""
    channels = all_channels(settings, pool)
    desks = [each.desk for each in channels if isinstance(each, HelpdeskChannel) and each.outlet]
    chores: list[Chore] = []
    under_way: set[asyncio.Task[bool]] = set()
    for channel in channels:
        if channel.outlet:
            async with pool.connection() as conn:
                await routes.open_outlet(conn, channel.name, channel.outlet)
            chores.append(partial(_deliver_due, pool, channel, desks, under_way))
        await channel.connect(pool)
        chores.append(partial(channel.take_in, pool))
    try:
        async with repeating(*chores):
            yield desks
    finally:
        if under_way:
            _, unfinished = await asyncio.wait(under_way, timeout=_PATIENCE_SECONDS)
            for task in unfinished:
                task.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)
        for desk in desks:
            await desk.aclose()


async def _deliver_due(pool: Pool, channel: Channel, desks: list[Helpdesk], under_way: set[asyncio.Task[bool]]) -> None:
    """Until nothing is due, or the channel is down. Slow attempts go on meanwhile."""
    while len(under_way) < _MOST_AT_ONCE:
        async with pool.connection() as conn:
            attempt = await attempts.begin(conn, channel)
        if attempt is None:
            return
        task = asyncio.create_task(_carry_out(pool, channel, attempt, desks))
        under_way.add(task)
        task.add_done_callback(under_way.discard)
        await asyncio.wait([task], timeout=_SLOW_SECONDS)
        if task.done() and not task.result():
            return


async def _carry_out(pool: Pool, channel: Channel, attempt: attempts.Attempt, desks: list[Helpdesk]) -> bool:
    try:
        return await attempts.carry_out(pool, channel, attempt, desks)
    except Exception:
        logger.exception("Could not record the end of an attempt at delivery %s", attempt.reply.id)
        return False
