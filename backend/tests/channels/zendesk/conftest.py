import pytest

from standins.zendesk import running_zendesk


@pytest.fixture
def zendesk():
    with running_zendesk() as running:
        yield running
