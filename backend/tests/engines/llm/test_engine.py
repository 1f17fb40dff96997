import pytest

from countersign.engines.failover import Failover
from countersign.engines.interface import EngineFailed
from countersign.engines.llm.engine import configured_engines
from countersign.errors import SetupError
from countersign.settings import Settings, load_settings
from tests.builders import POLICY
from tests.model_server import Reply, completes, fails, reads, says

READY = says(status="ready")


def test_a_key_in_the_environment_switches_nothing_on(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    assert configured_engines(Settings()) == []


@pytest.mark.parametrize(("key", "authorization"), [("ours", "Bearer ours"), (None, None)])
async def test_settings_meant_for_other_programs_are_neither_used_nor_sent(
    server, other_server, engines_with, monkeypatch, key, authorization
):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_ORGANIZATION", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "ambient")
    for name in ("OPENAI_BASE_URL", "OPENAI_API_BASE", "OPENAI_PROXY", "LANGSMITH_GATEWAY"):
        monkeypatch.setenv(name, other_server.url)
    custom = ("Authorization", "X-Api-Key", "User-Agent", "Accept", "Host")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "\n".join(f"{name}: ambient" for name in custom))
    monkeypatch.setenv("LC_OUTPUT_VERSION", "responses/v1")
    server.script(READY)
    await engines_with(model_key=key)[0].probe()
    (sent,) = server.received
    assert sent.headers.get("authorization") == authorization
    assert "ambient" not in repr(sent)
    assert not other_server.received


@pytest.mark.parametrize(("key", "authorization"), [("backup-key", "Bearer backup-key"), (None, None)])
async def test_the_backup_gets_its_own_key_or_none(server, other_server, engines_with, key, authorization):
    server.script(fails(401))
    other_server.script(reads())
    engines = engines_with(**other_server.settings("spare", key, backup=True))
    answer = await Failover(engines).triage("Hello.", POLICY)
    assert (answer.engine, answer.model, answer.failovers) == ("llm", "spare", ("scripted refused the key.",))
    assert other_server.received[0].headers.get("authorization") == authorization


async def test_a_redirect_is_not_followed(server, other_server, engine):
    server.script(Reply("", 307, {"Location": f"{other_server.url}/chat/completions"}))
    with pytest.raises(EngineFailed, match="COUNTERSIGN_MODEL_URL"):
        await engine.probe()
    assert not other_server.received


async def test_the_sql_model_writes_only_sql_and_only_on_the_primary(server, engines_with):
    primary, backup = engines_with(sql_model="strong", **server.settings("spare", backup=True))
    server.script(reads(), says(sql="SELECT 1"), says(sql="SELECT 1"))
    await primary.triage("Hello.", POLICY)
    await primary.write_sql("Hello.", None, ())
    await backup.write_sql("Hello.", None, ())
    assert [sent.body["model"] for sent in server.received] == ["scripted", "strong", "spare"]


@pytest.mark.parametrize(("sql_model", "asked"), [(None, ["scripted"]), ("strong", ["scripted", "strong"])])
async def test_a_probe_calls_each_model_once(server, engines_with, sql_model, asked):
    server.always = READY
    await engines_with(sql_model=sql_model)[0].probe()
    assert [sent.body["model"] for sent in server.received] == asked


async def test_a_probe_names_a_retired_model_and_the_setting_to_change(server, engines_with):
    server.script(READY, fails(404, "The model `old` has been deprecated.", code="model_not_found"))
    with pytest.raises(EngineFailed) as failure:
        await engines_with(sql_model="old")[0].probe()
    assert str(failure.value) == "old has been retired. Set COUNTERSIGN_SQL_MODEL to a current model."


async def test_a_probe_of_the_backup_names_the_backups_settings(server, engines_with):
    server.script(fails(401))
    with pytest.raises(EngineFailed, match="Set COUNTERSIGN_BACKUP_MODEL_KEY"):
        await engines_with(**server.settings("spare", backup=True))[1].probe()


async def test_a_probe_fails_on_a_server_that_ignores_the_schema(server, engine):
    server.script(completes('{"ready": true}'))
    with pytest.raises(EngineFailed, match="supports JSON schemas"):
        await engine.probe()


async def test_a_key_pasted_with_a_line_end_still_works(server, engines_with):
    server.script(READY)
    await engines_with(model_key="ours\n")[0].probe()
    assert server.received[0].headers["authorization"] == "Bearer ours"


def test_a_key_that_no_header_can_hold_stops_the_start_without_being_shown(monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_MODEL", "any")
    monkeypatch.setenv("COUNTERSIGN_MODEL_KEY", "first\nsecond")
    with pytest.raises(SetupError, match="COUNTERSIGN_MODEL_KEY") as error:
        load_settings()
    assert "second" not in str(error.value)
