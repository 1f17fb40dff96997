"""`countersign worker` as a real process, with everything switched on and a model that repeats the ticket."""

import json
import re
import socket
import subprocess

import httpx

from tests.cli.test_serve import PROGRAM, command, environment, stops_with
from tests.model_server import fails, model_server
from tests.service import COMPLAINT, charged_twice, running, write_company
from tests.telemetry.collector import attributes, collector

MARKER = "zebra-marker"
# Makes Postgres quote the ticket, as it does a row that breaks a rule.
REFUSE_PROPOSALS = """
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        RAISE EXCEPTION '%', (SELECT body FROM messages WHERE ticket_id = NEW.ticket_id LIMIT 1);
    END $$;
    CREATE TRIGGER refuse BEFORE INSERT ON proposals FOR EACH ROW EXECUTE FUNCTION refuse()
"""


def start_worker(tmp_path, **settings):
    with (tmp_path / "log").open("w") as log:
        worker = subprocess.Popen(
            [PROGRAM, "worker"], env=environment(tmp_path, **settings), stdout=subprocess.PIPE, stderr=log, text=True
        )
    return worker, worker.stdout.readline().split()[3].removesuffix("/healthz")


async def test_a_worker_tells_what_it_did_and_never_what_the_ticket_said(empty_database, tmp_path):
    async with running(empty_database, write_company(tmp_path / "company")) as app:
        await app.sql(REFUSE_PROPOSALS)
        with model_server() as model, collector() as otlp:
            model.always = fails(400, f"Cannot read {MARKER}", code=MARKER)
            switches = {"worker_port": 0, "log_format": "JSON", "log_level": "debug", "otlp_url": otlp.url}
            worker, url = start_worker(tmp_path, database_url=empty_database, **switches, **model.settings())
            with worker:
                try:
                    ticket = await app.owner.ask(f"{COMPLAINT} {MARKER}", await app.customer(*charged_twice()))
                    async with httpx.AsyncClient(base_url=url, trust_env=False) as http:
                        health, figures = await http.get("/healthz"), (await http.get("/metrics")).text
                finally:
                    worker.terminate()
    assert (ticket["status"], health.json(), worker.returncode) == ("escalated", {"status": "ok"}, 0)
    assert url.startswith("http://127.0.0.1:")

    log = (tmp_path / "log").read_text()
    assert MARKER not in f"{log} {figures} {otlp.received}"
    lines = [line for line in map(json.loads, log.splitlines()) if line.get("ticket_id") == ticket["id"]]
    assert any(re.search(r"rejected the request \(triage\).*HTTP 400", line["message"]) for line in lines)
    assert any(line.get("error", "").startswith("psycopg.errors.RaiseException: P0001") for line in lines)

    assert 'countersign_model_failures_total{cause="rejected the request",model="scripted"} 9.0' in figures
    assert 'countersign_model_call_seconds_count{model="scripted",question="triage"} 3.0' in figures
    assert "countersign_failovers_total 9.0" in figures

    names = {span.span_id: span.name for span in otlp.spans}
    calls = {
        (names[span.parent_span_id], attributes(span)["countersign.question"])
        for span in otlp.spans
        if span.name == "chat scripted"
    }
    assert calls == {("triage", "triage"), ("triage", "query"), ("propose", "proposal")}


def test_a_busy_port_names_the_setting(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        stops_with(command(tmp_path, "worker", worker_port=taken.getsockname()[1]), "COUNTERSIGN_WORKER_PORT")
