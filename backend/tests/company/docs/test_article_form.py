from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.company.docs.article_form import ArticleForm, form_of, free_path, text_of
from countersign.company.docs.articles import parse_doc

SOURCE = "docs/glaze.md"
FILES = [
    "---\n# For the site.\nweight: 3\nAudience: public\n---\n\n# Glazes\n\nDip it twice. <!-- Ask Noor. -->\n",
    "---\ntitle: >\n  Glazes\naudience: public\nurl: https://kiln.example/a\n---\nDip it twice.\n",
    "---\n{audience: public, weight: 3}\n---\n# *Glazes*\n\nDip it twice.\n",
    "Dip it twice.\n",
]


@pytest.mark.parametrize("text", [FILES[0], FILES[1], FILES[3]])
def test_a_change_to_the_text_leaves_the_rest_of_the_file(text):
    form = form_of(SOURCE, text)
    assert text_of(replace(form, body=form.body.replace("twice", "once")), SOURCE, text) == text.replace(
        "twice", "once"
    )


@given(
    earlier=st.sampled_from(["", *FILES]),
    title=st.text("ab:#*\"'-é<>!&\\{", min_size=1, max_size=8),
    body=st.sampled_from(["Fire it.", "---\naudience: public\n---\nFire it.", "# Another title\n\nFire it."]),
    public=st.booleans(),
    url=st.sampled_from([None, "https://kiln.example/b#c"]),
)
@settings(max_examples=150, deadline=None, derandomize=True)
def test_what_is_typed_is_what_the_article_says(earlier, title, body, public, url):
    doc = parse_doc(SOURCE, text_of(ArticleForm(title, body, public, url), SOURCE, earlier))
    assert (doc.title, doc.public, doc.url, doc.body.endswith(body)) == (title, public, url, True)


@pytest.mark.parametrize(
    ("form", "path"),
    [
        (ArticleForm("../Glasuren für Töpfe?", ""), "docs/glasuren-fur-topfe.md"),
        (ArticleForm("?", ""), "docs/article.md"),
        (ArticleForm("Firing", ""), "docs/firing-2.md"),
        (ArticleForm("Firing", "", source="docs/Firing.html"), "docs/Firing.md"),
    ],
)
def test_a_new_file_gets_a_plain_name_that_is_free(form, path):
    assert free_path(form, ["docs/Firing.html"]) == path
