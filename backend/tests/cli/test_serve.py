"""`countersign serve` as a real process."""

import contextlib
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
import pytest

from tests.builders import POLICY_TEXT
from tests.service import write_company

PROGRAM = Path(sys.executable).with_name("countersign")


@pytest.fixture
def home():
    folder = Path(tempfile.mkdtemp(prefix="countersign-tests-"))
    yield folder
    shutil.rmtree(folder)


def environment(home, **settings):
    inherited = {name: value for name, value in os.environ.items() if not re.match("COUNTERSIGN_(?!CACHE)", name)}
    return inherited | {
        f"COUNTERSIGN_{name.upper()}": str(value) for name, value in ({"home": home} | settings).items()
    }


def command(home, *arguments, **settings):
    return subprocess.run(
        [PROGRAM, *arguments], env=environment(home, **settings), capture_output=True, text=True, timeout=120
    )


@contextlib.contextmanager
def serving(home, *more, **settings):
    arguments = [PROGRAM, "serve", "--port", "0", *more]
    with subprocess.Popen(arguments, env=environment(home, **settings), stdout=subprocess.PIPE, text=True) as process:
        try:
            link = next(line.split()[-1] for line in process.stdout if "Sign in:" in line)
            token = (home / "token").read_text().strip() if (home / "token").exists() else "none"
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(
                base_url=link.partition("/sign-in")[0], headers=headers, timeout=60, trust_env=False
            ) as http:
                yield process, http, link
        finally:
            process.terminate()


def test_a_newcomers_ticket_waits_through_a_kill_and_is_refunded_once(home):
    with serving(home) as (process, http, _):
        assert (home / "token").stat().st_mode & 0o777 == 0o600
        old_token, first = http.headers["Authorization"], http.get("/api/v1/tickets").json()["items"][0]
        ticket = http.get(f"/api/v1/tickets/{first['id']}?wait=30").json()
        assert (ticket["status"], ticket["proposal"]["action"]) == ("awaiting_approval", "refund")
        process.kill()

    with serving(home) as (process, http, link):
        assert http.get("/api/v1/tickets", headers={"Authorization": old_token}).status_code == 401
        assert len(http.get("/api/v1/tickets").json()["items"]) == 7
        assert [http.post("/auth/link", json={"token": link.partition("#")[2]}).status_code for _ in range(2)] == [
            204,
            401,
        ]
        decision = {"proposal_id": ticket["proposal"]["id"], "decision": "approve"}
        http.post(f"/api/v1/tickets/{ticket['id']}/decision", json=decision).raise_for_status()
        assert http.get(f"/api/v1/tickets/{ticket['id']}?wait=30").json()["status"] == "executed"
        billing = http.get(f"/api/v1/customers/{ticket['proposal']['customer_id']}").json()["billing"]
        assert [row["refunds_id"] for row in billing if row["kind"] == "refund"] == [ticket["proposal"]["charge_id"]]
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
    assert not list(home.rglob("postmaster.pid"))


def test_with_the_owner_token_off_people_and_keys_come_from_the_terminal(home, empty_database):
    settings = {"database_url": empty_database, "owner_token": "false"}
    with serving(home, **settings) as (_, http, link):
        assert ("#" in link, (home / "token").exists()) == (False, False)
        invitation = command(home, "users", "invite", "kim@lumen.example", "--role", "lead", **settings).stdout
        assert http.post("/auth/link-holder", json={"token": invitation.strip().partition("#")[2]}).json()[
            "needs_password"
        ]
        http.headers["Authorization"] = f"Bearer {command(home, 'keys', 'create', 'Shop', **settings).stdout.strip()}"
        key_id = http.get("/api/v1/session").json()["id"]
        command(home, "keys", "revoke", key_id, **settings)
        assert http.get("/api/v1/session").status_code == 401
    command(home, "users", "disable", "kim@lumen.example", **settings)
    assert re.search(r"kim@lumen.example +lead +disabled", command(home, "users", "list", **settings).stdout)


def test_a_company_of_ones_own_has_the_local_ledger_only_when_it_is_asked_for(home, empty_database, tmp_path):
    arguments = "--no-workers", "--company", write_company(tmp_path)
    for settings, is_on in (({"local_ledger": "true"}, True), ({}, False)):
        with serving(home, *arguments, database_url=empty_database, **settings) as (_, http, _):
            assert http.get("/api/v1/status").json()["local_ledger"] is is_on


def stops_with(result, words):
    assert (result.returncode, "Traceback" in result.stderr) == (1, False), result.stderr
    assert words in result.stderr


def test_a_busy_port_stops_the_start_with_the_fix(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        stops_with(command(home, "serve", "--port", str(taken.getsockname()[1])), "--port")


def test_a_bad_setting_stops_the_start_with_its_name(home):
    stops_with(command(home, "serve", "--port", "0", model_timeout="soon"), "COUNTERSIGN_MODEL_TIMEOUT")


def test_a_bad_company_folder_stops_the_start_with_the_file_and_the_line(home, tmp_path):
    write_company(tmp_path, POLICY_TEXT.replace("window_days", "window_dayz"))
    stops_with(command(home, "serve", "--port", "0", "--company", tmp_path), "policy.toml, line")
