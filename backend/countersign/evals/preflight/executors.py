"""Checks the executors."""

from countersign.evals.preflight.check import Check
from countersign.settings import Settings


async def check_executors(settings: Settings, owner_conninfo: str | None) -> list[Check]:
    return []
