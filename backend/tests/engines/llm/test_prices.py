from decimal import Decimal

import pytest

from countersign.engines.interface import EngineFailed
from tests.model_server import Reply, completes

QUERY = '{"sql": "SELECT 1"}'
MILLION_EACH = (2_000_000, 1_000_000, 1_000_000)  # Of fresh input, cached input and output.


@pytest.mark.parametrize(
    ("asked_for", "answered_by", "prices", "dollars"),
    [
        pytest.param("gpt-4.1", "gpt-4.1", {}, "10.50", id="listed"),
        pytest.param("gpt-4.1-mini", "gpt-4.1-mini-2025-04-14", {}, "2.10", id="dated name"),
        pytest.param("gpt-4.1", "gpt-4.1-mini", {}, "2.10", id="another model answered"),
        pytest.param("gpt-4.1", "gpt-4.1-nano", {}, "0", id="a longer name is another model"),
        pytest.param("gpt-4.1", "gpt-4.1-2025-04-14", {"gpt-4.1": (1, 2, 4)}, "7", id="overridden"),
        pytest.param("ours", "weights.gguf", {"ours": (1, 2, 4)}, "7", id="priced under the name asked for"),
    ],
)
async def test_a_call_is_priced_as_the_model_that_answered(
    server, engines_with, asked_for, answered_by, prices, dollars
):
    server.script(completes(QUERY, model=answered_by, tokens=MILLION_EACH))
    answer = await engines_with(model=asked_for, model_prices=prices)[0].write_sql("Hello.", None, ())
    assert (answer.model, answer.cost_usd) == (answered_by, Decimal(dollars))


async def test_an_unpriced_model_is_logged_once(server, engine, caplog):
    server.always = completes(QUERY)
    for _ in range(2):
        assert (await engine.write_sql("Hello.", None, ())).cost_usd == 0
    assert caplog.text.count("has no price") == 1


@pytest.mark.parametrize(
    "failure", [{}, {"finish_reason": "length"}, {"finish_reason": "content_filter"}, {"refusal": "No."}]
)
async def test_a_failure_that_was_billed_still_costs(server, engine, failure):
    server.script(completes("Rubbish", model="gpt-4.1", tokens=MILLION_EACH, **failure))
    with pytest.raises(EngineFailed) as failed:
        await engine.write_sql("Hello.", None, ())
    assert failed.value.cost_usd == Decimal("10.50")


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": -5, "completion_tokens": -5, "total_tokens": -10}])
async def test_missing_or_negative_usage_costs_nothing(server, engine, usage):
    server.script(Reply(completes(QUERY, model="gpt-4.1").body | {"usage": usage}))
    assert (await engine.write_sql("Hello.", None, ())).cost_usd == 0
