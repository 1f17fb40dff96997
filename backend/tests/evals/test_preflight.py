"""Each check is shown to fail when its subject is really broken."""

import subprocess

import pytest
from psycopg.conninfo import make_conninfo
from pydantic import SecretStr

from countersign.cli import wiring
from countersign.evals.preflight.database import check_database
from countersign.evals.preflight.secret_files import check_secret_files
from countersign.evals.preflight.services import check_models, check_redis
from countersign.postgres.migrate import as_owner
from countersign.postgres.roles import role_name
from countersign.settings import Settings
from tests.model_server import completes, fails, model_server, says
from tests.postgres_proxy import postgres_proxy
from tests.redis_server import redis_server
from tests.service import write_company

SCOPE = "(SELECT customer_id FROM query_scopes WHERE backend_pid = pg_backend_pid())"
TICKETS_VIEW = """CREATE OR REPLACE VIEW countersign_scoped.tickets WITH (security_barrier) AS
                  SELECT id, customer_id, subject, body, status, opened_at FROM past_tickets"""
SIDE_VIEW = "CREATE VIEW countersign_scoped.extra WITH (security_barrier) AS SELECT id FROM billing"


def failures(checks):
    return {check.name: check.detail for check in checks if check.status == "FAIL"}


async def database_failures(conninfo):
    return failures([check async for check in check_database(conninfo)])


@pytest.fixture(scope="module")
async def database(new_database, tmp_path_factory):
    conninfo = new_database()
    await wiring.prepare(conninfo, wiring.Company.read(write_company(tmp_path_factory.mktemp("company"))))
    return conninfo


async def test_a_sound_database_passes_every_check_and_keeps_no_trace(database):
    assert [check.status async for check in check_database(database)] == ["ok"] * 6
    async with as_owner(database) as owner:
        assert (await owner.execute("SELECT FROM query_scopes")).rowcount == 0


@pytest.mark.parametrize(
    ("damage", "repair", "check", "words"),
    [
        pytest.param(
            "GRANT UPDATE (plan) ON customers TO {role}",
            "REVOKE ALL ON customers FROM {role}",
            "Query role: writing",
            "write to countersign.customers",
            id="may write one column",
        ),
        pytest.param(
            "GRANT DELETE ON countersign_scoped.tickets TO PUBLIC",
            "REVOKE ALL ON countersign_scoped.tickets FROM PUBLIC",
            "Query role: writing",
            "write to countersign_scoped.tickets",
            id="everyone may write through a view",
        ),
        pytest.param(
            "GRANT CREATE ON SCHEMA public TO {role}",
            "REVOKE CREATE ON SCHEMA public FROM {role}",
            "Query role: writing",
            "create in schema public",
            id="may create",
        ),
        pytest.param(
            "GRANT pg_signal_backend TO {role}",
            "REVOKE pg_signal_backend FROM {role}",
            "Query role: writing",
            "act as pg_signal_backend",
            id="is in another role",
        ),
        pytest.param(
            "GRANT SELECT ON people TO {role}",
            "REVOKE ALL ON people FROM {role}",
            "Query role: our tables",
            "can read people",
            id="may read our tables",
        ),
        pytest.param(
            TICKETS_VIEW,
            f"{TICKETS_VIEW} WHERE customer_id = {SCOPE}",
            "Query role: customers",
            "through tickets",
            id="a view of an empty table lost its filter",
        ),
        pytest.param(
            f"{SIDE_VIEW} WHERE customer_id <> {SCOPE}; GRANT SELECT ON countersign_scoped.extra TO {{role}}",
            "DROP VIEW countersign_scoped.extra",
            "Query role: customers",
            "through extra",
            id="a view has the wrong filter",
        ),
        pytest.param(
            "ALTER VIEW countersign_scoped.billing SET (security_barrier = false)",
            "ALTER VIEW countersign_scoped.billing SET (security_barrier = true)",
            "Query role: customers",
            "through billing",
            id="a view lost its barrier",
        ),
        pytest.param(
            "ALTER ROLE {role} NOLOGIN", "ALTER ROLE {role} LOGIN", "Query role", "cannot sign in", id="is locked out"
        ),
        pytest.param(
            "INSERT INTO migrations VALUES (9999)",
            "DELETE FROM migrations WHERE version = 9999",
            "Migrations",
            "Upgrade Countersign",
            id="a newer release wrote it",
        ),
    ],
)
async def test_damage_to_the_database_fails_the_check_that_is_about_it(database, damage, repair, check, words):
    async with as_owner(database) as owner:
        role = role_name(owner.info.dbname, "query")
        await owner.execute(damage.format(role=role))
        try:
            found = await database_failures(database)
        finally:
            await owner.execute(repair.format(role=role))
    assert list(found) == [check]
    assert words in found[check]


async def test_a_database_that_was_never_set_up_fails_and_stays_empty(empty_database):
    assert "Run `countersign serve` once" in (await database_failures(empty_database))["Migrations"]
    async with as_owner(empty_database) as owner:
        assert (await owner.execute("SELECT FROM pg_namespace WHERE nspname = 'countersign'")).rowcount == 0


async def test_a_database_that_refuses_us_fails_without_showing_the_password(database):
    found = await database_failures(make_conninfo(database, password="hunter2"))
    assert "Cannot connect" in found["Database"]
    assert "hunter2" not in found["Database"]


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (fails(404, "The model `scripted` has been deprecated."), "scripted has been retired. Set COUNTERSIGN_MODEL"),
        (fails(401), "refused the key. Set COUNTERSIGN_MODEL_KEY"),
        (completes("Yes, I am ready!"), "unusable answer"),
    ],
)
async def test_a_model_that_cannot_answer_fails_and_its_backup_is_still_called(reply, words):
    with model_server() as primary, model_server() as backup:
        primary.always, backup.always = reply, says(status="ready")
        settings = Settings(**primary.settings(), **backup.settings("spare", backup=True))
        first, second = [check async for check in check_models(settings)]
    assert (first.status, second.status) == ("FAIL", "ok")
    assert words in first.detail


@pytest.mark.parametrize("name", ["home/token", "home/postgres/password", ".env", ".env.production"])
def test_a_secret_file_must_be_private_and_untracked(tmp_path, name):
    def git(*arguments):
        subprocess.run(["git", "-C", tmp_path, *arguments], check=True, capture_output=True)

    def found():
        return failures(check_secret_files(tmp_path / "home", tmp_path))

    secret = tmp_path / name
    secret.parent.mkdir(parents=True, exist_ok=True)
    secret.touch(0o600)
    (tmp_path / ".env.example").touch(0o644)
    assert found() == {}
    git("init")
    assert found() == {}

    secret.chmod(0o640)
    assert f"chmod 600 {secret}" in found()["Secret files: modes"]
    git("add", "--force", name)
    assert f"git rm --cached {secret}" in found()["Secret files: git"]


async def test_redis_fails_when_the_address_is_wrong_or_nothing_answers(tmp_path):
    assert (await check_redis(None)).status == "skip"
    assert "not valid" in (await check_redis(SecretStr("hunter2"))).detail
    assert "did not answer" in (await check_redis(SecretStr(f"unix://{tmp_path}/absent"))).detail


@pytest.mark.e2e
@pytest.mark.parametrize(
    ("login", "words"),
    [(":hunter2@", "It answered"), (":wrong@", "refused the password"), ("", "refused the password")],
)
async def test_a_real_redis_passes_only_with_its_password(login, words):
    with redis_server("--requirepass", "hunter2") as redis:
        assert words in (await check_redis(SecretStr(f"unix://{login}{redis.socket}"))).detail


@pytest.mark.e2e
async def test_a_redis_that_answers_but_takes_no_writes_fails():
    with redis_server("--min-replicas-to-write", "1") as redis:
        check = await check_redis(SecretStr(redis.url))
    assert (check.status, "refused a script" in check.detail) == ("FAIL", True)


async def test_a_budget_fails_when_a_model_has_no_price():
    with model_server() as server:
        for model, status in (("gpt-4.1", "ok"), ("unheard-of", "FAIL")):
            server.script(says(status="ready"))
            checks = [check async for check in check_models(Settings(**server.settings(model), daily_budget_usd=5))]
            assert (checks[-1].name, checks[-1].status) == ("Model budget", status)


async def test_a_timeout_that_is_dropped_on_the_way_fails_the_check(database):
    async with postgres_proxy(database, drops_timeouts=True) as proxy:
        found = await database_failures(proxy.conninfo)
    assert list(found) == ["Runaway query"]
    assert "ran to its end" in found["Runaway query"]
