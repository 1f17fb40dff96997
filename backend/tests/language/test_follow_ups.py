import pytest
from hypothesis import given
from hypothesis import strategies as st

from countersign.language.cleaning import own_words, sentences
from countersign.language.follow_ups import gist_of, refers_back


def gist(text, *, asked=False, finished=False):
    return gist_of(text, was_asked=asked, was_finished=finished)


@pytest.mark.parametrize(
    "text",
    [
        "Any news?",
        "???",
        "Hello? Is there any update on my request?",
        "Just following up on this.",
        "Still waiting...",
        "Hi, any news on this? It's been two days.",
        "I haven't heard back. Please let me know.",
    ],
)
def test_a_nudge_asks_for_nothing_new(text):
    assert (gist(text).asks, gist(text).nudges) == ("", True)


@pytest.mark.parametrize(
    "text", ["thanks!", "Perfect, that worked. Thank you!", "👍", "Thanks for refunding me so fast"]
)
def test_thanks_asks_for_nothing(text):
    found = gist(text, finished=True)
    assert (found.asks, found.nudges, found.names) == ("", False, ())


@pytest.mark.parametrize(
    "text",
    [
        "Thanks, but I need the other one too",
        "Thanks for nothing",
        "All good now",
        "20",
        "It is INV-1002",
        "$20",
        "No",
        "CANCEL K-7",
        "😡",
    ],
)
def test_anything_else_stays_in(text):
    assert gist(text).asks == text


@pytest.mark.parametrize(
    "text", ["Actually, don’t refund it", "never mind", "Please ignore my last message", "I do not want a refund"]
)
def test_taking_back_is_noticed(text):
    assert gist(text).takes_back


@pytest.mark.parametrize(
    ("text", "identifies"),
    [
        ("#10", "customer id: 10"),
        ("Oops, it's 12, not 21.", "customer id: 12"),
        ("It is registered to ana@ruiz.example.", "ana@ruiz.example"),
        ("I don't know my id, but you can find it under ana@ruiz.example", "ana@ruiz.example"),
        ("My name is Ana Ruiz", "My name is Ana Ruiz"),
    ],
)
def test_an_answer_gives_the_account(text, identifies):
    found = gist(text, asked=True)
    assert (found.asks, found.identifies) == ("", identifies)


@given(st.text(max_size=200), st.booleans(), st.booleans())
def test_what_is_left_is_the_writers_own_sentences(text, asked, finished):
    left = gist(text, asked=asked, finished=finished).asks
    assert set(left.splitlines()) <= set(sentences(own_words(text)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Where do I find it?", True),
        ("What does the other one cost?", True),
        ("How do I undo that?", True),
        ("How do I export one map?", False),
        ("Is there a setting that hides roads?", False),
    ],
)
def test_a_question_may_lean_on_what_was_said_before(text, expected):
    assert refers_back(text) is expected
