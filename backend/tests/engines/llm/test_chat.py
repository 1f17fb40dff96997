import json

import pytest

from countersign.engines.failover import EngineDown
from countersign.engines.interface import EngineFailed
from tests.builders import POLICY, charge, facts
from tests.engines.briefs import brief
from tests.model_server import DRIPS, HANGS, HANGS_UP, Reply, chooses, completes, fails, reads, says

QUERY = says(sql="SELECT 1")
RAW = "The provider's own words."


async def ask(engine):
    return await engine.write_sql("Hello.", None, ())


async def test_a_call_is_a_plain_chat_completion_even_for_a_model_that_the_client_would_reroute(server, engines_with):
    server.script(QUERY)
    await ask(engines_with(model="gpt-6-codex", model_max_tokens=321)[0])
    (sent,) = server.received
    assert sent.path == "/v1/chat/completions"
    assert sent.body.keys() == {"model", "messages", "stream", "response_format", "max_tokens"}
    assert (sent.body["stream"], sent.body["max_tokens"]) == (False, 321)


async def test_every_schema_is_flat_and_strict(server, engine):
    server.script(reads(), QUERY, chooses("escalate"), says(status="ready"))
    await engine.triage("Hello.", POLICY)
    await ask(engine)
    await engine.propose(brief("refund", facts(charge("ch1"))))
    await engine.probe()
    for sent in server.received:
        assert sent.body["response_format"]["json_schema"]["strict"] is True
        # The list of requests is the only nesting, and its record is as flat as any other form.
        record = sent.schema["properties"].get("requests", {}).get("items")
        for form in filter(None, (sent.schema, record)):
            assert form["additionalProperties"] is False
            assert form["required"] == list(form["properties"])
            plain = {name: field for name, field in form["properties"].items() if name != "requests"}
            assert not any(word in json.dumps(plain) for word in ("$ref", "allOf", "object"))


async def test_a_server_that_refuses_the_older_token_cap_gets_the_newer_from_then_on(server, engine):
    server.script(fails(400, param="max_tokens", code="unsupported_parameter"), QUERY, QUERY)
    await ask(engine)
    await ask(engine)
    caps = [[name for name in sent.body if name.startswith("max_")] for sent in server.received]
    assert caps == [["max_tokens"], ["max_completion_tokens"], ["max_completion_tokens"]]


@pytest.mark.parametrize(
    ("reply", "cause", "is_down", "calls"),
    [
        (fails(401), "refused the key", True, 1),
        (fails(403), "may not be used with this key", False, 1),
        (fails(404, code="model_not_found"), "is unknown to its server, or retired", False, 1),
        (fails(404, "The model `old` has been deprecated."), "has been retired", False, 1),
        (fails(400, code="model_decommissioned"), "has been retired", False, 1),
        (fails(429, type="insufficient_quota"), "is out of quota", True, 1),
        (fails(429, code="project_spend_limit_exceeded"), "is out of quota", True, 1),
        (fails(429, code="rate_limit_exceeded"), "is over its rate limit", False, 2),
        (fails(429, headers={"Retry-After": "90"}), "is over its rate limit", False, 1),
        (fails(413), "cannot take a prompt this long", False, 1),
        (fails(400, type="exceed_context_size_error"), "cannot take a prompt this long", False, 1),
        (fails(400, code="content_filter"), "declined to answer", False, 1),
        (fails(400), "rejected the request", False, 1),
        (fails(503), "failed on its server", True, 2),
        (Reply("<h1>Bad gateway</h1>", 502), "failed on its server", True, 2),
        (HANGS_UP, "could not be reached", True, 2),
        (Reply("<h1>Welcome</h1>"), "did not answer as a chat API does", False, 1),
        (Reply({"choices": None}), "did not answer as a chat API does", False, 1),
        (Reply({"choices": []}), "did not answer as a chat API does", False, 1),
        (Reply({"error": "Unexpected endpoint or method."}), "did not answer as a chat API does", False, 1),
        (completes(None, refusal=RAW), "declined to answer", False, 1),
        (completes("", finish_reason="content_filter"), "declined to answer", False, 1),
        (completes('{"sql": "SEL', finish_reason="length"), "ran out of tokens before it finished", False, 1),
        (completes(None), "gave an unusable answer", False, 1),
        (completes(RAW), "gave an unusable answer", False, 1),
        (completes('{"sql": ' + "[" * 5000 + "}"), "gave an unusable answer", False, 1),
        (says(query="SELECT 1"), "gave an unusable answer", False, 1),
        (says(sql=7), "gave an unusable answer", False, 1),
    ],
)
async def test_each_failure_is_told_in_our_words_and_retried_only_if_it_may_pass(
    server, engine, reply, cause, is_down, calls
):
    server.always = reply
    with pytest.raises(EngineFailed) as failure:
        await ask(engine)
    assert str(failure.value) == f"scripted {cause}."
    assert isinstance(failure.value, EngineDown) is is_down
    assert len(server.received) == calls


@pytest.mark.parametrize("reply", [HANGS, DRIPS], ids=["silent", "dripping"])
async def test_one_deadline_covers_the_whole_call(server, engines_with, reply):
    server.always = reply
    with pytest.raises(EngineDown, match="timed out"):
        await ask(engines_with(model_timeout=0.2)[0])
    assert len(server.received) <= 1


async def test_a_retry_gets_no_deadline_of_its_own(server, engines_with):
    server.script(fails(429, headers={"Retry-After": "2"}), QUERY)
    with pytest.raises(EngineDown, match="timed out"):
        await ask(engines_with(model_timeout=0.2)[0])


async def test_a_passing_fault_goes_unnoticed(server, engine):
    server.script(fails(500), QUERY)
    assert (await ask(engine)).value == "SELECT 1"


async def test_the_providers_words_are_not_logged_since_they_can_repeat_the_ticket(server, engine, caplog):
    server.script(fails(400, "Cannot read: Ana Ruiz"))
    with pytest.raises(EngineFailed):
        await ask(engine)
    assert ("HTTP 400" in caplog.text, "Ana Ruiz" in caplog.text) == (True, False)


async def test_for_a_probe_the_providers_words_go_to_the_log_without_the_key(server, engine, caplog):
    server.script(fails(401, "Incorrect key: primary-key"))
    with pytest.raises(EngineFailed):
        await engine.probe()
    assert "Incorrect key: [key]" in caplog.text
    assert "primary-key" not in caplog.text


async def test_an_unusable_answer_is_not_logged_since_it_can_repeat_the_ticket(server, engine, caplog):
    server.script(says(sql=["Ana Ruiz"]))
    with pytest.raises(EngineFailed):
        await ask(engine)
    assert "Ana Ruiz" not in caplog.text


@pytest.mark.parametrize(
    "content", ['```json\n{"sql": "SELECT 1"}\n```', '<think>Maybe {"a": 1}.</think>{"sql": "SELECT 1"}']
)
async def test_json_is_found_inside_what_a_model_wraps_around_it(server, engine, content):
    server.script(completes(content))
    assert (await ask(engine)).value == "SELECT 1"


async def test_text_that_postgres_cannot_hold_is_dropped_and_the_answer_kept(server, engine):
    server.script(says(sql="SELECT\x00 1\ud800 -- 🙂"))
    assert (await ask(engine)).value == "SELECT 1 -- 🙂"
