import pytest

from countersign.company.docs.keywords import KeywordIndex, stems_of

TEXTS = ["We refund payments.", "We retry payments.", "Payments are e-mailed."]


def index_of(texts):
    return KeywordIndex([stems_of(text) for text in texts])


@pytest.mark.parametrize(("query", "best"), [("Was my payment REFUNDED?", 0), ("retries", 1), ("email", 2)])
def test_the_rarest_shared_word_decides_whatever_its_form(query, best):
    assert index_of(TEXTS).scores(query).argmax() == best


def test_repeating_a_word_adds_nothing():
    index = index_of(TEXTS)
    assert index.scores("refund " * 50).tolist() == index.scores("refund").tolist()


@pytest.mark.parametrize("texts", [TEXTS, ["the"], []])
def test_no_shared_word_scores_zero(texts):
    assert index_of(texts).scores("Are we the zebra?").tolist() == [0] * len(texts)
