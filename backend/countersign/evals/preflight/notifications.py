"""Checks the outgoing webhook and Slack."""

import json
from collections.abc import Awaitable
from datetime import UTC, datetime
from http import HTTPStatus
from uuid import uuid4

from countersign.errors import SetupError
from countersign.evals.preflight.check import Check
from countersign.integrations.signed_post import NoAnswer
from countersign.integrations.slack import open_slack
from countersign.notifications import targets
from countersign.settings import PREFIX, Settings


async def check_notifications(settings: Settings, owner_conninfo: str | None) -> list[Check]:
    checks = []
    if settings.events_url and settings.events_secret:
        ping = _ping(str(settings.events_url), settings.events_secret.get_secret_value())
        checks.append(await _checked("Event webhook", "EVENTS_URL", ping))
    if settings.slack_url:
        checks.append(
            await _checked("Slack", "SLACK_URL", _post_empty_message(settings.slack_url.get_secret_value(), settings))
        )
    return checks


async def _checked(name: str, setting: str, trying: Awaitable[str]) -> Check:
    try:
        return Check(name, "ok", await trying)
    except NoAnswer as silence:
        return Check(name, "FAIL", f"{silence} Check {PREFIX}{setting}.")
    except SetupError as error:
        return Check(name, "FAIL", str(error))


async def _ping(url: str, secret: str) -> str:
    body = json.dumps({"type": "ping", "timestamp": datetime.now(UTC).isoformat(), "data": {}})
    async with targets.events_endpoint(url, secret) as endpoint:
        status = (await endpoint.post(f"evt_{uuid4().hex}", body)).status
    if not 200 <= status < 300:
        raise SetupError(
            f"It answered {status} to a signed ping. It must answer 2xx without a redirect, also to types that it "
            f"does not know. Check {PREFIX}EVENTS_URL and {PREFIX}EVENTS_SECRET."
        )
    return "It accepted a signed ping."


async def _post_empty_message(url: str, settings: Settings) -> str:
    """A live webhook refuses an empty message with 400, so nothing appears in the channel."""
    targets.console_url(settings)
    async with open_slack(url) as slack:
        status = (await slack.post("")).status
    if status not in (HTTPStatus.OK, HTTPStatus.BAD_REQUEST):
        raise SetupError(f"It answered {status}. Make a new incoming webhook in Slack, and set {PREFIX}SLACK_URL.")
    return "The address answers. No message was posted."
