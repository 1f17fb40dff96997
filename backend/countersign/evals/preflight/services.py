"""Calls the models and Redis, where the settings name them."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from pydantic import SecretStr
from redis.exceptions import AuthenticationError, RedisError, ResponseError

from countersign.engines.interface import EngineFailed
from countersign.errors import SetupError
from countersign.evals.preflight.check import Check
from countersign.integrations.shared_redis import NAMESPACE, client_for
from countersign.settings import PREFIX, Settings

_REDIS_TIMEOUT_SECONDS = 5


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
    if settings.daily_budget_usd is not None:
        yield _check_budget(settings)


def _check_budget(settings: Settings) -> Check:
    from countersign.engines.llm.required_prices import with_every_model_priced

    try:
        with_every_model_priced(settings)
    except SetupError as error:
        return Check("Model budget", "FAIL", str(error))
    return Check("Model budget", "ok", "Every model has a price, so the budget can be counted.")


async def check_redis(url: SecretStr | None) -> Check:
    if url is None:
        return Check("Redis", "skip", f"{PREFIX}REDIS_URL is not set.")
    # The client's own words are never shown: they can quote a part of the password.
    try:
        async with (
            asyncio.timeout(_REDIS_TIMEOUT_SECONDS),
            client_for(url) as client,
        ):
            await client.ping()
            # The limits are scripts that write. This one is refused wherever they would be, and changes nothing.
            await client.eval("return redis.call('lpushx', KEYS[1], '')", 1, f"{NAMESPACE}:preflight")
    except SetupError:
        return Check("Redis", "FAIL", f"The address is not valid. Set {PREFIX}REDIS_URL, as in redis://host:6379/0.")
    except AuthenticationError:
        return Check("Redis", "FAIL", f"It refused the password. Put the right one in {PREFIX}REDIS_URL.")
    except ResponseError:
        fix = f"Name a primary with room to spare, and a user who may run scripts on keys that start with {NAMESPACE}:."
        return Check("Redis", "FAIL", f"It refused a script that writes. {fix}")
    except (RedisError, OSError):
        return Check("Redis", "FAIL", f"It did not answer a ping. Check {PREFIX}REDIS_URL, and that the server runs.")
    return Check("Redis", "ok", "It answered a ping, and runs scripts that write.")
