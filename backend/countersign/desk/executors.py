"""What carries an action out beyond this database."""

import contextlib
from collections.abc import AsyncIterator, Mapping
from typing import Protocol

from countersign.domain.execution import ExecutorName, Order, Outcome
from countersign.settings import PREFIX, Settings


class Executor(Protocol):
    async def send(self, order: Order) -> Outcome:
        """However often it is called with one order, the order has its effect at most once."""

    async def look(self, order: Order) -> Outcome:
        """What became of the order. This never has an effect."""

    async def probe(self) -> str | None:
        """What is wrong with the set-up, as far as a call with no effect can tell."""


Executors = Mapping[ExecutorName, Executor]

SETTING_OF: Mapping[ExecutorName, str] = {"stripe": f"{PREFIX}STRIPE_KEY", "webhook": f"{PREFIX}EXECUTOR_URL"}


@contextlib.asynccontextmanager
async def open_executors(settings: Settings) -> AsyncIterator[Executors]:
    """Those that this process has the credentials for. Each is slow to import, so only those who use it pay."""
    executors: dict[ExecutorName, Executor] = {}
    async with contextlib.AsyncExitStack() as stack:
        if settings.stripe_key:
            from countersign.integrations.stripe_account import open_stripe
            from countersign.integrations.stripe_executor import StripeExecutor

            key, url = settings.stripe_key.get_secret_value(), str(settings.stripe_url or "") or None
            client = open_stripe(key, url, settings.executor_timeout)
            executors["stripe"] = StripeExecutor(await stack.enter_async_context(client))
        if settings.executor_url and settings.executor_secret:
            from countersign.integrations.signed_post import open_endpoint, signers_from
            from countersign.integrations.webhook_executor import WebhookExecutor

            signers = signers_from(settings.executor_secret.get_secret_value(), f"{PREFIX}EXECUTOR_SECRET")
            endpoint = open_endpoint(str(settings.executor_url), signers, settings.executor_timeout)
            executors["webhook"] = WebhookExecutor(await stack.enter_async_context(endpoint))
        yield executors
