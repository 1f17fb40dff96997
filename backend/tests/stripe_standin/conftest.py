import pytest
import stripe as sdk

from standins.stripe import KEY, running_stripe


@pytest.fixture
def stripe():
    with running_stripe() as running:
        yield running


@pytest.fixture
def api(stripe):
    return sdk.StripeClient(KEY, base_addresses={"api": stripe.url}).v1
