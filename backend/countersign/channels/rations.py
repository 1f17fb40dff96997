"""Keeps this process within a helpdesk's rate limits."""

import asyncio
import time
from collections.abc import Mapping, Sequence

from countersign.integrations.sliding_windows import LocalWindows, Window

# A request reaches the helpdesk a little after it is counted here.
_MINUTE = 61


class Rations:
    def __init__(self, per_minute: Mapping[str, int]) -> None:
        self._windows = {name: Window(name, "", most, _MINUTE) for name, most in per_minute.items()}
        self._counts = LocalWindows()
        self._paused_until: dict[str, float] = {}

    async def take(self, names: Sequence[str], patience: float) -> float:
        """Waits for a place in each, and gives 0. If that would take too long, it gives the seconds left instead."""
        gives_up_at = time.monotonic() + patience
        while (wait := max(map(self._wait_for, names))) > 0:
            if time.monotonic() + wait > gives_up_at:
                return wait
            await asyncio.sleep(wait)
        for name in names:
            self._counts.count(self._windows[name])
        return 0

    def pause(self, name: str, seconds: float) -> None:
        self._paused_until[name] = time.monotonic() + seconds

    def _wait_for(self, name: str) -> float:
        full = self._counts.full(self._windows[name])
        return max(full.wait_seconds if full else 0, self._paused_until.get(name, 0) - time.monotonic())
