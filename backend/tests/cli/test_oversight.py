"""`policy`, `execution`, `roles`, `worker` and `serve --no-workers`, as they are typed."""

import asyncio
import contextlib
import os
import shlex
import sys
from pathlib import Path

import httpx
import psycopg
import pytest
from typer.testing import CliRunner

from countersign.cli import app, wiring
from countersign.company.files.candidate import Candidate
from countersign.company.handbook import in_force
from countersign.errors import Conflict, SetupError
from countersign.postgres.advisory import Lock, take_lock
from countersign.postgres.pools import connect
from countersign.settings import drop_stray_tracing
from tests.builders import POLICY_TEXT, charge
from tests.service import COMPLAINT, NO_SETTINGS, Client, charged_twice, write_company


@pytest.fixture(autouse=True)
def no_settings(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith("COUNTERSIGN_") and not name.endswith(("CACHE", "POSTGRES_BIN", "MODELS_DIR")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("COUNTERSIGN_HOME", str(tmp_path / "home"))


@pytest.fixture
def countersign(desk, engines, monkeypatch):
    monkeypatch.setattr(wiring.Engines, "load", lambda _: engines)

    async def run(*arguments, **env):
        env["COUNTERSIGN_DATABASE_URL"] = desk.app.conninfo
        # In a thread, since a command starts its own event loop.
        invoke = CliRunner().invoke
        return (await asyncio.to_thread(invoke, app, list(map(str, arguments)), env=env, catch_exceptions=False)).stdout

    return run


@contextlib.asynccontextmanager
async def process(*arguments, **env):
    command = Path(sys.executable).with_name("countersign")
    child = await asyncio.create_subprocess_exec(command, *arguments, env=os.environ | env, stdout=-1)
    try:
        yield child
    finally:
        child.terminate()
        await child.wait()
    assert child.returncode == 0


async def line_with(child, text):
    async for line in child.stdout:
        if text in line.decode():
            return line.decode()
    raise AssertionError(f"It ended without printing {text!r}.")


async def test_an_export_holds_the_consoles_edits_and_replaces_files_only_when_told_to(countersign, desk, tmp_path):
    article = {"title": "Map keys", "body": "Open Legend.", "public": True}
    await desk.change_in_console({"refunds.window_days": 45}, article=article, remove_article="docs/retention.md")
    assert "Wrote docs/map-keys.md" in await countersign("policy", "export", tmp_path / "new")
    assert Candidate.read(tmp_path / "new").digest == (await in_force(desk.app.db)).handbook.digest

    old = write_company(tmp_path / "old")
    before = Candidate.read(old).files
    with pytest.raises(SetupError, match=r"policy\.toml differs\ndocs/retention\.md is not in force"):
        await countersign("policy", "export", old)
    assert Candidate.read(old).files == before
    await countersign("policy", "export", old, "--force")
    assert (Candidate.read(old) == Candidate.read(tmp_path / "new"), (old / "billing.csv").exists()) == (True, True)


async def test_a_conflict_with_the_console_is_accepted_from_a_terminal_only_with_a_side(countersign, desk):
    await desk.change_in_console({"refunds.window_days": 45})
    await desk.edit("window_days = 30", "window_days = 7")
    assert "CONFLICT: refunds.window_days" in await countersign("policy", "diff")
    with pytest.raises(SetupError, match="--keep disk"):
        await countersign("policy", "accept")
    await countersign("policy", "accept", "--keep", "disk")
    assert await desk.window() == 7


async def test_a_folder_is_compared_and_accepted_from_a_terminal(countersign, desk, tmp_path):
    await desk.manual.ask("Please refund my last payment.", await desk.app.customer(charge("a", days=20)))
    folder = write_company(tmp_path / "next", POLICY_TEXT.replace("window_days = 30", "window_days = 7"))
    shown = await countersign("policy", "diff", "--company", folder)
    assert "+window_days = 7" in shown
    assert "Refund 40.00 USD" in shown

    with pytest.raises(Conflict):
        await countersign("policy", "accept", "--company", folder, "--digest", "another")
    await countersign("policy", "accept", "--company", folder, "--digest", shown.split()[1])
    assert await desk.window() == 7
    assert "no change" in await countersign("policy", "diff", "--company", folder)


async def test_without_a_folder_the_change_is_the_one_that_the_service_noticed(countersign, desk):
    await desk.edit("window_days = 30", "window_days = soon")
    with pytest.raises(SetupError, match="cannot be accepted"):
        await countersign("policy", "accept")
    assert "Rejected" in await countersign("policy", "reject")
    assert await desk.change() is None


async def test_files_are_decided_one_by_one_from_a_terminal(countersign, desk):
    await desk.edit("window_days = 30", "window_days = 7")
    await desk.edit("8,000", "9,000", "docs/exports.md")
    await countersign("policy", "reject", "--file", "policy.toml")
    assert "REJECTED by terminal" in await countersign("policy", "diff")
    assert "Left out, as rejected earlier:\n  policy.toml" in await countersign("policy", "accept")
    assert (await desk.window(), await desk.change()) == (30, None)
    assert "files=docs/exports.md" in await countersign("audit", "list", "--limit", "1")

    await countersign("policy", "accept", "--company", desk.folder)
    assert await desk.window() == 7


async def test_the_stop_switch_is_moved_from_a_terminal(countersign, desk):
    await countersign("execution", "stop")
    assert "stopped, by terminal" in await countersign("execution", "status")
    assert (await desk.status())["stopped"]
    assert "running" in await countersign("execution", "start")


FORBIDDEN = (
    "INSERT INTO countersign.approvals (proposal_id, person_id, decision, edited, final) "
    "SELECT id, 'owner', 'approve', false, true FROM countersign.proposals",
    "UPDATE countersign.proposals SET state = 'approved'",
    "INSERT INTO countersign.actions (kind) VALUES ('refund')",
    "UPDATE countersign.actions SET state = 'sent'",
    "INSERT INTO countersign.billing (id) VALUES ('mine')",
    "UPDATE countersign.customers SET plan = 'agency'",
    "UPDATE countersign.stop_switch SET stopped_by = NULL, stopped_at = NULL",
    "DELETE FROM countersign.stop_switch",
    "INSERT INTO countersign.policy_versions (digest, files, accepted_by) VALUES ('', '{}', 'owner')",
    "UPDATE countersign.policy_changes SET files = '{}'",
    "INSERT INTO countersign.audit (actor_id, event, data) VALUES ('owner', 'policy.accepted', '{}')",
    "SELECT * FROM countersign.role_passwords",
)


async def test_an_investigate_worker_reaches_the_gate_with_credentials_that_go_no_further(countersign, desk):
    env = dict(line.split("=", 1) for line in shlex.split(await countersign("roles", "--queue", "investigate")))
    assert list(env) == ["COUNTERSIGN_INVESTIGATOR_DATABASE_URL", "COUNTERSIGN_QUERY_DATABASE_URL"]

    async with process("worker", "--queue", "investigate", **env) as worker:
        await line_with(worker, "Working on")
        ticket = await desk.app.owner.ask(COMPLAINT, await desk.app.customer(*charged_twice()))
        assert (ticket["status"], ticket["proposal"]["action"]) == ("awaiting_approval", "refund")
        assert [(each["queue"], each["pid"]) for each in await desk.app.owner.read("workers")] == [
            ("investigate", worker.pid)
        ]
    assert await desk.app.owner.read("workers") == []

    for conninfo in env.values():
        async with await connect(conninfo) as conn:
            for statement in FORBIDDEN:
                with pytest.raises(psycopg.errors.InsufficientPrivilege):
                    await conn.execute(statement)


async def test_a_worker_never_falls_back_on_the_owner_or_takes_a_stronger_role(countersign, desk):
    given = {"COUNTERSIGN_INVESTIGATOR_DATABASE_URL": desk.app.roles.investigator}
    with pytest.raises(SetupError, match="Set COUNTERSIGN_QUERY_DATABASE_URL and COUNTERSIGN_EXECUTOR_DATABASE_URL"):
        await countersign("worker", **given)
    with pytest.raises(SetupError, match="is not the query role"):
        await countersign("worker", "--queue", "investigate", **given, COUNTERSIGN_QUERY_DATABASE_URL=desk.app.conninfo)


async def test_a_worker_shows_the_ticket_that_it_has_in_hand(desk):
    customer, ticket = await desk.manual.approved()
    async with wiring.executing(desk.app.roles.executor, NO_SETTINGS) as _, await connect(desk.app.roles.api) as conn:
        await desk.app.owner.settled(ticket)
        ticket = await desk.manual.ask("Please upgrade us to the Agency plan.", customer)
        async with conn.transaction():
            # Keeps the worker at the stop switch.
            await take_lock(conn, Lock.STOP_SWITCH)
            await desk.app.owner.decide(ticket)
            await desk.app.until("SELECT FROM procrastinate_jobs WHERE status = 'doing'")
            (worker,) = await desk.app.owner.read("workers")
    assert worker["tickets"] == [{"id": ticket["id"], "number": ticket["number"]}]


async def test_a_server_without_workers_takes_tickets_and_watches_its_folder(desk, tmp_path):
    folder = write_company(tmp_path / "company")
    arguments = "serve", "--no-workers", "--port", "0", "--company", str(folder)
    async with process(*arguments, COUNTERSIGN_DATABASE_URL=desk.app.conninfo) as server:
        url = (await line_with(server, "API:")).split()[1].removesuffix("/docs")
        headers = {"Authorization": f"Bearer {(tmp_path / 'home' / 'token').read_text().strip()}"}
        async with httpx.AsyncClient(base_url=url, headers=headers, trust_env=False) as http:
            assert (await Client(http).post("tickets", text="Hello?")).status_code == 202
        (folder / "docs" / "exports.md").unlink()
        await desk.app.until("SELECT FROM policy_changes")
        assert await desk.app.owner.read("workers") == []
    assert (await desk.app.owner.read("policy/change"))["files"][0]["status"] == "removed"


@pytest.mark.parametrize("switch", ["LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2"])
@pytest.mark.parametrize(("allowed", "traces"), [("", False), ("nonsense", False), ("true", True)])
def test_a_stray_variable_does_not_switch_tracing_on(monkeypatch, switch, allowed, traces):
    from langsmith import utils

    monkeypatch.setenv(switch, "true")
    monkeypatch.setenv("COUNTERSIGN_LANGSMITH", allowed)
    # It keeps what it has read, which must not outlast this test.
    monkeypatch.setattr(utils, "get_env_var", utils.get_env_var.__wrapped__)
    drop_stray_tracing()
    assert utils.tracing_is_enabled() is traces
