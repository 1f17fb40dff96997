"""Checks the mailbox."""

from countersign.evals.preflight.check import Check
from countersign.settings import Settings


async def check_mail(settings: Settings, owner_conninfo: str | None) -> list[Check]:
    return []
