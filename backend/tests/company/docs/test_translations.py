import pytest

from countersign.company.docs.articles import parse_doc
from countersign.company.docs.corpus import Corpus


def doc(language, *, key="exports", audience="public"):
    fields = f"audience: {audience}\nlanguage: {language}\ntranslation_key: {key}\nurl: https://help.example/{language}"
    return parse_doc(f"docs/{language}/{key}.md", f"---\n{fields}\n---\nText in {language}.")


def test_an_article_is_searched_once_and_in_english_if_it_can_be():
    docs = [doc("de"), doc("en-GB"), doc("en-US"), doc("fr", key="tax"), doc("it", key="tax"), doc("nl", key="")]
    assert [each.text for each in Corpus(docs).passages] == ["Text in en-US.", "Text in fr.", "Text in nl."]


@pytest.mark.parametrize(
    ("language", "linked"),
    [("en", "en-us"), ("de", "de"), ("pt", "pt-br"), ("es", "es"), ("it", "en-us"), ("fr", "en-us")],
)
def test_the_link_is_to_a_public_translation_where_there_is_one(language, linked):
    corpus = Corpus([*map(doc, ["de", "en-us", "es-419", "es", "pt-br"]), doc("fr", audience="internal")])
    (passage,) = corpus.translations.linked_in(language, [each for each in corpus.passages if each.public])
    assert (passage.text, passage.url) == ("Text in en-us.", f"https://help.example/{linked}")
