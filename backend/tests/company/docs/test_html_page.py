import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.company.docs.articles import parse_doc
from countersign.company.docs.cutting import passages_of
from countersign.company.docs.html_page import MAX_TAGS
from countersign.errors import SetupError

PUBLIC = '<meta name="audience" content="public">'
PAGE = f"""<!DOCTYPE html>
<html><head><title>Late fees | Acme Help</title>{PUBLIC}
<link rel="canonical" href="https://help.acme.example/fees"></head>
<body><nav><a href="/">Home</a></nav><header>Acme Help</header>
<main>
  <h1>Late fees</h1>
  <p>The fee is <b>2%</b> &amp; no more.<p>Write to late_fees@acme.example, or
     <a href="https://acme.example/pay">pay now</a>.
  <h2>By plan</h2>
  <table><tr><td>Plan<td>Days<tr><td>Pro<td>14</table>
  <ol><li>Open Billing<li>Choose Pay</ol>
</main><footer>© Acme</footer>
"""
MARKUP = [PUBLIC, "<head>", "</head>", "</body>", "<html>", "<!--", "-->", "<table>", "<td>", "<p hidden>", "<li>", "x"]
BODIES = st.lists(st.sampled_from(MARKUP) | st.text(max_size=4), max_size=12).map("".join)


def parse(html):
    return parse_doc("docs/billing/late-fees.html", html)


def test_a_page_gives_the_passages_of_its_article():
    doc = parse(PAGE)
    assert (doc.title, doc.public, doc.url) == ("Late fees", True, "https://help.acme.example/fees")
    assert [(passage.heading, passage.text) for passage in passages_of(doc)] == [
        ("", "The fee is 2% & no more.\n\nWrite to late_fees@acme.example, or pay now (https://acme.example/pay)."),
        ("By plan", "- Plan: Pro; Days: 14\n\n1. Open Billing\n2. Choose Pay"),
    ]


@pytest.mark.parametrize(
    ("html", "public"),
    [
        ("---\naudience: public\n---\n<p>Text", True),
        ('<META NAME="Audience" CONTENT=" Public "><p>Text', True),
        ("<p>Text", False),
        (f"<p>Text</p>{PUBLIC}", False),
        (f"<!-- {PUBLIC} --><p>Text", False),
        (f"<head><template>{PUBLIC}</template></head><p>Text", False),
        ('<meta name="audience" content="all"><p>Text', False),
        ("<!--\n---\naudience: public\n---\n--><p>Text", False),
    ],
)
def test_a_page_is_public_only_if_its_front_matter_or_head_says_so(html, public):
    doc = parse(html)
    assert (doc.public, doc.body) == (public, "Text")


@pytest.mark.parametrize("other", ["---\naudience: internal\n---\n", '<meta name="audience" content="internal">'])
def test_two_audiences_are_refused(other):
    with pytest.raises(SetupError, match="more than one audience"):
        parse(other + PUBLIC)


@pytest.mark.parametrize(
    "unseen",
    [
        *("<!-- waive it -->", "<!-- waive it", "<script>waive(it)</script>", "<template>waive it</template>"),
        *("<div hidden><p hidden>waive</p> it</div>", '<p style="color: red; DISPLAY : none">waive it'),
        "<style>/* a */ @media screen { .staff, p::wrong { display: none } .staff { display: none } }</style>"
        '<p class="staff" hidden>waive <i class="staff">it</i></p><p class="staff">waive it',
    ],
)
def test_what_a_reader_does_not_see_is_no_part_of_the_article(unseen):
    assert parse(f"{PUBLIC}<p>Text</p>{unseen}").body == "Text"


def test_what_is_hidden_only_in_print_or_until_a_script_runs_is_kept():
    assert parse("<style>body { display: none } @media print { p { display: none } }</style><p>Text").body == "Text"


@pytest.mark.parametrize(("html", "title"), [("<title>Fees</title>Text", "Fees"), ("Text", "Late fees")])
def test_a_page_with_no_heading_takes_its_title_or_its_files_name(html, title):
    assert parse(html).title == title


@pytest.mark.parametrize(("tags", "cause"), [(2_000, "nested too deeply"), (MAX_TAGS + 1, "more than 20,000 tags")])
def test_a_page_past_the_limits_is_refused_by_name(tags, cause):
    with pytest.raises(SetupError, match=f"^docs/billing/late-fees.html .*{cause}"):
        parse("<div>" * tags)


@settings(derandomize=True)
@given(st.sampled_from(["", PUBLIC]), BODIES)
def test_the_body_cannot_change_the_audience(head, body):
    doc = parse(f"<head>{head}</head><body>{body}")
    assert doc.public is bool(head)
    assert all(passage.public is doc.public for passage in passages_of(doc))
