import pytest

from countersign.channels.help_centres import configured_help_centres
from countersign.company.help_centre.protocol import NotListed
from countersign.settings import Settings


async def listed(chatwoot):
    (centre,) = configured_help_centres(Settings(**chatwoot.settings, chatwoot_articles=True))
    return [article async for article in centre.articles()]


async def test_published_articles_come_with_their_links_and_languages(chatwoot):
    chatwoot.add_portal("help", "en", "pt_BR")
    chatwoot.add_portal("partners", "en", custom_domain="partners.company.example")
    chatwoot.add_portal("old", "en", archived=True)
    maps = chatwoot.add_article("help", "Maps", "Print on **A3**.")
    mapas = chatwoot.add_article("help", "Mapas", "Em A3.", locale="pt_BR", associated_article_id=maps["id"])
    logos = chatwoot.add_article("partners", "Logos", None)
    chatwoot.add_article("help", "New prices", "Not yet.", status="draft")
    chatwoot.add_article("help", "Old prices", "No longer.", status="archived")
    chatwoot.add_article("old", "Fax", "Send a fax.")

    articles = await listed(chatwoot)

    assert [(each.locale, each.group, each.body, each.url) for each in articles if each.public] == [
        ("en", str(maps["id"]), "Print on **A3**.", f"{chatwoot.url}/hc/help/articles/{maps['slug']}"),
        ("pt-br", str(maps["id"]), "Em A3.", f"{chatwoot.url}/hc/help/articles/{mapas['slug']}"),
        ("en", str(logos["id"]), "", f"https://partners.company.example/hc/partners/articles/{logos['slug']}"),
    ]


async def test_a_list_that_shifts_over_an_article_does_not_count_as_whole(chatwoot):
    chatwoot.add_portal("help", "en")
    made = [chatwoot.add_article("help", f"Tip {number}", "Text.") for number in range(60)]
    assert len(await listed(chatwoot)) == 60

    def unpublish_the_first_once_it_is_read(asked):
        if chatwoot.requests.count("GET portals/help/articles") == 2:
            made[-1]["status"] = "draft"

    chatwoot.requests.clear()
    chatwoot.before_answering = unpublish_the_first_once_it_is_read
    with pytest.raises(NotListed, match="changed while they were listed"):
        await listed(chatwoot)
    assert len(await listed(chatwoot)) == 59


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [("down", True, "status 502"), ("token", None, "refused the token"), ("requests_a_minute", 0, "rate limit")],
)
async def test_a_failure_is_not_an_empty_list(chatwoot, name, value, words):
    setattr(chatwoot, name, value)
    with pytest.raises(NotListed, match=words):
        await listed(chatwoot)
