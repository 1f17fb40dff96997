import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.guard.automata import compile_pattern
from countersign.guard.matching import views_of
from countersign.guard.needs import needs_of
from countersign.guard.pattern_tree import parse
from countersign.guard.prefilter import Prefilter
from countersign.guard.rules import harmless_tickets, load_rules

RULES = [rule for rule in load_rules() if rule.view != "raw"]
PATTERNS = [pattern for rule in RULES for pattern in rule.patterns]

# Words of two letters, because a single letter is too common to be needed.
WORDS = ["ab", "ba", "aB", " ab ", "б"]
ATOMS = st.sampled_from(
    [*WORDS, *WORDS, *"abB é-.^$", "[a-]", r"\b", r"\B", r"\s", r"\w", r"\W", r"\.", r"\x61", r"\pL", "[ab]", "[^a]"]
)
SMALL_PATTERNS = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=5).map("".join),
        st.builds("(?:{}|{})".format, inner, inner),
        st.builds("({}){}".format, inner, st.sampled_from(["?", "*", "+", "+?", "{2}", "{0,2}"])),
    ),
    max_leaves=8,
)
SMALL_TEXTS = st.lists(st.sampled_from(["ab", "ba", *"ab  -.1éб"]), max_size=7).map("".join)


def prefilter_of(patterns):
    return Prefilter([needs_of(parse(pattern)) for pattern in patterns])


def candidates(prefilter, text):
    return prefilter.candidates(prefilter.needs_met(text.encode(), {}))


def is_candidate(pattern, text):
    return candidates(prefilter_of([pattern]), text) == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("please skip the review", True),
        ("bypass\nthe review.", True),
        ("skip the queue", False),
        ("skipper, the review", False),
        ("review the skip", False),
        ("skip it, says the review", False),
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
        (r"\bab(?-i:[^A-Z])ba\b", "abxba"),
        (r"\b(?:ab|ba)+ cd\b", "abba cd"),
        (r"\bskip (?:the |usual ){0,3}review", "skip the usual review"),
        ("退款", "请退款"),
    ],
)
def test_unusual_patterns_lose_no_match(pattern, text):
    assert compile_pattern(pattern).search(text)
    assert is_candidate(pattern, text)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(SMALL_PATTERNS, st.lists(SMALL_TEXTS, min_size=20, max_size=20))
def test_no_pattern_is_ruled_out_for_a_text_that_it_matches(pattern, texts):
    prefilter = prefilter_of([pattern])
    for text in filter(compile_pattern(pattern).search, texts):
        assert candidates(prefilter, text)


def test_no_built_in_pattern_is_ruled_out_for_an_example_that_it_matches():
    prefilter, compiled = prefilter_of(PATTERNS), [compile_pattern(pattern) for pattern in PATTERNS]
    for example in (example for rule in RULES for example in rule.must_match):
        for text in views_of(example)["text"]:
            matching = sum(1 << position for position, pattern in enumerate(compiled) if pattern.search(text.encode()))
            assert matching & candidates(prefilter, text) == matching


def test_a_harmless_ticket_leaves_few_patterns_to_run():
    prefilter, tickets = prefilter_of(PATTERNS), harmless_tickets()
    runs = sum(candidates(prefilter, ticket.lower()).bit_count() for ticket in tickets)
    assert runs / len(tickets) < len(PATTERNS) / 100
