"""The Redis that replicas share. Nothing depends on it, so nobody waits for one that is away."""

import asyncio
import contextlib
import hashlib
import json
import logging
from collections.abc import AsyncIterator

from pydantic import SecretStr
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from countersign.errors import SetupError
from countersign.settings import PREFIX

logger = logging.getLogger(__name__)

NAMESPACE = "countersign"
_SOCKET_SECONDS = 5  # For commands, which can wait longer than a request.
_PROBE_SECONDS = 1.0
_MAX_CONNECTIONS = 32


class RedisAway(Exception):
    pass


def digest(*parts: object) -> str:
    """What stands in a key for an address, an id or a text."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def client_for(url: SecretStr) -> Redis:
    """It connects at its first command. The one retry replaces a connection that a restart has closed."""
    try:
        pool = BlockingConnectionPool.from_url(
            url.get_secret_value(),
            max_connections=_MAX_CONNECTIONS,
            socket_timeout=_SOCKET_SECONDS,
            retry=Retry(NoBackoff(), 1),
        )
        # An option that the client does not know is noticed only when a connection is made.
        pool.connection_class(**pool.connection_kwargs)
    except (ValueError, TypeError, RedisError):
        # The client's own words can quote a part of the password.
        raise SetupError(f"{PREFIX}REDIS_URL is not a valid address. Write it as in redis://host:6379/0.") from None
    return Redis.from_pool(pool)


class SharedRedis:
    def __init__(self, client: Redis, patience_seconds: float) -> None:
        self.client = client
        self._patience_seconds = patience_seconds
        self._probe: asyncio.Task[None] | None = None

    @property
    def is_away(self) -> bool:
        return self._probe is not None and not self._probe.done()

    @contextlib.asynccontextmanager
    async def briefly(self) -> AsyncIterator[Redis]:
        """Raises `RedisAway` if the block fails or is slow, and from then on at once, until Redis answers a ping."""
        if self.is_away:
            raise RedisAway
        try:
            async with asyncio.timeout(self._patience_seconds):
                yield self.client
        except (RedisError, OSError) as error:
            if not self.is_away:
                logger.warning("Redis is not answering (%s). This process goes on without it.", type(error).__name__)
                self._probe = asyncio.create_task(self._until_it_answers())
            raise RedisAway from None

    async def aclose(self) -> None:
        if self._probe:
            self._probe.cancel()
            await asyncio.wait([self._probe])
        with contextlib.suppress(RedisError, OSError):
            await self.client.aclose()

    async def _until_it_answers(self) -> None:
        while True:
            await asyncio.sleep(_PROBE_SECONDS)
            with contextlib.suppress(RedisError, OSError):
                async with asyncio.timeout(self._patience_seconds):
                    await self.client.ping()
                logger.warning("Redis is answering again.")
                return


@contextlib.asynccontextmanager
async def open_redis(url: SecretStr | None, *, patience_seconds: float = 0.5) -> AsyncIterator[SharedRedis | None]:
    if url is None:
        yield None
        return
    async with contextlib.aclosing(SharedRedis(client_for(url), patience_seconds)) as redis:
        yield redis
