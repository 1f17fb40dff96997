import pytest

from countersign.execution.executors.registry import open_executors
from countersign.settings import Settings
from standins.stripe import KEY, running_stripe
from tests.stripe_executor.shop import Shop


@pytest.fixture(scope="module")
async def _connected():
    with running_stripe() as stripe:
        async with open_executors(Settings(stripe_key=KEY, stripe_url=stripe.url)) as executors:
            yield stripe, executors["stripe"]


@pytest.fixture
def shop(_connected):
    stripe, executor = _connected
    stripe.clear()
    return Shop(stripe, executor)
