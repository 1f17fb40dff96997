import pytest

from countersign.engines.llm.engine import configured_engines
from countersign.settings import Settings
from tests.model_server import model_server


@pytest.fixture
def server():
    with model_server() as server:
        yield server


@pytest.fixture
def other_server():
    with model_server() as server:
        yield server


@pytest.fixture
async def engines_with(server):
    """Builds the engines for `server`, with any settings changed."""
    built = []

    def build(**changes):
        engines = configured_engines(Settings(**server.settings() | changes))
        built.extend(engines)
        return engines

    yield build
    for engine in built:
        await engine.aclose()


@pytest.fixture
def engine(engines_with):
    return engines_with()[0]
