"""The answer cache and the daily budget, in a service with a model."""

from decimal import Decimal

import psycopg
import pytest

from countersign.cli import wiring
from countersign.engines.budget import Budgeted
from countersign.engines.llm.prices import Prices, Usage
from countersign.engines.llm.required_prices import with_every_model_priced
from countersign.errors import SetupError
from countersign.postgres.pools import open_pool
from countersign.settings import Settings
from tests.builders import POLICY, charge
from tests.erased import erase
from tests.model_server import chooses, completes, model_server, reads, says
from tests.service import running, write_company

QUESTION = "What was I charged for?"
A_DOLLAR_A_CALL = {"scripted": (1000, 0, 0)}


@pytest.fixture(scope="module")
async def _service(new_database, tmp_path_factory):
    with model_server() as server:
        settings = Settings(**server.settings(), model_prices=A_DOLLAR_A_CALL, daily_budget_usd="10.00")
        engines = wiring.Engines.load(settings)
        async with running(new_database(), write_company(tmp_path_factory.mktemp("company")), engines, settings) as app:
            yield app, server, engines


@pytest.fixture
async def app(_service):
    await _service[0].sql("DELETE FROM model_spending")
    return _service[0]


@pytest.fixture
def server(_service):
    _service[1].received.clear()
    return _service[1]


@pytest.fixture
def engines(_service):
    return _service[2]


async def ask(app, server, customer, reply="It was your plan."):
    server.script(reads("charge_query", "billing"), question="triage")
    server.script(says(sql="SELECT id FROM billing"), question="query")
    server.always = chooses("resolve", reply=reply)
    return await app.owner.ask(QUESTION, customer)


async def step(app, ticket, name):
    rows = await app.sql("SELECT data FROM events WHERE ticket_id = %s", ticket["id"])
    return next(row["data"] for row in rows if row["data"]["step"] == name)


async def spent(app):
    return [row["usd"] for row in await app.sql("SELECT usd FROM model_spending ORDER BY day")]


async def test_a_repeated_question_is_answered_from_the_cache_for_that_customer_alone(app, server):
    customer, other = await app.customer(charge("only")), await app.customer(charge("only"))
    first, again = await ask(app, server, customer), await ask(app, server, customer, "A second thought.")
    assert (again["status"], again["reply"]) == ("resolved", first["reply"])
    hit = await step(app, again, "propose")
    assert (hit["model"], Decimal(hit["cost_usd"]), await spent(app)) == ("scripted (cached)", 0, [5])
    assert (await ask(app, server, other, "Yours alone."))["reply"]["text"] == "Yours alone."


async def test_an_answer_in_a_workers_memory_is_not_served_after_an_erasure(app, server):
    customer, colleague = await app.customer(charge("only")), await app.customer()
    await ask(app, server, customer, "It was the plan that your colleague chose.")
    await erase(app, colleague)
    assert (await ask(app, server, customer))["reply"]["text"] == "It was your plan."


async def test_a_hit_still_meets_the_invariants(app, server):
    customer = await app.customer(charge("only"))
    await ask(app, server, customer, "We have refunded you 900.00 USD.")
    again = await ask(app, server, customer)
    assert (await step(app, again, "propose"))["model"] == "scripted (cached)"
    assert again["proposal"]["warnings"]
    assert "900" not in str(again["reply"])


async def test_a_spent_budget_hands_over_to_the_builtin_engine_until_the_next_day(app, server):
    customer = await app.customer(charge("only"))
    await app.sql("INSERT INTO model_spending (usd) VALUES (10)")
    triage = await step(app, await app.owner.ask(QUESTION, customer), "triage")
    assert (triage["engine"], server.received) == ("builtin", [])
    assert triage["failovers"] == [
        "The daily model budget of 10.00 USD is spent. No model is asked until midnight UTC."
    ]

    await app.sql("UPDATE model_spending SET day = day - 1")
    assert (await step(app, await ask(app, server, customer), "propose"))["model"] == "scripted"
    assert await spent(app) == [10, 3]


async def test_workers_share_the_budget_and_a_billed_failure_counts(app, server, engines):
    server.script(completes("Rubbish."), reads(), question="triage")
    async with open_pool(app.roles.investigator, size=1) as pool:
        one, other = (Budgeted(engines.configured, engines.builtin, pool, Decimal(2)) for _ in range(2))
        answers = [await worker.triage(QUESTION, POLICY) for worker in (one, other, one)]
    assert [(answer.engine, answer.cost_usd) for answer in answers] == [("builtin", 1), ("llm", 1), ("builtin", 0)]


async def test_a_cost_that_could_not_be_written_is_written_before_the_next_call(app, server, engines):
    server.script(reads(), question="triage")
    async with open_pool(app.roles.investigator, size=1) as pool:
        worker = Budgeted(engines.configured, engines.builtin, pool, Decimal(1))
        await app.sql("ALTER TABLE model_spending ADD CONSTRAINT broken CHECK (false)")
        with pytest.raises(psycopg.errors.CheckViolation):
            await worker.triage(QUESTION, POLICY)
        await app.sql("ALTER TABLE model_spending DROP CONSTRAINT broken")
        assert ((await worker.triage(QUESTION, POLICY)).engine, await spent(app)) == ("builtin", [1])


async def test_a_dry_run_hears_the_model_itself_and_its_clients_are_closed_at_the_end(app, server):
    engines = wiring.Engines.load(Settings(**server.settings(), guard_model="guard", guard_model_url=server.url))
    async with wiring.open_investigator(app.roles, engines) as investigator:
        assert investigator.engine is engines.configured
    clients = engines.classifier.http, engines.configured.engines[0].model.http
    assert [client.is_closed for client in clients] == [True, True]


@pytest.mark.parametrize("setting", ["model", "sql_model", "backup_model"])
def test_a_budget_that_cannot_be_counted_stops_the_start(server, setting):
    models = server.settings("gpt-4.1") | server.settings("gpt-4.1-mini", backup=True) | {setting: "unheard-of"}
    with pytest.raises(SetupError, match="unheard-of has no known price"):
        wiring.Engines.load(Settings(**models, daily_budget_usd=5))


def test_under_a_budget_an_answer_in_another_name_is_not_free_unless_the_operator_says_so():
    settings = Settings(model="gpt-4.1", model_key="k", sql_model="local", model_prices={"local": (0, 0, 0)})
    prices, usage = Prices(with_every_model_priced(settings).model_prices), Usage(2_000_000, 1_000_000, 1_000_000)
    costs = [prices.cost(usage, answered_by="an-alias", asked_for=name) for name in ("gpt-4.1", "local")]
    assert costs == [Decimal("10.50"), 0]


@pytest.mark.parametrize(
    "reply",
    ["Vi har betalat tillbaka beloppet.", "It was your plan. Zwróciliśmy już pieniądze na kartę.", "Refundert!"],
)
async def test_an_answer_that_the_reply_check_cannot_read_waits_for_a_person_even_from_the_cache(app, server, reply):
    customer = await app.customer(charge("only"))
    for _ in range(2):
        ticket = await ask(app, server, customer, reply)
        assert (ticket["status"], ticket["reply"]["sent"]) == ("awaiting_approval", False)
        assert "are not checked" in ticket["proposal"]["warnings"][-1]
