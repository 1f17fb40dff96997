import pytest

from countersign.postgres.migrate import migrated


@pytest.fixture
async def owner(empty_database):
    async with migrated(empty_database) as owner:
        yield owner
