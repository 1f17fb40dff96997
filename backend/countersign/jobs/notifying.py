"""Delivers outgoing webhooks and Slack messages."""

import contextlib
from collections.abc import AsyncIterator
from datetime import timedelta
from functools import partial
from typing import get_args

from countersign.integrations.slack import open_slack
from countersign.jobs.chores import Chore, repeating
from countersign.notifications import channels, slack, targets, webhooks
from countersign.postgres.pools import Pool
from countersign.settings import Settings

_RENEW_SECONDS = 600


@contextlib.asynccontextmanager
async def notifying(pool: Pool, settings: Settings) -> AsyncIterator[None]:
    chores: list[Chore] = []
    configured: dict[channels.Name, tuple[str, timedelta | None]] = {}

    async def declare() -> None:
        async with pool.connection() as conn:
            for name in get_args(channels.Name):
                if name in configured:
                    await channels.register(conn, name, *configured[name])
                else:
                    await channels.forget_if_abandoned(conn, name)

    async with contextlib.AsyncExitStack() as stack:
        if settings.events_url and settings.events_secret:
            url, secret = str(settings.events_url), settings.events_secret.get_secret_value()
            endpoint = await stack.enter_async_context(targets.events_endpoint(url, secret))
            configured["webhook"] = f"{url} {secret}", None
            chores.append(partial(webhooks.deliver_due, pool, endpoint))
        if settings.slack_url:
            url, console_url = settings.slack_url.get_secret_value(), targets.console_url(settings)
            client = await stack.enter_async_context(open_slack(url))
            configured["slack"] = url, timedelta(hours=settings.slack_remind_hours) or None
            chores.append(partial(slack.announce_due, pool, client, console_url))
        await declare()
        async with repeating(*chores), repeating(declare, delay=_RENEW_SECONDS, interval=_RENEW_SECONDS):
            yield
