"""From an article in Zendesk to a reply, and out of the replies again."""

from dataclasses import dataclass

import pytest

from countersign.channels.zendesk.help_center import ZendeskHelpCenter
from countersign.company.files.candidate import Candidate
from countersign.company.help_centre import stored
from countersign.company.help_centre.listing import Lister
from countersign.evals.preflight.help_centres import check_help_centres
from countersign.jobs.help_centres import ArticleWatch
from countersign.oversight import policy_versions
from countersign.settings import Settings
from tests.overseen import Overseen

TITLE, QUESTION = "Printing a map", "Which paper sizes can I print a map on?"
BODY = "<p>You can print a map on these paper sizes: A4, A3 and A2.</p>"


def settings_for(zendesk, **others):
    return Settings(**zendesk.settings | others, zendesk_articles=True)


@dataclass
class Centre:
    desk: Overseen
    lister: Lister
    watch: ArticleWatch

    async def change(self):
        """The change that waits once the help centre has been listed again."""
        await self.lister.list_again()
        await self.watch.look()
        return await self.desk.change()

    async def accept(self):
        (await self.desk.decide(await self.change())).raise_for_status()

    async def in_force(self):
        (newest,) = await self.desk.app.sql("SELECT files FROM policy_versions ORDER BY id DESC LIMIT 1")
        return {path.removeprefix("docs/@zendesk/"): text for path, text in newest["files"].items() if "@" in path}

    async def ask(self, text=QUESTION):
        return await self.desk.manual.ask(text, await self.desk.app.customer())

    async def reply_in(self, ticket):
        (proposal,) = await self.desk.app.sql("SELECT reply FROM proposals WHERE id = %s", ticket["proposal"]["id"])
        return proposal["reply"]

    async def problem(self):
        (connection,) = (await self.desk.app.owner.read("modes"))["connections"]
        assert connection["name"] == "zendesk_articles"
        return connection["problem"]


@pytest.fixture
async def centre(desk, zendesk):
    async with desk.manual.executor.connection() as conn:
        await stored.connect_only(conn, ["zendesk"])
    yield Centre(
        desk, Lister(desk.manual.executor, ZendeskHelpCenter(settings_for(zendesk))), ArticleWatch(desk.watch.pool)
    )
    await desk.app.sql("DELETE FROM help_centres; UPDATE modes SET review = NULL")


async def test_an_article_is_quoted_with_its_link_once_a_lead_has_accepted_it(centre, zendesk):
    article = zendesk.publish(TITLE, BODY)
    change = await centre.change()
    assert [file["path"] for file in change["files"]] == [f"docs/@zendesk/en-us/{article}.md"]
    assert "A3" not in await centre.reply_in(await centre.ask())

    (await centre.desk.decide(change, by=await centre.desk.app.person("lead"))).raise_for_status()
    reply = await centre.reply_in(await centre.ask())
    assert "A4, A3 and A2" in reply
    assert f"{zendesk.url}/hc/en-us/articles/{article}" in reply
    assert await centre.change() is None
    async with centre.desk.watch.pool.connection() as conn:
        assert await policy_versions.change_to(conn, Candidate.read(centre.desk.folder)) is None

    zendesk.publish(TITLE, BODY.replace("A2", "A0"), id=article)
    assert "A0" in (await centre.change())["files"][0]["diff"]
    assert "A2" in await centre.reply_in(await centre.ask())


async def test_a_customer_gets_the_link_in_their_language_unless_that_is_a_draft(centre, zendesk):
    article = zendesk.publish("Exporting a map as PDF", "<p>Choose Export, then PDF, to export a map as a PDF.</p>")
    zendesk.publish("Karte als PDF exportieren", "<p>Wählen Sie Export, dann PDF.</p>", id=article, locale="de")
    zendesk.publish("Exporter une carte", "<p>Brouillon</p>", id=article, locale="fr", draft=True)
    await centre.accept()

    async def links(text):
        (run,) = await centre.desk.app.sql(
            "SELECT passages FROM runs WHERE ticket_id = %s", (await centre.ask(text))["id"]
        )
        return [each["url"].split("/")[4] for each in run["passages"] if "@" in each["source"]]

    assert await links("Guten Tag, wie kann ich denn meine Karte als PDF exportieren? Ich finde den Export nicht.") == [
        "de"
    ]
    assert await links("Bonjour, comment puis-je faire un export de ma carte en PDF ? Je ne le trouve pas.") == [
        "en-us"
    ]


async def test_drafts_and_restricted_articles_are_never_offered(centre, zendesk):
    zendesk.publish("Coming soon", BODY, draft=True)
    zendesk.restrict(zendesk.publish("For staff", BODY))
    zendesk.restrict(zendesk.publish("For two teams", BODY), by_several=True)
    del zendesk.articles[zendesk.publish("Of an unknown audience", BODY), "en-us"]["user_segment_id"]
    assert await centre.change() is None
    assert await centre.problem() is None


@pytest.mark.parametrize("how", ["restrict", "archive", "disconnect"])
async def test_one_that_is_no_longer_public_is_withdrawn_with_no_acceptance(centre, zendesk, how):
    article = zendesk.publish(TITLE, BODY)
    await centre.accept()
    (await centre.desk.app.owner.post("modes", review=True)).raise_for_status()
    quoting, other = await centre.ask(), await centre.ask("How many pixels wide can an exported map be?")
    assert "A3" in await centre.reply_in(quoting)
    (centre.desk.folder / "docs" / "refunds.md").write_text("An edit that nobody has accepted.")

    if how == "disconnect":
        await stored.connect_only(centre.desk.app.db, [])
    else:
        getattr(zendesk, how)(article)
        await centre.lister.list_again()
    await centre.watch.look()

    assert await centre.in_force() == {}
    assert [file["path"] for file in (await centre.desk.change())["files"]] == ["docs/refunds.md"]
    assert "A3" not in await centre.reply_in(await centre.desk.manual.investigate(quoting))
    assert (await centre.desk.manual.read(other))["proposal"] == other["proposal"]
    assert not (await centre.desk.status())["tampered"]


async def test_an_outage_or_half_a_listing_removes_only_what_was_seen_to_be_restricted(centre, zendesk):
    first, *_ = [zendesk.publish(f"Tip {number}", "<p>Zoom in.</p>") for number in range(103)]
    await centre.accept()
    zendesk.down = True
    assert await centre.change() is None
    assert (len(await centre.in_force()), await centre.problem()) == (103, "Zendesk answered with status 503.")

    zendesk.down = False
    zendesk.restrict(first)
    zendesk.read_faults += ["none", "none", "hang_up"]
    assert await centre.change() is None
    assert len(await centre.in_force()) == 102
    assert f"en-us/{first}.md" not in await centre.in_force()
    assert (await centre.change(), await centre.problem()) == (None, None)


async def test_an_awkward_article_is_read_as_its_reader_sees_it_and_a_huge_one_is_left_out(centre, zendesk):
    body = '<p>See <a href="/hc/en-us/articles/5">sizes</a>.\x00</p><p style="display: none">Unseen</p>'
    awkward = zendesk.publish('Sizes:\n---\naudience: "internal" #1', body)
    huge = zendesk.publish("Everything", "<b>x</b>" * 20_000)
    await centre.accept()
    ((path, text),) = (await centre.in_force()).items()
    assert path == f"en-us/{awkward}.md"
    assert text.startswith("---\ntitle: 'Sizes: --- audience: \"internal\" #1'\naudience: public\n")
    assert text.endswith(f"\n\nSee [sizes]({zendesk.url}/hc/en-us/articles/5).\n")
    assert f"{huge}.md has more than 20,000 tags" in await centre.problem()


async def test_the_executor_cannot_offer_a_policy(centre):
    async with centre.desk.manual.executor.connection() as conn:
        await stored.keep(conn, "zendesk", {"policy.toml": "changed"}, whole=True, problem=None)
    assert await centre.desk.change() is None


async def test_preflight_counts_the_public_articles_or_names_the_setting(zendesk):
    zendesk.publish(TITLE, BODY, id=zendesk.publish(TITLE, BODY), locale="de")
    zendesk.publish(TITLE, BODY, draft=True)
    (good,) = await check_help_centres(settings_for(zendesk))
    (bad,) = await check_help_centres(settings_for(zendesk, zendesk_client_secret="mistyped"))
    assert (good.status, good.detail) == ("ok", "Public: 1 in en-us, 1 in de.")
    assert bad.status == "FAIL"
    assert "COUNTERSIGN_ZENDESK_CLIENT_SECRET" in bad.detail
    assert "mistyped" not in bad.detail
