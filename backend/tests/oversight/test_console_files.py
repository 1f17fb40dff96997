"""A change on disk never silently undoes one that was made in the console."""

import pytest

from countersign.cli import wiring
from countersign.company import handbook as handbooks
from countersign.company.files.exporting import export_files
from tests.builders import POLICY_TEXT
from tests.service import refusal, write_company

WINDOW = "refunds.window_days"
LEGEND = {"title": "Legends", "body": "Open Layers and choose\ufeff Legend.\rThen save.", "public": True}
LOWER_LIMIT = '"100.00"', '"80.00"'
ALTER = """UPDATE policy_versions SET files = replace(files::text, '100.00', '999.00')::jsonb
           WHERE id = (SELECT max(id) FROM policy_versions)"""


async def files(desk):
    return (await handbooks.in_force(desk.app.db)).handbook.files


async def restart(desk):
    await wiring.prepare(desk.app.conninfo, wiring.Company.read(desk.folder, strict=False))
    return await desk.change()


async def accept(desk, change, **more):
    return await desk.app.owner.post("policy/decision", digest=change["digest"], decision="accept", **more)


def conflicts(change):
    return [tuple(each.values()) for each in change["conflicts"]]


@pytest.fixture
async def edited(desk):
    await desk.change_in_console({WINDOW: 45}, article=LEGEND, remove_article="docs/retention.md")
    return desk


async def test_the_old_files_propose_nothing(edited):
    assert (await edited.change(), await restart(edited)) == (None, None)
    assert (await edited.status())["policy_change_pending"] is False


async def test_an_edit_to_another_file_or_key_keeps_the_consoles(edited):
    before = await files(edited)
    await edited.edit("8,000", "9,000", "docs/exports.md")
    await edited.edit("[approval]", "# Agreed with finance.\n[approval]")
    change = await edited.edit(*LOWER_LIMIT)
    assert ([file["path"] for file in change["files"]], change["conflicts"]) == (["docs/exports.md", "policy.toml"], [])

    (await accept(edited, change)).raise_for_status()
    after, on_disk = await files(edited), (edited.folder / "policy.toml").read_text()
    assert (after.keys(), after["policy.toml"]) == (before.keys(), on_disk.replace("days = 30", "days = 45"))
    assert await restart(edited) is None


@pytest.mark.parametrize(("keep", "window"), [("disk", 7), ("console", 45)])
async def test_an_edit_to_the_same_key_is_a_conflict_that_a_person_settles_once(edited, keep, window):
    await edited.edit(*LOWER_LIMIT)
    change = await edited.edit("window_days = 30", "window_days = 7")
    assert conflicts(change) == [("policy.toml", WINDOW, "45", "7")]
    assert refusal(await accept(edited, change)) == (409, "policy_conflict")

    (await accept(edited, change, keep=keep)).raise_for_status()
    assert (await edited.window(), '"80.00"' in (await files(edited))["policy.toml"]) == (window, True)
    assert await restart(edited) is None


async def test_keeping_the_consoles_side_of_all_that_differs_makes_no_version(edited):
    version = await edited.version()
    change = await edited.edit("one free month", "two free months", "docs/retention.md")
    assert conflicts(change) == [("docs/retention.md", None, None, None)]
    (await accept(edited, change, keep="console")).raise_for_status()
    assert (await edited.version(), await edited.change()) == (version, None)


async def test_a_change_that_was_already_waiting_keeps_an_edit_that_is_accepted_first(desk):
    seen, version = await desk.edit(*LOWER_LIMIT), await desk.version()
    await desk.change_in_console({WINDOW: 45})
    assert refusal(await accept(desk, seen, version=version)) == (409, "policy_change_stale")
    (await accept(desk, seen)).raise_for_status()
    assert await desk.window() == 45


async def test_a_rejected_change_stays_away_when_the_console_is_used(desk):
    (await desk.decide(await desk.edit(*LOWER_LIMIT), "reject")).raise_for_status()
    await desk.change_in_console({WINDOW: 45})
    assert await desk.change() is None


async def test_after_an_export_a_new_edit_is_plain_and_the_old_files_are_a_conflict(edited):
    export_files(await files(edited), edited.folder, force=True)
    assert await edited.change() is None
    assert (await edited.edit("window_days = 45", "window_days = 60"))["conflicts"] == []

    (edited.folder / "docs/legends.md").unlink()
    write_company(edited.folder)
    change = await edited.change()
    assert [each[:2] for each in conflicts(change)] == [
        ("docs/legends.md", None),
        ("docs/retention.md", None),
        ("policy.toml", WINDOW),
    ]


async def test_mending_a_tampered_version_keeps_the_consoles_edits_even_with_no_copy_in_memory(edited, monkeypatch):
    true = await files(edited)
    await edited.app.sql(ALTER)
    monkeypatch.setattr(handbooks, "cache", handbooks.HandbookCache())
    assert refusal(await edited.propose({WINDOW: 60}, base=1)) == (409, "policy_tampered")
    assert (await accept(edited, await restart(edited))).json()["tampered"] is False
    assert (await files(edited), await edited.change()) == (true, None)


async def test_an_altered_copy_of_the_consoles_edits_is_never_offered(edited, monkeypatch):
    await edited.app.sql(f"{ALTER}; UPDATE console_files SET in_force = replace(in_force, '100.00', '999.00')")
    monkeypatch.setattr(handbooks, "cache", handbooks.HandbookCache())
    change = await restart(edited)
    assert refusal(await accept(edited, change, keep="console")) == (409, "policy_tampered")
    (await accept(edited, change, keep="disk")).raise_for_status()
    assert ((await files(edited))["policy.toml"], await edited.change()) == (POLICY_TEXT, None)
