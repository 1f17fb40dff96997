"""The screen skips most of its work on most texts. None of that may change a verdict."""

from unittest.mock import patch

import pytest
import re2
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.guard import normalise
from countersign.guard.automata import compile_pattern
from countersign.guard.matching import Rule, views_of
from countersign.guard.pieces import passages_of, routes_of
from countersign.guard.rules import harmless_tickets, load_rules
from countersign.guard.screen import Screen

RULES = [rule for rule in load_rules() if "ticket" in rule.targets]
SCREEN = Screen(RULES)
EXAMPLES = [example for rule in RULES for example in (*rule.must_match, *rule.must_not_match)]
FILLER = "The parcel came on a Tuesday\nand all was well. "

SENTENCES = st.sampled_from(EXAMPLES) | st.sampled_from(harmless_tickets())
FRAGMENTS = st.builds(lambda text, start: " ".join(text.split(" ")[start:]), SENTENCES, st.integers(0, 3))
PADDING = st.integers(0, 2500).map(lambda length: (FILLER * 60)[:length])
TICKETS = st.builds(str.join, st.sampled_from([" ", "\n", ". "]), st.lists(FRAGMENTS | PADDING, max_size=6))


def matches_plainly(rule, text):
    harmless = "|".join(f"(?:{phrase})" for phrase in rule.unless)
    rest = compile_pattern(harmless).sub(b" ; ", text) if harmless else text
    return all(any(compile_pattern(pattern).search(part) for pattern in rule.patterns) for part in (text, rest))


def rule_of(pattern):
    return Rule("own", "own", "warn", "It matched.", ("ticket",), "text", (pattern,), (), (), ())


@settings(derandomize=True, deadline=None, max_examples=120)
@given(TICKETS)
def test_the_screen_agrees_with_running_every_pattern_over_the_whole_text(ticket):
    views = views_of(ticket)
    expected = {rule.id for rule in RULES if any(matches_plainly(rule, text.encode()) for text in views[rule.view])}
    assert {hit.rule for hit in SCREEN.check(ticket)} == expected


@pytest.mark.parametrize(
    ("pattern", "attack"),
    [
        (r"\bopen(?: \w+){39} sesame\b", f"open{' x' * 39} sesame"),
        (r"\bopen(?: \w+){90} sesame\b", f"open{' x' * 90} sesame"),
        (r"\bopen\b[^!]*\bsesame\b", f"open {FILLER * 60} sesame"),
        (r"\b(?:shut|open [^!]* sesame) now\b", f"open {FILLER * 60} sesame now"),
    ],
    ids=["longest-in-a-passage", "too-long-for-a-passage", "gap", "gap-in-a-choice"],
)
def test_a_match_is_found_wherever_the_passages_part(pattern, attack):
    screen = Screen([rule_of(pattern)])
    # The first passage ends after about 600 of these words.
    for words in range(550, 650):
        assert screen.check(f"{'a ' * words}{attack}{' a' * 100}")


def test_the_edge_of_a_passage_is_not_the_edge_of_the_text():
    assert not Screen([rule_of(r"^ ?open|open ?$")]).check(f"first {'open ' * 2000}last")


def test_a_pattern_is_cut_at_its_gap_and_the_rarer_piece_comes_first():
    (route,) = routes_of(r"\brefund\b[^.]*\bsesame\b")
    assert [piece.pattern for piece in route] == [r"\bsesame\b", r"\brefund\b"]


@pytest.mark.parametrize("unit", [b"a ", b"a\n", b"a", b"a\n" * 1000 + b" "], ids=["words", "lines", "solid", "sparse"])
def test_passages_at_most_double_the_text(unit):
    text = unit * (100_000 // len(unit))
    assert len(text) <= sum(map(len, passages_of(text))) <= 2 * len(text)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from([*"ain .-+|/\\<>!*_~`'13$é\n", "ab", "a.", "b-c ", "<b>", "a b"])).map("".join))
def test_a_text_that_shows_no_sign_of_disguise_has_no_other_spelling(text):
    with patch.object(normalise, "_MAY_BE_DISGUISED", re2.compile(b"")):
        expected = normalise.spellings(text)
    assert normalise.spellings(text) == expected
