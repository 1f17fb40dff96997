"""Real parts for every test: one Postgres cluster for the whole run, and a database for whoever needs one."""

import contextlib
import gc
import itertools
import shutil
import tempfile
from pathlib import Path

import psycopg
import pytest
from hypothesis import settings
from psycopg.conninfo import make_conninfo
from pwdlib import PasswordHash
from pwdlib.hashers.argon2 import Argon2Hasher

from countersign.access import passwords
from countersign.cli import wiring
from countersign.engines.builtin.engine import BuiltinEngine
from countersign.integrations.embedder import Embedder
from countersign.postgres.cluster import private_cluster
from countersign.postgres.pools import open_pool
from tests.helpdesks import SCENES
from tests.in_a_helpdesk import in_a_helpdesk
from tests.overseen import overseen
from tests.service import running, write_company
from tests.stepwise import Stepwise

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

_numbers = itertools.count()


def pytest_collection_finish():
    # All that was imported lives to the end, so the collector need not walk it again and again.
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _quick_passwords():
    """Still Argon2, without the work that makes guessing slow. The browser tests sign in at the full cost."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passwords, "hasher", PasswordHash([Argon2Hasher(time_cost=1, memory_cost=8, parallelism=1)]))
        yield


@pytest.fixture(scope="session")
def cluster():
    # Not tmp_path: as root, Postgres runs as a user who cannot enter it.
    home = Path(tempfile.mkdtemp(prefix="countersign-tests-"))
    with private_cluster(home, durable=False) as conninfo:
        yield conninfo
    shutil.rmtree(home)


@pytest.fixture(scope="session")
def new_database(cluster):
    def create():
        name = f"test_{next(_numbers)}"
        with psycopg.connect(cluster, autocommit=True) as conn:
            conn.execute(f"CREATE DATABASE {name}")
        return make_conninfo(cluster, dbname=name)

    return create


@pytest.fixture
def empty_database(new_database):
    """The owner's conninfo of a new database, not yet migrated."""
    return new_database()


@pytest.fixture(scope="session")
def embedder():
    return Embedder.load()


@pytest.fixture(scope="session")
def engines(embedder):
    builtin = BuiltinEngine.load(embedder)
    return wiring.Engines(builtin, builtin, embedder)


@pytest.fixture(scope="session")
async def app(new_database, engines, tmp_path_factory):
    """One service for all the tests that need only customers of their own."""
    async with running(new_database(), write_company(tmp_path_factory.mktemp("company")), engines) as service:
        yield service


@pytest.fixture(scope="session")
async def manual(new_database, engines, tmp_path_factory):
    """A service with no workers, so that a test can stop between any two steps."""
    async with (
        running(new_database(), write_company(tmp_path_factory.mktemp("company"))) as service,
        wiring.open_investigator(service.roles, engines) as investigator,
        open_pool(service.roles.executor, size=8) as executor,
    ):
        yield Stepwise(service, investigator, executor)


@pytest.fixture(scope="session")
async def _overseen(new_database, engines, tmp_path_factory):
    async with overseen(new_database(), tmp_path_factory.mktemp("company"), engines) as service:
        yield service


@pytest.fixture
async def desk(_overseen):
    """Like `manual`, for tests that change the policy or stop execution. Each starts from the same policy."""
    await _overseen.reset()
    return _overseen


@pytest.fixture(scope="session")
async def _helpdesks(new_database, engines, tmp_path_factory):
    """Gives the service for one of `SCENES`, and starts it when it is first asked for."""
    started = {}
    async with contextlib.AsyncExitStack() as stack:

        async def service_for(scene):
            if scene not in started:
                starting = in_a_helpdesk(scene, new_database(), tmp_path_factory.mktemp("company"), engines)
                started[scene] = await stack.enter_async_context(starting)
            return started[scene]

        yield service_for


@pytest.fixture(params=SCENES, ids=lambda scene: scene.name)
async def helpdesk(request, _helpdesks):
    """Like `manual`, connected to each helpdesk in turn. A test leaves no fault and no mode behind."""
    service = await _helpdesks(request.param)
    yield service
    service.theirs.server.down = False
    service.theirs.server.faults.clear()
    await service.app.sql("UPDATE modes SET review = NULL, shadow = false")
    await service.settle()
