import os
import signal
import stat
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from countersign.errors import SetupError
from countersign.postgres.binaries import find_binaries
from countersign.postgres.cluster import default_home, private_cluster
from countersign.postgres.system_user import SystemUser

# Uses a home until its input ends. On Ctrl-C it asks the database one last thing, as a draining server would.
OTHER_PROCESS = """
import pathlib, sys, psycopg
from countersign.postgres.cluster import private_cluster

with private_cluster(pathlib.Path(sys.argv[1]), durable=False) as conninfo:
    try:
        print("ready", flush=True)
        sys.stdin.read()
    except KeyboardInterrupt:
        with psycopg.connect(conninfo) as connection:
            print(connection.execute("SELECT 'drained'").fetchone()[0])
"""


@contextmanager
def reachable_folder():
    """Pytest's own temporary folders are closed to the user that Postgres runs as under root."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        Path(name).chmod(0o755)
        yield Path(name).resolve()


@pytest.fixture
def folder():
    with reachable_folder() as path:
        yield path


@pytest.fixture(scope="module")
def home():
    """A home with a cluster in it. Each test leaves the server stopped."""
    with reachable_folder() as path:
        with private_cluster(path / "home", durable=False):
            pass
        yield path / "home"


@pytest.fixture
def running(home):
    with private_cluster(home, durable=False) as conninfo:
        yield conninfo


@contextmanager
def other_process(home):
    command = [sys.executable, "-c", OTHER_PROCESS, home]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        assert process.stdout.readline() == "ready\n"
        yield process


def ask(conninfo, query, **overrides):
    with psycopg.connect(conninfo, **overrides) as connection:
        return connection.execute(query).fetchall()[0][0]


def execute(conninfo, statements):
    with psycopg.connect(conninfo) as connection:
        connection.execute(statements)


def pid_file(home):
    return home / "postgres/data/postmaster.pid"


def server_pid(home):
    return int(pid_file(home).read_text().splitlines()[0])


def test_the_owner_can_make_roles_and_databases_but_is_no_superuser(running):
    powers = "SELECT ARRAY[rolcreaterole, rolcreatedb, rolsuper] FROM pg_roles WHERE rolname = current_user"
    assert ask(running, powers) == [True, True, False]
    assert ask(running, "SELECT current_user || '@' || current_database()") == "countersign_owner@countersign"


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("listen_addresses", ""),
        ("server_encoding", "UTF8"),
        ("timezone", "UTC"),
        ("max_connections", "200"),
        ("jit", "off"),
        ("password_encryption", "scram-sha-256"),
    ],
)
def test_the_server_has_the_settings_that_the_product_counts_on(running, setting, value):
    assert ask(running, f"SHOW {setting}") == value


@pytest.mark.parametrize(("options", "fsync"), [({}, "on"), ({"durable": False}, "off")])
def test_writes_are_durable_unless_asked_otherwise(home, options, fsync):
    with private_cluster(home, **options) as conninfo:
        assert ask(conninfo, "SHOW fsync") == fsync


def test_names_in_other_alphabets_can_be_matched_by_trigram(running):
    execute(running, "CREATE EXTENSION IF NOT EXISTS pg_trgm")
    assert ask(running, "SELECT similarity('Жанна Müller', 'жанна MÜLLER')") == 1
    assert ask(running, "SELECT similarity('Жанна', 'Жанно')") > 0.4


@pytest.mark.parametrize("role", ["countersign_owner", "postgres"])
@pytest.mark.parametrize("password", ["", "wrong"])
def test_nobody_gets_in_without_a_password(running, role, password):
    with pytest.raises(psycopg.OperationalError, match="password"):
        ask(running, "SELECT 1", user=role, password=password)


def test_no_superuser_can_log_in(running):
    assert ask(running, "SELECT count(*) FROM pg_roles WHERE rolsuper AND rolcanlogin") == 0


def test_the_password_the_log_and_the_socket_are_closed_to_other_users(home, running):
    socket_folder = Path(conninfo_to_dict(running)["host"])
    paths = [home / "postgres/password", home / "postgres/server.log", socket_folder]
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o600, 0o600, 0o700]


def test_data_and_address_outlast_a_restart(home):
    with private_cluster(home, durable=False) as before:
        execute(before, "CREATE TABLE kept AS SELECT 42 AS answer")
    assert not pid_file(home).exists()
    with private_cluster(home, durable=False) as after:
        assert after == before
        assert ask(after, "SELECT answer FROM kept") == 42


def test_an_error_of_the_caller_passes_through_and_stops_the_server(home):
    with pytest.raises(OSError, match="busy port"), private_cluster(home, durable=False):
        raise OSError("busy port")
    assert not pid_file(home).exists()


def test_the_last_process_to_leave_stops_the_server(home):
    with other_process(home) as first, private_cluster(home) as conninfo:
        first.communicate()
        assert ask(conninfo, "SELECT 1") == 1
    assert not pid_file(home).exists()


def test_first_starts_at_the_same_moment_share_one_server(folder):
    with ExitStack() as stack, ThreadPoolExecutor() as threads:
        starts = [threads.submit(stack.enter_context, private_cluster(folder, durable=False)) for _ in range(3)]
        assert len({ask(start.result(), "SELECT pg_postmaster_start_time()") for start in starts}) == 1
    assert not pid_file(folder).exists()


def test_ctrl_c_leaves_the_database_up_while_we_drain(home):
    with other_process(home) as process:
        os.killpg(process.pid, signal.SIGINT)
        assert process.stdout.read() == "drained\n"
    assert not pid_file(home).exists()


def test_the_server_of_a_killed_process_is_taken_over(home):
    with other_process(home) as process:
        orphan = server_pid(home)
        os.killpg(process.pid, signal.SIGKILL)
    with private_cluster(home):
        assert server_pid(home) == orphan
    assert not pid_file(home).exists()


def test_a_killed_server_is_recovered_by_the_next_start(home, running):
    execute(running, "CREATE TABLE committed AS SELECT 7 AS answer")
    os.kill(server_pid(home), signal.SIGKILL)
    with private_cluster(home, durable=False):
        assert ask(running, "SELECT answer FROM committed") == 7


def test_a_stale_pid_file_never_gets_another_process_signalled(home):
    as_postgres = SystemUser.owning(home / "postgres/data").process_options()
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, **as_postgres) as bystander:
        pid_file(home).write_text(f"{bystander.pid}\n")
        with private_cluster(home, durable=False) as conninfo:
            assert ask(conninfo, "SELECT 1") == 1
        assert bystander.poll() is None


@pytest.mark.parametrize("name", ["with spaces", "long" * 40, 'it\'s, "odd" $x ü'], ids=["spaces", "long", "odd"])
def test_a_home_may_have_any_relative_path(folder, monkeypatch, name):
    monkeypatch.chdir(folder)
    with private_cluster(Path("new") / name, durable=False) as conninfo:
        assert ask(conninfo, "SELECT 1") == 1
    assert not Path(conninfo_to_dict(conninfo)["host"]).exists()


def test_what_a_killed_first_start_left_is_cleared_away(folder):
    (folder / "postgres.partial/data").mkdir(parents=True)
    (folder / "postgres.partial/data/PG_VERSION").write_text("15\n")
    with private_cluster(folder, durable=False) as conninfo:
        assert ask(conninfo, "SELECT 1") == 1
    assert not (folder / "postgres.partial").exists()


def test_a_failed_initdb_says_why_and_leaves_nothing(folder, monkeypatch):
    real = find_binaries(SystemUser.for_new_cluster(), major=None)
    (folder / "postgres").symlink_to(real / "postgres")
    (folder / "initdb").write_text("#!/bin/sh\necho 'No space left on device' >&2\nexit 1\n")
    (folder / "initdb").chmod(0o755)
    monkeypatch.setattr("countersign.postgres.cluster.find_binaries", lambda user, major: folder)

    with pytest.raises(SetupError, match="No space left on device"), private_cluster(folder / "home"):
        pass
    assert [path.name for path in (folder / "home").iterdir()] == ["postgres.lock"]


def test_a_server_that_cannot_start_is_quoted(home):
    settings = home / "postgres/data/postgresql.auto.conf"
    settings.write_text("shared_buffers = plenty\n")
    try:
        with pytest.raises(SetupError, match=r"(?s)did not start.*plenty"), private_cluster(home):
            pass
    finally:
        settings.write_text("")


def test_a_home_that_is_a_file_is_refused_with_the_setting_to_change(folder):
    (folder / "home").touch()
    with pytest.raises(SetupError, match="COUNTERSIGN_HOME"), private_cluster(folder / "home"):
        pass


def test_the_folder_that_keeps_postgres_out_is_named(folder):
    closed = folder / "closed"
    (closed / "home").mkdir(parents=True)
    closed.chmod(0)
    with pytest.raises(SetupError, match=f"cannot enter {closed} on the way.*COUNTERSIGN_HOME"):
        SystemUser.for_new_cluster().require_access(closed / "home", setting="COUNTERSIGN_HOME")


@pytest.mark.parametrize(("uid", "expected"), [(0, "/var/lib/countersign"), (1000, "/data/countersign")])
def test_the_default_home_is_one_that_postgres_can_reach(monkeypatch, uid, expected):
    monkeypatch.setenv("XDG_DATA_HOME", "/data")
    monkeypatch.setattr(os, "geteuid", lambda: uid)
    assert default_home() == Path(expected)
