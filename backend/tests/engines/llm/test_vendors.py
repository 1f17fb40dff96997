"""Where vendors differ from OpenAI."""

import json
from decimal import Decimal

import pytest

from countersign.engines.failover import EngineDown
from countersign.engines.interface import EngineFailed
from tests.model_server import Reply, completes, fails, says

QUERY = says(sql="SELECT 1")
READY = says(status="ready")


async def ask(engine):
    return await engine.write_sql("Hello.", None, ())


def anthropic(message):
    return Reply({"type": "error", "error": {"type": "invalid_request_error", "message": message}}, 400)


def gemini(status, message):
    """Its errors come in a list."""
    body = json.dumps([{"error": {"code": status, "message": message}}])
    return Reply(body, status, {"Content-Type": "application/json"})


def groq(generation):
    return fails(400, "Failed to validate JSON.", code="json_validate_failed", failed_generation=generation)


def openrouter(code, message="Provider returned error", **metadata):
    """The blank lines keep the connection open while the model works."""
    body = "\n \n" + json.dumps({"error": {"code": code, "message": message, "metadata": metadata}})
    return Reply(body, 200, {"Content-Type": "application/json"})


@pytest.mark.parametrize(
    ("reply", "advice", "is_down"),
    [
        (anthropic("Your credit balance is too low to access the Anthropic API."), "Add credit", True),
        (anthropic("You have reached your specified API usage limits."), "Add credit", True),
        (fails(529, "Overloaded", type="overloaded_error"), "Check the vendor's status", True),
        (gemini(400, "API key not valid. Please pass a valid API key."), "Set COUNTERSIGN_MODEL_KEY", True),
        (gemini(400, "The input token count (9) exceeds the maximum (8)."), "a larger context", False),
        (gemini(429, "You exceeded your current quota, please check your plan."), "Wait", False),
        (groq(""), "Raise COUNTERSIGN_MODEL_MAX_TOKENS.*COUNTERSIGN_MODEL_REASONING_EFFORT to low", False),
        (groq('{"reply": "Your credit balance on the retired plan'), "Raise COUNTERSIGN_MODEL_MAX_TOKENS", False),
        (fails(498, "Flex tier capacity exceeded."), "Check the vendor's status", True),
        (openrouter(402, "This request requires more credits."), "Add credit", True),
        (openrouter(429), "Wait", False),
        (openrouter(502), "Check the vendor's status", True),
        (openrouter("server_error"), "Check the vendor's status", True),
        (openrouter(403, "This model requires moderation.", flagged_input="my usage limit"), "content filter", False),
        (completes('{"sta', finish_reason="error"), "Check the vendor's status", True),
        (fails(400, "a/b is not a valid model ID"), "Check COUNTERSIGN_MODEL,", False),
        (fails(400, "Unsupported value.", param="reasoning_effort"), "unset COUNTERSIGN_MODEL_REASONING_EFFORT", False),
        (fails(400, "json_schema is enabled only for api versions 2024-08-01-preview and later"), "api-version", False),
    ],
)
async def test_each_vendors_error_gets_the_advice_that_mends_it(server, engine, reply, advice, is_down):
    server.always = reply
    with pytest.raises(EngineFailed, match=advice):
        await engine.probe()
    with pytest.raises(EngineFailed) as failure:
        await ask(engine)
    assert isinstance(failure.value, EngineDown) is is_down


async def test_a_passing_fault_inside_a_200_is_retried(server, engine):
    server.script(openrouter(502), QUERY)
    assert (await ask(engine)).value == "SELECT 1"


@pytest.mark.parametrize(
    ("usage", "dollars"),
    [
        pytest.param({"completion_tokens": 100, "total_tokens": 2000}, "0.011", id="only in the total"),
        pytest.param(
            {"completion_tokens": 1000, "total_tokens": 2000, "completion_tokens_details": {"reasoning_tokens": 900}},
            "0.011",
            id="in the output too",
        ),
        pytest.param({"completion_tokens": 100}, "0.002", id="no total"),
    ],
)
async def test_thinking_is_priced_once_as_output(server, engines_with, usage, dollars):
    server.script(Reply(QUERY.body | {"usage": {"prompt_tokens": 1000} | usage}))
    answer = await ask(engines_with(model_prices={"scripted": (1, 1, 10)})[0])
    assert answer.cost_usd == Decimal(dollars)


@pytest.mark.parametrize(
    ("settings", "efforts"),
    [
        ({"model_reasoning_effort": "low"}, ["low", None]),
        ({"model_reasoning_effort": "low", "sql_model": "plain"}, ["low", None, None]),
        ({"sql_model_reasoning_effort": "none", "backup_model_reasoning_effort": "high"}, [None, "none", "high"]),
    ],
)
async def test_each_model_is_sent_its_own_reasoning_effort(server, engines_with, settings, efforts):
    server.always = READY
    for engine in engines_with(**server.settings(backup=True), **settings):
        await engine.probe()
    assert [sent.body.get("reasoning_effort") for sent in server.received] == efforts


DEPLOYMENT = "/openai/deployments/desk"
VERSION = "?api-version=2024-10-21"
AS_AZURE_KEY = {"api-key": "primary-key"}
AS_BEARER = {"authorization": "Bearer primary-key"}


@pytest.mark.parametrize(
    ("given", "called", "credentials"),
    [
        (f"{DEPLOYMENT}{VERSION}", f"{DEPLOYMENT}/chat/completions{VERSION}", AS_AZURE_KEY),
        (f"{DEPLOYMENT}/{VERSION}", f"{DEPLOYMENT}/chat/completions{VERSION}", AS_AZURE_KEY),
        (f"{DEPLOYMENT}/chat/completions{VERSION}", f"{DEPLOYMENT}/chat/completions{VERSION}", AS_AZURE_KEY),
        ("/openai/v1/?api-version=preview", "/openai/v1/chat/completions?api-version=preview", AS_BEARER),
        ("/v1/chat/completions", "/v1/chat/completions", AS_BEARER),
    ],
)
async def test_an_address_works_as_the_vendor_shows_it(server, engines_with, given, called, credentials):
    server.script(QUERY)
    await ask(engines_with(model_url=server.url.removesuffix("/v1") + given)[0])
    (sent,) = server.received
    assert sent.path == called
    assert {name: value for name, value in sent.headers.items() if "primary-key" in value} == credentials
