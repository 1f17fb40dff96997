"""Delivers ticket events to the company's endpoint."""

import asyncio
import json
import logging
from datetime import timedelta
from http import HTTPStatus

from psycopg.rows import DictRow

from countersign.integrations.signed_post import Endpoint, NoAnswer
from countersign.notifications import channels, outbox
from countersign.postgres.pools import Pool

logger = logging.getLogger(__name__)

_AT_ONCE = 4
_OVERLOADED = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)
_BREATHER = timedelta(seconds=5)
_GONE = "The endpoint answered 410, so nothing more is sent. A new address or secret starts it again."


async def deliver_due(pool: Pool, endpoint: Endpoint) -> None:
    while True:
        async with pool.connection() as conn:
            due = await outbox.take(conn, "webhook", _AT_ONCE)
        if not due:
            return
        await asyncio.gather(*(_deliver(pool, endpoint, event) for event in due))


async def _deliver(pool: Pool, endpoint: Endpoint, event: DictRow) -> None:
    body = json.dumps({"type": event["type"], "timestamp": event["created_at"].isoformat(), "data": event["data"]})
    try:
        answer = await endpoint.post(f"evt_{event['id'].hex}", body)
    except NoAnswer as silence:
        return await _failed(pool, event, str(silence), _BREATHER)
    if 200 <= answer.status < 300:
        async with pool.connection() as conn:
            await outbox.remove(conn, [event])
            await channels.report(conn, "webhook")
    elif answer.status == HTTPStatus.GONE:
        async with pool.connection() as conn:
            await channels.disable(conn, "webhook", _GONE)
        logger.warning(_GONE)
    else:
        quiet = outbox.asked_to_wait(answer.retry_after) or (_BREATHER if answer.status in _OVERLOADED else timedelta())
        await _failed(pool, event, f"It answered {answer.status}.", quiet)


async def _failed(pool: Pool, event: DictRow, problem: str, quiet: timedelta) -> None:
    async with pool.connection() as conn:
        await channels.report(conn, "webhook", problem, quiet=quiet)
        if await outbox.retry(conn, [event], at_least=quiet):
            logger.warning("Gave up the event %s of ticket %s. %s", event["type"], event["data"]["ticket_id"], problem)
