"""Sliding windows, counted in Redis when there is one and in this process otherwise."""

import contextlib
import time
from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from limits import RateLimitItem, RateLimitItemPerSecond
from limits.aio.storage import RedisStorage
from limits.aio.strategies import MovingWindowRateLimiter

from countersign.integrations.shared_redis import NAMESPACE, RedisAway, SharedRedis


@dataclass(frozen=True)
class Window:
    name: str
    subject: str  # A digest.
    most: int  # Requests in any span of `seconds`.
    seconds: int

    @property
    def item(self) -> RateLimitItem:
        return RateLimitItemPerSecond(self.most, self.seconds, namespace=self.name)


@dataclass(frozen=True)
class Full:
    window: Window
    wait_seconds: float


class Windows:
    def __init__(self, redis: SharedRedis | None) -> None:
        self._local = LocalWindows()
        self._shared = _SharedWindows(redis) if redis else None

    async def enter(self, windows: Sequence[Window]) -> Full | None:
        """Count one in every window, or give the full one with the longest wait. What is refused is not counted."""
        full = await self._decide(windows)
        if full is None:
            # Also when Redis has counted it, so that the process does not start from nothing if Redis goes.
            for window in windows:
                self._local.count(window)
        return full

    async def _decide(self, windows: Sequence[Window]) -> Full | None:
        if self._shared:
            with contextlib.suppress(RedisAway):
                return await self._shared.enter(windows)
        return _longest(map(self._local.full, windows))


class LocalWindows:
    """The memory stores of `limits` go through every subject at each request, and one of them never drops any."""

    def __init__(self) -> None:
        # When each place frees up, for each subject. The subject that has been quiet longest comes first.
        self._taken: defaultdict[str, OrderedDict[str, deque[float]]] = defaultdict(OrderedDict)

    def __len__(self) -> int:
        """How many subjects it remembers."""
        return sum(map(len, self._taken.values()))

    def full(self, window: Window) -> Full | None:
        now, places = time.time(), self._taken[window.name].get(window.subject, deque())
        return Full(window, places[0] - now) if len(places) == window.most and places[0] > now else None

    def count(self, window: Window) -> None:
        now, subjects = time.time(), self._taken[window.name]
        subjects.setdefault(window.subject, deque(maxlen=window.most)).append(now + window.seconds)
        subjects.move_to_end(window.subject)
        while next(iter(subjects.values()))[-1] <= now:
            subjects.popitem(last=False)


class _SharedWindows:
    def __init__(self, redis: SharedRedis) -> None:
        self._redis = redis
        options: dict[str, Any] = {"connection_pool": redis.client.connection_pool, "key_prefix": f"{NAMESPACE}:limit"}
        store = RedisStorage("async+redis://", implementation="redispy", **options)
        self._limiter = MovingWindowRateLimiter(store)

    async def enter(self, windows: Sequence[Window]) -> Full | None:
        async with self._redis.briefly():
            if full := _longest([await self._full(window) for window in windows]):
                return full
            for window in windows:
                # Another request may have taken the last place since.
                if not await self._limiter.hit(window.item, window.subject):
                    return await self._full(window) or Full(window, 0)
        return None

    async def _full(self, window: Window) -> Full | None:
        stats = await self._limiter.get_window_stats(window.item, window.subject)
        return None if stats.remaining > 0 else Full(window, stats.reset_time - time.time())


def _longest(found: Iterable[Full | None]) -> Full | None:
    return max(filter(None, found), key=lambda full: full.wait_seconds, default=None)
