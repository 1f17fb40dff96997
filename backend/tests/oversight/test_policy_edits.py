"""Changes that are made in the console: who may decide them, two at once, and the way back."""

import asyncio

import pytest

from countersign.agent.replay import replay_pending_change
from countersign.company.handbook import in_force
from tests.builders import POLICY_TEXT, charge
from tests.service import refusal

WINDOW, LIMIT = "refunds.window_days", "approval.agent_limit"
LEGEND = {"title": "Adding a legend", "body": "Open Layers and choose Legend.", "public": True}


async def files(desk):
    return (await in_force(desk.app.db)).handbook.files


async def article(desk, source="docs/exports.md", **changes):
    found = await desk.app.owner.read("policy/article", source=source)
    return {name: found[name] for name in ("source", "title", "body", "public", "url")} | changes


async def test_a_figure_is_replayed_accepted_audited_and_kept_as_a_version(desk):
    lead = await desk.app.person("lead")
    ticket = await desk.manual.ask("Please refund my last payment.", await desk.app.customer(charge("a", days=20)))
    proposed = await desk.propose({WINDOW: "7"}, by=lead)
    assert (await desk.window(), (await desk.status())["policy_edits_pending"]) == (30, 1)

    await replay_pending_change(desk.manual.investigator)
    edit = await lead.read(f"policy/edits/{proposed.json()['id']}")
    assert ticket["id"] in [each["ticket_id"] for each in edit["replay"]["differences"]]
    assert [(each["source"], each["stated"], each["expected"]) for each in edit["warnings"]] == [
        ("docs/refunds.md", "30 days", "7 days")
    ]

    number = (await desk.settle(proposed)).json()["version"]
    assert (await files(desk))["policy.toml"] == POLICY_TEXT.replace("window_days = 30", "window_days = 7")
    version = await lead.read(f"policy/versions/{number}")
    assert (version["origin"], version["author"], version["accepted_by"]) == ("console", edit["author"], "owner")
    assert (version["files"], version["keys"], edit["keys"]) == (edit["files"], [WINDOW], [WINDOW])
    assert ticket["id"] in [each["id"] for each in version["turned"]]
    accepted, made = (await lead.read("audit", event="policy", limit=2))["items"]
    assert (accepted["data"]["author_id"], made["event"]) == (made["actor_id"], "policy.proposed")
    assert refusal(await desk.settle(proposed)) == (409, "policy_change_stale")


async def test_a_lead_decides_articles_and_nothing_else(desk):
    lead = await desk.app.person("lead")
    assert (await desk.settle(await desk.propose(article=LEGEND, by=lead), by=lead)).status_code == 200
    raised = await desk.change_in_console({LIMIT: "50.00"})
    for proposed in (
        await desk.propose({"voice.signature": "Lumen"}, by=lead),
        await desk.propose({LIMIT: "900.00"}, article=await article(desk, body="Wider."), by=lead),
        await lead.post(f"policy/versions/{raised}/undo"),
        await lead.post(f"policy/versions/{raised - 1}/restore"),
    ):
        assert proposed.json()["accept"]["allowed"] is False
        assert refusal(await desk.settle(proposed, by=lead)) == (403, "role_too_low")
        assert refusal(await desk.settle(proposed, "withdraw")) == (403, "not_the_author")
        assert (await desk.settle(proposed, "withdraw", lead)).json()["state"] == "withdrawn"


@pytest.mark.parametrize("source", ["policy.toml", "docs/../policy.toml", "rules/own.yaml", "docs/new.md"])
async def test_the_article_form_reaches_only_articles_that_exist(desk, source):
    assert refusal(await desk.propose(article=LEGEND | {"source": source})) == (404, "article_not_found")
    assert refusal(await desk.propose(remove_article=source)) == (404, "article_not_found")


@pytest.mark.parametrize(
    ("form", "field", "told"),
    [
        ({"settings": {WINDOW: "a month"}}, WINDOW, "whole number"),
        ({"settings": {WINDOW: True}}, WINDOW, "whole number"),
        ({"settings": {LIMIT: "1e-999999999"}}, LIMIT, "no exponent"),
        ({"settings": {WINDOW: None}}, WINDOW, "Fill it in"),
        ({"settings": {"refunds.window_days.more": 1}}, WINDOW, "whole number"),
        ({"settings": {"plans.studio.price": "40.001"}}, "plans.studio.price", "finer than USD"),
        ({"settings": {"credits.outage": [{"from_hours": 2, "percent": "x"}]}}, "credits.outage.0.percent", "number"),
        ({"settings": {"voice.greeting": "Hi {name},"}}, "voice.greeting", "{first_name}"),
        ({"settings": {"actions.refund": {"title": "Pay"}}}, "actions.refund", "Choose another"),
        ({"settings": {"executors.refund": "manual"}}, "executors.refund", "only in policy.toml"),
        ({"article": LEGEND | {"title": " "}}, "title", "Give it a title"),
        ({"article": LEGEND | {"body": "<!-- later -->"}}, "body", "Write the article"),
        ({"article": LEGEND | {"url": "javascript:alert(1)"}}, "url", "https://"),
    ],
)
async def test_a_mistake_is_named_with_its_field(desk, form, field, told):
    (mistake,) = (await desk.propose(path="policy/edits/check", **form)).json()["mistakes"]
    assert (mistake["field"], told in mistake["message"]) == (field, True)
    assert refusal(await desk.propose(**form)) == (422, "invalid_fields")


async def test_saving_a_form_as_it_was_proposes_nothing(desk):
    assert refusal(await desk.propose({WINDOW: "30", "guard.batch_after": 50})) == (409, "nothing_changed")
    assert refusal(await desk.propose(article=await article(desk))) == (409, "nothing_changed")


async def test_two_people_who_change_different_keys_keep_both(desk):
    first, second = await desk.propose({WINDOW: 45}), await desk.propose({WINDOW: 30, LIMIT: "80.00"})
    assert [each.status_code for each in await asyncio.gather(desk.settle(first), desk.settle(second))] == [200, 200]
    expected = POLICY_TEXT.replace("window_days = 30", "window_days = 45").replace('"100.00"', '"80.00"')
    assert (await files(desk))["policy.toml"] == expected


async def test_two_people_who_change_the_same_thing_never_overwrite_each_other(desk):
    opened = await desk.version()
    forms = [{"settings": {WINDOW: days}} for days in (45, 60, 75)]
    forms += [{"article": await article(desk, body=f"At most {size} pixels.")} for size in (1, 2, 3)]
    for first, second, late in (forms[:3], forms[3:]):
        both = [await desk.propose(**first), await desk.propose(**second)]
        assert sorted(each.status_code for each in await asyncio.gather(*map(desk.settle, both))) == [200, 409]
        assert refusal(await desk.propose(base=opened, **late)) == (409, "edit_conflict")

    await replay_pending_change(desk.manual.investigator)
    for waiting in await desk.app.owner.read("policy/edits"):
        edit = await desk.app.owner.read(f"policy/edits/{waiting['id']}")
        assert (len(edit["conflicts"]), edit["accept"]["allowed"], edit["replay"]["state"]) == (1, False, "unavailable")


async def test_a_new_article_never_takes_the_place_of_another(desk):
    await desk.change_in_console(article=LEGEND | {"title": "Exports"})
    assert {"docs/exports.md", "docs/exports-2.md"} <= (await files(desk)).keys()


async def test_one_change_can_be_undone_and_a_whole_version_restored(desk):
    first, original = await desk.version(), await files(desk)
    shorter = await desk.change_in_console({WINDOW: 7})
    await desk.change_in_console({LIMIT: "80.00"}, article=LEGEND, remove_article="docs/retention.md")

    (await desk.settle(await desk.app.owner.post(f"policy/versions/{shorter}/undo"))).raise_for_status()
    assert (await files(desk))["policy.toml"] == POLICY_TEXT.replace('"100.00"', '"80.00"')
    (await desk.settle(await desk.app.owner.post(f"policy/versions/{first}/restore"))).raise_for_status()
    assert await files(desk) == original
    newest, undo, *_ = (await desk.app.owner.read("policy/versions"))["items"]
    assert (newest["restores"], newest["in_force"], undo["undoes"], undo["in_force"]) == (first, True, shorter, False)


async def test_an_earlier_version_that_was_altered_cannot_be_restored(desk):
    first = await desk.version()
    await desk.change_in_console({WINDOW: 7})
    await desk.app.sql(
        "UPDATE policy_versions SET files = replace(files::text, '100.00', '999.00')::jsonb WHERE id = %s", first
    )
    assert refusal(await desk.app.owner.post(f"policy/versions/{first}/restore")) == (409, "version_tampered")
    assert "not the one that was accepted" in (await desk.app.owner.read(f"policy/versions/{first}"))["problem"]


async def test_an_edit_that_was_altered_after_it_was_seen_cannot_be_accepted(desk):
    proposed = await desk.propose({WINDOW: 7})
    await desk.app.sql("UPDATE policy_edits SET after = replace(after::text, '100.00', '999.00')::jsonb")
    assert refusal(await desk.settle(proposed)) == (409, "policy_change_stale")
