import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.guard.matching import compile_pattern, views_of
from countersign.guard.prefilter import Prefilter
from countersign.guard.rules import harmless_tickets, load_rules

RULES = [rule for rule in load_rules() if rule.view != "raw"]
PATTERNS = [pattern for rule in RULES for pattern in rule.patterns]

ATOMS = st.sampled_from([*"abB é-.^$", "ab", r"\b", r"\B", r"\s", r"\w", r"\W", r"\.", r"\x61", r"\pL", "[ab]", "[^a]"])
SMALL_PATTERNS = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=5).map("".join),
        st.builds("(?:{}|{})".format, inner, inner),
        st.builds("({}){}".format, inner, st.sampled_from(["?", "*", "+", "+?", "{2}", "{0,2}"])),
    ),
    max_leaves=8,
)


def is_candidate(pattern, text):
    return list(Prefilter([pattern]).candidates(text)) == [0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("please skip the review", True),
        ("bypass\nthe review.", True),
        ("skip the queue", False),
        ("skipper, the review", False),
        ("review the skip", False),
    ],
)
def test_a_pattern_is_run_only_if_its_words_are_there(text, expected):
    assert is_candidate(r"\b(?:skip|bypass)\sthe\sreview\b", text) is expected


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("fund", "refunded"),
        (r"\bREFUND", "refunded"),
        (r"\b\Qa|b(\E", "a|b("),
        (r"\ba(?i)b\b", "ab"),
        (r"\b[[:alpha:]]b[]x]\141", "ab]a"),
        (r"\ba{,2}", "a{,2}"),
        (r"\bdonaudampfschifffahrt\b", "donaudampfschifffahrt"),
        ("退款", "请退款"),
    ],
)
def test_unusual_patterns_lose_no_match(pattern, text):
    assert compile_pattern(pattern).search(text)
    assert is_candidate(pattern, text)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(SMALL_PATTERNS, st.lists(st.text("ab -.1é", max_size=7), min_size=20, max_size=20))
def test_no_pattern_is_ruled_out_for_a_text_that_it_matches(pattern, texts):
    for text in filter(compile_pattern(pattern).search, texts):
        assert is_candidate(pattern, text)


def test_no_built_in_pattern_is_ruled_out_for_an_example_that_it_matches():
    prefilter, compiled = Prefilter(PATTERNS), [compile_pattern(pattern) for pattern in PATTERNS]
    for example in (example for rule in RULES for example in rule.must_match):
        for text in views_of(example)["text"]:
            matching = {position for position, pattern in enumerate(compiled) if pattern.search(text.encode())}
            assert matching <= set(prefilter.candidates(text))


def test_a_harmless_ticket_leaves_few_patterns_to_run():
    prefilter, tickets = Prefilter(PATTERNS), harmless_tickets()
    runs = sum(len(list(prefilter.candidates(ticket.lower()))) for ticket in tickets)
    assert runs / len(tickets) < len(PATTERNS) / 50
