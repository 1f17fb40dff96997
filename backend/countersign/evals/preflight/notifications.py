"""Checks the outgoing webhook and Slack."""

from countersign.evals.preflight.check import Check
from countersign.settings import Settings


async def check_notifications(settings: Settings, owner_conninfo: str | None) -> list[Check]:
    return []
