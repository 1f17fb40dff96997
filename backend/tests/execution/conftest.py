import pytest

from tests.paying import paying


@pytest.fixture(scope="module")
async def _pay(new_database, engines, tmp_path_factory):
    async with paying(new_database(), tmp_path_factory.mktemp("company"), engines) as desk:
        yield desk


@pytest.fixture
def pay(_pay):
    _pay.reset()
    return _pay
