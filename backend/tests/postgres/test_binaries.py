"""Which Postgres is chosen. The installations here are scripts that only tell their version."""

import tempfile
from pathlib import Path

import pytest

from countersign.errors import SetupError
from countersign.postgres import binaries
from countersign.postgres.binaries import DOWNLOADED_MAJOR, find_binaries
from countersign.postgres.system_user import SystemUser

USER = SystemUser.for_new_cluster()

# Stands in for the download library. Its "network" is the folder named by the package's spec, beside this file.
FAKE_RATTLER = """
import pathlib, unittest.mock

Gateway = VirtualPackage = unittest.mock.Mock()

async def solve(channels, specs, **_):
    package = pathlib.Path(__file__).with_name(specs[0])
    if not package.exists():
        raise ConnectionError("network is unreachable")
    return package

async def install(package, prefix, **_):
    prefix.parent.mkdir()
    package.rename(prefix)
"""


@pytest.fixture
def machine(monkeypatch):
    """A machine with no Postgres, an empty cache and no network."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        root = Path(name).resolve()
        root.chmod(0o755)
        monkeypatch.setenv("PATH", f"{root}/first/bin:{root}/second/bin")
        monkeypatch.setenv("COUNTERSIGN_CACHE", f"{root}/cache")
        monkeypatch.delenv("COUNTERSIGN_POSTGRES_BIN", raising=False)
        monkeypatch.setattr(binaries, "USUAL_PLACES", ())
        monkeypatch.setenv("PYTHONPATH", str(root), prepend=":")
        (root / "rattler.py").write_text(FAKE_RATTLER)
        yield root


def install(prefix, major, *, trigrams=True, runs=True):
    (prefix / "bin").mkdir(parents=True)
    (prefix / "share/extension").mkdir(parents=True)
    for program in ("postgres", "initdb"):
        script = f"echo '{program} (PostgreSQL) {major}.1'" if runs else "exit 127"
        (prefix / "bin" / program).write_text(f"#!/bin/sh\n{script}\n")
    if trigrams:
        (prefix / "share/extension/pg_trgm.control").touch()
    for path in [prefix.parent, prefix, *prefix.rglob("*")]:
        path.chmod(0o755)
    return prefix / "bin"


FLAWED = [
    pytest.param({"major": 14}, "needs 15 or newer", id="too old"),
    pytest.param({"major": 16, "trigrams": False}, "lacks the pg_trgm", id="no pg_trgm"),
    pytest.param({"major": 16, "runs": False}, "cannot run", id="does not run"),
]


@pytest.mark.parametrize(("flaw", "complaint"), FLAWED)
def test_a_flawed_installation_is_passed_over(machine, flaw, complaint):
    install(machine / "first", **flaw)
    sound = install(machine / "second", 15)
    assert find_binaries(USER, major=None) == sound


@pytest.mark.parametrize(("flaw", "complaint"), FLAWED)
def test_a_flawed_installation_that_the_operator_chose_stops_the_start(machine, monkeypatch, flaw, complaint):
    install(machine / "first", 15)
    monkeypatch.setenv("COUNTERSIGN_POSTGRES_BIN", str(install(machine / "chosen", **flaw)))
    with pytest.raises(SetupError, match=f"COUNTERSIGN_POSTGRES_BIN.*{complaint}"):
        find_binaries(USER, major=None)


def test_the_operators_choice_comes_before_the_path(machine, monkeypatch):
    install(machine / "first", 17)
    chosen = install(machine / "chosen", 15)
    monkeypatch.setenv("COUNTERSIGN_POSTGRES_BIN", str(chosen))
    assert find_binaries(USER, major=None) == chosen


def test_a_cluster_keeps_to_the_version_that_made_it(machine):
    install(machine / "first", 17)
    cached = install(machine / "cache/postgres-16", 16)
    assert find_binaries(USER, major=16) == cached


def test_a_download_is_made_once(machine):
    install(machine / f"postgresql {DOWNLOADED_MAJOR}.*", DOWNLOADED_MAJOR)  # Downloading takes it away.
    expected = machine / f"cache/postgres-{DOWNLOADED_MAJOR}/bin"
    assert [find_binaries(USER, major=None) for _ in range(2)] == [expected, expected]


def test_a_failed_download_gives_the_fix_and_leaves_nothing(machine):
    (machine / f"cache/postgres-{DOWNLOADED_MAJOR}.partial/prefix").mkdir(parents=True)
    (machine / "cache").chmod(0o755)
    with pytest.raises(SetupError, match=r"(?s)network is unreachable.*COUNTERSIGN_DATABASE_URL"):
        find_binaries(USER, major=None)
    assert [path.name for path in (machine / "cache").iterdir()] == ["postgres.lock"]
