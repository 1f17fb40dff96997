"""Backtests over HTTP, with the test playing the workers wherever it must stop between two steps."""

import contextlib
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from countersign.backtests.estimates import Pricing
from countersign.backtests.helpdesk_range import read_range
from countersign.backtests.working import Backtester
from countersign.channels.zendesk.desk import ZendeskDesk
from countersign.oversight import connections
from countersign.settings import Settings
from standins.zendesk import running_zendesk
from tests.builders import charge, refund
from tests.erased import erase, places_of
from tests.service import COMPLAINT, refusal

QUESTION = "How wide can an exported map be?"


async def upload(client, *rows, name="march.csv"):
    content = "\n".join(["Ticket ID,Requester email,Created at,Description", *rows])
    return await client.http.post("/api/v1/backtests", params={"name": name}, content=content)


async def address_of(app, customer):
    return (await app.owner.read(f"customers/{customer}"))["email"]


@pytest.fixture
def advance(manual):
    async def advance(backtest, times=1, pricing=None, **changes):
        for _ in range(times):
            await Backtester(replace(manual.investigator, **changes), pricing).advance(backtest["id"])
        return await manual.app.owner.read(f"backtests/{backtest['id']}")

    return advance


async def test_an_upload_is_judged_by_the_workers_and_each_figure_opens_its_tickets(app):
    rows = charge("first", days=42), charge("again", days=41), refund("half", "20.00", days=39, of="again")
    customer, lead = await app.customer(*rows), await app.person("lead")
    email = await address_of(app, customer)
    questions = [f"Q{number},,1 day ago,{QUESTION}" for number in range(26)]
    created = await upload(lead, f"A,{email},40 days ago,{COMPLAINT}", "B,,never,Hi", *questions, name="../q1.csv")
    path = f"backtests/{created.json()['id']}"
    await app.until("SELECT FROM backtests WHERE id = %s AND state = 'done'", created.json()["id"])

    backtest = await lead.read(path)
    report = backtest["report"]
    assert (backtest["name"], backtest["tickets"], backtest["skipped_count"]) == ("_._q1.csv", 27, 1)
    assert [each["key"] for each in report["comparisons"]] == ["comparison:paid_otherwise"]
    (money,) = report["money"]
    assert (money["would_pay"]["amount"], money["team_paid"]["amount"]) == ("40.00", "20.00")
    by_topic = [part for topic in report["topics"] for part in (topic, *topic["outcomes"])]
    for figure in (*report["outcomes"], *by_topic, *report["comparisons"], money["would_pay"], money["team_paid"]):
        page = await lead.read(f"{path}/tickets", figure=figure["key"])
        rest = page["next_cursor"] and await lead.read(
            f"{path}/tickets", figure=figure["key"], cursor=page["next_cursor"]
        )
        assert len(page["items"] + (rest["items"] if rest else [])) == figure["tickets"]
    assert await app.sql("SELECT FROM tickets WHERE customer_id = %s", customer) == []

    assert refusal(await (await app.person("agent")).get(path)) == (403, "role_too_low")
    assert (await lead.http.delete(f"/api/v1/{path}")).status_code == 204
    assert refusal(await lead.get(f"{path}/tickets")) == (404, "backtest_not_found")


async def test_a_file_with_no_ticket_is_refused_and_leaves_nothing(manual):
    refused = await upload(manual.app.owner, "1,,never,Hi", name="nothing.csv")
    assert refusal(refused) == (422, "unreadable_export")
    assert "nothing.csv, line 2, column Created at" in refused.json()["detail"]
    assert await manual.app.sql("SELECT FROM backtests WHERE name = 'nothing.csv'") == []


async def test_a_paused_backtest_waits_and_then_goes_on(manual, advance):
    owner = manual.app.owner
    backtest = (await upload(owner, f"1,,1 day ago,{QUESTION}")).json()
    path = f"backtests/{backtest['id']}"
    assert refusal(await owner.post(f"{path}/run")) == (409, "backtest_not_waiting")
    await owner.post(f"{path}/pause")
    assert (await advance(backtest))["to_judge"] == 1
    await owner.post(f"{path}/run")
    assert (await advance(backtest, 2))["report"]["tickets"] == 1


async def test_no_model_is_asked_until_a_lead_has_seen_its_cost_nor_if_they_choose_the_free_engine(manual, advance):
    owner, pricing = manual.app.owner, Pricing("dear", lambda _, tickets, length: Decimal(tickets * length) / 1000)
    backtest = (await upload(owner, f"1,,1 day ago,{QUESTION}")).json()
    path, model = f"backtests/{backtest['id']}/run", object()

    estimated = await advance(backtest, 2, pricing, engine=model)
    assert (estimated["state"], estimated["estimate"]) == ("estimated", {"model": "dear", "cost_usd": "0.04"})
    assert refusal(await owner.post(path)) == (422, "bad_engine")
    await owner.post(path, engine="builtin")
    assert [each["key"] for each in (await advance(backtest, 2, pricing, engine=model))["report"]["outcomes"]] == [
        "outcome:answered"
    ]


async def test_erasure_reaches_what_is_judged_and_what_waits_and_leaves_the_counts(manual, advance):
    app = manual.app
    customer = await app.customer(charge("first", days=3), charge("again"), name="Quilla Vantreight")
    email = await address_of(app, customer)
    rows = (
        f"1,{email},1 day ago,{COMPLAINT} Zebrawood",
        f"2,,1 day ago,I am customer {customer}. {COMPLAINT} Zebrawood",
        f"3,{email} or else,1 day ago,Hi",
        f"4,other@else.example,1 day ago,{QUESTION}",
    )
    judged = await advance((await upload(app.owner, *rows)).json(), 2)
    waiting = (await upload(app.owner, rows[0], rows[3])).json()
    await erase(app, customer)

    assert [place for marker in (email, "Vantreight", "Zebrawood") for place in await places_of(app, marker)] == []
    items = (await app.owner.read(f"backtests/{judged['id']}/tickets"))["items"]
    assert [each["text"] for each in items] == ["[erased]", "[erased]", QUESTION]
    assert (await advance(waiting, 2))["report"]["tickets"] == 1
    assert (await erase(app, customer)).is_empty


async def test_a_helpdesks_days_are_read_through_its_faults_and_nothing_is_written_there(manual, advance):
    owner, today = manual.app.owner, datetime.now(UTC).date()
    days = {"helpdesk": "zendesk", "first_day": str(today - timedelta(7)), "last_day": str(today - timedelta(4))}
    assert refusal(await owner.post("backtests/from-helpdesk", **days)) == (409, "helpdesk_not_connected")
    await connections.connect(manual.app.db, "zendesk")
    try:
        backtest = (await owner.post("backtests/from-helpdesk", **days)).json()
    finally:
        await manual.app.sql("DELETE FROM connections WHERE name = 'zendesk'")
    await read_range(manual.executor, [], backtest["id"])
    assert (await advance(backtest))["problem"] == "The workers are not connected to this helpdesk."
    await owner.post(f"backtests/{backtest['id']}/run")

    with running_zendesk() as zendesk:
        ids = []
        for days_ago in (8, 7, 4, 3):
            zendesk.ahead = -days_ago * 86_400
            ids.append(str(zendesk.open_ticket("ilse@hofmann.example", QUESTION, subject="Exports")))
        zendesk.ahead, zendesk.retry_after = 0, 0
        zendesk.read_faults.extend(["none"] * 4 + ["busy"])
        async with contextlib.aclosing(ZendeskDesk(Settings(**zendesk.settings))) as desk:
            await read_range(manual.executor, [desk], backtest["id"])

    assert (await advance(backtest, 2))["state"] == "done"
    items = (await owner.read(f"backtests/{backtest['id']}/tickets"))["items"]
    assert [(each["id"], each["outcome"]) for each in items] == [(ids[1], "answered"), (ids[2], "answered")]
    assert not zendesk.read_faults
    assert {each for each in zendesk.requests if not each.startswith("GET")} == {"POST /oauth/tokens"}
