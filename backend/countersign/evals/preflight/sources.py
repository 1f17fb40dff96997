"""Checks the sources."""

from countersign.evals.preflight.check import Check
from countersign.settings import Settings


async def check_sources(settings: Settings, owner_conninfo: str | None) -> list[Check]:
    return []
