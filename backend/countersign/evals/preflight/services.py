"""Calls the models and Redis, where the settings name them."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from pydantic import SecretStr
from redis.asyncio import Redis
from redis.exceptions import AuthenticationError, RedisError

from countersign.engines.interface import EngineFailed
from countersign.evals.preflight.check import Check
from countersign.settings import PREFIX, Settings

_REDIS_PATIENCE_SECONDS = 5


async def check_models(settings: Settings) -> AsyncIterator[Check]:
    if not settings.model:
        yield Check("Model", "skip", f"{PREFIX}MODEL is not set, so the built-in engine answers.")
        return
    # Slow to import, so only those who use it pay.
    from countersign.engines.llm.engine import configured_engines

    for name, engine in zip(("Model", "Backup model"), configured_engines(settings), strict=False):
        models = " and ".join(dict.fromkeys([engine.model.name, engine.sql_model.name]))
        async with contextlib.aclosing(engine):
            try:
                await engine.probe()
            except EngineFailed as failure:
                yield Check(name, "FAIL", str(failure))
            else:
                yield Check(name, "ok", f"{models} answered in the form that was asked for.")


async def check_redis(url: SecretStr | None) -> Check:
    if url is None:
        return Check("Redis", "skip", f"{PREFIX}REDIS_URL is not set.")
    # The client's own words are never shown: they can quote a part of the password.
    try:
        async with asyncio.timeout(_REDIS_PATIENCE_SECONDS), Redis.from_url(url.get_secret_value()) as client:
            await client.ping()
    except (ValueError, TypeError):
        return Check("Redis", "FAIL", f"The address is not valid. Set {PREFIX}REDIS_URL, as in redis://host:6379/0.")
    except AuthenticationError:
        return Check("Redis", "FAIL", f"It refused the password. Put the right one in {PREFIX}REDIS_URL.")
    except (RedisError, OSError):
        return Check("Redis", "FAIL", f"It did not answer a ping. Check {PREFIX}REDIS_URL, and that the server runs.")
    return Check("Redis", "ok", "It answered a ping.")
