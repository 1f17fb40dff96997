import pytest

from countersign.agent.replay import replay_pending_change
from countersign.cli import wiring
from countersign.company import handbook as handbooks
from countersign.errors import SetupError
from countersign.jobs.folder_watch import FolderWatch
from countersign.tickets import runs
from tests.builders import charge
from tests.service import COMPLAINT, charged_twice, refusal, write_company

SHORTER = "window_days = 30", "window_days = 7"
NEWEST = "WHERE id = (SELECT max(id) FROM policy_versions)"
ALTERED = "replace(files::text, 'window_days = 30', 'window_days = 900')::jsonb"


async def restart(desk):
    await wiring.prepare(desk.app.conninfo, wiring.Company.read(desk.folder, strict=False))
    return await desk.app.owner.read("policy/change")


async def test_changed_files_are_not_in_force_until_accepted(desk):
    assert await desk.change() is None
    change = await desk.edit(*SHORTER)
    assert [(file["path"], file["status"]) for file in change["files"]] == [("policy.toml", "changed")]
    assert "-window_days = 30\n+window_days = 7\n" in change["files"][0]["diff"]
    assert (await desk.window(), (await desk.status())["policy_change_pending"]) == (30, True)

    assert (await desk.decide(change)).json()["policy_change_pending"] is False
    assert (await desk.window(), await desk.change()) == (7, None)
    (entry,) = await desk.app.sql("SELECT * FROM audit ORDER BY position DESC LIMIT 1")
    assert (entry["event"], entry["actor_id"], entry["data"]["digest"]) == (
        "policy.accepted",
        "owner",
        change["digest"],
    )


async def test_a_restart_accepts_nothing_and_withdraws_a_change_that_was_undone(desk):
    await desk.edit(*SHORTER)
    assert await restart(desk)
    assert await desk.window() == 30
    write_company(desk.folder)
    assert await restart(desk) is None


async def test_a_lead_decides_docs_and_nothing_else(desk):
    lead = await desk.app.person("lead")
    docs = await desk.edit("8,000", "9,000", "docs/exports.md")
    assert (await desk.decide(docs, by=lead)).status_code == 200

    await desk.edit("9,000", "9,500", "docs/exports.md")
    both = await desk.edit(*SHORTER)
    assert (await lead.read("policy/change"))["accept"]["allowed"] is False
    assert {refusal(await desk.decide(both, verdict, lead)) for verdict in ("accept", "reject")} == {
        (403, "role_too_low")
    }


async def test_a_decision_is_for_the_files_that_were_seen(desk):
    seen = await desk.edit(*SHORTER)
    await desk.edit("window_days = 7", "window_days = 700")
    assert refusal(await desk.decide(seen)) == (409, "policy_change_stale")


async def test_a_change_that_was_altered_in_the_database_cannot_be_accepted(desk):
    change = await desk.edit("8,000", "9,000", "docs/exports.md")
    await desk.app.sql(f"UPDATE policy_changes SET files = {ALTERED}")
    assert refusal(await desk.decide(change)) == (409, "policy_change_stale")


async def test_a_rejected_change_stays_away_until_the_files_change(desk):
    (await desk.decide(await desk.edit(*SHORTER), "reject")).raise_for_status()
    assert (await desk.change(), await restart(desk), await desk.window()) == (None, None, 30)
    assert await desk.edit(*reversed(SHORTER)) is None
    assert await desk.edit(*SHORTER)


async def test_a_replica_with_the_accepted_files_does_not_withdraw_anothers_change(desk, tmp_path):
    change = await desk.edit(*SHORTER)
    other = FolderWatch(desk.watch.pool, write_company(tmp_path))
    await other.look()
    assert (await desk.app.owner.read("policy/change"))["digest"] == change["digest"]

    await desk.app.sql("UPDATE policy_changes SET seen_at = now() - interval '1 minute'")
    await other.look()
    assert await desk.app.owner.read("policy/change") is None


@pytest.mark.parametrize(
    ("path", "content", "told"),
    [
        ("policy.toml", b"company = ", "policy.toml, line 1"),
        ("rules/own.yaml", b"- id: [", "rules/own.yaml"),
        ("rules/own.yaml", b"PK\x03\x04", "not text"),
    ],
)
async def test_files_that_do_not_parse_are_reported_and_stop_nothing(desk, path, content, told):
    (desk.folder / "rules").mkdir(exist_ok=True)
    (desk.folder / path).write_bytes(content)
    change = await restart(desk)
    assert told in change["problem"]
    assert (change["accept"]["allowed"], change["replay"]["state"]) == (False, "unavailable")
    assert refusal(await desk.decide(change)) == (409, "policy_invalid")
    assert await desk.window() == 30


async def test_another_companys_files_are_refused(desk):
    change = await desk.edit("Lumen Maps", "Other Ltd")
    assert refusal(await desk.decide(change)) == (409, "policy_invalid")
    with pytest.raises(SetupError, match="holds the company 'Lumen Maps'"):
        await restart(desk)


async def test_the_replay_shows_what_would_have_differed_and_touches_no_ticket(desk):
    text = "Please refund my last payment."
    _, paid = await desk.manual.approved(text, await desk.app.customer(charge("a", days=20)))
    assert (await desk.manual.conclude(paid))["status"] == "executed"
    large = await desk.manual.ask(COMPLAINT, await desk.app.customer(*charged_twice("60.00")))
    same = await desk.manual.ask(COMPLAINT, await desk.app.customer(*charged_twice("40.00")))
    await desk.edit(*SHORTER)
    assert (await desk.edit('agent_limit = "100.00"', 'agent_limit = "50.00"'))["replay"]["state"] == "pending"

    stored = "SELECT (SELECT count(*) FROM events) AS events, (SELECT count(*) FROM checkpoints) AS checkpoints"
    before = await desk.app.sql(stored)
    await replay_pending_change(desk.manual.investigator)
    assert await desk.app.sql(stored) == before

    replay = (await desk.change())["replay"]
    found = {each["ticket_id"]: (each["before"], each["after"]) for each in replay["differences"]}
    assert replay["state"] == "ready"
    assert [outcome["action"] == "refund" for outcome in found[paid["id"]]] == [True, False]
    assert [outcome["needs_lead"] for outcome in found[large["id"]]] == [False, True]
    assert same["id"] not in found


async def alter_with_digest(app):
    await app.sql(f"UPDATE policy_versions SET files = {ALTERED} {NEWEST}")
    digest = handbooks.digest_of(await handbooks.stored_files(app.db))
    await app.sql(f"UPDATE policy_versions SET digest = %s {NEWEST}", digest)


TAMPERINGS = {
    "files": lambda app: app.sql(f"UPDATE policy_versions SET files = {ALTERED} {NEWEST}"),
    "files and digest": alter_with_digest,
    "not even files": lambda app: app.sql(f"UPDATE policy_versions SET files = '[1]' {NEWEST}"),
    "a row with no entry": lambda app: app.sql(
        f"""INSERT INTO policy_versions (digest, files, accepted_by)
            SELECT digest, {ALTERED}, 'owner' FROM policy_versions {NEWEST}"""
    ),
}


@pytest.mark.parametrize("tamper", TAMPERINGS.values(), ids=TAMPERINGS)
async def test_tampering_pauses_the_agent_and_execution_until_the_files_are_accepted_again(desk, tamper):
    manual = desk.manual
    customer, approved = await manual.approved()
    await tamper(desk.app)
    assert ((await desk.status())["tampered"], await desk.window()) == (True, 30)

    taken = await manual.submit(COMPLAINT, await desk.app.customer(*charged_twice()))
    await desk.app.sql("DELETE FROM procrastinate_jobs")
    for _ in range(2):
        assert (await manual.investigate(taken))["status"] == "queued"
        assert (await manual.conclude(approved))["status"] == "executing"
    assert [len(await desk.held_steps(ticket)) for ticket in (taken, approved)] == [1, 1]

    change = await desk.change()
    assert change["tampered"]
    assert "+window_days = 30" in change["files"][-1]["diff"]
    assert refusal(await desk.decide(change, "reject")) == (409, "policy_tampered")
    assert (await desk.decide(change)).json()["tampered"] is False

    async with manual.investigator.pool.connection() as conn:
        await runs.resume_paused(conn)
    assert len(await desk.app.sql("SELECT FROM procrastinate_jobs WHERE lock = %s", f"investigate:{taken['id']}")) == 1
    assert (await manual.investigate(taken))["status"] == "awaiting_approval"
    assert (await manual.conclude(approved))["status"] == "executed"
    assert len(await desk.app.owner.given(customer)) == 1


async def test_with_no_true_copy_the_altered_policy_is_still_never_used(desk, engines, monkeypatch):
    # Other services in this process share the cache, and would put a true copy of the usual files back in it.
    (await desk.decide(await desk.edit("window_days = 30", "window_days = 30  # Only here."))).raise_for_status()
    await alter_with_digest(desk.app)
    await desk.edit("window_days = 30", "window_days = 900")
    monkeypatch.setattr(handbooks, "cache", handbooks.HandbookCache())
    change = await restart(desk)
    async with wiring.open_investigator(desk.app.roles, engines):
        assert refusal(await desk.app.owner.get("company")) == (409, "policy_tampered")
    assert (await desk.status())["tampered"]
    assert "+window_days = 900" in change["files"][-1]["diff"]
