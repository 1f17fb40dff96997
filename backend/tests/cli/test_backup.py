import asyncio
import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psycopg
import pytest
from typer.testing import CliRunner

from countersign import cli
from countersign.cli import wiring
from countersign.errors import SetupError
from countersign.oversight import audit_chain
from countersign.postgres import backup as archives
from countersign.postgres.cluster import binaries_of, private_cluster
from countersign.postgres.pools import connect
from tests.service import running, write_company
from tests.subscribers import rows_about_subscriptions, subscribe


def run(home, *arguments, url=None):
    settings = {"COUNTERSIGN_HOME": str(home), "COUNTERSIGN_DATABASE_URL": url}
    return CliRunner().invoke(cli.app, list(map(str, arguments)), env=settings, catch_exceptions=False).output


@contextlib.contextmanager
def new_home():
    folder = Path(tempfile.mkdtemp(prefix="countersign-tests-"))
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def home():
    with new_home() as folder:
        yield folder


@dataclass(frozen=True)
class Source:
    home: Path
    conninfo: str
    file: Path
    customer: str
    ticket: dict
    head: str
    about_subscriptions: dict


@pytest.fixture(scope="module")
async def source(engines, tmp_path_factory):
    """A backup that was made while the service ran, with a ticket at the gate and somebody signed in."""
    folder = tmp_path_factory.mktemp("backups")
    with new_home() as home, private_cluster(home, durable=False) as conninfo:
        async with running(conninfo, write_company(folder / "company"), engines) as app:
            await app.person("lead")
            customer, ticket = await app.waiting_refund()
            await subscribe(app, await app.customer(id="subscriber"), "heron")
            about_subscriptions = await rows_about_subscriptions(app)
            await asyncio.to_thread(run, home, "backup", folder / "backup")
            head = (await audit_chain.verify(app.db)).head
        yield Source(home, conninfo, folder / "backup", customer, ticket, head, about_subscriptions)


async def test_a_restored_desk_works_but_moves_no_money(source, home, engines, tmp_path):
    assert source.file.stat().st_mode & 0o777 == 0o600
    (home / "postgres.draft" / "postgres").mkdir(parents=True)  # As a restore that was killed leaves it.
    home.chmod(0o711)
    assert "The audit chain verifies" in await asyncio.to_thread(run, home, "restore", source.file)
    assert sorted(path.name for path in home.iterdir()) == ["postgres", "postgres.lock"]

    with private_cluster(home, durable=False) as conninfo:
        async with running(conninfo, write_company(tmp_path), engines) as app:
            assert await app.sql("SELECT stopped_by FROM stop_switch WHERE restored_at IS NOT NULL") == [
                {"stopped_by": "terminal"}
            ]
            events = await app.sql("SELECT event FROM audit ORDER BY position DESC LIMIT 2")
            assert [row["event"] for row in events] == ["database.restored", "execution.stopped"]
            assert (await audit_chain.verify(app.db, source.head)).intact
            assert not await app.sql("SELECT * FROM sessions")
            assert all(source.about_subscriptions.values())
            assert await rows_about_subscriptions(app) == source.about_subscriptions
            # The counters that order lines and facts go on from where they were.
            await app.sql("INSERT INTO facts (customer_id, label, value) VALUES ('subscriber', 'Added', 'later')")
            async with wiring.open_investigator(app.roles, engines) as investigator:
                lines = await investigator.queries.run("SELECT description FROM invoice_lines", "subscriber")
            assert lines.rows == (("Seat of heron",),)

            (await app.owner.decide(source.ticket)).raise_for_status()
            await app.until("SELECT 1 FROM actions WHERE state = 'approved' AND held_for = 'stopped'")
            assert await app.owner.given(source.customer) == []
            await app.waiting_refund()
            async with await connect(app.roles.investigator) as investigator:
                with pytest.raises(psycopg.errors.InsufficientPrivilege):
                    await investigator.execute("SELECT * FROM people")

            await app.sql("UPDATE stop_switch SET restored_at = NULL")
            (await app.owner.post("execution", stopped=False)).raise_for_status()
            assert (await app.owner.settled(source.ticket))["status"] == "executed"


async def test_after_a_restore_no_mail_goes_without_a_person(empty_database, home, tmp_path):
    async with running(empty_database, write_company(tmp_path)) as app:
        ticket = (await app.owner.post("tickets", text="Hello?")).json()
        await app.sql("INSERT INTO connections (name) VALUES ('smtp')")
        await app.sql("UPDATE modes SET review = false")
        await app.sql(
            "INSERT INTO messages (ticket_id, kind, body, recipient) VALUES (%s, 'reply', 'Hello.', 'account_holder')",
            ticket["id"],
        )
        assert await app.sql("SELECT state FROM deliveries") == [{"state": "queued"}]
        assert "review mode is on" in await asyncio.to_thread(run, home, "restore", "--mark", url=empty_database)
        assert await app.sql("SELECT state, review FROM deliveries, modes") == [{"state": "held", "review": True}]


def refused_and_nothing_left(home, file, words):
    with pytest.raises(SetupError, match=words):
        run(home, "restore", file)
    assert {path.name for path in home.iterdir()} <= {"postgres.lock"}


def test_a_file_that_is_cut_short_is_refused(source, home, tmp_path):
    (tmp_path / "cut").write_bytes(source.file.read_bytes()[:-200])
    refused_and_nothing_left(home, tmp_path / "cut", "cut short")


def test_a_file_that_is_no_backup_of_ours_is_refused(source, home, empty_database, tmp_path):
    (tmp_path / "text").write_text("Hello.")
    archives.dump(binaries_of(source.home), empty_database, tmp_path / "other")
    refused_and_nothing_left(home, tmp_path / "missing", "Cannot read")
    refused_and_nothing_left(home, tmp_path / "text", "not a Countersign backup")
    refused_and_nothing_left(home, tmp_path / "other", "not a Countersign backup")


def test_a_backup_from_a_newer_release_is_refused(source, home, tmp_path):
    with psycopg.connect(source.conninfo, autocommit=True) as owner:
        owner.execute("INSERT INTO countersign.migrations VALUES (9999)")
        run(source.home, "backup", tmp_path / "newer")
        owner.execute("DELETE FROM countersign.migrations WHERE version = 9999")
    refused_and_nothing_left(home, tmp_path / "newer", "newer Countersign")


def test_nothing_that_exists_is_written_over(source):
    before = source.file.read_bytes()
    with pytest.raises(SetupError, match="already holds a database"):
        run(source.home, "restore", source.file)
    with pytest.raises(SetupError, match="already exists"):
        run(source.home, "backup", source.file)
    assert source.file.read_bytes() == before


def test_a_backup_that_fails_leaves_no_file(source, home, tmp_path):
    with pytest.raises(SetupError, match="No backup was written"):
        archives.dump(binaries_of(source.home), f"{source.conninfo} dbname=missing", tmp_path / "backup")
    with pytest.raises(SetupError, match="Cannot write"):
        run(source.home, "backup", tmp_path / "missing" / "backup")
    with pytest.raises(SetupError, match="no database"):
        run(home, "backup", tmp_path / "backup")
    assert not list(tmp_path.iterdir())


def test_the_next_backup_removes_the_draft_of_one_that_was_killed_and_not_of_one_that_runs(source, tmp_path):
    def drafts():
        return list(tmp_path.glob(".*/*"))

    command = [Path(sys.executable).with_name("countersign"), "backup", tmp_path / "killed"]
    with psycopg.connect(source.conninfo) as blocker:
        blocker.execute("LOCK countersign.tickets")  # So that its pg_dump waits.
        with subprocess.Popen(command, env=os.environ | {"COUNTERSIGN_HOME": str(source.home)}) as first:
            while not blocker.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount:
                assert first.poll() is None
                time.sleep(0.05)
            (draft,) = drafts()
            try:
                archives.dump(binaries_of(source.home), f"{source.conninfo} dbname=template1", tmp_path / "meanwhile")
            finally:
                first.kill()
    assert drafts() == [draft]
    run(source.home, "backup", tmp_path / "next")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["meanwhile", "next"]


def test_a_managed_postgres_is_only_marked(source, home, empty_database):
    for arguments, words in [
        (("backup", home / "backup"), "provider's tools"),
        (("restore", source.file), "restore --mark"),
        (("restore", source.file, "--mark"), "Name a backup file"),
        (("restore",), "Name a backup file"),
        (("restore", "--mark"), "holds nothing of Countersign's"),
    ]:
        with pytest.raises(SetupError, match=words):
            run(home, *arguments, url=empty_database)

    with psycopg.connect(source.conninfo, autocommit=True) as owner:
        owner.execute("UPDATE countersign.audit SET actor_id = 'forged' WHERE position = 1")
        assert "the audit chain does not verify" in run(home, "restore", "--mark", url=source.conninfo)
        switch = owner.execute("SELECT stopped_by, restored_at IS NOT NULL FROM countersign.stop_switch").fetchall()
    assert switch == [("terminal", True)]
