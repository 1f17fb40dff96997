"""Where cached answers are kept, each under its customer so that erasure can find it."""

import contextlib
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import Protocol

from redis.exceptions import RedisError

from countersign.errors import SetupError
from countersign.integrations.shared_redis import NAMESPACE, RedisAway, SharedRedis, client_for, digest
from countersign.settings import PREFIX, Settings

_MAX_ANSWERS_IN_PROCESS = 1000


class AnswerStore(Protocol):
    async def get(self, key: str) -> bytes | str | None: ...

    async def put(self, key: str, answer: str) -> None: ...


def key_of(customer_id: str | None, question: str) -> str:
    return f"{NAMESPACE}:answer:{digest(customer_id)}:{question}"


class ProcessStore:
    def __init__(self, seconds: int, most: int = _MAX_ANSWERS_IN_PROCESS) -> None:
        self._seconds = seconds
        self._most = most
        self._answers: OrderedDict[str, tuple[float, str]] = OrderedDict()  # The first to expire comes first.

    async def get(self, key: str) -> str | None:
        while self._answers and next(iter(self._answers.values()))[0] <= time.monotonic():
            self._answers.popitem(last=False)
        return self._answers[key][1] if key in self._answers else None

    async def put(self, key: str, answer: str) -> None:
        self._answers[key] = time.monotonic() + self._seconds, answer
        self._answers.move_to_end(key)
        if len(self._answers) > self._most:
            self._answers.popitem(last=False)

    def keep_only(self, is_wanted: Callable[[str], bool]) -> None:
        self._answers = OrderedDict((key, kept) for key, kept in self._answers.items() if is_wanted(key))


class RedisStore:
    """While Redis is away nothing is kept, so that there is no second copy for erasure to miss."""

    def __init__(self, redis: SharedRedis, seconds: int) -> None:
        self._redis = redis
        self._seconds = seconds

    async def get(self, key: str) -> bytes | str | None:
        with contextlib.suppress(RedisAway):
            async with self._redis.briefly() as client:
                return await client.get(key)
        return None

    async def put(self, key: str, answer: str) -> None:
        with contextlib.suppress(RedisAway):
            async with self._redis.briefly() as client:
                await client.set(key, answer, ex=self._seconds)


async def forget(customer_id: str | None, settings: Settings) -> int:
    """Remove a customer's answers from Redis, and say how many there were. Each worker empties its own memory."""
    if settings.redis_url is None:
        return 0
    try:
        async with client_for(settings.redis_url) as client:
            return sum([await client.unlink(key) async for key in client.scan_iter(key_of(customer_id, "*"), 1000)])
    except (RedisError, OSError):
        raise SetupError(
            f"Redis did not answer, so the customer's cached answers may remain. Check {PREFIX}REDIS_URL and try again."
        ) from None
