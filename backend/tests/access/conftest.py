import pytest

from tests.service import running, write_company
from tests.signing_in import sign_in_settings


@pytest.fixture(scope="session")
async def _own_service(new_database, tmp_path_factory):
    folder = write_company(tmp_path_factory.mktemp("company"))
    async with running(new_database(), folder, settings=sign_in_settings()) as service:
        yield service, folder


@pytest.fixture
async def office(_own_service):
    """A service of its own, since the sign-in rules meet everyone. Each test starts without any."""
    service, _ = _own_service
    await service.sql("UPDATE sign_in_rules SET passwords = true, code_required = false")
    await service.sql("DELETE FROM sign_in_attempts")
    return service


@pytest.fixture(scope="session")
def replica(_own_service):
    """Opens another API on the office's database."""
    service, folder = _own_service
    return lambda settings: running(service.conninfo, folder, settings=settings)
