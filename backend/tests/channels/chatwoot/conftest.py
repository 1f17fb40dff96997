import pytest

from standins.chatwoot import running_chatwoot


@pytest.fixture
def chatwoot():
    with running_chatwoot() as running:
        yield running
