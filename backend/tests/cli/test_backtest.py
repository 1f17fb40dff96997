"""`countersign backtest`, as it is typed."""

import json

import pytest

from countersign.backtests.journal import Journal
from countersign.cli import wiring
from countersign.errors import SetupError
from countersign.views.tickets import ProposalView
from tests.cli.databases import contents
from tests.model_server import chooses, model_server, reads, says

REFUND, SENDER = "Please refund my last charge of $40.", "ines@canary.example"
CACHES = {"query_scopes": None, "embeddings": None}
LOAD_ENGINES = wiring.Engines.load
TICKETS = f"""id,email,created_at,text
T1,{SENDER},1 day ago,{REFUND}
T2,{SENDER},5 days ago,{REFUND}
T3,{SENDER},someday,{REFUND}
T4,stranger@else.example,1 day ago,{REFUND}
"""


async def test_it_writes_each_tickets_proposal_and_names_a_bad_row(countersign, company, tmp_path):
    (tmp_path / "old.csv").write_text(TICKETS)
    ran = await countersign("backtest", "old.csv", "--company", str(company), "--json", "out.json")

    written = json.loads((tmp_path / "out.json").read_text())
    after, before, stranger = written["tickets"]
    assert (after["id"], ProposalView(**after["proposal"]).charge_id) == ("T1", "bystander-1")
    assert (before["proposal"]["charge_id"], stranger["proposal"], stranger["outcome"]) == (
        None,
        None,
        "needs_identity",
    )
    assert written["report"]["money"][0]["would_pay"] == {
        "key": "would_pay:USD:refund",
        "amount": "40.00",
        "tickets": 1,
    }
    assert written["skipped"][0].startswith("old.csv, line 4, column created_at")
    assert written["skipped"][0] in ran.stderr
    assert "Judged 3 of 3." in ran.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["old.csv", "out.json"]


async def test_a_stopped_run_resumes_and_the_live_database_stays_as_it_was(countersign, live, tmp_path, monkeypatch):
    (tmp_path / "old.csv").write_text(TICKETS)
    before, add = contents(live) | CACHES, Journal.add

    def until_the_disk_is_full(journal, result):
        if result.id != "T1":
            raise OSError(28, "No space left on device")
        add(journal, result)

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "add", until_the_disk_is_full)
        with pytest.raises(SetupError, match="No space left"):
            await countersign("backtest", "old.csv", "--json", "out.json", database_url=live)
    first = json.loads((tmp_path / "out.json.partial").read_text().splitlines()[1])
    with (tmp_path / "out.json.partial").open("a") as journal:
        journal.write('{"id": "T2", "crea')
    ran = await countersign("backtest", "old.csv", "--json", "out.json", database_url=live)

    tickets = json.loads((tmp_path / "out.json").read_text())["tickets"]
    assert ([each["id"] for each in tickets], tickets[0]) == (["T1", "T2", "T4"], first)
    assert "Resuming after 1" in ran.stderr
    assert contents(live) | CACHES == before


async def test_a_models_cost_comes_before_any_call_and_it_is_told_the_tickets_date(
    countersign, live, tmp_path, monkeypatch
):
    monkeypatch.setattr(wiring.Engines, "load", LOAD_ENGINES)
    (tmp_path / "old.csv").write_text(f"id,email,created_at,text\n1,{SENDER},2021-03-04 10:00,How wide can a map be?")
    with model_server() as server:
        settings = server.settings() | {"database_url": live, "model_prices": '{"scripted": [1000, 0, 1000]}'}
        with pytest.raises(SetupError, match="No model was called"):
            await countersign("backtest", "old.csv", "--json", "out.json", **settings)
        assert server.received == []

        server.script(reads(), question="triage")
        server.script(says(sql=""), question="query")
        server.always = chooses("escalate")
        ran = await countersign("backtest", "old.csv", "--json", "out.json", "--yes", **settings)
    assert "Estimated cost: about" in ran.stderr
    asked = {each.question: each.instructions + each.case for each in server.received}
    assert sum("2021-03-04" in text for text in asked.values()) == 2
    assert json.loads((tmp_path / "out.json").read_text())["report"]["cost_usd"] == "3.3"
