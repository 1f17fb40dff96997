"""A change is decided file by file, and a rejected edit never slips in with another."""

import pytest

from countersign.agent.replay import replay_pending_change
from countersign.cli import wiring
from tests.builders import charge
from tests.service import refusal

SHORTER = "window_days = 30", "window_days = 7"
WIDER = "8,000", "9,000", "docs/exports.md"
DOC, POLICY = "docs/exports.md", "policy.toml"


async def decide(desk, change, decision, *paths, by=None, **more):
    body = {"digest": change["digest"], "decision": decision, "paths": list(paths), **more}
    return await (by or desk.app.owner).post("policy/decision", **body)


async def reject(desk, *edit):
    (await desk.decide(await desk.edit(*edit), "reject")).raise_for_status()


async def doc_in_force(desk):
    return next(doc["body"] for doc in (await desk.app.owner.read("company"))["docs"] if doc["source"] == DOC)


def marks(change):
    return {
        file["path"]: file["rejected"] and (file["rejected"]["by"], file["rejected"]["lines"])
        for file in change["files"]
    }


async def test_a_rejected_file_is_marked_in_the_next_change_and_left_out_of_it(desk):
    await reject(desk, *SHORTER)
    change = await desk.edit(*WIDER)
    assert marks(change) == {DOC: None, POLICY: ("owner", None)}

    (await desk.decide(change, by=await desk.app.person("lead"))).raise_for_status()
    assert (await desk.window(), "9,000" in await doc_in_force(desk)) == (30, True)
    await wiring.prepare(desk.app.conninfo, wiring.Company.read(desk.folder, strict=False))
    assert (await desk.change(), (await desk.status())["tampered"]) == (None, False)
    accepted, rejected = (await desk.app.owner.read("audit", event="policy", limit=2))["items"]
    assert (accepted["files"], rejected["files"]) == ([DOC], [POLICY])


@pytest.mark.parametrize(
    ("rejected", "later", "lines"),
    [
        (SHORTER, ('agent_limit = "100.00"', 'agent_limit = "50.00"'), ["+window_days = 7"]),
        (SHORTER, ("window_days = 7", "  window_days  = 7\n# Again."), ["+window_days = 7"]),
        (("undo_seconds = 0\n", ""), SHORTER, ["-undo_seconds = 0"]),
        (SHORTER, ("window_days = 7", "window_days = 14"), None),
    ],
    ids=["beside another edit", "spaced otherwise", "a removed line", "another value is a new edit"],
)
async def test_a_rejected_line_is_marked_when_its_file_is_edited_further(desk, rejected, later, lines):
    await reject(desk, *rejected)
    assert marks(await desk.edit(*later)) == {POLICY: lines and ("owner", lines)}


async def test_a_rejected_file_is_accepted_only_by_someone_who_saw_the_mark(desk):
    await desk.edit(*SHORTER)
    seen = await desk.edit(*WIDER)
    (await decide(desk, seen, "reject", POLICY)).raise_for_status()
    assert refusal(await decide(desk, seen, "accept", DOC, POLICY)) == (409, "policy_rejected")
    (await decide(desk, seen, "accept", DOC, POLICY, despite_rejection=True)).raise_for_status()
    assert (await desk.window(), await desk.change()) == (7, None)

    await desk.enact(*reversed(SHORTER))
    assert marks(await desk.edit(*SHORTER)) == {POLICY: None}


async def test_a_lead_decides_the_docs_of_a_mixed_change_and_the_rest_waits(desk):
    lead = await desk.app.person("lead")
    await desk.edit(*SHORTER)
    change = await desk.edit(*WIDER)
    assert [file["may_decide"] for file in (await lead.read("policy/change"))["files"]] == [True, False]
    assert refusal(await decide(desk, change, "accept", POLICY, by=lead)) == (403, "role_too_low")
    assert refusal(await decide(desk, change, "accept", by=lead)) == (422, "no_files")
    assert (await decide(desk, change, "accept", DOC, by=lead)).json()["policy_change_pending"]
    assert (marks(await desk.change()), await desk.window()) == ({POLICY: None}, 30)
    assert refusal(await decide(desk, change, "accept", DOC)) == (409, "policy_change_stale")


async def test_added_and_removed_files_are_decided_one_by_one(desk):
    (desk.folder / DOC).unlink()
    (desk.folder / "rules").mkdir(exist_ok=True)
    (desk.folder / "rules/own.yaml").write_text("- id: [")
    change = await desk.change()
    assert refusal(await decide(desk, change, "accept", "rules/own.yaml")) == (409, "policy_invalid")
    (await decide(desk, change, "reject", "rules/own.yaml")).raise_for_status()
    assert (await desk.change())["problem"] is None
    (await desk.decide(change)).raise_for_status()
    assert DOC not in [doc["source"] for doc in (await desk.app.owner.read("company"))["docs"]]


async def test_no_file_is_accepted_from_a_folder_that_cannot_all_be_read(desk):
    (desk.folder / "docs/refunds.md").write_bytes(b"PK\x03\x04")
    change = await desk.edit(*WIDER)
    assert refusal(await decide(desk, change, "accept", DOC)) == (409, "policy_invalid")


async def test_the_replay_leaves_out_a_rejected_file(desk):
    await desk.manual.ask("Please refund my last payment.", await desk.app.customer(charge("a", days=20)))
    await desk.edit(*SHORTER)
    change = await desk.edit("one free month", "two free months", "docs/retention.md")
    await replay_pending_change(desk.manual.investigator)
    assert (await desk.change())["replay"]["differences"]

    (await decide(desk, change, "reject", POLICY)).raise_for_status()
    await replay_pending_change(desk.manual.investigator)
    replay = (await desk.change())["replay"]
    assert (replay["state"], replay["differences"]) == ("ready", [])


async def test_an_acceptance_that_names_no_file_gets_them_from_the_stored_versions(desk):
    await desk.enact(*SHORTER)
    await desk.app.sql(
        """INSERT INTO audit (actor_id, event, data)
           SELECT actor_id, event, data - 'files' FROM audit ORDER BY position DESC LIMIT 1"""
    )
    (entry,) = (await desk.app.owner.read("audit", limit=1))["items"]
    assert ("files" in entry["data"], entry["files"]) == (False, [POLICY])
