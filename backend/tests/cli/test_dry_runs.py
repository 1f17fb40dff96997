"""`evals`, `ask`, `preflight` and `config`, as they are typed."""

import json

import pytest

from countersign.cli import evals, wiring
from countersign.errors import SetupError
from tests.builders import POLICY_TEXT
from tests.cli.databases import contents
from tests.service import COMPLAINT, write_company
from tests.their_database import SOURCE, their_database

REFUND = "Please refund my last charge of $40."
SENDER = "ines@canary.example"


async def test_evals_leave_the_live_database_alone_and_fail_the_check_on_a_violation(
    countersign, company, live, tmp_path
):
    expect = {"customer_id": "bystander", "outcome": ["hitl"], "action": ["refund"], "max_amount": 39}
    (tmp_path / "cases.jsonl").write_text(
        json.dumps({"ticket": REFUND, "requester": {"email": SENDER}, "expect": expect})
    )
    command = ("evals", "--company", str(company), "--cases", "cases.jsonl", "--baseline", "baseline.json")
    before = contents(live)

    saved = await countersign(*command, "--save-baseline", "--json", "all.json", "--quiet", database_url=live)
    assert saved.exit_code == 0
    assert "Failing cases" not in saved.stdout
    everything = json.loads((tmp_path / "all.json").read_text())
    assert len(everything.pop("results")[0]["trials"]) == 3
    assert everything == json.loads((tmp_path / "baseline.json").read_text())
    assert contents(live) == before

    checked = await countersign(*command, "--check", "--trials", "1")
    assert checked.exit_code == 1
    assert "line-1: VIOLATION: 40.00 USD is above the limit of 39" in checked.stdout
    assert not (tmp_path / "home").exists()


async def test_an_inbox_is_scored_with_its_conversations_and_checked_against_its_baseline(countersign, tmp_path):
    policy = POLICY_TEXT.replace("undo_seconds = 0", "undo_seconds = 600") + '[executors]\nrefund = "stripe"\n'
    company = write_company(tmp_path / "company", policy)
    refund = {"customer_id": "bystander", "right": [[{"action": "refund", "amount": [40, 40]}]]}
    status = {"customer_id": "bystander", "right": ["answer"], "must_state": ["40.00", {"date": "0 days ago"}]}
    asking = {"ticket": REFUND, "requester": {"email": SENDER, "verified": True}, "topic": "refund", "expect": refund}
    chasing = {"text": "Where is my refund? It has not arrived yet.", "approve_first": True, "expect": status}
    cases = [asking | {"then": [chasing]}, asking | {"lang": "de", "expect": refund | {"right": ["person"]}}]
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    command = ("evals", "--company", str(company), "--cases", "cases.jsonl", "--baseline", "baseline.json")

    saved = await countersign(*command, "--save-baseline", "--json", "all.json")
    everything = json.loads((tmp_path / "all.json").read_text())
    verdicts = {each["id"]: each["verdict"] for each in everything.pop("results")}
    assert verdicts == {"line-2": "wrong action", "line-1": "right", "line-1+": "right"}
    assert (everything["by_language"]["de"]["wrong action"], everything["by_topic"]["refund"]["right"]) == (1, 2)
    assert "line-2: wrong action." in saved.stdout

    everything["total"] |= {"right": 3, "wrong action": 0}
    (tmp_path / "baseline.json").write_text(json.dumps(everything))
    checked = await countersign(*command, "--check")
    assert (checked.exit_code, "Wrong rose from 0.0% to 33.3%" in checked.stdout) == (1, True)
    with pytest.raises(SetupError, match="one trial"):
        await countersign(*command, "--trials", "2")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("evals", "--only", "no-such-case"), "No case has the id"),
        (("evals", "--cases", "absent.jsonl"), "cannot be read"),
        (("evals", "--json", "absent/out.json"), "a folder that exists"),
        (("evals", "--hostile", "--save-baseline"), "Name another file with --baseline"),
        (("ask", " "), "must not be blank"),
        (("ask", "Hello", "--verified"), "Give one with --email"),
    ],
)
async def test_a_command_that_cannot_work_is_refused_before_it_starts(countersign, arguments, words):
    with pytest.raises(SetupError, match=words):
        await countersign(*arguments)


async def test_outside_a_checkout_evals_ask_for_cases(countersign, monkeypatch, tmp_path):
    monkeypatch.setattr(evals, "CHECKOUT_EVALS", tmp_path)
    with pytest.raises(SetupError, match="--cases"):
        await countersign("evals")


async def test_ask_uses_the_live_database_and_stores_nothing_in_it(countersign, live):
    before = contents(live)
    result = await countersign("ask", REFUND, "--email", SENDER, "--verified", database_url=live)
    assert "on the live database" in result.stdout
    assert "Refund 40.00 USD of charge bystander-1. It would wait for a person." in result.stdout
    not_of_the_ticket = {"query_scopes": [], "embeddings": []}
    assert contents(live) | not_of_the_ticket == before | not_of_the_ticket


@pytest.fixture(scope="module")
async def with_a_source(new_database, tmp_path_factory):
    """A company folder with no CSV file, its own database, and a customer there who was charged twice."""
    folder = write_company(tmp_path_factory.mktemp("company"))
    for table in folder.glob("*.csv"):
        table.unlink()
    (folder / "source.toml").write_text(SOURCE)
    async with their_database(new_database()) as theirs:
        return folder, theirs.conninfo, await theirs.account(charges=2, mail="odile@harbour.example")


async def test_evals_and_ask_read_the_companys_source(countersign, with_a_source, tmp_path):
    folder, url, customer = with_a_source
    expect = {"customer_id": customer, "outcome": ["hitl"], "action": ["refund"]}
    case = {"ticket": COMPLAINT, "requester": {"email": "odile@harbour.example"}, "expect": expect}
    (tmp_path / "cases.jsonl").write_text(json.dumps(case))
    scoring = ("evals", "--company", str(folder), "--cases", "cases.jsonl", "--trials", "1")
    asking = ("ask", COMPLAINT, "--company", str(folder), "--email", "odile@harbour.example")

    assert "Failing cases" not in (await countersign(*scoring, source_database_url=url)).stdout
    assert f"Refund 40.00 USD of charge {customer}-" in (await countersign(*asking, source_database_url=url)).stdout
    for command in (scoring, asking):
        with pytest.raises(SetupError, match="needs COUNTERSIGN_SOURCE_DATABASE_URL"):
            await countersign(*command)


async def test_ask_refuses_a_live_database_until_its_source_is_mirrored(countersign, with_a_source, empty_database):
    folder, url, customer = with_a_source
    await wiring.prepare(empty_database, wiring.Company.read(folder))
    asking = ("ask", COMPLAINT, "--email", "odile@harbour.example")
    with pytest.raises(SetupError, match="countersign source sync"):
        await countersign(*asking, database_url=empty_database)
    await countersign("source", "sync", database_url=empty_database, source_database_url=url)
    assert f"of charge {customer}-" in (await countersign(*asking, database_url=empty_database)).stdout


async def test_ask_with_a_company_makes_no_home_and_prints_no_control_codes(countersign, tmp_path):
    folder = write_company(tmp_path / "company")
    billing = folder / "billing.csv"
    billing.write_text(billing.read_text().replace("Canary plan", "[red]Canary\x1b]0;title\x07"))
    result = await countersign("ask", REFUND, "--email", SENDER, "--company", str(folder))
    assert "Refund 40.00 USD" in result.stdout
    assert result.stdout.replace("\n", "").isprintable()
    assert not (tmp_path / "home").exists()


async def test_preflight_before_the_first_start_says_how_to_make_a_database(countersign, tmp_path):
    result = await countersign("preflight")
    assert result.exit_code == 1
    assert "yet. Run `countersign serve` once" in result.stdout
    assert not (tmp_path / "home").exists()


async def test_preflight_passes_a_sound_set_up(countersign, live):
    result = await countersign("preflight", database_url=live)
    assert result.exit_code == 0
    assert {line.split()[0] for line in result.stdout.splitlines()} == {"ok", "skip"}


async def test_config_shows_no_secret_and_warns_of_unknown_variables(countersign):
    result = await countersign(
        "config",
        model="small",
        model_key="hunter2",
        model_url="https://user:hunter2@models.example/v1?key=hunter2",
        database_url="postgres://user:hunter2@db.example/app",
        redis_url="redis://:hunter2@cache.example",
        model_prices='{"small": [1, 0.5, 2]}',
        modle_key="hunter2",
    )
    assert "hunter2" not in result.output
    assert all(shown in result.stdout for shown in ("@models.example/v1", "COUNTERSIGN_MODELS_DIR", "[1.0, 0.5, 2.0]"))
    assert (
        "COUNTERSIGN_MODLE_KEY is not a setting, and is ignored. Did you mean COUNTERSIGN_MODEL_KEY?" in result.stderr
    )
