"""Opens the executors that the settings give this process."""

import contextlib
from collections.abc import AsyncIterator

from countersign.domain.execution import ExecutorName
from countersign.execution.executors import Executor, Executors
from countersign.settings import PREFIX, Settings


@contextlib.asynccontextmanager
async def open_executors(settings: Settings) -> AsyncIterator[Executors]:
    """Those that this process has the credentials for. Each is slow to import, so only those who use it pay."""
    executors: dict[ExecutorName, Executor] = {}
    async with contextlib.AsyncExitStack() as stack:
        if settings.stripe_key:
            from countersign.execution.executors.stripe.executor import StripeExecutor
            from countersign.integrations.stripe_account import open_stripe

            client = open_stripe(settings, settings.executor_timeout)
            executors["stripe"] = StripeExecutor(await stack.enter_async_context(client))
        if settings.executor_url and settings.executor_secret:
            from countersign.execution.executors.webhook import WebhookExecutor
            from countersign.integrations.signed_post import open_endpoint, signers_from

            signers = signers_from(settings.executor_secret.get_secret_value(), f"{PREFIX}EXECUTOR_SECRET")
            endpoint = open_endpoint(str(settings.executor_url), signers, settings.executor_timeout)
            executors["webhook"] = WebhookExecutor(await stack.enter_async_context(endpoint))
        yield executors
