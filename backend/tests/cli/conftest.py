"""Runs a command as it is typed, with no settings but those given."""

import asyncio
import os

import pytest
from typer.testing import CliRunner

from countersign.cli import app, wiring
from tests.service import write_company


@pytest.fixture
def countersign(monkeypatch, tmp_path, engines):
    for name in list(os.environ):
        if name.startswith("COUNTERSIGN_") and not name.endswith(("CACHE", "POSTGRES_BIN", "MODELS_DIR")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("COUNTERSIGN_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(wiring.Engines, "load", lambda _: engines)

    async def run(*arguments, **settings):
        env = {f"COUNTERSIGN_{name.upper()}": value for name, value in settings.items()}
        # In a thread, since a command starts its own event loop.
        return await asyncio.to_thread(CliRunner().invoke, app, arguments, env=env, catch_exceptions=False)

    return run


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    return write_company(tmp_path_factory.mktemp("company"))


@pytest.fixture(scope="module")
async def live(new_database, company):
    conninfo = new_database()
    await wiring.prepare(conninfo, wiring.Company.read(company))
    return conninfo
