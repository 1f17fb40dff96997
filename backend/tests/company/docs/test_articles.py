import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.company.docs.articles import parse_doc
from countersign.company.docs.cutting import passages_of
from countersign.company.files.checking import check_folder
from countersign.company.files.new_folder import write_starter
from countersign.company.handbook import Handbook
from countersign.domain.reply_check import Backing, faults_in
from countersign.errors import SetupError
from tests.company_folders import POLICY

FRAGMENTS = ["---\n", "audience: ", "public", "internal", "title: ", "\n", "\r\n", "# ", "'", "[", "- ", "*a", "\x00"]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=4), max_size=14).map("".join)


def test_a_doc_is_its_title_its_audience_and_its_body():
    doc = parse_doc("docs/refunds.md", "---\naudience: public\n---\n\n# Refunds\n\nWithin 21 days.\n")
    assert (doc.title, doc.public, doc.body) == ("Refunds", True, "# Refunds\n\nWithin 21 days.")


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("---\r\naudience: public\r\n---\r\nText", id="CRLF"),
        pytest.param('---\naudience: "public"\n---\nText', id="quotes"),
        pytest.param("---\nAudience: PUBLIC\n---\nText", id="case"),
        pytest.param("---\naudience\xa0: public\n---\nText", id="no-break space"),
        pytest.param("\ufeff\n--- \naudience: public # Checked.\ntags: [a, b]\n---\nText", id="untidy"),
    ],
)
def test_the_audience_is_read_however_it_is_typed(text):
    doc = parse_doc("docs/a.md", text)
    assert (doc.public, doc.body) == (True, "Text")


@pytest.mark.parametrize(("audience", "may_be_sent"), [("public", True), ("internal", False)])
def test_an_articles_url_reaches_its_passages_and_a_reply_may_hold_a_public_one(audience, may_be_sent):
    url = "https://help.acme.example/late_fees?lang=en"
    handbook = Handbook.of({"policy.toml": POLICY, "docs/a.md": f"---\naudience: {audience}\nurl: {url}\n---\nText"})
    assert [passage.url for passage in passages_of(handbook.docs[0])] == [url]
    assert (faults_in(f"See {url}.", Backing(handbook.library)) == []) is may_be_sent


@pytest.mark.parametrize("url", ["/help/fees/", "javascript:alert(1)"])
def test_a_url_that_is_no_link_is_noted_and_the_article_still_opens(url):
    doc = parse_doc("docs/a.md", f"---\nurl: {url}\n---\nText")
    assert (doc.url, doc.body) == (None, "Text")
    assert "is not a link" in doc.notes[0]


def test_check_notes_a_misspelt_audience(tmp_path):
    write_starter(tmp_path)
    (tmp_path / "docs" / "plain.md").write_text("Text")
    (tmp_path / "docs" / "slip.md").write_text("---\naudience: pubilc\n---\nText")
    notes = [note for note in check_folder(tmp_path).notes if note.startswith("docs/")]
    assert notes == ["docs/slip.md is internal, since its audience is 'pubilc'. Write public or internal."]


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("", id="empty file"),
        pytest.param("audience: public", id="no front matter"),
        pytest.param("---\n---\nText", id="empty front matter"),
        pytest.param("---\naudience: not public\n---\n", id="other words"),
        pytest.param("---\naudience: [public, staff]\n---\n", id="a list"),
        pytest.param("---\n# audience: public\n---\n", id="commented out"),
        pytest.param("---\nold:\n  audience: public\n---\n", id="nested"),
        pytest.param("Text\n---\naudience: public\n---\n", id="not at the top"),
    ],
)
def test_anything_else_is_internal(text):
    assert not parse_doc("docs/a.md", text).public


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\ntitle: 2024\n---\n# Heading", "2024"),
        ("```\n# A comment\n```\n# The *real* one", "The real one"),
        ("## Only a section", "Late fees"),
    ],
)
def test_the_title_comes_from_the_front_matter_then_the_heading_then_the_file_name(text, title):
    assert parse_doc("docs/late-fees.md", text).title == title


@pytest.mark.parametrize(
    ("text", "line"),
    [
        pytest.param("\n---\naudience: public\n", 2, id="never closed"),
        pytest.param("---\ntitle: A\naudience: 'public\n---\n", 3, id="open quote"),
        pytest.param("---\naudience: public\ntitle: A: B\n---\n", 3, id="two colons"),
        pytest.param("---\naudience:public\n---\n", 2, id="no space"),
        pytest.param("---\naudience: internal\nAudience: public\n---\n", 3, id="two audiences"),
        pytest.param("---\naudience: public\ntitle: \x01\n---\n", 3, id="control character"),
    ],
)
def test_broken_front_matter_names_the_file_and_the_line(text, line):
    with pytest.raises(SetupError, match=rf"^docs/a\.md, line {line}: "):
        parse_doc("docs/a.md", text)


@pytest.mark.parametrize("comment", ["<!-- note -->", "<!--\n\n# note\n\n-->", "<!-- note", "<!<!-- -->-- note -->"])
def test_comments_are_no_part_of_the_body(comment):
    assert parse_doc("docs/a.md", f"Text{comment}").body == "Text"


@settings(derandomize=True)
@given(TEXTS, TEXTS)
def test_any_front_matter_is_read_or_refused_and_is_public_only_if_it_says_so(front_matter, body):
    text = f"---\n{front_matter}\n---\n{body}"
    try:
        doc = parse_doc("docs/a.md", text)
    except SetupError:
        return
    assert doc.title
    assert not doc.public or "audience: " in front_matter


@settings(derandomize=True)
@given(st.sampled_from(["public", "internal"]), TEXTS)
def test_the_body_cannot_change_the_audience(audience, body):
    assert parse_doc("docs/a.md", f"---\naudience: {audience}\n---\n{body}").public is (audience == "public")
